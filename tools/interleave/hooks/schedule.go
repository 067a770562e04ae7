//go:build ignore

// This file is added to purehegel's package schedule, and connects it to the edited runtime.

package schedule

import _ "unsafe" // for go:linkname

//go:linkname interleaveControl runtime.interleaveControl
func interleaveControl(start func(), drive func() bool, fail func(value any), isPoint func(pc uintptr) bool, traced bool) any

//go:linkname interleaveSelf runtime.interleaveSelf
func interleaveSelf() any

func init() {
	controlNextBubble = func(start func(), drive func() bool, fail func(value any), isPoint func(pc uintptr) bool, traced bool) bubble {
		return interleaveControl(start, drive, fail, isPoint, traced).(bubble)
	}
	currentTask = func() task {
		if t := interleaveSelf(); t != nil {
			return t.(task)
		}
		return nil
	}
}
