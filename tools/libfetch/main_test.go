package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/engine"
)

const mirrorVariable = "HEGEL_LIBHEGEL_MIRROR"

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// useMirror serves the real engines from a mirror, taking them from the user's
// cache, the user's mirror or npm, and never from the release.
func useMirror(t *testing.T) {
	fetcher := engine.Fetcher{Transport: get}
	if os.Getenv(mirrorVariable) == "" {
		fetcher.Transport = func(context.Context, string) (io.ReadCloser, error) {
			return nil, errors.New("tests do not use the release")
		}
	}
	files := http.NewServeMux()
	for _, b := range engine.Builds {
		path := must(fetcher.Fetch(t.Context(), b, ""))
		files.HandleFunc("/"+b.File, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) })
	}
	server := httptest.NewServer(files)
	t.Cleanup(server.Close)
	t.Setenv(mirrorVariable, server.URL)
}

// emptyCache gives the test a home and temporary folder of its own, and moves there.
func emptyCache(t *testing.T) (home string) {
	home = t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData", "TMPDIR", "TMP"} {
		t.Setenv(name, home)
	}
	t.Chdir(home)
	return home
}

type result struct {
	status         int
	stdout, stderr string
}

func libfetch(t *testing.T, terminal bool, args ...string) result {
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, &stdout, &stderr, terminal)
	return result{status, stdout.String(), stderr.String()}
}

func (r result) wantFailure(t *testing.T, status int, phrase string) {
	t.Helper()
	if r.status != status || r.stdout != "" || !strings.Contains(r.stderr, phrase) {
		t.Errorf("got %+v, want status %d and %q on stderr", r, status, phrase)
	}
}

func TestFetchesWhereTestsLook(t *testing.T) {
	useMirror(t)
	emptyCache(t)
	t.Setenv("HEGEL_OFFLINE", "1")
	t.Setenv("HEGEL_LIBHEGEL_PATH", "")

	first := libfetch(t, false)
	path := must(engine.Locate(nil))
	if first.status != 0 || first.stdout != path+"\n" || strings.Count(first.stderr, "\n") != 1 || strings.Contains(first.stderr, "\r") {
		t.Errorf("got %+v, want %s and one line on stderr", first, path)
	}
	if again := libfetch(t, true); again != (result{stdout: path + "\n"}) {
		t.Errorf("the second run gave %+v", again)
	}
}

func TestFetchesOtherPlatformsIntoFolder(t *testing.T) {
	useMirror(t)
	home := emptyCache(t)
	for list, builds := range map[string][]engine.Build{"all": engine.Builds, "linux/arm64, darwin/arm64": engine.Builds[1:3]} {
		dir := "dist " + list[:3]
		got := libfetch(t, true, "-platform", list, "-dir", dir)
		var want string
		for _, b := range builds {
			path := filepath.Join(home, dir, b.File)
			want += path + "\n"
			if info, err := os.Stat(path); err != nil || info.Size() != b.Size {
				t.Errorf("%s was not fetched: %v", path, err)
			}
		}
		if got.status != 0 || got.stdout != want || strings.Count(got.stderr, "\r100%\r    \r") != len(builds) {
			t.Errorf("-platform %s gave %#v", list, got)
		}
	}
}

func TestFailedDownload(t *testing.T) {
	emptyCache(t)
	server := httptest.NewServer(http.NotFoundHandler())
	t.Setenv(mirrorVariable, server.URL+"?key=secret")
	libfetch(t, false).wantFailure(t, 1, "404 Not Found")
	libfetch(t, false, "-embed", "package").wantFailure(t, 1, "404 Not Found")
	if left := must(os.ReadDir("package")); len(left) > 0 {
		t.Errorf("a failed -embed left %v", left)
	}

	server.Close()
	got := libfetch(t, false)
	got.wantFailure(t, 1, "dial tcp")
	if strings.Contains(got.stderr, "secret") {
		t.Errorf("a credential is shown: %s", got.stderr)
	}
}

func TestBadCommandLines(t *testing.T) {
	for line, want := range map[string]string{
		"-platform darwin/amd64": "linux/amd64, linux/arm64",
		"-platform linux/amd64,": `no libhegel for ""`,
		"-dir a -embed b":        "not both",
		"-embed=":                "it is empty",
		"-output a":              "not defined",
		"linux/amd64":            "unexpected argument",
	} {
		libfetch(t, false, strings.Fields(line)...).wantFailure(t, 2, want)
	}
}

func TestHelp(t *testing.T) {
	got := libfetch(t, false, "-h")
	if got.status != 0 || !strings.Contains(got.stdout, "windows/arm64") || strings.Contains(got.stdout, "%!") {
		t.Errorf("got %+v", got)
	}
}

func TestFileIsNotTerminal(t *testing.T) {
	file := must(os.Create(filepath.Join(t.TempDir(), "log")))
	defer file.Close()
	if isTerminal(file) {
		t.Error("a file counts as a terminal")
	}
}

func TestFailsIfThePathCannotBePrinted(t *testing.T) {
	useMirror(t)
	_, closed := io.Pipe()
	must(0, closed.Close())
	if status := run(t.Context(), nil, closed, io.Discard, false); status != 1 {
		t.Errorf("got status %d", status)
	}
}
