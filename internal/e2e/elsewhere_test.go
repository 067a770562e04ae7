//go:build emulators

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/engine"
	"github.com/purehegel/purehegel/internal/testenv"
)

// crossCompile compiles the fixture "portable" into a folder of its own. It returns a shell
// there that has no source and no network, and the binary's name.
func crossCompile(t *testing.T, platform string, flags ...string) (shell, string) {
	goos, goarch, _ := strings.Cut(platform, "/")
	dir := t.TempDir()
	binary := filepath.Join(dir, "portable.test.exe")
	shell{t: t, dir: testenv.Root()}.with("GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0").
		run(slices.Concat([]string{"go", "test", "-c", "-vet=off", "-o", binary}, flags, []string{"./testdata/fixtures/portable"})...)
	return shell{t: t, dir: dir}.with("HEGEL_LIBHEGEL_PATH=", "HEGEL_CONFIG=", "HEGEL_OFFLINE=1", "XDG_CACHE_HOME="+dir), binary
}

func TestElsewhereABinaryRunsBesideItsEngine(t *testing.T) {
	checkout := shell{t: t, dir: testenv.Root()}
	prefix := filepath.Join(must(os.UserCacheDir()), "purehegel-ci", "wine")
	checkout.run(".ci/wine/setup", prefix)
	t.Cleanup(func() { _ = exec.Command("env", "WINEPREFIX="+prefix, "wineserver", "--kill").Run() }) // The server may have exited already.

	native := testenv.Build(t, "portable").Run(t, "TestFingerprint").Output
	for platform, emulator := range map[string][]string{
		"linux/amd64":   nil,
		"linux/arm64":   {"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"},
		"windows/amd64": {"env", "WINEPREFIX=" + prefix, "WINEDEBUG=-all", "wine"},
	} {
		for _, tags := range []string{"", "hegel_portable"} {
			t.Run(platform+"/"+tags, func(t *testing.T) {
				target, binary := crossCompile(t, platform, "-tags="+tags)
				shell{t: t, dir: checkout.dir}.run("go", "run", "./tools/libfetch", "-platform", platform, "-dir", target.dir)
				got := target.try(append(emulator, binary, "-test.v", "-test.run=Deadline|EngineLog|Fingerprint")...).Output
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

// inFolder returns a launcher for a command in dir. It passes few variables, because Go gives a wasm program little room for them.
func inFolder(t *testing.T, dir string, command ...string) launcher {
	return func(test string, settings ...string) testenv.Result {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), command[0], slices.Concat(command[1:], []string{"-test.run=^" + test + "$"})...)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HEGEL_DATABASE=disabled", "HEGEL_SEED=1"}
		testenv.Apply(cmd, settings...)
		return testenv.Collect(t, cmd)
	}
}

// checkDraws checks that a seed gives the same draws as it does here without the engine.
func checkDraws(t *testing.T, run launcher) {
	t.Helper()
	want, _, _ := strings.Cut(testenv.Build(t, "portable").Run(t, "TestFingerprint", "HEGEL_ENGINE=off").Output, "\n")
	expect(t, run("TestFingerprint"), true, want)
}

func TestElsewhereAPlatformHasNoEngine(t *testing.T) {
	for platform, emulator := range map[string][]string{
		"linux/riscv64": {"qemu-riscv64"},
		"linux/386":     nil,
		"js/wasm":       {filepath.Join(shell{t: t}.run("go", "env", "GOROOT"), "lib", "wasm", "go_js_wasm_exec")},
	} {
		t.Run(platform, func(t *testing.T) {
			t.Parallel()
			target, binary := crossCompile(t, platform)
			run := inFolder(t, target.dir, append(emulator, binary)...)
			checkWithoutEngine(t, run, "database", "there is no libhegel for \""+platform)
			checkDraws(t, run)
		})
	}
}

// inRoot returns a launcher for a binary that sees nothing but its own folder.
func inRoot(t *testing.T, binary string) launcher {
	root := filepath.Dir(binary)
	command := []string{"chroot", root, "/" + filepath.Base(binary)}
	if os.Getuid() != 0 {
		command = append([]string{"unshare", "--map-root-user"}, command...)
	}
	return inFolder(t, root, command...)
}

func TestElsewhereAStaticBinaryRunsInAnEmptyRoot(t *testing.T) {
	_, binary := crossCompile(t, engine.Host, "-tags=hegel_noengine")
	run := inRoot(t, binary)
	checkWithoutEngine(t, run, "/database", "the build tag hegel_noengine")
	checkDraws(t, run)
}

func TestElsewhereABinaryRunsOnMusl(t *testing.T) {
	// On Alpine, Go picks this loader by itself.
	const loader = "/lib/ld-musl-x86_64.so.1"
	target, binary := crossCompile(t, "linux/amd64", "-ldflags=-I "+loader)
	must(0, os.Mkdir(filepath.Join(target.dir, "lib"), 0o777))
	must(0, os.WriteFile(filepath.Join(target.dir, loader), must(os.ReadFile(loader)), 0o777))
	run := inRoot(t, binary)
	checkWithoutEngine(t, run, "/database", "this system uses musl")
	checkDraws(t, run)
}
