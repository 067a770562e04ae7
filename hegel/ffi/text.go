package ffi

// A StringGenerator describes a set of strings. Goroutines may share it.
type StringGenerator uintptr

// A TextSpec describes strings by length and alphabet.
type TextSpec struct {
	MinLen, MaxLen     uint64  // in code points
	Codec              *string // "ascii" or "latin-1"; nil is UTF-8
	MinRune, MaxRune   uint32
	Categories         []string // such as "Lu" or "L"; nil is all, and empty is none
	ExcludedCategories []string // ignored unless Categories is nil
	Include, Exclude   string   // single characters, which must not overlap
}

var (
	stringGeneratorText   = declare[func(context, uint64, uint64, *str, uint32, uint32, *str, uintptr, *str, uintptr, str, str, *StringGenerator) Code]("string_generator_text")
	stringGeneratorRegex  = declare[func(context, str, bool, StringGenerator, *StringGenerator) Code]("string_generator_regex")
	stringGeneratorEmail  = declare[func(context, *StringGenerator) Code]("string_generator_email")
	stringGeneratorURL    = declare[func(context, *StringGenerator) Code]("string_generator_url")
	stringGeneratorDomain = declare[func(context, uint64, *StringGenerator) Code]("string_generator_domain")
	stringGeneratorFree   = declare[func(context, StringGenerator) Code]("string_generator_free")
)

// StringGeneratorText returns a generator of the strings that s describes.
func (c *Context) StringGeneratorText(s TextSpec) (StringGenerator, error) {
	return read[StringGenerator](c, c.check(stringGeneratorText.viaPurego(c.ready(), s.MinLen, s.MaxLen,
		optionalStr(s.Codec), s.MinRune, s.MaxRune, strArray(s.Categories), uintptr(len(s.Categories)),
		strArray(s.ExcludedCategories), uintptr(len(s.ExcludedCategories)),
		strOf(s.Include), strOf(s.Exclude), out[StringGenerator](c))))
}

// StringGeneratorRegex returns a generator of matches of a pattern in Python's
// dialect. alphabet is a text generator, or 0 for every character.
func (c *Context) StringGeneratorRegex(pattern string, fullMatch bool, alphabet StringGenerator) (StringGenerator, error) {
	return read[StringGenerator](c, call4(c, stringGeneratorRegex, strOf(pattern), fullMatch, alphabet, out[StringGenerator](c)))
}

// StringGeneratorEmail returns a generator of email addresses.
func (c *Context) StringGeneratorEmail() (StringGenerator, error) {
	return read[StringGenerator](c, call1(c, stringGeneratorEmail, out[StringGenerator](c)))
}

// StringGeneratorURL returns a generator of HTTP and HTTPS URLs.
func (c *Context) StringGeneratorURL() (StringGenerator, error) {
	return read[StringGenerator](c, call1(c, stringGeneratorURL, out[StringGenerator](c)))
}

// StringGeneratorDomain returns a generator of domain names. maxLen is from 4 to 255.
func (c *Context) StringGeneratorDomain(maxLen uint64) (StringGenerator, error) {
	return read[StringGenerator](c, call2(c, stringGeneratorDomain, maxLen, out[StringGenerator](c)))
}

// StringGeneratorFree frees g.
func (c *Context) StringGeneratorFree(g StringGenerator) error {
	return call1(c, stringGeneratorFree, g)
}
