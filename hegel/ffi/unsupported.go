//go:build hegel_noengine || android || ios || !((linux && (amd64 || arm64)) || (darwin && arm64) || (windows && (amd64 || arm64)))

package ffi

import "errors"

// There is no engine for this platform, or a build tag has left purego out. Load says so before
// it needs the rest of this file.
const canLoad = false

var (
	registerFunc func(fn any, address uintptr)
	newCallback  func(fn any) uintptr
)

func openLibrary(string) (uintptr, error) { return 0, errors.ErrUnsupported }

func findSymbol(uintptr, string) (uintptr, error) { return 0, errors.ErrUnsupported }
