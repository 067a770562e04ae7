package engine

import (
	"errors"
	"path/filepath"
	"testing"
)

func TestExplain(t *testing.T) {
	// The folder's name must not be taken for the loader's words.
	path := write(t, filepath.Join(t.TempDir(), "libgcc_s.so", host.File), hostLibrary)
	for loadErr, want := range map[error]string{
		errors.New("Error loading shared library libgcc_s.so.1: No such file or directory (needed by " + path + ")"):        "uses musl",
		errors.New("Error loading shared library ld-linux-x86-64.so.2: No such file or directory (needed by " + path + ")"): "uses musl",
		errors.New("/lib/x86_64-linux-gnu/libc.so.6: version `GLIBC_2.33' not found (required by " + path + ")"):            "needs 2.34 or later",
		errors.New("libgcc_s.so.1: cannot open shared object file: No such file or directory"):                              "libgcc-s1",

		errors.New(path + ": failed to map segment from shared object"): "noexec",
		errors.New(path + ": invalid ELF header"):                       "not a shared library",
		errors.New(path + ": file too short"):                           "not a shared library",
		errors.New(path + ": something new"):                            "Check that it is libhegel " + Version,

		errModuleNotFound: "VCRUNTIME140.dll",
		errBadFormat:      "not a shared library",
	} {
		err := Explain(path, loadErr)
		wantError(t, err, "cannot load "+path, loadErr.Error(), want)
		if !errors.Is(err, loadErr) {
			t.Errorf("%v does not wrap the loader's error", err)
		}
	}
}

func TestExplainWrongArchitecture(t *testing.T) {
	other := Builds[0]
	if other == host {
		other = Builds[1]
	}
	path := write(t, filepath.Join(t.TempDir(), "library"), realLibrary(other))
	err := Explain(path, errors.New(path+": cannot open shared object file: No such file or directory"))
	wantError(t, err, "built for "+other.Platform, libfetch)
}
