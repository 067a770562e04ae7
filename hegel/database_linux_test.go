package hegel_test

import (
	"os/exec"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

func TestFullDiskChangesNoVerdict(t *testing.T) {
	reports := testenv.Build(t, "reports")
	output := func(test string) string {
		cmd := reports.Command("-test.v", "-test.run=^"+test+"$")
		full := exec.Command("sh", append([]string{"-c", `ulimit -f 0 && exec "$@"`, "sh"}, cmd.Args...)...)
		full.Dir, full.Env = cmd.Dir, append(cmd.Env, "HEGEL_SEED=1", "HEGEL_DATABASE="+t.TempDir())
		return testenv.Collect(t, full).Output // The exit status is no verdict, since writing coverage fails too.
	}
	wantText(t, output("TestPasses"), "--- PASS")
	wantText(t, output("TestList"), "xs := []int{0, 1}", "--- FAIL")
	wantText(t, output("TestManyDraws"), "checksum", "HEGEL_REPLAY=2.", "--- FAIL")
}
