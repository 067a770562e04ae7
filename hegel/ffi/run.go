package ffi

type (
	// A Run is a search that advances inside [Context.NextTestCase].
	Run uintptr
	// A RunResult is the outcome of a run, and outlives it.
	RunResult uintptr
	// A Failure is one bug in a RunResult.
	Failure uintptr
)

// RunStatus is how a run ended.
type RunStatus uint32

// The ways for a run to end. An errored run has no failures.
const (
	RunPassed RunStatus = iota
	RunFailed
	RunErrored
)

// ErrorKind is why a run errored.
type ErrorKind uint32

// The kinds of run error.
const (
	KindNone ErrorKind = iota
	KindHealthCheck
	KindFlaky
	KindNondeterministic
	KindUnsatisfiable
	KindUsage
	KindInternal
)

var (
	runStart                = declare[func(context, Settings, uintptr, Output, *Run) Code]("run_start")
	runStartBlob            = declare[func(context, Settings, str, uintptr, Output, *Run) Code]("run_start_blob")
	nextTestCase            = declare[func(context, Run, *TestCase) Code]("next_test_case")
	testCaseFromBlob        = declare[func(context, Settings, str, uintptr, Output, *TestCase) Code]("test_case_from_blob")
	runFree                 = declare[func(context, Run) Code]("run_free")
	runResult               = declare[func(context, Run, *RunResult) Code]("run_result")
	runResultFree           = declare[func(context, RunResult) Code]("run_result_free")
	runResultStatus         = declare[func(context, RunResult, *RunStatus) Code]("run_result_status")
	runResultError          = declare[func(context, RunResult, *uintptr) Code]("run_result_error")
	runResultErrorKind      = declare[func(context, RunResult, *ErrorKind, *HealthChecks) Code]("run_result_error_kind")
	runResultFailureCount   = declare[func(context, RunResult, *int) Code]("run_result_failure_count")
	runResultFailure        = declare[func(context, RunResult, uintptr, *Failure) Code]("run_result_failure")
	failureFree             = declare[func(context, Failure) Code]("failure_free")
	failureOrigin           = declare[func(context, Failure, *foreign) Code]("failure_origin")
	failureReproductionBlob = declare[func(context, Failure, *uintptr) Code]("failure_reproduction_blob")
	failureCaveat           = declare[func(context, Failure, *uintptr) Code]("failure_caveat")
)

// RunStart starts a run.
func (c *Context) RunStart(s Settings, output Output) (Run, error) {
	return read[Run](c, call4(c, runStart, s, output.callback(), output, out[Run](c)))
}

// RunStartBlob starts a run that only replays blob. It passes if blob does not fail.
func (c *Context) RunStartBlob(s Settings, blob string, output Output) (Run, error) {
	return read[Run](c, call5(c, runStartBlob, s, strOf(blob), output.callback(), output, out[Run](c)))
}

// NextTestCase returns the run's next case, or 0 at its end. The last one must be complete.
func (c *Context) NextTestCase(run Run) (TestCase, error) {
	c.mayCallBack = true
	err := call2(c, nextTestCase, run, out[TestCase](c))
	c.mayCallBack = false
	return read[TestCase](c, err)
}

// TestCaseFromBlob returns a case outside any run that replays blob, replacing
// choices that do not fit.
func (c *Context) TestCaseFromBlob(s Settings, blob string, output Output) (TestCase, error) {
	c.mayCallBack = true
	err := call5(c, testCaseFromBlob, s, strOf(blob), output.callback(), output, out[TestCase](c))
	c.mayCallBack = false
	return read[TestCase](c, err)
}

// RunFree frees a run, finished or not.
func (c *Context) RunFree(run Run) error {
	return call1(c, runFree, run)
}

// RunResult returns the outcome of a finished run.
func (c *Context) RunResult(run Run) (RunResult, error) {
	return read[RunResult](c, call2(c, runResult, run, out[RunResult](c)))
}

// RunResultFree frees r.
func (c *Context) RunResultFree(r RunResult) error {
	return call1(c, runResultFree, r)
}

// RunResultStatus returns how the run ended.
func (c *Context) RunResultStatus(r RunResult) (RunStatus, error) {
	return read[RunStatus](c, call2(c, runResultStatus, r, out[RunStatus](c)))
}

// RunResultError returns the message of an errored run, or nil.
func (c *Context) RunResultError(r RunResult) (*string, error) {
	return readOptionalString(c, call2(c, runResultError, r, out[uintptr](c)))
}

// RunResultErrorKind returns why the run errored and, if it was a health check, which.
func (c *Context) RunResultErrorKind(r RunResult) (ErrorKind, HealthChecks, error) {
	type result struct {
		kind  ErrorKind
		check HealthChecks
	}
	got := out[result](c)
	err := call3(c, runResultErrorKind, r, &got.kind, &got.check)
	return got.kind, got.check, err
}

// RunResultFailureCount returns the number of failures.
func (c *Context) RunResultFailureCount(r RunResult) (int, error) {
	return read[int](c, call2(c, runResultFailureCount, r, out[int](c)))
}

// RunResultFailure returns one of the failures.
func (c *Context) RunResultFailure(r RunResult, index int) (Failure, error) {
	return read[Failure](c, call3(c, runResultFailure, r, uintptr(index), out[Failure](c)))
}

// FailureFree frees f.
func (c *Context) FailureFree(f Failure) error {
	return call1(c, failureFree, f)
}

// FailureOrigin returns the origin that was given to [Context.MarkComplete].
func (c *Context) FailureOrigin(f Failure) (string, error) {
	return readString(c, call2(c, failureOrigin, f, out[foreign](c)))
}

// FailureReproductionBlob returns the smallest case's choices. It is nil in a blob
// run and for a flaky failure that was never confirmed.
func (c *Context) FailureReproductionBlob(f Failure) (*string, error) {
	return readOptionalString(c, call2(c, failureReproductionBlob, f, out[uintptr](c)))
}

// FailureCaveat returns what the engine has to say of a flaky failure, or nil.
func (c *Context) FailureCaveat(f Failure) (*string, error) {
	return readOptionalString(c, call2(c, failureCaveat, f, out[uintptr](c)))
}
