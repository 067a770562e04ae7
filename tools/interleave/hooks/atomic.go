//go:build ignore

// This file is added to package sync/atomic.

package atomic

import _ "unsafe" // for go:linkname

//go:linkname interleavePoint runtime.interleavePoint
func interleavePoint(operation string)

//go:linkname interleaveIsCounter runtime.interleaveIsCounter
//go:noescape
func interleaveIsCounter(address *uint32) bool
