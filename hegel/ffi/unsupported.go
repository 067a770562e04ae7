//go:build !((linux && (amd64 || arm64)) || (darwin && arm64) || (windows && (amd64 || arm64)))

package ffi

import "errors"

// There is no engine for this platform, and purego may not compile for it. Load
// says so before it needs any of these.

var (
	registerFunc func(fn any, address uintptr)
	newCallback  func(fn any) uintptr
)

func openLibrary(string) (uintptr, error) { return 0, errors.ErrUnsupported }

func findSymbol(uintptr, string) (uintptr, error) { return 0, errors.ErrUnsupported }
