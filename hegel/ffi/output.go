package ffi

import (
	"sync"
	"sync/atomic"
)

// An Output receives the engine's log a line at a time, on the goroutine that
// called the engine. The zero Output is standard error.
type Output uintptr

var (
	lastOutput atomic.Uintptr
	outputs    sync.Map // Output → func(string)
)

// outputCallback serves the whole process, since purego never frees a callback
// and has room for only 2,000.
var outputCallback = sync.OnceValue(func() uintptr {
	return newCallback(func(id, address, size uintptr) uintptr {
		if write, ok := outputs.Load(Output(id)); ok {
			write.(func(string))(foreign{address, size}.copy())
		}
		return 0
	})
})

// NewOutput returns an Output that calls write. The caller must free it. write must
// return normally and must not call the engine: a panic or [runtime.Goexit] would
// abandon the engine's frames.
func NewOutput(write func(line string)) Output {
	o := Output(lastOutput.Add(1))
	outputs.Store(o, write)
	return o
}

// Free drops all later lines.
func (o Output) Free() { outputs.Delete(o) }

func (o Output) callback() uintptr {
	if o == 0 {
		return 0
	}
	return outputCallback()
}
