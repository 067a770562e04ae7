//go:build race

// Package race gives access to the race detector, in a build that has it.
package race

import "runtime"

// Enabled is whether this build has the race detector.
const Enabled = true

// Errors returns how many races the detector has reported.
func Errors() int { return runtime.RaceErrors() }

// Disable hides the calling goroutine's synchronization from the detector, until [Enable].
func Disable() { runtime.RaceDisable() }

// Enable undoes [Disable].
func Enable() { runtime.RaceEnable() }
