package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

const childVariable = "PUREHEGEL_TEST_LOCATE"

var (
	host        Build
	hostLibrary []byte
)

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) != "" {
		fmt.Print(must(Locate(nil)))
		return
	}
	host = must(BuildFor(Host))
	path := os.Getenv(pathVariable)
	if path == "" {
		hostLibrary = realLibrary(host)
	} else {
		hostLibrary = must(os.ReadFile(must(host.resolve(path))))
	}
	m.Run()
}

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// realLibrary takes b from the user's cache, a mirror or npm. Call it before isolate.
func realLibrary(b Build) []byte {
	return must(os.ReadFile(must(Fetcher{Transport: releaseAt("")}.Fetch(context.Background(), b, ""))))
}

// releaseAt returns a transport that uses curl, and asks base in place of the engine's release.
// If base is empty, a request for the release fails.
func releaseAt(base string) Transport {
	return func(ctx context.Context, url string) (io.ReadCloser, error) {
		file, isRelease := strings.CutPrefix(url, releaseURL)
		switch {
		case !isRelease:
			return curl(ctx, url)
		case base == "":
			return nil, errors.New("tests do not use the release")
		}
		return curl(ctx, base+file)
	}
}

// A machine is an empty home and temporary folder, with a mirror that has the engine.
type machine struct {
	root string
	// cached is the path that the engine has once it is in the cache.
	cached   string
	requests atomic.Int32
}

var homeVariables = []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"}

func isolate(t *testing.T) *machine {
	m := &machine{root: t.TempDir()}
	setAll(t, m.mkdir(t, "home"), homeVariables...)
	setAll(t, m.mkdir(t, "tmp"), "TMPDIR", "TMP")
	setAll(t, "", pathVariable, offlineVariable, "GOPROXY")
	setAll(t, "127.0.0.1", "no_proxy", "npm_config_noproxy")
	t.Setenv(mirrorVariable, serve(t, func(w http.ResponseWriter, r *http.Request) {
		m.requests.Add(1)
		serveEngine(w, r)
	}))
	m.cached = filepath.Join(must(os.UserCacheDir()), "purehegel", Version, host.File)
	return m
}

func (m *machine) mkdir(t *testing.T, name string) string {
	path := filepath.Join(m.root, name)
	check(t, os.Mkdir(path, 0o755))
	return path
}

// wantOnly checks that no other file, and no scratch folder, is on the machine.
func (m *machine) wantOnly(t *testing.T, engine string) {
	t.Helper()
	check(t, filepath.WalkDir(m.root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != engine && (!entry.IsDir() || strings.Contains(entry.Name(), ".partial-")) {
			t.Errorf("%s was left behind", path)
		}
		return err
	}))
}

func setAll(t *testing.T, value string, names ...string) {
	for _, name := range names {
		t.Setenv(name, value)
	}
}

func serve(t *testing.T, handler http.HandlerFunc) (url string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func serveEngine(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/"+host.File {
		http.NotFound(w, r)
		return
	}
	_, _ = w.Write(hostLibrary)
}

// child returns a command that prints what Locate returns. binary must be a copy of this test binary.
func child(t *testing.T, binary string) *exec.Cmd {
	words := append(strings.Fields(os.Getenv("PUREHEGEL_TEST_EXEC")), binary)
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Env = append(os.Environ(), childVariable+"=1")
	return cmd
}

// corrupt returns the engine with one bit changed.
func corrupt() []byte {
	library := bytes.Clone(hostLibrary)
	library[len(library)/2] ^= 1
	return library
}

func write(t *testing.T, path string, data []byte) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, data, 0o755))
	return path
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantEngine(t *testing.T, path string, err error, want string) {
	t.Helper()
	check(t, err)
	if path != want {
		t.Fatalf("got %s, want %s", path, want)
	}
	if !bytes.Equal(must(os.ReadFile(path)), hostLibrary) {
		t.Fatalf("%s is not the engine", path)
	}
}

func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got error %v, want one with %q", err, phrase)
		}
	}
}
