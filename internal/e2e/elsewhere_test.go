//go:build emulators

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

// ship cross-compiles the fixture "portable" into a folder of its own. It returns a shell
// there that has no source and no network, and the binary's name.
func ship(t *testing.T, platform, tags string) (shell, string) {
	goos, goarch, _ := strings.Cut(platform, "/")
	dir := t.TempDir()
	binary := filepath.Join(dir, "portable.test.exe")
	shell{t: t, dir: testenv.Root()}.with("GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0").
		run("go", "test", "-c", "-vet=off", "-tags", tags, "-o", binary, "./testdata/fixtures/portable")
	return shell{t: t, dir: dir}.with("HEGEL_LIBHEGEL_PATH=", "HEGEL_CONFIG=", "HEGEL_OFFLINE=1", "XDG_CACHE_HOME="+dir), binary
}

func TestElsewhereABinaryRunsBesideItsEngine(t *testing.T) {
	home := shell{t: t, dir: testenv.Root()}
	prefix := filepath.Join(must(os.UserCacheDir()), "purehegel-ci", "wine")
	home.run(".ci/wine/setup", prefix)
	t.Cleanup(func() { _ = exec.Command("env", "WINEPREFIX="+prefix, "wineserver", "--kill").Run() }) // it may have left by itself

	native := testenv.Build(t, "portable").Run(t, "TestFingerprint").Output
	for platform, emulator := range map[string][]string{
		"linux/amd64":   nil,
		"linux/arm64":   {"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"},
		"windows/amd64": {"env", "WINEPREFIX=" + prefix, "WINEDEBUG=-all", "wine"},
	} {
		for _, tags := range []string{"", "hegel_portable"} {
			t.Run(platform+"/"+tags, func(t *testing.T) {
				far, binary := ship(t, platform, tags)
				shell{t: t, dir: home.dir}.run("go", "run", "./tools/libfetch", "-platform", platform, "-dir", far.dir)
				got := far.try(append(emulator, binary, "-test.v")...).Output
				fingerprint, _, _ := strings.Cut(native, "\n")
				for _, want := range []string{
					"keep:  hegel.Example(time.Date(2031, time.March, 4, 5, 6, 7, 8, time.UTC), []int{0, 417})",
					"portable_test.go:28: Starting phase: Generate",
					fingerprint + "\n--- PASS: TestFingerprint",
				} {
					if !strings.Contains(got, want) {
						t.Errorf("the output lacks %q:\n%s", want, got)
					}
				}
			})
		}
	}
}

func TestElsewhereAnUnsupportedPlatformSaysSo(t *testing.T) {
	goroot := shell{t: t}.run("go", "env", "GOROOT")
	far, binary := ship(t, "js/wasm", "")
	// Go gives a wasm program little room for variables.
	r := far.try("env", "-i", "PATH="+os.Getenv("PATH"), filepath.Join(goroot, "lib", "wasm", "go_js_wasm_exec"), binary, "-test.run=TestDeadline")
	for _, want := range []string{"--- FAIL: TestDeadline", "js/wasm", "linux/amd64", "linux/arm64", "darwin/arm64", "windows/amd64", "windows/arm64"} {
		if !strings.Contains(r.Output, want) {
			t.Errorf("the output lacks %q:\n%s", want, r.Output)
		}
	}
}
