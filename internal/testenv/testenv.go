// Package testenv is for this module's own tests. It isolates them from the machine's
// settings, and runs failing properties the way users meet them: as real test binaries.
package testenv

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/engine"
)

// scratch is a folder that lasts as long as the tests do.
var scratch string

// Main is the body of a TestMain. Under it no CI profile, HEGEL_* variable or hegel.toml
// of the machine's applies, and there is no database unless a test asks for one.
func Main(m *testing.M) {
	if err := isolate(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	_ = os.RemoveAll(scratch) // This fails under Wine, which must not fail the tests.
	os.Exit(code)
}

func isolate() (err error) {
	library, err := engine.Locate(nil)
	if err != nil {
		return err
	}
	for _, setting := range os.Environ() {
		// A fuzz worker needs the variable that its parent has set.
		name, _, _ := strings.Cut(setting, "=")
		if strings.HasPrefix(name, "HEGEL_") && name != "HEGEL_FUZZ_NOTES" || strings.HasPrefix(name, "ANTITHESIS_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	var dirErr error
	scratch, dirErr = os.MkdirTemp("", "purehegel-test")
	config := filepath.Join(scratch, "hegel.toml")
	// Naming the profile overrules the detection of CI.
	return errors.Join(err, dirErr, os.WriteFile(config, nil, 0o666),
		os.Setenv("HEGEL_CONFIG", config), os.Setenv("HEGEL_LIBHEGEL_PATH", library), os.Setenv("HEGEL_ENGINE", "required"),
		os.Setenv("HEGEL_DEFAULT_PROFILE", "base"), os.Setenv("HEGEL_DATABASE", "disabled"))
}

// NeedNativeGo skips a test that cannot run under an emulator, because it tests the go command.
func NeedNativeGo(t testing.TB) {
	t.Helper()
	if os.Getenv("PUREHEGEL_TEST_EXEC") != "" {
		t.Skipf("this tests the go command, and there is none for the emulated %s", runtime.GOARCH)
	}
}
