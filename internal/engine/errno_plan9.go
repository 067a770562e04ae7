package engine

// Plan 9 has no error numbers, and no engine whose loading could fail.
var errModuleNotFound, errBadFormat error
