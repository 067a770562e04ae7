// Interleave is go test with a controlled scheduler. In a property with hegel.Synctest, draws
// then decide which goroutine runs next, so a concurrency bug can be found, shrunk and repeated.
//
// Usage:
//
//	go get -tool github.com/purehegel/purehegel/tools/interleave
//	go tool interleave [build/test flags] [packages] [build/test flags & test binary flags]
//
// The arguments are those of go test. The command runs go test with itself as the -toolexec
// program. As that, it gives the compiler edited copies of a few files of the packages runtime,
// sync and sync/atomic. It changes no file of Go's or of yours.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
)

// asToolexec is the first argument when the go command calls this program to run a tool.
const asToolexec = "-as-toolexec"

func main() {
	var err error
	if args := os.Args[1:]; len(args) > 1 && args[0] == asToolexec {
		err = runTool(args[1], args[2:])
	} else {
		err = goTest(args)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(max(exit.ExitCode(), 1))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "interleave:", err)
		os.Exit(1)
	}
}

func goTest(args []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args, err = testArguments(self, args, os.Getenv("GOFLAGS"))
	if err != nil {
		return err
	}
	// The go command gets an interrupt too, and must be left to finish.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	return command("go", args).Run()
}

// testArguments returns the arguments for the go command, given the user's.
func testArguments(self string, args []string, goflags string) ([]string, error) {
	own := args
	if i := slices.IndexFunc(args, isFlag("args")); i >= 0 {
		own = args[:i]
	}
	if slices.ContainsFunc(slices.Concat(own, strings.Fields(goflags)), isFlag("toolexec")) {
		return nil, errors.New("-toolexec cannot be used, because this command is itself such a program: " +
			"remove it from the arguments and from GOFLAGS")
	}
	// The go command splits this flag at spaces outside quotes, and knows no escapes.
	quote := "'"
	if strings.Contains(self, quote) {
		quote = `"`
	}
	first := 0 // The flag -C must stay in front.
	if len(args) > 0 && isFlag("C")(args[0]) {
		first = min(2-min(strings.Count(args[0], "="), 1), len(args))
	}
	return slices.Concat([]string{"test"}, args[:first], []string{"-toolexec=" + quote + self + quote + " " + asToolexec}, args[first:]), nil
}

// isFlag returns a function that reports whether an argument is the named flag, in any spelling.
func isFlag(name string) func(string) bool {
	return func(arg string) bool {
		arg, _, _ = strings.Cut(arg, "=")
		return arg == "-"+name || arg == "--"+name
	}
}

func command(program string, args []string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}
