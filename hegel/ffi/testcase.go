package ffi

import "unsafe"

// A TestCase is a stream of choices within one case. It takes one call at a time.
type TestCase uintptr

// Status is how a case ended.
type Status uint32

// The ways for a case to end.
const (
	StatusValid Status = iota
	StatusInvalid
	StatusOverrun
	StatusInteresting
)

var (
	testCaseFree          = declare[func(context, TestCase) Code]("test_case_free")
	testCaseShouldCapture = declare[func(context, TestCase, *bool) Code]("test_case_should_capture")
	testCaseClone         = declare[func(context, TestCase, *TestCase) Code]("test_case_clone")
	testCaseBlock         = declare[func(context, TestCase, uint64, *TestCase) Code]("test_case_block")
	testCaseSetWorker     = declare[func(context, TestCase, int64) Code]("test_case_set_worker")
	markComplete          = declare[func(context, TestCase, Status, *str) Code]("mark_complete").pointingIntoContext()
	note                  = declare[func(context, TestCase, str) Code]("note")
	event                 = declare[func(context, TestCase, str) Code]("event")
	eventValue            = declare[func(context, TestCase, float64, str) Code]("event_value")
	target                = declare[func(context, TestCase, float64, str) Code]("target")
	pauseFaults           = declare[func(context, TestCase) Code]("pause_faults")
	unpauseFaults         = declare[func(context, TestCase) Code]("unpause_faults")
	startSpan             = declare[func(context, TestCase, uint64) Code]("start_span")
	stopSpan              = declare[func(context, TestCase, bool) Code]("stop_span")
	labelFromName         = declare[func(context, str, *uint64) Code]("label_from_name")
	labelCombine          = declare[func(context, *uint64, uintptr, *uint64) Code]("label_combine")
)

// TestCaseFree frees tc without completing its case.
func (c *Context) TestCaseFree(tc TestCase) error {
	return call1(c, testCaseFree, tc)
}

// TestCaseShouldCapture reports whether this execution may be the one to report.
func (c *Context) TestCaseShouldCapture(tc TestCase) (bool, error) {
	return read[bool](c, call2(c, testCaseShouldCapture, tc, out[bool](c)))
}

// TestCaseClone returns a handle with its own stream of choices in the same case.
func (c *Context) TestCaseClone(tc TestCase) (TestCase, error) {
	return read[TestCase](c, call2(c, testCaseClone, tc, out[TestCase](c)))
}

// TestCaseBlock returns a handle on the same stream whose notes are indented.
func (c *Context) TestCaseBlock(tc TestCase, indent uint64) (TestCase, error) {
	return read[TestCase](c, call3(c, testCaseBlock, tc, indent, out[TestCase](c)))
}

// TestCaseSetWorker labels the notes of tc with a worker's number.
func (c *Context) TestCaseSetWorker(tc TestCase, worker int64) error {
	return call2(c, testCaseSetWorker, tc, worker)
}

// MarkComplete ends the case. origin identifies the bug in an interesting one.
func (c *Context) MarkComplete(tc TestCase, status Status, origin string) error {
	if status != StatusInteresting {
		return call3(c, markComplete, tc, status, nil) // Only a failure has an origin.
	}
	kept := &c.origins[c.batch.count]
	*kept = strOf(origin)
	return call3(c, markComplete, tc, status, kept)
}

// Note adds text to the case's document.
func (c *Context) Note(tc TestCase, text string) error {
	return call2(c, note, tc, strOf(text))
}

// Event counts the case under label in the engine's statistics.
func (c *Context) Event(tc TestCase, label string) error {
	return call2(c, event, tc, strOf(label))
}

// EventValue adds a finite observation to the engine's statistics.
func (c *Context) EventValue(tc TestCase, value float64, label string) error {
	return call3(c, eventValue, tc, value, strOf(label))
}

// Target gives a finite score to maximize, once for each label in a case.
func (c *Context) Target(tc TestCase, score float64, label string) error {
	return call3(c, target, tc, score, strOf(label))
}

// PauseFaults runs the program named by ANTITHESIS_FAULT_CONTROL, if any, with --pause.
func (c *Context) PauseFaults(tc TestCase) error {
	return call1(c, pauseFaults, tc)
}

// UnpauseFaults undoes [Context.PauseFaults].
func (c *Context) UnpauseFaults(tc TestCase) error {
	return call1(c, unpauseFaults, tc)
}

// StartSpan opens a group of choices. Spans with equal labels are interchangeable.
func (c *Context) StartSpan(tc TestCase, label uint64) error {
	return call2(c, startSpan, tc, label)
}

// StopSpan closes the innermost span. A discarded one did not affect the case.
func (c *Context) StopSpan(tc TestCase, discard bool) error {
	return call2(c, stopSpan, tc, discard)
}

// LabelFromName returns the FNV-1a hash of name.
func (c *Context) LabelFromName(name string) (uint64, error) {
	return read[uint64](c, call2(c, labelFromName, strOf(name), out[uint64](c)))
}

// LabelCombine hashes labels into one.
func (c *Context) LabelCombine(labels []uint64) (uint64, error) {
	return read[uint64](c, call3(c, labelCombine, unsafe.SliceData(labels), uintptr(len(labels)), out[uint64](c)))
}
