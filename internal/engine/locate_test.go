package engine

import (
	"io/fs"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestLinksNoNetworkCode(t *testing.T) {
	imports := strings.Fields(string(must(exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output())))
	if !slices.Contains(imports, "os/exec") {
		t.Fatalf("go list printed %q", imports)
	}
	for _, slow := range []string{"net", "net/http", "crypto/tls", "debug/dwarf"} {
		if slices.Contains(imports, slow) {
			t.Errorf("every user's test binary would link %s", slow)
		}
	}
}

func TestUnsupportedPlatformNamesTheOthers(t *testing.T) {
	_, err := BuildFor("darwin/amd64")
	wantError(t, err, "darwin/amd64", "linux/amd64, linux/arm64, darwin/arm64, windows/amd64, windows/arm64")
}

func TestDownloadsOnceAndThenWritesNothing(t *testing.T) {
	m := isolate(t)
	var lines []string
	announce := func(line string) { lines = append(lines, line) }
	path, err := Locate(announce)
	wantEngine(t, path, err, m.cached)
	m.wantOnly(t, path)

	past := time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)
	check(t, filepath.WalkDir(m.root, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, past, past) }))
	path, err = Locate(announce)
	wantEngine(t, path, err, m.cached)
	check(t, filepath.WalkDir(m.root, func(path string, _ fs.DirEntry, err error) error {
		if !must(os.Stat(path)).ModTime().Equal(past) {
			t.Errorf("the second lookup changed %s", path)
		}
		return err
	}))

	if len(lines) != 1 || strings.Contains(lines[0], "\n") || !strings.Contains(lines[0], m.cached) || m.requests.Load() != 1 {
		t.Errorf("made %d requests and announced %q, want one of each", m.requests.Load(), lines)
	}
}

func TestReplacesBadCachedCopy(t *testing.T) {
	for name, library := range map[string][]byte{
		"empty":     nil,
		"truncated": hostLibrary[:len(hostLibrary)/2],
		"corrupt":   corrupt(),
		"extended":  slices.Concat(hostLibrary, []byte{0}),
	} {
		t.Run(name, func(t *testing.T) {
			m := isolate(t)
			write(t, m.cached, library)
			t.Setenv(offlineVariable, "1")
			_, err := Locate(nil)
			wantError(t, err, "forbids a download")

			t.Setenv(offlineVariable, "0")
			path, err := Locate(nil)
			wantEngine(t, path, err, m.cached)
		})
	}
}

func TestOfflineGivesTheCommand(t *testing.T) {
	for name, value := range map[string]string{offlineVariable: "1", "GOPROXY": "off"} {
		t.Run(name, func(t *testing.T) {
			m := isolate(t)
			t.Setenv(name, value)
			_, err := Locate(nil)
			wantError(t, err, name+"="+value, "\t"+libfetch+"\n", "-platform "+Host)
			m.wantOnly(t, "")

			write(t, m.cached, hostLibrary)
			path, err := Locate(nil)
			wantEngine(t, path, err, m.cached)
			if m.requests.Load() != 0 {
				t.Error("the mirror was asked")
			}
		})
	}
}

func TestFailedDownloadGivesTheCommand(t *testing.T) {
	isolate(t)
	mirror := serve(t, http.NotFound)
	t.Setenv(mirrorVariable, mirror)
	_, err := Locate(nil)
	wantError(t, err, mirror+"/"+host.File, "404", libfetch)

	defer func(programs []string) { curlPrograms = programs }(curlPrograms)
	curlPrograms = []string{"curl"}
	t.Setenv("PATH", "")
	_, err = Locate(nil)
	wantError(t, err, "404") // The failure is remembered, but not for long.
	must(0, os.Chtimes(failureFiles(host)[0], time.Time{}, time.Now().Add(-failureLifetime-time.Minute)))
	_, err = Locate(nil)
	wantError(t, err, "curl is not installed", libfetch)
}

