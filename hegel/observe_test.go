package hegel_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

type object = map[string]any

// observed sets HEGEL_OBSERVE while it calls run. It checks each line against the rules of the
// format's schema, and returns the lines by their status.
func observed(t *testing.T, run func()) map[string][]object {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "new")
	t.Setenv("HEGEL_OBSERVE", dir)
	run()
	files := savedFiles(t, dir)
	if len(files) != 1 || !strings.HasSuffix(files[0], "_testcases.jsonl") {
		t.Fatalf("it wrote %q", files)
	}
	const text, nested = "string", "map[string]interface {}"
	required := map[string]string{
		"type": text, "status": text, "status_reason": text, "representation": text, "how_generated": text, "property": text,
		"arguments": nested, "features": nested, "timing": nested, "metadata": nested, "coverage": "<nil>", "run_start": "float64",
	}
	byStatus := map[string][]object{"passed": nil, "failed": nil, "gave_up": nil}
	for encoded := range strings.Lines(readFile(t, files[0])) {
		var line object
		check(t, json.Unmarshal([]byte(encoded), &line))
		types := map[string]string{}
		for key, value := range line {
			types[key] = fmt.Sprintf("%T", value)
		}
		status, _ := line["status"].(string)
		if _, known := byStatus[status]; !known || !maps.Equal(types, required) || line["type"] != "test_case" || !utf8.ValidString(encoded) {
			t.Fatalf("this line breaks the schema: %s", encoded)
		}
		for _, seconds := range line["timing"].(object) {
			if seconds.(float64) < 0 {
				t.Fatalf("a time is negative: %s", encoded)
			}
		}
		byStatus[status] = append(byStatus[status], line)
	}
	return byStatus
}

func TestObserveWritesALineForEachCase(t *testing.T) {
	var passed, rejected atomic.Int32
	lines := observed(t, func() {
		mustPass(t, func(t *hegel.T) {
			n := thousand.Draw(t)
			if n%5 == 1 {
				rejected.Add(1)
				t.Assume(false)
			}
			t.Event("seen")
			t.Cover("even", n%2 == 0, 0.01)
			t.Observe("size", float64(n))
			t.Target("n", float64(n))
			t.Steps(hegel.MaxSteps(3), hegel.Rule("step", idle))
			passed.Add(1)
		}, hegel.Workers(3), hegel.Name("watched"))
	})
	hegel.Equal(t, []int{len(lines["passed"]), len(lines["gave_up"]), len(lines["failed"])}, []int{int(passed.Load()), int(rejected.Load()), 0})
	wantText(t, lines["gave_up"][0]["status_reason"], "rejected by", "observe_test.go")
	for _, line := range lines["passed"] {
		n, features := line["arguments"].(object)["n"].(float64), line["features"].(object)
		wantText(t, line["representation"], fmt.Sprint("n := ", n))
		hegel.Equal(t, []any{line["property"], features["seen"], features["even"], features["size"], features["target:n"]},
			[]any{"watched", "", fmt.Sprint(int(n)%2 == 0), n, n})
		wantText(t, features, "steps:step")
	}
}

func TestObserveEndsWithTheReportedCase(t *testing.T) {
	failed := observed(t, func() { wantDraws(t, mustFail(t, failsAbove(41)), 42) })["failed"]
	last := failed[len(failed)-1]
	hegel.Equal[any](t, last["arguments"], object{"n": 42.0})
	wantText(t, last["metadata"], "42 is above the limit")
}

func TestObserveWritesValuesThatJSONLacks(t *testing.T) {
	lines := observed(t, func() {
		mustPass(t, func(t *hegel.T) {
			nan := gen.Float[float64]().Draw(t)
			text := gen.String().Draw(t)
			flag := gen.Bool().Draw(t)
			for range 2 {
				size := gen.Int[uint8]().Draw(t)
				t.Log(nan, text, flag, size)
			}
		}, hegel.Example(math.NaN(), "a\xffb", true, uint8(1), uint8(2)), explicitOnly)
	})
	hegel.Equal[any](t, lines["passed"][0]["arguments"], object{"nan": "math.NaN()", "text": `"a\xffb"`, "flag": true, "size": 1.0, "size #2": 2.0})
}

func TestObserveRefusesAFolderThatCannotBeWritten(t *testing.T) {
	t.Setenv("HEGEL_OBSERVE", writeFile(t, t.TempDir(), "file", ""))
	wantRunError(t, idle, "HEGEL_OBSERVE must name a folder that can be written", "file")
}
