//go:build !race

// Package race gives access to the race detector, in a build that has it.
package race

// Enabled is whether this build has the race detector.
const Enabled = false

// Errors returns how many races the detector has reported.
func Errors() int { return 0 }

// Disable hides the calling goroutine's synchronization from the detector, until [Enable].
func Disable() {}

// Enable undoes [Disable].
func Enable() {}
