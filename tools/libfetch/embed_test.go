package main

import (
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/engine"
	"github.com/purehegel/purehegel/internal/testenv"
)

const usersTest = `package user

import (
	"testing"

	_ "example.com/user/the-engine"
	"github.com/purehegel/purehegel/hegel/ffi"
)

func TestLoad(t *testing.T) {
	if err := ffi.Load(nil); err != nil {
		t.Fatal(err)
	}
}
`

func write(path, text string) { must(0, os.WriteFile(path, []byte(text), 0o644)) }

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	text, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, text)
	}
	return strings.TrimSpace(string(text))
}

func TestEmbeddedPackage(t *testing.T) {
	useMirror(t)
	module := t.TempDir()
	testenv.WriteModule(t, module, "example.com/user")
	t.Chdir(module)
	write("user_test.go", usersTest)
	goFor := func(platform string, args ...string) string {
		goos, goarch, _ := strings.Cut(platform, "/")
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0", "GOFLAGS=-mod=mod", "GOWORK=off")
		return output(t, cmd)
	}

	for range 2 { // The second run must accept the files that the first wrote.
		if got := libfetch(t, false, "-embed", "the-engine"); got.status != 0 || got.stdout != filepath.Join(module, "the-engine")+"\n" {
			t.Fatalf("got %+v", got)
		}
	}
	for _, path := range must(filepath.Glob("the-engine/*.go")) {
		if source := must(os.ReadFile(path)); string(must(format.Source(source))) != string(source) {
			t.Errorf("gofmt would change %s", path)
		}
	}
	for _, b := range append([]engine.Build{{Platform: "darwin/amd64"}, {Platform: "js/wasm"}}, engine.Builds...) {
		if got := goFor(b.Platform, "list", "-f", "{{.Name}} {{.EmbedFiles}}", "./the-engine"); got != "libhegel ["+b.File+"]" {
			t.Errorf("on %s the package is %s", b.Platform, got)
		}
	}

	binary := filepath.Join(t.TempDir(), "user.test.exe")
	goFor(engine.Host, "test", "-c", "-vet=off", "-o", binary)
	must(0, os.RemoveAll("the-engine"))
	emptyCache(t)
	t.Setenv("HEGEL_OFFLINE", "1")
	t.Setenv("HEGEL_LIBHEGEL_PATH", "")
	if got := output(t, testenv.Fixture{Binary: binary}.Command("-test.v")); !strings.Contains(got, "--- PASS: TestLoad") {
		t.Errorf("the binary printed %s", got)
	}
}

func TestEmbedKeepsOutOfUsersPackage(t *testing.T) {
	useMirror(t)
	emptyCache(t)
	write("doc.go", "package mine\n")
	libfetch(t, false, "-embed", ".").wantFailure(t, 1, "doc.go was not written by libfetch")
	libfetch(t, false, "-embed", "doc.go").wantFailure(t, 1, "doc.go")
	if got := string(must(os.ReadFile("doc.go"))); got != "package mine\n" {
		t.Errorf("doc.go became %q", got)
	}
}

func TestEmbedReportsWhatItCannotWrite(t *testing.T) {
	useMirror(t)
	emptyCache(t)
	must(0, os.MkdirAll("package/doc.go", 0o755))
	libfetch(t, false, "-embed", "package").wantFailure(t, 1, "doc.go")
}
