package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

// With SOAK set, the test binary is the program.
func TestMain(m *testing.M) {
	if os.Getenv("SOAK") != "" {
		main()
	}
	testenv.Main(m)
}

func program(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	words := append(append(strings.Fields(os.Getenv("PUREHEGEL_TEST_EXEC")), self), args...)
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Env = append(os.Environ(), "SOAK=1", "HEGEL_SEED=1")
	return cmd
}

func TestPassesWhenItsTimeIsUp(t *testing.T) {
	if r := testenv.Collect(t, program(t, "-time=100ms")); !r.Passed || !strings.Contains(r.Output, " passed, 0 rejected") {
		t.Fatal(r.Output)
	}
}

func TestFailsWithTheSmallestInput(t *testing.T) {
	if r := testenv.Collect(t, program(t, "-raw")); r.Passed || !strings.Contains(r.Output, `sent := map[string][]int64{"\x80": nil}`) {
		t.Fatal(r.Output)
	}
}

func TestStopsCleanlyOnInterrupt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Go cannot send an interrupt on Windows")
	}
	cmd := program(t, "-time=1h")
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	output := bufio.NewReader(pipe)
	if _, err := output.ReadString('\n'); err != nil { // it has its signal handler
		t.Fatal(err)
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(output)
	if err := cmd.Wait(); err != nil || !strings.Contains(string(rest), "stopped after") {
		t.Fatalf("%v\n%s", err, rest)
	}
}
