package ffi

import (
	"runtime"
	"unsafe"
)

// A frame is one call as the stub reads it.
type frame struct {
	address uintptr
	code    Code
	words   [frameWords]uint64
}

// batchSize has room for what piles up between two draws: a few spans and frees.
const batchSize = 8

// A batch is the calls of one trip into the engine, which the stub makes in order.
type batch struct {
	count  uintptr
	frames [batchSize]frame
}

// begin adds a call of e to the batch.
func (c *Context) begin(e *entry) *frame {
	f := &c.batch.frames[c.batch.count]
	c.batch.count++
	c.queueNext = c.queueNext && e.canWait
	f.address, f.words[0] = e.address, uint64(c.handle)
	return f
}

// put stores an argument from the given word on, extended with zeros. A pointer is hidden from the
// collector there, so the caller keeps it alive; it cannot be to a stack, since the purego path
// makes every argument escape.
func put[A any](f *frame, word uint8, arg A) {
	switch p := unsafe.Pointer(&arg); unsafe.Sizeof(arg) {
	case 1:
		f.words[word] = uint64(*(*uint8)(p))
	case 4:
		f.words[word] = uint64(*(*uint32)(p))
	case 8:
		f.words[word] = *(*uint64)(p)
	default:
		*(*[2]uint64)(f.words[word:]) = *(*[2]uint64)(p)
	}
}

// send makes the batch's calls, unless the last was to be queued and there is
// room for another. It returns the last call's error.
func (c *Context) send() error {
	if c.queueNext {
		c.queueNext = false
		if c.batch.count < batchSize {
			return nil
		}
	}
	runBatch(&c.batch, c.mayCallBack)
	code := c.batch.frames[c.batch.count-1].code
	c.batch.count = 0
	return c.check(code)
}

// Queue lets the next call wait for the call after it, so that they share one trip
// into the engine. Its error may be lost. That suits frees, and calls such as those
// for spans, where whatever stops one also stops the next draw. The handles that it
// names must outlive c's next call. A call that has a result or takes a string or
// slice does not wait, except for [Context.MarkComplete].
func (c *Context) Queue() *Context {
	c.queueNext = hasStub
	return c
}

// ready returns the handle for a call through purego, which must not overtake
// queued calls.
func (c *Context) ready() context {
	c.queueNext = false
	if c.batch.count > 0 {
		_ = c.send() // The error of a queued call may be lost.
	}
	return c.handle
}

// callN calls a symbol that takes N arguments after the context.

func call1[A any](c *Context, s *symbol[func(context, A) Code], a1 A) error {
	if !s.direct {
		return c.check(s.viaPurego(c.ready(), a1))
	}
	f := c.begin(&s.entry)
	put(f, s.slots[1], a1)
	err := c.send()
	runtime.KeepAlive(a1)
	return err
}

func call2[A, B any](c *Context, s *symbol[func(context, A, B) Code], a1 A, a2 B) error {
	if !s.direct {
		return c.check(s.viaPurego(c.ready(), a1, a2))
	}
	f := c.begin(&s.entry)
	put(f, s.slots[1], a1)
	put(f, s.slots[2], a2)
	err := c.send()
	runtime.KeepAlive(a1)
	runtime.KeepAlive(a2)
	return err
}

func call3[A, B, C any](c *Context, s *symbol[func(context, A, B, C) Code], a1 A, a2 B, a3 C) error {
	if !s.direct {
		return c.check(s.viaPurego(c.ready(), a1, a2, a3))
	}
	f := c.begin(&s.entry)
	put(f, s.slots[1], a1)
	put(f, s.slots[2], a2)
	put(f, s.slots[3], a3)
	err := c.send()
	runtime.KeepAlive(a1)
	runtime.KeepAlive(a2)
	runtime.KeepAlive(a3)
	return err
}

func call4[A, B, C, D any](c *Context, s *symbol[func(context, A, B, C, D) Code], a1 A, a2 B, a3 C, a4 D) error {
	if !s.direct {
		return c.check(s.viaPurego(c.ready(), a1, a2, a3, a4))
	}
	f := c.begin(&s.entry)
	put(f, s.slots[1], a1)
	put(f, s.slots[2], a2)
	put(f, s.slots[3], a3)
	put(f, s.slots[4], a4)
	err := c.send()
	runtime.KeepAlive(a1)
	runtime.KeepAlive(a2)
	runtime.KeepAlive(a3)
	runtime.KeepAlive(a4)
	return err
}

