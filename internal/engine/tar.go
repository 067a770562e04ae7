//go:build !hegel_noengine

package engine

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
)

// member returns the contents of the regular file with exactly this name, which
// must lie within the first limit bytes of a gzipped tar archive. No name in the
// archive is ever used as a path.
func member(archive io.Reader, name string, limit int64) (io.Reader, error) {
	unpacked, err := gzip.NewReader(archive)
	if err != nil {
		return nil, err
	}
	files := tar.NewReader(io.LimitReader(unpacked, limit))
	for {
		header, err := files.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil, fmt.Errorf("the archive has no file %s", name)
		case err != nil:
			return nil, err
		case header.Name != name || header.Typeflag != tar.TypeReg:
			continue
		case header.Size > limit: // A sparse file can be larger than its archive.
			return nil, fmt.Errorf("%s is larger than %d bytes", name, limit)
		}
		return files, nil
	}
}
