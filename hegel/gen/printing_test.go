package gen_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/testenv"
)

const printedProgram = `package main

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"time"
	_ "time/tzdata"

	"github.com/purehegel/purehegel/hegel/gen"
)

var _ = []any{math.Pi, big.NewInt, rand.New, netip.Addr{}, time.UTC, gen.Bool}

func show(v any) { fmt.Printf("%%q\n", describe(v)) }

func main() {
%s}
`

func TestPrintedValuesCompileToWhatWasDrawn(t *testing.T) {
	var calls strings.Builder
	var draws []hegel.Draw
	for name, c := range contracts {
		for seed := range uint64(scaled(4)) {
			f := failure(t, func(t *hegel.T) {
				c(t)
				if t.Chance(0.1) {
					t.FailNow()
				}
			}, hegel.Seed(seed), hegel.Phases(hegel.PhaseGenerate))
			size := 0
			for _, d := range f.Draws {
				size += len(d.Source)
				fmt.Fprintf(&calls, "func() { show(%s) }()\n", d.Source)
			}
			draws = append(draws, f.Draws...)
			if size < report.MaxLine*3/4 && !strings.Contains(f.Error(), "keep:  hegel.Example(") {
				t.Errorf("%s cannot be kept as an Example:\n%v", name, f)
			}
		}
	}
	lines := strings.Split(runBesideTypes(t, fmt.Sprintf(printedProgram, &calls)), "\n")
	for i, d := range draws {
		if want := strconv.Quote(describe(d.Value)); lines[i] != want {
			t.Errorf("%s\ncompiles to %s\nbut was     %s", d.Source, lines[i], want)
		}
	}
}

// runBesideTypes runs a program that has these tests' types, as if it were in this module.
func runBesideTypes(t *testing.T, program string) string {
	t.Helper()
	dir, virtual := t.TempDir(), filepath.Join(testenv.Root(), "testdata", "printed")
	types, err := os.ReadFile("types_test.go")
	files := map[string]string{}
	for name, text := range map[string]string{
		"main.go":  program,
		"types.go": strings.Replace(string(types), "package gen_test", "package main", 1),
	} {
		files[filepath.Join(virtual, name)] = filepath.Join(dir, name)
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	overlay, jsonErr := json.Marshal(map[string]any{"Replace": files})
	if err = errors.Join(err, jsonErr, os.WriteFile(filepath.Join(dir, "overlay"), overlay, 0o600)); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-N -l", "-overlay", filepath.Join(dir, "overlay"), virtual)
	// The program is built for the host, even if this test runs in an emulator.
	cmd.Env = append(os.Environ(), "GOOS=", "GOARCH=", "CGO_ENABLED=0")
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go run: %v\n%.4000s", err, output)
	}
	return string(output)
}

func TestZonedTimeReadsAsOneLine(t *testing.T) {
	paris := gen.Location("Europe/Paris")
	hegel.Equal(t, date(2000, 7, 1).In(paris).Hour(), 2)
	readsAs(gen.Just(date(2000, 7, 1).In(paris)), `time.Date(2000, time.July, 1, 2, 0, 0, 0, gen.Location("Europe/Paris"))`)(t)
}

func TestLocationPanicsWithTheCureForAnUnknownZone(t *testing.T) {
	f := failure(t, func(*hegel.T) { gen.Location("Europe/Nowhere") })
	if text := fmt.Sprint(f.Panic); !strings.Contains(text, "Europe/Nowhere") || !strings.Contains(text, "time/tzdata") {
		t.Errorf("got %s", text)
	}
}
