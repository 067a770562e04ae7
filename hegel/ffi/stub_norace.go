//go:build !race && !hegel_portable && !hegel_noengine && ((linux && (amd64 || arm64)) || (darwin && arm64) || (windows && amd64))

package ffi

const raceEnabled = false

func raceDisable() {}
func raceEnable()  {}
