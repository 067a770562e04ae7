//go:build !plan9

package engine

import "syscall"

// Windows translates its messages, so its failures go by number.
const (
	errModuleNotFound = syscall.Errno(126)
	errBadFormat      = syscall.Errno(193)
)
