//go:build !race

package hegel

func raceErrors() int { return 0 }

const spinCost = 1
