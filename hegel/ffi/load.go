package ffi

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unicode"

	"github.com/purehegel/purehegel/internal/engine"
)

var loaded struct {
	once sync.Once
	err  error
}

// Load finds the engine, checks its version and binds every symbol. Only the
// first call does any work; later ones return its result. If the engine has to
// be downloaded, announce receives one line that says so.
func Load(announce func(line string)) error {
	loaded.once.Do(func() { loaded.err = load(announce) })
	return loaded.err
}

func load(announce func(line string)) error {
	if _, err := engine.BuildFor(engine.Host); err != nil {
		return &engine.Unavailable{Reason: err}
	}
	if !canLoad {
		return &engine.Unavailable{Reason: errors.New("the build tag hegel_noengine leaves out the code that loads it. Build without that tag to use it")}
	}
	if usesMusl() && !engine.IsNamed() {
		return &engine.Unavailable{Reason: engine.ErrMusl}
	}
	path, err := engine.Locate(announce)
	if err != nil {
		return err
	}
	return bindAll(path)
}

// usesMusl reports whether the process runs on Linux with another C library than glibc. It spares
// such a system the download.
func usesMusl() bool {
	if runtime.GOOS != "linux" {
		return false
	}
	const everyLibrary = 0 // This is RTLD_DEFAULT.
	_, err := findSymbol(everyLibrary, "gnu_get_libc_version")
	return err != nil
}

// Embed offers library, the contents of this platform's engine file, to [Load].
// The package that "libfetch -embed" writes calls it during initialization.
func Embed(library string) { engine.Embed(library) }

func bindAll(path string) error {
	// The loader keeps its error text for each thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	library, err := openLibrary(path)
	if err != nil {
		return engine.Explain(path, err)
	}
	if err := bindLibrary(library); err != nil {
		return fmt.Errorf("cannot use %s: %w\nThis release of purehegel needs libhegel %s: "+
			"point HEGEL_LIBHEGEL_PATH at that version, or unset it", path, err, engine.Version)
	}
	c := NewContext()
	// Character categories must mean what package unicode says they mean.
	return errors.Join(c.SetUnicodeVersion(unicode.Version), c.Free())
}

func bindLibrary(library uintptr) error {
	// The version comes first: another engine may lack any other symbol.
	if err := version.bind(library); err != nil {
		return fmt.Errorf("it is not libhegel: %w", err)
	}
	var c Context // a NULL context, which the engine allows
	switch got, err := c.Version(); {
	case err != nil:
		return fmt.Errorf("it does not tell its version: %w", err)
	case got != engine.Version:
		return fmt.Errorf("it is libhegel %s", got)
	}
	for _, s := range symbols {
		if err := s.bind(library); err != nil {
			return err
		}
	}
	return nil
}
