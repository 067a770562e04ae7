package ffi

type (
	// A GrammarBuilder collects the text of a Lark grammar and of its imports.
	GrammarBuilder uintptr
	// A Grammar is a compiled Lark grammar. Goroutines may share it.
	Grammar uintptr
	// A GrammarDraw is one string in the making, whose explicit terminals the caller supplies.
	GrammarDraw uintptr
)

// A GrammarSpec says how to compile a grammar. Zero values choose the engine's defaults.
type GrammarSpec struct {
	Start    *string
	MaxSize  uint64
	MaxDepth uint32
	Alphabet StringGenerator
	Explicit []string // terminals that the caller supplies
}

var (
	grammarBuilderNew     = declare[func(context, str, *GrammarBuilder) Code]("grammar_builder_new")
	grammarBuilderFile    = declare[func(context, GrammarBuilder, uintptr, *foreign) Code]("grammar_builder_file")
	grammarBuilderProvide = declare[func(context, GrammarBuilder, uintptr, *str) Code]("grammar_builder_provide")
	grammarBuilderFree    = declare[func(context, GrammarBuilder) Code]("grammar_builder_free")
	grammarNew            = declare[func(context, GrammarBuilder, *str, uint64, uint32, StringGenerator, *str, uintptr, *Grammar) Code]("grammar_new")
	grammarPlaceholder    = declare[func(context, Grammar, str, *foreign) Code]("grammar_placeholder")
	grammarFree           = declare[func(context, Grammar) Code]("grammar_free")
	generateGrammar       = declare[func(context, TestCase, Grammar, uint64, *foreign) Code]("generate_grammar")
	grammarDrawNew        = declare[func(context, Grammar, uint64, *GrammarDraw) Code]("grammar_draw_new")
	grammarDrawNext       = declare[func(context, TestCase, GrammarDraw, *int) Code]("grammar_draw_next")
	grammarDrawProvide    = declare[func(context, GrammarDraw, str) Code]("grammar_draw_provide")
	grammarDrawResult     = declare[func(context, GrammarDraw, *foreign) Code]("grammar_draw_result")
	grammarDrawFree       = declare[func(context, GrammarDraw) Code]("grammar_draw_free")
)

// GrammarBuilderNew parses a grammar.
func (c *Context) GrammarBuilderNew(text string) (GrammarBuilder, error) {
	return read[GrammarBuilder](c, call2(c, grammarBuilderNew, strOf(text), out[GrammarBuilder](c)))
}

// GrammarBuilderFile returns the path of an imported file, or [ErrNotFound] after the last.
func (c *Context) GrammarBuilderFile(b GrammarBuilder, index int) (string, error) {
	return readString(c, call3(c, grammarBuilderFile, b, uintptr(index), out[foreign](c)))
}

// GrammarBuilderProvide supplies an imported file. nil picks the engine's own copy.
func (c *Context) GrammarBuilderProvide(b GrammarBuilder, index int, text *string) error {
	return call3(c, grammarBuilderProvide, b, uintptr(index), optionalStr(text))
}

// GrammarBuilderFree frees b.
func (c *Context) GrammarBuilderFree(b GrammarBuilder) error {
	return call1(c, grammarBuilderFree, b)
}

// GrammarNew compiles a grammar whose imports have all been provided.
func (c *Context) GrammarNew(b GrammarBuilder, s GrammarSpec) (Grammar, error) {
	return read[Grammar](c, call8(c, grammarNew, b, optionalStr(s.Start), s.MaxSize, s.MaxDepth, s.Alphabet,
		strArray(s.Explicit), uintptr(len(s.Explicit)), out[Grammar](c)))
}

// GrammarPlaceholder returns what stands for an explicit terminal in the
// output of [Context.GenerateGrammar].
func (c *Context) GrammarPlaceholder(g Grammar, terminal string) (string, error) {
	return readString(c, call3(c, grammarPlaceholder, g, strOf(terminal), out[foreign](c)))
}

// GrammarFree frees g.
func (c *Context) GrammarFree(g Grammar) error {
	return call1(c, grammarFree, g)
}

// GenerateGrammar draws a string of g. A maxSize of 0 is the grammar's own.
func (c *Context) GenerateGrammar(tc TestCase, g Grammar, maxSize uint64) (string, error) {
	return takeString(c, ownedStringFree, call4(c, generateGrammar, tc, g, maxSize, &c.owned))
}

// GrammarDrawNew starts a string of g. A maxSize of 0 is the grammar's own.
func (c *Context) GrammarDrawNew(g Grammar, maxSize uint64) (GrammarDraw, error) {
	return read[GrammarDraw](c, call3(c, grammarDrawNew, g, maxSize, out[GrammarDraw](c)))
}

// GrammarDrawNext returns the index of the next explicit terminal to provide, or
// [ErrNotFound] when the string is complete.
func (c *Context) GrammarDrawNext(tc TestCase, d GrammarDraw) (int, error) {
	return read[int](c, call3(c, grammarDrawNext, tc, d, out[int](c)))
}

// GrammarDrawProvide supplies the terminal that was asked for.
func (c *Context) GrammarDrawProvide(d GrammarDraw, text string) error {
	return call2(c, grammarDrawProvide, d, strOf(text))
}

// GrammarDrawResult returns the complete string.
func (c *Context) GrammarDrawResult(d GrammarDraw) (string, error) {
	return takeString(c, ownedStringFree, call2(c, grammarDrawResult, d, &c.owned))
}

// GrammarDrawFree frees d.
func (c *Context) GrammarDrawFree(d GrammarDraw) error {
	return call1(c, grammarDrawFree, d)
}
