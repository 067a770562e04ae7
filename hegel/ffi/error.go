package ffi

import "fmt"

// A Code is the result of an engine call.
type Code int32

// The engine's result codes.
const (
	codeOK              Code = 0
	CodeStopTest        Code = -1  // the case has no more choices: report it as Overrun
	CodeAssume          Code = -2  // a draw was rejected: report the case as Invalid
	CodeBackend         Code = -3  // the source of randomness failed
	CodeInvalidHandle   Code = -4  // a zero handle, or a write to a sealed document
	CodeInvalidArg      Code = -5  // a bad argument, setting, blob or order of calls
	CodeAlreadyComplete Code = -6  // the case has ended
	CodeNotComplete     Code = -7  // the case or run has not ended
	CodeInternal        Code = -8  // an assertion in the engine, as some bad arguments cause
	CodeConcurrentUse   Code = -9  // overlapping calls on one handle
	CodeRetry           Code = -10 // start the recursive value again
	CodeNotFound        Code = -11 // the end of a list
)

// An Error is a result code other than success, with the engine's message.
// Every error that a method of [Context] returns is an *Error.
type Error struct {
	Code    Code
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("libhegel: %s (code %d)", e.Message, e.Code) }

// These codes are part of the engine's protocols. They cost no allocation and
// can be compared with ==.
var (
	ErrStopTest error = &Error{CodeStopTest, "no more choices"}
	ErrAssume   error = &Error{CodeAssume, "draw rejected"}
	ErrRetry    error = &Error{CodeRetry, "start the recursive value again"}
	ErrNotFound error = &Error{CodeNotFound, "end of list"}
)

// check turns every result code into an error. It must run before the next call
// with c, which clears the message.
func (c *Context) check(code Code) error {
	if code == codeOK {
		return nil // This much is inlined.
	}
	return c.errorOf(code)
}

func (c *Context) errorOf(code Code) error {
	switch code {
	case CodeStopTest:
		return ErrStopTest
	case CodeAssume:
		return ErrAssume
	case CodeRetry:
		return ErrRetry
	case CodeNotFound:
		return ErrNotFound
	}
	return &Error{code, c.LastError()}
}
