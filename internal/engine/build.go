package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
)

// Host is the platform of this process.
const Host = runtime.GOOS + "/" + runtime.GOARCH

// A Build is the engine's file for one platform.
type Build struct {
	Platform string // GOOS/GOARCH
	File     string
	Package  string // the makers' npm package that holds File
	Size     int64
	SHA256   string
}

// BuildFor returns the build for a platform written as GOOS/GOARCH.
func BuildFor(platform string) (Build, error) {
	var supported []string
	for _, b := range Builds {
		if b.Platform == platform {
			return b, nil
		}
		supported = append(supported, b.Platform)
	}
	return Build{}, fmt.Errorf("there is no libhegel for %q, only for %s", platform, strings.Join(supported, ", "))
}

// verify reports how the contents of r differ from the pinned file. It reads at
// most one byte more than that file holds.
func (b Build) verify(r io.Reader) error {
	hash := sha256.New()
	size, err := io.Copy(hash, io.LimitReader(r, b.Size+1))
	switch sum := hex.EncodeToString(hash.Sum(nil)); {
	case err != nil:
		return err
	case size > b.Size:
		return wrongFile{fmt.Errorf("it is longer than the expected %d bytes", b.Size)}
	case size < b.Size:
		return wrongFile{fmt.Errorf("it ends after %d of %d bytes", size, b.Size)}
	case sum != b.SHA256:
		return wrongFile{fmt.Errorf("its SHA-256 is %s, not %s", sum, b.SHA256)}
	}
	return nil
}

// isAt reports whether path holds the pinned file.
func (b Build) isAt(path string) bool {
	if !isRegular(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return b.verify(file) == nil
}

// isRegular guards every open, since opening a named pipe would block.
func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
