package e2e

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

const version = "v0.1.0"

// moduleFiles returns the regular files that a release holds, by slashed path.
func moduleFiles() map[string][]byte {
	root, files := os.DirFS(testenv.Root()), map[string][]byte{}
	must(0, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if _, err := fs.Stat(root, path.Join(name, "go.mod")); entry.IsDir() && (err == nil || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() && name != ".git" { // In a worktree, that file leads git to the real repository.
			files[name], err = fs.ReadFile(root, name)
		}
		return err
	}))
	return files
}

func fileURL(dir string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") }

// newUserModule returns a new module with an empty module cache. It gets our requirements from the
// real cache, the engine from a mirror on this machine, and nothing from the network.
func newUserModule(t *testing.T, proxies ...string) shell {
	testenv.NeedNativeGo(t)
	s := shell{t: t, dir: t.TempDir()}
	caches := strings.Split(s.run("go", "env", "GOMODCACHE", "GOCACHE"), "\n")
	library := os.Getenv("HEGEL_LIBHEGEL_PATH")
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, library) }))
	t.Cleanup(mirror.Close)
	home := t.TempDir()
	s = s.with("GOPROXY="+strings.Join(append(proxies, fileURL(filepath.Join(caches[0], "cache", "download"))), ","),
		"GOMODCACHE="+t.TempDir(), "GOCACHE="+caches[1], "GOSUMDB=off", "GOWORK=off", "GOFLAGS=-modcacherw -buildvcs=false",
		"CGO_ENABLED=0", "HEGEL_LIBHEGEL_PATH=", "HEGEL_LIBHEGEL_MIRROR="+mirror.URL,
		"XDG_CACHE_HOME="+home, "LocalAppData="+home)
	s.run("go", "mod", "init", "example.com/newcomer")
	write(filepath.Join(s.dir, "sum_test.go"), []byte(`package newcomer

import (
	"testing"

	"`+module+`/hegel"
	"`+module+`/hegel/gen"
)

func TestSum(t *testing.T) {
	hegel.Test(t, func(t *hegel.T) {
		n := gen.Int[int8]().Draw(t)
		hegel.Equal(t, n+100 > n, true)
	}, hegel.Seed(1))
}
`))
	return s
}

func wantTheBugReported(t *testing.T, r testenv.Result) {
	t.Helper()
	if r.Passed || !strings.Contains(r.Output, "keep:  hegel.Example(int8(28))") {
		t.Fatalf("the bug was not reported:\n%s", r.Output)
	}
}

// installAndVendor adds the library to the module of s, and vendors it. It checks that a test then
// finds the bug with nothing but the vendor folder, and returns a shell that has no other modules.
func installAndVendor(s shell) shell {
	s.run("go", "get", module+"@"+version)
	// The manual asks for no other command, so every package that the test imports must now load.
	s.run("go", "list", "-deps", "-test", ".")
	s.run("go", "get", "-tool", module+"/tools/libfetch@"+version)
	s.run("go", "mod", "vendor")
	s = s.with("GOPROXY=off", "GOMODCACHE="+s.t.TempDir())
	s.run("go", "tool", "libfetch")
	r := s.try("go", "test", "-vet=off")
	wantTheBugReported(s.t, r)
	if !strings.Contains(r.Output, "n := int8(28)  // sum_test.go:12") {
		s.t.Errorf("the draw is not named:\n%s", r.Output)
	}
	return s
}

func TestInstallFromAModuleZip(t *testing.T) {
	t.Parallel()
	var archive bytes.Buffer
	files, w := moduleFiles(), zip.NewWriter(&archive)
	for name, contents := range files {
		must(must(w.Create(module + "@" + version + "/" + name)).Write(contents))
	}
	must(0, w.Close())
	proxy := t.TempDir()
	versions := filepath.Join(proxy, module, "@v")
	write(filepath.Join(versions, "list"), []byte(version+"\n"))
	write(filepath.Join(versions, version+".info"), []byte(`{"Version": "`+version+`"}`))
	write(filepath.Join(versions, version+".mod"), files["go.mod"])
	write(filepath.Join(versions, version+".zip"), archive.Bytes())

	s := installAndVendor(newUserModule(t, fileURL(proxy)))

	// One file is then enough, on a machine with no Go, source, cache or network.
	s.run("go", "tool", "libfetch", "-platform", runtime.GOOS+"/"+runtime.GOARCH, "-embed", "engine")
	write(filepath.Join(s.dir, "engine_test.go"), []byte("package newcomer\n\nimport _ \"example.com/newcomer/engine\"\n"))
	target := shell{t: t, dir: t.TempDir()}
	binary := filepath.Join(target.dir, "newcomer.test.exe")
	s.run("go", "test", "-c", "-vet=off", "-o", binary)
	must(0, os.RemoveAll(filepath.Join(s.dir, "engine")))
	wantTheBugReported(t, target.with("PATH=", "HEGEL_LIBHEGEL_PATH=", "HEGEL_OFFLINE=1",
		"HOME="+target.dir, "XDG_CACHE_HOME="+target.dir, "LocalAppData="+target.dir).try(binary))
}

func TestInstallFromAGitURL(t *testing.T) {
	t.Parallel()
	repo := shell{t: t, dir: t.TempDir()}
	for name, contents := range moduleFiles() {
		write(filepath.Join(repo.dir, name), contents)
	}
	repo.run("git", "init")
	repo.run("git", "add", ".")
	repo.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", "commit", "-m", "Release")
	repo.run("git", "-c", "tag.gpgsign=false", "tag", version)

	installAndVendor(newUserModule(t).with("GOPRIVATE="+module, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url."+fileURL(repo.dir)+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module))
}
