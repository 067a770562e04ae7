//go:build race

package hegel

import "runtime"

// raceErrors returns how many races the race detector has reported.
func raceErrors() int { return runtime.RaceErrors() }

// spinCost is about how much slower an atomic load is than without the race detector.
const spinCost = 100
