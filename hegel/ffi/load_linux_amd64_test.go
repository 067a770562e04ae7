package ffi

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/purehegel/purehegel/internal/engine"
)

const (
	oldVersion    = "0.42.4"
	oldNPMVersion = "0.4.7"
	oldSHA256     = "60fa1b48f83def125d0d6904bf4351c0022572b52be252ded756aab9e0990682"
)

func TestLoadRefusesAnotherVersion(t *testing.T) {
	path := oldEngine(t)
	contains(t, loadFailure(t, path), path, "is libhegel "+oldVersion+"\n", "needs libhegel "+engine.Version, "HEGEL_LIBHEGEL_PATH")
}

// oldEngine returns the path of an earlier release, which npm fetches once.
func oldEngine(t *testing.T) string {
	hash := func(library []byte) string { return fmt.Sprintf("%x", sha256.Sum256(library)) }
	build := must(engine.BuildFor(engine.Host))
	dir := filepath.Join(must(os.UserCacheDir()), "purehegel", oldVersion)
	path := filepath.Join(dir, build.File)
	if library, err := os.ReadFile(path); err == nil && hash(library) == oldSHA256 {
		return path
	}

	check(os.MkdirAll(dir, 0o755))
	scratch := must(os.MkdirTemp(dir, "fetch"))
	defer func() { check(os.RemoveAll(scratch)) }()
	packed, err := engine.OpenNPM(t.Context(), build, oldNPMVersion, scratch)
	if err != nil {
		t.Fatalf("this test needs npm to fetch libhegel %s into %s: %v", oldVersion, dir, err)
	}
	library := must(io.ReadAll(packed))
	check(packed.Close())
	if got := hash(library); got != oldSHA256 {
		t.Fatalf("libhegel %s has the SHA-256 %s, want %s", oldVersion, got, oldSHA256)
	}
	fetched := filepath.Join(scratch, build.File)
	check(os.WriteFile(fetched, library, 0o600))
	check(os.Rename(fetched, path))
	return path
}
