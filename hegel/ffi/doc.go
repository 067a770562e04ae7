// Package ffi loads libhegel and gives one typed Go function for each of its C
// symbols. It follows the engine's ABI and changes with it, so it makes no
// promise of compatibility. To write properties, use package hegel.
//
// Call [Load] first. The function for the symbol hegel_generate_integer is then
// [Context.GenerateInteger], and so on. Out-parameters become results, and result
// codes become errors: see [Error].
//
// # Ownership
//
// Whoever receives a handle frees it, once, with the matching Free method. The
// engine does not detect a stale handle, and a second free aborts the process.
// Strings and bytes are copied into Go, so they need no freeing. Strings passed
// in must be valid UTF-8.
//
// # Call paths
//
// Every symbol is registered with purego, which calls through reflection. On
// linux/amd64, linux/arm64, darwin/arm64 and windows/amd64, a symbol whose
// arguments fit is called through runtime.cgocall and a small stub instead.
// That path allocates nothing, can make several calls in one trip, and does not
// hide data races from the race detector. The build tag hegel_portable turns it
// off.
package ffi
