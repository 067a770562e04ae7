// Package observe writes cases in the "PBT Observations" format of Hypothesis, which viewers such
// as Tyche read. A file has one line of JSON for each case.
package observe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/stats"
)

// A Log takes the cases of one run of a property. It is safe from any goroutine.
type Log struct {
	property, pkg string
	began         time.Time

	mu   sync.Mutex
	file *os.File
}

// Open returns a log in the folder dir. Values are written as source for the package pkg. Each
// process has a file of its own, since the packages of one go test may share the folder.
func Open(dir, property, pkg string) (*Log, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	began := time.Now()
	name := fmt.Sprintf("%s_%d_testcases.jsonl", began.Format(time.DateOnly), os.Getpid())
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	return &Log{property: property, pkg: pkg, began: began, file: file}, nil
}

// Close closes the log's file.
func (l *Log) Close() error { return l.file.Close() }

// A line has exactly the fields that the format requires of a test case.
type line struct {
	Type           string             `json:"type"`
	Property       string             `json:"property"`
	RunStart       float64            `json:"run_start"`
	Status         string             `json:"status"`
	StatusReason   string             `json:"status_reason"`
	HowGenerated   string             `json:"how_generated"`
	Representation string             `json:"representation"`
	Arguments      map[string]any     `json:"arguments"`
	Features       map[string]any     `json:"features"`
	Coverage       *struct{}          `json:"coverage"`
	Timing         map[string]float64 `json:"timing"`
	Metadata       map[string]string  `json:"metadata"`
}

// Add writes a captured case. how says where it came from, and took is how long it ran, or 0 if
// that is not known.
func (l *Log) Add(result *draw.Result, how string, took time.Duration) error {
	out := line{
		Type: "test_case", Property: l.property, RunStart: float64(l.began.UnixMicro()) / 1e6, Status: "gave_up", HowGenerated: how,
		Representation: report.Story(result.Entries, l.pkg), Arguments: arguments(result.Entries, l.pkg), Features: features(result),
		Timing: map[string]float64{}, Metadata: map[string]string{},
	}
	if took > 0 {
		out.Timing["execute:test"] = took.Seconds()
	}
	switch result.Outcome {
	case draw.Passed:
		out.Status = "passed"
	case draw.Failed:
		out.Status, out.StatusReason, out.Metadata["traceback"] = "failed", "failed at "+result.Site.String(), result.Message
	case draw.Rejected:
		out.StatusReason = fmt.Sprintf("rejected by %s at %s", result.Message, result.Site)
	case draw.Overrun:
		out.StatusReason = "made more draws than its source had"
	default:
		out.StatusReason = fmt.Sprintf("%s: %s", result.Site, result.Message)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return json.NewEncoder(l.file).Encode(out)
}

// arguments returns the draws by name. A name that comes again gets a number.
func arguments(entries []journal.Entry, pkg string) map[string]any {
	values, counts, teller := map[string]any{}, map[string]int{}, report.NewTeller(pkg)
	for _, e := range entries {
		name := cmp.Or(teller.Name(e), "draw")
		if e.Kind != journal.Draw {
			continue
		}
		if counts[name]++; counts[name] > 1 {
			name = fmt.Sprintf("%s #%d", name, counts[name])
		}
		// Other values are given as Go source, since JSON has no form for many of them.
		switch v := reflect.ValueOf(e.Value()); {
		case v.Kind() == reflect.Bool:
			values[name] = v.Bool()
		case v.Kind() == reflect.String && utf8.ValidString(v.String()):
			values[name] = v.String()
		case v.CanInt():
			values[name] = v.Int()
		case v.CanUint():
			values[name] = v.Uint()
		case v.CanFloat() && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
			values[name] = v.Float()
		default:
			values[name] = teller.Value(e)
		}
	}
	return values
}

func features(result *draw.Result) map[string]any {
	found := map[string]any{}
	for _, o := range result.Observations {
		switch o.Kind {
		case stats.Event:
			found[o.Label] = ""
		case stats.Cover:
			found[o.Label] = strconv.FormatBool(o.Hit || found[o.Label] == "true")
		case stats.Number:
			found[o.Label] = o.Value
		case stats.Target:
			if best, ok := found["target:"+o.Label].(float64); !ok || o.Value > best {
				found["target:"+o.Label] = o.Value
			}
		}
	}
	for _, history := range result.Histories {
		for _, rule := range history.Rules {
			before, _ := found["steps:"+rule.Name].(int)
			found["steps:"+rule.Name] = before + rule.Ran
		}
	}
	return found
}
