package ffi

import "cmp"

// An Outcome is a [RunResult] copied into Go.
type Outcome struct {
	Status   RunStatus
	Message  string // why the run errored
	Kind     ErrorKind
	Check    HealthChecks
	Failures []Bug
}

// A Bug is a [Failure] copied into Go. What the engine left out is empty.
type Bug struct{ Origin, Blob, Caveat string }

// Outcome reads the whole result of a finished run, and frees the handles involved.
func (c *Context) Outcome(run Run) (o Outcome, err error) {
	r, err := c.RunResult(run)
	if err != nil {
		return o, err
	}
	defer func() { err = cmp.Or(err, c.RunResultFree(r)) }()
	if o.Status, err = c.RunResultStatus(r); err != nil || o.Status == RunPassed {
		return o, err
	}
	message, messageErr := c.RunResultError(r)
	count, countErr := c.RunResultFailureCount(r)
	o.Message = orEmpty(message)
	o.Kind, o.Check, err = c.RunResultErrorKind(r)
	err = cmp.Or(messageErr, countErr, err)
	for i := range count {
		bug, bugErr := c.bug(r, i)
		o.Failures, err = append(o.Failures, bug), cmp.Or(err, bugErr)
	}
	return o, err
}

func (c *Context) bug(r RunResult, index int) (Bug, error) {
	f, err := c.RunResultFailure(r, index)
	if err != nil {
		return Bug{}, err
	}
	origin, originErr := c.FailureOrigin(f)
	blob, blobErr := c.FailureReproductionBlob(f)
	caveat, caveatErr := c.FailureCaveat(f)
	return Bug{origin, orEmpty(blob), orEmpty(caveat)}, cmp.Or(originErr, blobErr, caveatErr, c.FailureFree(f))
}

func orEmpty(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}
