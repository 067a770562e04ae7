package linear

// CheckTime lets a test shorten the limit on a check.
var CheckTime = &checkTime
