//go:build !hegel_noengine && !android && !ios && ((linux && (amd64 || arm64)) || (darwin && arm64) || (windows && (amd64 || arm64)))

package ffi

import "github.com/ebitengine/purego"

const canLoad = true

var (
	registerFunc = purego.RegisterFunc
	newCallback  = purego.NewCallback
)
