package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/engine"
)

const oldPin = "the old pin"

// enterRepository moves to a folder that has only a pin file.
func enterRepository(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.MkdirAll(filepath.Dir(pinFile), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(pinFile, []byte(oldPin), 0o644); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func wantRefusal(t *testing.T, args []string, want string) {
	t.Helper()
	if err := run(t.Context(), args, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("bumpengine %q: got error %v, want %q", args, err, want)
	}
	if got := read(t, pinFile); got != oldPin {
		t.Errorf("bumpengine %q failed, but wrote\n%s", args, got)
	}
}

func TestCommittedPinIsWhatThePackagesHold(t *testing.T) {
	want := read(t, filepath.Join("..", "..", pinFile))
	npmVersion := regexp.MustCompile(`npmVersion = "(.*)"`).FindStringSubmatch(want)[1]
	enterRepository(t)
	defer func(args []string) { os.Args = args }(os.Args)
	os.Args = []string{"bumpengine", engine.Version, npmVersion}
	main()
	if got := read(t, pinFile); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRefusesPackagesOfAnotherEngine(t *testing.T) {
	enterRepository(t)
	wantRefusal(t, []string{engine.Version, "0.4.7"}, "holds libhegel [0.42.4], not "+engine.Version)
}

func TestRefusesBadArguments(t *testing.T) {
	enterRepository(t)
	for _, args := range [][]string{nil, {"-h"}, {"v1.2.3"}, {"1.2.3", "1.2"}, {"1.2.3\n"}, {"1.2.3", "1.2.3", "1.2.3"}} {
		wantRefusal(t, args, "usage")
	}
	t.Chdir(t.TempDir())
	if err := run(t.Context(), []string{"1.2.3"}, io.Discard); err == nil || !strings.Contains(err.Error(), "root of the repository") {
		t.Errorf("outside the repository: got error %v", err)
	}
}

func TestAsksTheRegistryForTheVersion(t *testing.T) {
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".tgz") {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintf(w, `{"name":%[1]q,"dist-tags":{"latest":"7.8.9"},"versions":{"7.8.9":
			{"name":%[1]q,"version":"7.8.9","dist":{"tarball":"http://%s/gone.tgz"}}}}`, r.URL.Path[1:], r.Host)
	}))
	defer registry.Close()
	t.Setenv("npm_config_registry", registry.URL)
	t.Setenv("npm_config_noproxy", "127.0.0.1")
	t.Setenv("npm_config_cache", t.TempDir())
	enterRepository(t)

	wantRefusal(t, []string{"1.2.3"}, engine.Builds[0].Package+"@7.8.9: ")
	wantRefusal(t, []string{"1.2.3", "4.5.6"}, "npm finds no release")
}

func TestDownloadNeedsTemporaryFolder(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	if _, err := download(t.Context(), engine.Builds[0], "1.2.3"); err == nil || !strings.Contains(err.Error(), missing) {
		t.Errorf("got error %v", err)
	}
}

func TestVersionsIn(t *testing.T) {
	library := "GLIBC_2.2.5\x00GCC: (Ubuntu) 15.2.0\x00rand-0.9.1/src\x00is null10.51.6\x001.2\x001.2.3.4\x000.1.0\x000.1.0\x00"
	if got, want := versionsIn([]byte(library)), []string{"0.1.0", "10.51.6"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
