//go:build !(!hegel_portable && !hegel_noengine && !android && !ios && ((linux && (amd64 || arm64)) || (darwin && arm64) || (windows && amd64)))

package ffi

const hasStub = false

func runBatch(*batch, bool) { panic("ffi: no symbol is direct without a stub") }
