// Package hegel is property-based testing for Go, without cgo.
//
// A property is a test that draws its input from generators:
//
//	func TestSort(t *testing.T) {
//		hegel.Test(t, func(t *hegel.T) {
//			xs := gen.SliceOf(gen.Int[int]()).Draw(t)
//			mySort(xs)
//			if !slices.IsSorted(xs) {
//				t.Fatalf("not sorted: %v", xs)
//			}
//		})
//	}
//
// [Test] runs it on 100 cases. If one fails, it is shrunk to the smallest that
// still does, and the report gives that input as Go source. Package gen has the generators.
//
// # The case
//
// A [*T] is a [testing.TB] for one case, so assertion libraries and test helpers work with
// it. Its cleanups, context and temporary folders end with the case. [T.Assume] rejects a
// case that is of no use, and [Equal] compares with a diff. A property should depend on
// nothing but its draws, since it is run many times over as it shrinks.
//
// # Failures
//
// A failure is saved under .hegel, and the next run starts with it. The report also has a
// command that reruns it anywhere, and an [Example] to paste into the test to keep it for
// good. [CaseTimeout] turns a hang into a failure. If a case kills the process, the next
// run finds its input. Hangs, crashes and data races are shrunk in a child process, which
// [ChildProcesses] can turn off.
//
// # State machines
//
// [T.Steps] runs a random history of each [Rule] against a system, checks each [Invariant]
// on the way, and shrinks a failure to the shortest history. [Concurrent] runs the rules in
// parallel, and [Synctest] in virtual time. Package pool passes values between rules, and
// package linear checks the results of concurrent calls. Under go tool interleave, the order in
// which the goroutines of a Synctest property run is generated, shrunk and repeated too.
//
// # Knowing what was tested
//
// A run that checks nothing fails. With go test -v, a run prints what it exercised: its
// rules, and each [T.Event] and [T.Observe]. [T.Cover] fails a run that seldom reaches a
// class of input, and [T.Target] steers toward extremes.
//
// # Searching harder
//
// [Cases], [Duration] and [Workers] scale a search. [Fuzz] runs the same property under
// Go's coverage-guided fuzzer, and [Run] runs it in a program.
//
// # The engine
//
// The first property in a process loads libhegel, and downloads it into the user's cache
// folder if it must. The command tools/libfetch fetches it ahead of time, for any platform.
// Where the engine is not available, properties run without it. See [Engine].
package hegel
