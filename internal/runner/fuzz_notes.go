package runner

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/draw"
)

// notes is a folder in which the workers of go test -fuzz tell their coordinator what they have
// seen. Go passes a fuzz target unless a worker returns a failure in time, even if no input was
// checked. The methods of a nil notes do nothing.
type notes struct {
	folder  string
	written map[string]bool
}

// notesVariable gives the folder to the workers, which inherit the environment.
const notesVariable = "HEGEL_FUZZ_NOTES"

// The names of notes.
const (
	examplesNote = "examples" // the examples and saved failures have passed
	passedNote   = "passed"   // some input has passed
	rejectedNote = "rejected" // says why some input was rejected
	noEngineNote = "noengine" // some input that may be a seed was left out, because it needs the engine
	failedNote   = "failed"   // a quoted input, a line break, and its report
)

// isFuzzed reports whether this process is the coordinator of go test -fuzz for the target f.
func isFuzzed(f *testing.F) bool {
	pattern, _ := testFlag("fuzz").(string)
	pattern, _, _ = strings.Cut(pattern, "/")
	matches, _ := regexp.MatchString(pattern, f.Name()) // Go has checked the pattern.
	return pattern != "" && matches
}

func newNotes(f *testing.F) *notes {
	n := &notes{folder: f.TempDir()}
	f.Setenv(notesVariable, n.folder)
	return n
}

func inheritedNotes() *notes {
	if folder := os.Getenv(notesVariable); folder != "" {
		return &notes{folder, map[string]bool{}}
	}
	return nil
}

// write writes a note, unless this process has done so. A worker that is killed meanwhile leaves none.
func (n *notes) write(name string, contents func() []byte) {
	if n == nil || n.written[name] {
		return
	}
	path := filepath.Join(n.folder, name)
	temporary := path + strconv.Itoa(os.Getpid())
	// If this fails, the next input tries again, and the coordinator does not pass without it.
	n.written[name] = os.WriteFile(temporary, contents(), 0o666) == nil && os.Rename(temporary, path) == nil
}

func (n *notes) mark(name string) { n.write(name, func() []byte { return nil }) }

func (n *notes) rejected(result *draw.Result) {
	n.write(rejectedNote, func() []byte {
		if result.Outcome == draw.Overrun {
			return []byte("made more draws than a case may")
		}
		if result.Outcome == draw.Inconclusive {
			return fmt.Appendf(nil, "was given up at %s: %s", result.Site, result.Message)
		}
		return fmt.Appendf(nil, "was rejected by %s at %s", result.Message, result.Site)
	})
}

func (n *notes) failed(input []byte, report string) {
	n.write(failedNote, func() []byte { return fmt.Appendf(nil, "%q\n%s", input, report) })
}

func (n *notes) read(name string) (contents []byte, exists bool) {
	contents, err := os.ReadFile(filepath.Join(n.folder, name))
	return contents, err == nil
}

// judge fails f, which Go is about to pass, if a worker saw a failure or if nothing was checked.
func (n *notes) judge(f *testing.F, log logger, c *corpus) {
	failure, failed := n.read(failedNote)
	why, rejected := n.read(rejectedNote)
	_, passed := n.read(passedNote)
	_, ranExamples := n.read(examplesNote)
	if _, leftOut := n.read(noEngineNote); leftOut {
		log.announce("some inputs were left out, because they need the engine, libhegel, which this run does not have. " +
			"If they were given to Add, go test without -fuzz says which they are")
	}
	switch {
	case failed:
		quoted, report, _ := bytes.Cut(failure, []byte("\n"))
		input, err := strconv.Unquote(string(quoted))
		if err == nil {
			err = c.add([]byte(input))
		}
		log.say(string(report))
		if err != nil {
			log.say("its input could not be added to the corpus: " + err.Error())
		}
	case !passed && rejected:
		log.say("checked nothing: no input of the fuzzer passed. One " + string(why) + ".\n" +
			"Generate input that meets the condition, with bounds, gen.Map or gen.Custom, instead of rejecting what does not")
	case !passed:
		log.say("checked nothing: no input of the fuzzer ran to its end, or took a step of its state machine. " +
			"Raise -fuzztime, and check that some rule can run")
	case !ranExamples:
		log.say("checked too little: -fuzztime ended before the examples and saved failures had been run. Raise it")
	default:
		return
	}
	f.Fail()
}
