package ffi

// A Context makes calls into the engine and holds the message of the last one.
// It serves one goroutine at a time. Handles are not tied to the context that made them.
// The zero Context works too, but its errors have no messages.
type Context struct {
	handle      context
	queueNext   bool
	mayCallBack bool
	out         [2]uint64      // the out-parameter of the current call
	owned       foreign        // a result that awaits its free
	origins     [batchSize]str // the argument of MarkComplete, for each frame
	unsigned    [3][9]byte     // the bounds and result of GenerateUnsigned
	batch       batch
}

type context uintptr

var (
	contextNew        = declare[func() context]("context_new")
	contextFree       = declare[func(context) Code]("context_free")
	contextLastError  = declare[func(context) foreign]("context_last_error")
	version           = declare[func(context, *foreign) Code]("version")
	setUnicodeVersion = declare[func(context, str) Code]("set_unicode_version")
	setDefaultProfile = declare[func(context, str) Code]("set_default_profile")
)

// NewContext returns a context, which the caller must free.
func NewContext() *Context { return &Context{handle: contextNew.viaPurego()} }

// Free makes any queued calls and frees c.
func (c *Context) Free() error {
	code := contextFree.viaPurego(c.ready())
	c.handle = 0
	return c.check(code)
}

// LastError returns the message of the last call, or "" if it succeeded.
func (c *Context) LastError() string {
	handle := c.ready()
	if handle == 0 {
		return "" // Load asks for the version before it binds the symbol that gives messages.
	}
	return contextLastError.viaPurego(handle).copy()
}

// Version returns the engine's version, such as "0.51.6".
func (c *Context) Version() (string, error) {
	s, err := read[foreign](c, call1(c, version, out[foreign](c)))
	// Older engines give a C string, and it is theirs that an error must quote.
	if err == nil && s.size == 0 && s.address != 0 {
		for *at[byte](s.address + s.size) != 0 {
			s.size++
		}
	}
	return s.copy(), err
}

// SetUnicodeVersion sets the character tables for the whole process.
func (c *Context) SetUnicodeVersion(version string) error {
	return call1(c, setUnicodeVersion, strOf(version))
}

// SetDefaultProfile names the profile of later settings, for the whole process.
// The empty name clears it.
func (c *Context) SetDefaultProfile(name string) error {
	return call1(c, setDefaultProfile, strOf(name))
}
