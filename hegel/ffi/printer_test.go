package ffi

import (
	"regexp"
	"testing"
)

func (r *rig) width(columns uint64) PrinterOptions {
	options := owned(r.t, r.PrinterOptionsFree)(r.PrinterOptionsNew())
	check(r.PrinterOptionsSetMaxWidth(options, columns))
	return options
}

func TestPrinter(t *testing.T) {
	r := newRig(t)
	list := func(options PrinterOptions) string {
		p := owned(t, r.PrinterFree)(r.PrinterNew(options))
		check(r.PrinterBeginGroup(p, 3, "«"))
		check(r.PrinterText(p, "first,"))
		check(r.PrinterBreakable(p, "·"))
		check(r.PrinterText(p, "second"))
		check(r.PrinterIfBreak(p, ";"))
		check(r.PrinterEndGroup(p, "»»"))
		check(r.PrinterComment(p, " // ñote"))
		check(r.PrinterShiftIndent(p, 5))
		check(r.PrinterShiftIndent(p, -3))
		check(r.PrinterHardBreak(p))
		check(r.PrinterText(p, "end"))
		return must(r.PrinterValue(p))
	}
	equal(t, list(0), "«first,·second»» // ñote\n  end")
	equal(t, list(r.width(10)), "«first,\n   second;»» // ñote\n  end")

	p := owned(t, r.PrinterFree)(r.PrinterNew(r.width(16)))
	check(r.PrinterReflow(p, owned(t, r.ReflowOptionsFree)(r.ReflowOptionsNew()), `T{Name: "ü", Size: 12345}`))
	equal(t, must(r.PrinterValue(p)), "T{Name: \"ü\",\n  Size: 12345}")
}

func TestPrinterHoles(t *testing.T) {
	r := newRig(t)
	p := owned(t, r.PrinterFree)(r.PrinterNew(0))
	hole := owned(t, r.PrinterFree)(r.PrinterDeferred(p))
	check(r.PrinterBeginSpeculative(p))
	check(r.PrinterText(p, "dropped"))
	check(r.PrinterAbortSpeculative(p))
	check(r.PrinterBeginSpeculative(p))
	check(r.PrinterText(p, "kept"))
	check(r.PrinterCommitSpeculative(p))
	check(r.PrinterText(hole, "late, "))
	equal(t, must(r.PrinterIsLive(hole)), true)
	check(r.PrinterResolve(p))
	equal(t, must(r.PrinterValue(p)), "late, kept")
	equal(t, must(r.PrinterIsLive(hole)), false)
	refused(t, r.PrinterText(hole, "too late"), CodeInvalidHandle)
}

// document ends the notes of tc and returns them.
func (r *rig) document(tc TestCase) string {
	p := owned(r.t, r.PrinterFree)(r.TestCasePrinter(tc, 0))
	check(r.PrinterFree(must(r.PrinterDeferred(p)))) // PrinterResolve needs a deferred printer.
	check(r.PrinterResolve(p))
	return must(r.PrinterValue(p))
}

func TestDocument(t *testing.T) {
	r := newRig(t)
	tc := r.openCase()
	block := owned(t, r.TestCaseFree)(r.TestCaseBlock(tc, 3))
	clone := owned(t, r.TestCaseFree)(r.TestCaseClone(tc))
	check(r.TestCaseSetWorker(clone, 41))
	check(r.Note(tc, "röot\x00"))
	check(r.Note(clone, "clone"))
	check(r.Note(block, "block"))
	equal(t, must(r.GenerateInteger(clone, 4, 9)), 4)
	got := regexp.MustCompile(`\+[0-9.]+ms`).ReplaceAllString(r.document(tc), "+T")
	equal(t, got, "   block\n[worker 41 +T] clone\nröot\x00\n")

	check(r.MarkComplete(tc, StatusValid, ""))
	refused(t, errorOf(r.GenerateInteger(clone, 4, 9)), CodeAlreadyComplete)
}