func call5[A, B, C, D, E any](c *Context, s *symbol[func(context, A, B, C, D, E) Code], a1 A, a2 B, a3 C, a4 D, a5 E) error {
	if !s.direct {
		return c.check(s.viaPurego(c.ready(), a1, a2, a3, a4, a5))
	}
	f := c.begin(&s.entry)
	put(f, s.slots[1], a1)
	put(f, s.slots[2], a2)
	put(f, s.slots[3], a3)
	put(f, s.slots[4], a4)
	put(f, s.slots[5], a5)
	err := c.send()
	runtime.KeepAlive(a1)
	runtime.KeepAlive(a2)
	runtime.KeepAlive(a3)
	runtime.KeepAlive(a4)
	runtime.KeepAlive(a5)
	return err
}

func call6[A, B, C, D, E, F any](c *Context, s *symbol[func(context, A, B, C, D, E, F) Code], a1 A, a2 B, a3 C, a4 D, a5 E, a6 F) error {
	if !s.direct {
		return c.check(s.viaPurego(c.ready(), a1, a2, a3, a4, a5, a6))
	}
	f := c.begin(&s.entry)
	put(f, s.slots[1], a1)
	put(f, s.slots[2], a2)
	put(f, s.slots[3], a3)
	put(f, s.slots[4], a4)
	put(f, s.slots[5], a5)
	put(f, s.slots[6], a6)
	err := c.send()
	runtime.KeepAlive(a1)
	runtime.KeepAlive(a2)
	runtime.KeepAlive(a3)
	runtime.KeepAlive(a4)
	runtime.KeepAlive(a5)
	runtime.KeepAlive(a6)
	return err
}

func call8[A, B, C, D, E, F, G, H any](c *Context, s *symbol[func(context, A, B, C, D, E, F, G, H) Code], a1 A, a2 B, a3 C, a4 D, a5 E, a6 F, a7 G, a8 H) error {
	if !s.direct {
		return c.check(s.viaPurego(c.ready(), a1, a2, a3, a4, a5, a6, a7, a8))
	}
	f := c.begin(&s.entry)
	put(f, s.slots[1], a1)
	put(f, s.slots[2], a2)
	put(f, s.slots[3], a3)
	put(f, s.slots[4], a4)
	put(f, s.slots[5], a5)
	put(f, s.slots[6], a6)
	put(f, s.slots[7], a7)
	put(f, s.slots[8], a8)
	err := c.send()
	runtime.KeepAlive(a1)
	runtime.KeepAlive(a2)
	runtime.KeepAlive(a3)
	runtime.KeepAlive(a4)
	runtime.KeepAlive(a5)
	runtime.KeepAlive(a6)
	runtime.KeepAlive(a7)
	runtime.KeepAlive(a8)
	return err
}

func call10[A, B, C, D, E, F, G, H, I, J any](c *Context, s *symbol[func(context, A, B, C, D, E, F, G, H, I, J) Code], a1 A, a2 B, a3 C, a4 D, a5 E, a6 F, a7 G, a8 H, a9 I, a10 J) error {
	if !s.direct {
		return c.check(s.viaPurego(c.ready(), a1, a2, a3, a4, a5, a6, a7, a8, a9, a10))
	}
	f := c.begin(&s.entry)
	put(f, s.slots[1], a1)
	put(f, s.slots[2], a2)
	put(f, s.slots[3], a3)
	put(f, s.slots[4], a4)
	put(f, s.slots[5], a5)
	put(f, s.slots[6], a6)
	put(f, s.slots[7], a7)
	put(f, s.slots[8], a8)
	put(f, s.slots[9], a9)
	put(f, s.slots[10], a10)
	err := c.send()
	runtime.KeepAlive(a1)
	runtime.KeepAlive(a2)
	runtime.KeepAlive(a3)
	runtime.KeepAlive(a4)
	runtime.KeepAlive(a5)
	runtime.KeepAlive(a6)
	runtime.KeepAlive(a7)
	runtime.KeepAlive(a8)
	runtime.KeepAlive(a9)
	runtime.KeepAlive(a10)
	return err
}
