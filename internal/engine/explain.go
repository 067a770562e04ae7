package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Explain wraps the error from loading the library at path, adding the cause and
// the cure where they are known. The result is an [*Unavailable] unless the user named the file.
func Explain(path string, loadErr error) error {
	err := fmt.Errorf("cannot load %s: %w\n%s", path, loadErr, diagnose(path, loadErr))
	if IsNamed() {
		return err
	}
	return &Unavailable{Reason: err}
}

// ErrMusl says that the engine is not built for this system's C library.
var ErrMusl = errors.New("this system uses musl, as Alpine does, and libhegel is built for glibc. " +
	"To use it, run the tests on a system with glibc 2.34 or later, such as Debian 12, " +
	"or build libhegel " + Version + " for musl and set " + pathVariable + " to it")

func diagnose(path string, loadErr error) string {
	const replace = "Replace it with the file that this command fetches:\n\t" + libfetch

	// glibc reports a library for another architecture as a missing file.
	if err := checkHeaders(path, Host); err != nil {
		return fmt.Sprintf("The file is unusable: %v. %s", err, replace)
	}
	message := strings.ReplaceAll(loadErr.Error(), path, "")
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
	}
	switch {
	case says("Error loading shared library", "Error relocating"): // Only musl's loader uses these words.
		return "The cause is that " + ErrMusl.Error() + "."
	case says("version `GLIBC_"):
		return "This system's glibc is too old: libhegel needs 2.34 or later. " +
			"Run the tests on Debian 12, Ubuntu 22.04, RHEL 9 or newer, " +
			"or build libhegel " + Version + " here and set " + pathVariable + " to it."
	case says("libgcc_s.so"):
		return "libhegel needs libgcc_s.so.1. Install the package libgcc-s1 (Debian, Ubuntu) or libgcc (Fedora, RHEL)."
	case says("failed to map segment"):
		return "Its file system may be mounted noexec. Copy it to one that is not, and set " + pathVariable + " to the copy."
	case errors.Is(loadErr, errModuleNotFound):
		return "libhegel needs VCRUNTIME140.dll. Install the Microsoft Visual C++ Redistributable."
	case errors.Is(loadErr, errBadFormat), says("invalid ELF header", "file too short", "mach-o file", "cannot dynamically load"):
		return "The file is not a shared library. " + replace
	}
	return "Check that it is libhegel " + Version + " for " + Host + ", which this command fetches:\n\t" + libfetch
}