func TestWorksWithoutUsableHome(t *testing.T) {
	// Nothing can be made under a file, even by root, which ignores permissions.
	for name, home := range map[string]string{"unset": "", "unwritable": write(t, filepath.Join(t.TempDir(), "file"), nil)} {
		t.Run(name, func(t *testing.T) {
			m := isolate(t)
			setAll(t, home, homeVariables...)
			for range 2 {
				path, err := Locate(nil)
				wantEngine(t, path, err, filepath.Join(temporaryCache(), Version, host.File))
			}
			if n := m.requests.Load(); n != 1 {
				t.Errorf("downloaded %d times", n)
			}
		})
	}
}

func temporaryCache() string {
	all := caches()
	return all[len(all)-1].root
}

func TestNowhereToWrite(t *testing.T) {
	m := isolate(t)
	file := write(t, filepath.Join(m.root, "file"), nil)
	setAll(t, file, append(homeVariables, "TMPDIR", "TMP")...)
	_, err := Locate(nil)
	wantError(t, err, "nowhere to keep libhegel", file, pathVariable)
}

func TestNamedPath(t *testing.T) {
	m := isolate(t)
	t.Chdir(m.root)
	for named, file := range map[string]string{
		"bare-name": "bare-name",
		"release":   filepath.Join("release", host.File),
		"cargo":     filepath.Join("cargo", host.cargoFile()),
	} {
		want := write(t, filepath.Join(m.root, file), corrupt()) // The hash of a named file is not checked.
		t.Setenv(pathVariable, named)
		if path, err := Locate(nil); err != nil || path != want {
			t.Errorf("%s: got %q, %v, want %s", named, path, err, want)
		}
	}
}

func TestCargoFiles(t *testing.T) {
	got := map[string]string{}
	for _, b := range Builds {
		goos, _, _ := strings.Cut(b.Platform, "/")
		got[goos] = b.cargoFile()
	}
	if want := (map[string]string{"linux": "libhegel_c.so", "darwin": "libhegel_c.dylib", "windows": "hegel_c.dll"}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBadNamedPathEndsTheLookup(t *testing.T) {
	m := isolate(t)
	write(t, m.cached, hostLibrary)
	cut := write(t, filepath.Join(m.root, "cut", host.File), hostLibrary[:len(hostLibrary)/2])
	for named, want := range map[string]string{
		filepath.Join(m.root, "missing"): "or unset it",
		m.mkdir(t, "empty"):              "neither " + host.File,
		cut:                              "cut short",
		filepath.Dir(cut):                "cut short",
	} {
		t.Setenv(pathVariable, named)
		_, err := Locate(nil)
		wantError(t, err, pathVariable+"="+named, want)
	}
}

func TestEmbedded(t *testing.T) {
	m := isolate(t)
	t.Setenv(offlineVariable, "1")
	defer Embed("")

	Embed(string(hostLibrary))
	write(t, m.cached, corrupt())
	path, err := Locate(func(line string) { t.Errorf("announced %q", line) })
	wantEngine(t, path, err, m.cached)
	m.wantOnly(t, path)

	Embed(string(corrupt()))
	_, err = Locate(nil)
	wantError(t, err, "embedded engine", libfetch+" -embed")

	t.Setenv(pathVariable, m.cached)
	path, err = Locate(nil)
	wantEngine(t, path, err, m.cached)
}

func TestBesideTheBinary(t *testing.T) {
	m := isolate(t)
	self := must(os.Executable())
	dir := must(filepath.EvalSymlinks(m.mkdir(t, "bin")))
	binary := write(t, filepath.Join(dir, filepath.Base(self)), must(os.ReadFile(self)))
	write(t, m.cached, hostLibrary)

	beside := write(t, filepath.Join(dir, host.File), hostLibrary)
	path, err := child(t, binary).CombinedOutput()
	wantEngine(t, string(path), err, beside)

	write(t, beside, corrupt())
	path, err = child(t, binary).CombinedOutput()
	wantEngine(t, string(path), err, m.cached)
}

func BenchmarkWarmLocate(b *testing.B) {
	b.Setenv(pathVariable, "")
	realLibrary(host)
	for b.Loop() {
		must(Locate(nil))
	}
}
