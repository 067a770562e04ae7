package ffi

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/engine"
)

func enginePath(t *testing.T) string {
	return must(engine.Locate(func(line string) { t.Log(line) }))
}

// loadFailure returns why the file at path cannot be bound. The real engine is bound
// again when the test ends.
func loadFailure(t *testing.T, path string) string {
	t.Helper()
	t.Cleanup(func() { check(bindAll(enginePath(t))) })
	err := bindAll(path)
	if err == nil {
		t.Fatalf("%s was accepted", path)
	}
	return err.Error()
}

func TestVersion(t *testing.T) {
	equal(t, must(newRig(t).Version()), engine.Version)
}

func TestLoadWorksOnce(t *testing.T) {
	t.Setenv("HEGEL_LIBHEGEL_PATH", scratchFile(t, "missing"))
	equal(t, Load(func(line string) { t.Errorf("announced %q", line) }), nil)
}

func TestEmbedOffersTheLibrary(t *testing.T) {
	t.Setenv("HEGEL_LIBHEGEL_PATH", "")
	Embed("no engine")
	defer Embed("")
	contains(t, errorOf(engine.Locate(nil)).Error(), "embedded engine")
}

func TestLoadRefusesWhatIsNoLibrary(t *testing.T) {
	path := scratchFile(t, "text.dll")
	check(os.WriteFile(path, []byte(strings.Repeat("no library\n", 100)), 0o600))
	contains(t, loadFailure(t, path), "cannot load "+path, "libfetch")
}

func TestLoadRefusesAnotherLibrary(t *testing.T) {
	path := map[string]string{"linux": "libc.so.6", "darwin": "/usr/lib/libSystem.B.dylib", "windows": "kernel32.dll"}[runtime.GOOS]
	contains(t, loadFailure(t, path), path, "is not libhegel", "hegel_version", engine.Version, "HEGEL_LIBHEGEL_PATH")
}

func TestLoadNamesAMissingSymbol(t *testing.T) {
	declared := symbols
	defer func() { symbols = declared }()
	declare[func(context) Code]("from_the_future")
	contains(t, loadFailure(t, enginePath(t)), enginePath(t), "lacks hegel_from_the_future")
}

// A hegel_version with another signature gives an error before any other symbol is bound.
func TestLoadSurvivesAFailingVersion(t *testing.T) {
	name, lastError := version.name, contextLastError.viaPurego
	defer func() { version.name, contextLastError.viaPurego = name, lastError }()
	version.name, contextLastError.viaPurego = "hegel_context_new", nil // The pointer that it returns reads as an error code.
	path := enginePath(t)
	contains(t, loadFailure(t, path), path, "does not tell its version")
}
