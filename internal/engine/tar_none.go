//go:build hegel_noengine

package engine

import (
	"errors"
	"io"
)

// member does nothing in a build that cannot load the engine. Package archive/tar imports os/user,
// which would have the binary linked to the C library when cgo is on.
func member(io.Reader, string, int64) (io.Reader, error) { return nil, errors.ErrUnsupported }
