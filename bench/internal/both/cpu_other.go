//go:build !unix

package both

import "time"

var started = time.Now()

// cpuTime returns elapsed time, since Windows counts CPU time in ticks longer than most searches.
func cpuTime() time.Duration { return time.Since(started) }
