package report

import (
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/purehegel/purehegel/internal/schedule"
)

// A build is how `go test` made this binary.
type build struct {
	pkg   string
	flags []string
	tags  string
}

var thisBuild = sync.OnceValue(func() (b build) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return b
	}
	b.pkg = strings.TrimSuffix(info.Path, ".test")
	for _, setting := range info.Settings {
		switch setting.Key {
		case "-race":
			b.flags = append(b.flags, setting.Key)
		case "-tags":
			b.flags, b.tags = append(b.flags, setting.Key, setting.Value), setting.Value
		}
	}
	return b
})

// TestedPackage returns the import path of the package that this binary tests, or "" if
// the binary does not say.
func TestedPackage() string {
	if pkg := thisBuild().pkg; pkg != "command-line-arguments" {
		return pkg
	}
	return ""
}

// BuildTags returns the tags that this binary was built with.
func BuildTags() string { return thisBuild().tags }

// Rerun returns the shell command that runs one test or benchmark again, with
// HEGEL_REPLAY set to replay unless that is "". It builds the test as this binary was built.
func Rerun(test, replay string) string {
	var variables []variable
	if replay != "" {
		variables = append(variables, variable{"HEGEL_REPLAY", replay})
	}
	// Without these, the same case might hang or pass, and the same search make other cases.
	for _, name := range []string{"HEGEL_CASE_TIMEOUT", "HEGEL_SYNCTEST", "HEGEL_UNBOUNDED_CHOICES", "HEGEL_ENGINE", "HEGEL_LITERALS"} {
		// HEGEL_ENGINE=required changes no case, and would keep the line from working where there is no engine.
		if value := os.Getenv(name); value != "" && value != "required" {
			variables = append(variables, variable{name, value})
		}
	}
	command := []string{"go", "test"}
	if schedule.Available() {
		command = []string{"go", "tool", "interleave"}
	}
	return rerun(runtime.GOOS == "windows", append(command, thisBuild().flags...), TestedPackage(), test, variables)
}

// RunPattern returns the pattern for go test -run that matches only the named test. Each level
// of a name is matched by a regexp of its own.
func RunPattern(test string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
}

type variable struct{ name, value string }

// rerun returns the shell command whose first words are given.
func rerun(powershell bool, words []string, pkg, test string, variables []variable) string {
	pattern := RunPattern(test)
	if strings.HasPrefix(test, "Benchmark") {
		words = append(words, "-run", "^$", "-bench", pattern)
	} else {
		words = append(words, "-run", pattern)
	}
	if pkg != "" {
		words = append(words, pkg)
	}
	for i, word := range words {
		words[i] = quote(powershell, word)
	}
	command := strings.Join(words, " ")
	for _, v := range slices.Backward(variables) {
		if powershell {
			command = "$env:" + v.name + "=" + singleQuote(true, v.value) + "; " + command + "; $env:" + v.name + "=''"
		} else {
			command = v.name + "=" + quote(false, v.value) + " " + command
		}
	}
	return command
}

func quote(powershell bool, word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./"
	if strings.Trim(word, plain) == "" {
		return word
	}
	return singleQuote(powershell, word)
}

func singleQuote(powershell bool, word string) string {
	if powershell {
		// PowerShell takes the typographic quotes for quotes too.
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
