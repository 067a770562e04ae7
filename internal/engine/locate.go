package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	pathVariable    = "HEGEL_LIBHEGEL_PATH"
	mirrorVariable  = "HEGEL_LIBHEGEL_MIRROR"
	offlineVariable = "HEGEL_OFFLINE"

	libfetchPackage = "github.com/purehegel/purehegel/tools/libfetch"
	libfetch        = "go run " + libfetchPackage
)

var embedded string

// Embed offers library, the contents of this platform's engine file, to
// [Locate]. Call it during initialization.
func Embed(library string) { embedded = library }

// Locate returns the absolute path of the engine for this process. It takes the
// first of these:
//
//  1. the file or folder that HEGEL_LIBHEGEL_PATH names, whatever its hash;
//  2. the copy given to [Embed];
//  3. a copy beside the running binary or in the cache;
//  4. a download into the cache, of which announce is told in one line.
//
// A bad copy is an error in the first two steps and is passed over in the third.
// Nothing is written if a good copy is already on disk. The error is an [*Unavailable]
// if a download is forbidden or does not arrive.
func Locate(announce func(line string)) (path string, err error) {
	b, err := BuildFor(Host)
	if err != nil {
		return "", err
	}
	if named := os.Getenv(pathVariable); named != "" {
		if path, err = b.resolve(named); err != nil {
			return "", fmt.Errorf("%s=%s: %w: point it at libhegel %s for %s, or unset it",
				pathVariable, named, err, Version, b.Platform)
		}
		return path, nil
	}
	if embedded != "" {
		if err := b.verify(strings.NewReader(embedded)); err != nil {
			return "", fmt.Errorf("the embedded engine is not libhegel %s for %s (%w): write its package again with\n\t%s -embed DIR",
				Version, b.Platform, err, libfetch)
		}
	}
	if path, ok := b.besideBinary(); ok {
		return path, nil
	}
	if path, ok := findInCache(b); ok {
		return path, nil
	}
	if embedded != "" {
		return b.install("", func(string) ([]byte, error) { return []byte(embedded), nil })
	}
	if setting := offlineSetting(); setting != "" {
		return "", &Unavailable{Reason: b.withCure(fmt.Errorf("libhegel %s is not on this machine, and %s forbids a download", Version, setting))}
	}
	if err = recentFailure(b); err == nil {
		path, err = Fetcher{Transport: curl, Announce: announce}.Fetch(context.Background(), b, "")
		if _, isWrong := errors.AsType[wrongFile](err); isWrong || errors.Is(err, errBadMirror) {
			return "", b.withCure(err)
		} else if err == nil {
			return path, nil
		}
		recordFailure(b, err)
	}
	return "", &Unavailable{Reason: b.withCure(err), DownloadFailed: true}
}

func (b Build) withCure(err error) error {
	return fmt.Errorf("%w\nTo fetch it, run this in your module:\n\t%s\n"+
		"A module that vendors needs this first:\n\tgo get -tool %s && go mod vendor\n"+
		"Or run libfetch elsewhere with -platform %s -dir DIR, and set %s to a copy of DIR",
		err, libfetch, libfetchPackage, b.Platform, pathVariable)
}

// resolve returns the library that the user named by its file or its folder.
func (b Build) resolve(named string) (string, error) {
	// Given a bare name, the loader would search the system's folders.
	path, err := filepath.Abs(named)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return path, checkHeaders(path, b.Platform)
	}
	for _, name := range []string{b.File, b.cargoFile()} {
		if file := filepath.Join(path, name); isRegular(file) {
			return file, checkHeaders(file, b.Platform)
		}
	}
	return "", fmt.Errorf("the folder holds neither %s nor %s", b.File, b.cargoFile())
}

// cargoFile is the name of the engine when it is built from source.
func (b Build) cargoFile() string {
	extension := filepath.Ext(b.File)
	if extension == ".dll" {
		return "hegel_c.dll"
	}
	return "libhegel_c" + extension
}

func (b Build) besideBinary() (path string, ok bool) {
	binary, err := os.Executable()
	path = filepath.Join(filepath.Dir(binary), b.File)
	return path, err == nil && b.isAt(path)
}

// offlineSetting returns the setting that forbids a download, if there is one.
func offlineSetting() string {
	switch value := os.Getenv(offlineVariable); {
	case value != "" && value != "0" && !strings.EqualFold(value, "false"):
		return offlineVariable + "=" + value
	case os.Getenv("GOPROXY") == "off":
		return "GOPROXY=off"
	}
	return ""
}
