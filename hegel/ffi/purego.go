//go:build (linux && (amd64 || arm64)) || (darwin && arm64) || (windows && (amd64 || arm64))

package ffi

import "github.com/ebitengine/purego"

var (
	registerFunc = purego.RegisterFunc
	newCallback  = purego.NewCallback
)
