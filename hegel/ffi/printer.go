package ffi

type (
	// A Printer lays out a document within a width.
	Printer uintptr
	// PrinterOptions configure a Printer. 0 stands for the defaults.
	PrinterOptions uintptr
	// ReflowOptions configure [Context.PrinterReflow]. 0 stands for the defaults.
	ReflowOptions uintptr
)

var (
	printerOptionsNew         = declare[func(context, *PrinterOptions) Code]("printer_options_new")
	printerOptionsFree        = declare[func(context, PrinterOptions) Code]("printer_options_free")
	printerOptionsSetMaxWidth = declare[func(context, PrinterOptions, uint64) Code]("printer_options_set_max_width")
	reflowOptionsNew          = declare[func(context, *ReflowOptions) Code]("reflow_options_new")
	reflowOptionsFree         = declare[func(context, ReflowOptions) Code]("reflow_options_free")
	printerNew                = declare[func(context, PrinterOptions, *Printer) Code]("printer_new")
	testCasePrinter           = declare[func(context, TestCase, PrinterOptions, *Printer) Code]("test_case_printer")
	printerDeferred           = declare[func(context, Printer, *Printer) Code]("printer_deferred")
	printerFree               = declare[func(context, Printer) Code]("printer_free")
	printerText               = declare[func(context, Printer, str) Code]("printer_text")
	printerBreakable          = declare[func(context, Printer, str) Code]("printer_breakable")
	printerIfBreak            = declare[func(context, Printer, str) Code]("printer_if_break")
	printerComment            = declare[func(context, Printer, str) Code]("printer_comment")
	printerHardBreak          = declare[func(context, Printer) Code]("printer_hard_break")
	printerBeginGroup         = declare[func(context, Printer, uint64, str) Code]("printer_begin_group")
	printerEndGroup           = declare[func(context, Printer, str) Code]("printer_end_group")
	printerShiftIndent        = declare[func(context, Printer, int64) Code]("printer_shift_indent")
	printerReflow             = declare[func(context, Printer, ReflowOptions, str) Code]("printer_reflow")
	printerBeginSpeculative   = declare[func(context, Printer) Code]("printer_begin_speculative")
	printerCommitSpeculative  = declare[func(context, Printer) Code]("printer_commit_speculative")
	printerAbortSpeculative   = declare[func(context, Printer) Code]("printer_abort_speculative")
	printerIsLive             = declare[func(context, Printer, *bool) Code]("printer_is_live")
	printerResolve            = declare[func(context, Printer) Code]("printer_resolve")
	printerValue              = declare[func(context, Printer, *foreign) Code]("printer_value")
	printerValueResultFree    = declare[func(context, *foreign) Code]("printer_value_result_free").pointingIntoContext()
)

// PrinterOptionsNew returns the default options.
func (c *Context) PrinterOptionsNew() (PrinterOptions, error) {
	return read[PrinterOptions](c, call1(c, printerOptionsNew, out[PrinterOptions](c)))
}

// PrinterOptionsFree frees o.
func (c *Context) PrinterOptionsFree(o PrinterOptions) error {
	return call1(c, printerOptionsFree, o)
}

// PrinterOptionsSetMaxWidth sets the width, which is 79 by default.
func (c *Context) PrinterOptionsSetMaxWidth(o PrinterOptions, width uint64) error {
	return call2(c, printerOptionsSetMaxWidth, o, width)
}

// ReflowOptionsNew returns the default options.
func (c *Context) ReflowOptionsNew() (ReflowOptions, error) {
	return read[ReflowOptions](c, call1(c, reflowOptionsNew, out[ReflowOptions](c)))
}

// ReflowOptionsFree frees o.
func (c *Context) ReflowOptionsFree(o ReflowOptions) error {
	return call1(c, reflowOptionsFree, o)
}

// PrinterNew returns a printer for a document of its own.
func (c *Context) PrinterNew(o PrinterOptions) (Printer, error) {
	return read[Printer](c, call2(c, printerNew, o, out[Printer](c)))
}

// TestCasePrinter returns a printer for the case's document.
func (c *Context) TestCasePrinter(tc TestCase, o PrinterOptions) (Printer, error) {
	return read[Printer](c, call3(c, testCasePrinter, tc, o, out[Printer](c)))
}

// PrinterDeferred leaves a hole, and returns the printer that fills it.
func (c *Context) PrinterDeferred(p Printer) (Printer, error) {
	return read[Printer](c, call2(c, printerDeferred, p, out[Printer](c)))
}

// PrinterFree frees p.
func (c *Context) PrinterFree(p Printer) error {
	return call1(c, printerFree, p)
}

// PrinterText writes text, which holds no newline.
func (c *Context) PrinterText(p Printer, text string) error {
	return call2(c, printerText, p, strOf(text))
}

// PrinterBreakable writes text if the group fits on a line, and else a line break.
func (c *Context) PrinterBreakable(p Printer, text string) error {
	return call2(c, printerBreakable, p, strOf(text))
}

// PrinterIfBreak writes text only if the group does not fit on a line.
func (c *Context) PrinterIfBreak(p Printer, text string) error {
	return call2(c, printerIfBreak, p, strOf(text))
}

// PrinterComment writes text at the end of the line.
func (c *Context) PrinterComment(p Printer, text string) error {
	return call2(c, printerComment, p, strOf(text))
}

// PrinterHardBreak writes a line break.
func (c *Context) PrinterHardBreak(p Printer) error {
	return call1(c, printerHardBreak, p)
}

// PrinterBeginGroup opens a group. A vast indent aborts the process.
func (c *Context) PrinterBeginGroup(p Printer, indent uint64, opener string) error {
	return call3(c, printerBeginGroup, p, indent, strOf(opener))
}

// PrinterEndGroup closes the innermost group.
func (c *Context) PrinterEndGroup(p Printer, closer string) error {
	return call2(c, printerEndGroup, p, strOf(closer))
}

// PrinterShiftIndent changes the indentation.
func (c *Context) PrinterShiftIndent(p Printer, delta int64) error {
	return call2(c, printerShiftIndent, p, delta)
}

// PrinterReflow writes flat text, wrapped at its brackets.
func (c *Context) PrinterReflow(p Printer, o ReflowOptions, text string) error {
	return call3(c, printerReflow, p, o, strOf(text))
}

// PrinterBeginSpeculative starts output that can be taken back.
func (c *Context) PrinterBeginSpeculative(p Printer) error {
	return call1(c, printerBeginSpeculative, p)
}

// PrinterCommitSpeculative keeps that output.
func (c *Context) PrinterCommitSpeculative(p Printer) error {
	return call1(c, printerCommitSpeculative, p)
}

// PrinterAbortSpeculative takes that output back.
func (c *Context) PrinterAbortSpeculative(p Printer) error {
	return call1(c, printerAbortSpeculative, p)
}

// PrinterIsLive reports whether p can still be written to.
func (c *Context) PrinterIsLive(p Printer) (bool, error) {
	return read[bool](c, call2(c, printerIsLive, p, out[bool](c)))
}

// PrinterResolve fills the holes of a root printer. It is an error to have none.
func (c *Context) PrinterResolve(p Printer) error {
	return call1(c, printerResolve, p)
}

// PrinterValue returns the document of a root printer, and seals it.
func (c *Context) PrinterValue(p Printer) (string, error) {
	return takeString(c, printerValueResultFree, call2(c, printerValue, p, &c.owned))
}
