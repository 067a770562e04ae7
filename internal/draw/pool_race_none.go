//go:build !race

package draw

func raceDisable() {}
func raceEnable()  {}
