package gen_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// writes generates what arrives of some texts that are each written once to a Writer.
func writes(texts ...string) gen.Generator[string] {
	return gen.Custom(func(t *hegel.T) string {
		var arrived strings.Builder
		w := gen.Writer(&arrived).Draw(t)
		for _, text := range texts {
			_, _ = io.WriteString(w, text)
		}
		return arrived.String()
	})
}

// reads generates the contents of a file as they are read through an FS, or else the error.
func reads(contents string) gen.Generator[string] {
	return gen.Custom(func(t *hegel.T) string {
		data, err := fs.ReadFile(gen.FS(fstest.MapFS{"a": {Data: []byte(contents)}}).Draw(t), "a")
		if err != nil {
			return err.Error()
		}
		return string(data)
	})
}

var someFiles = fstest.MapFS{"dir/a": {Data: []byte("hello")}}

// useEverything makes every call that can go wrong, and returns the error of each by its name.
func useEverything(t *hegel.T) map[string]error {
	errs, buffer := map[string]error{}, make([]byte, 4)
	w, files := gen.Writer(io.Discard).Draw(t), gen.FS(someFiles).Draw(t)
	file, err := files.Open("dir/a")
	if errs["Open"] = err; err != nil {
		return errs
	}
	_, errs["Stat"] = file.Stat()
	n, err := file.Read(buffer)
	if errs["Read"] = err; err == nil && n < len(buffer) {
		errs["Read"] = io.ErrUnexpectedEOF
	}
	_, errs["ReadAt"] = file.(io.ReaderAt).ReadAt(buffer, 1)
	errs["Close"] = file.Close()
	if dir, err := files.Open("dir"); err == nil {
		_, errs["ReadDir"] = dir.(fs.ReadDirFile).ReadDir(-1)
	}
	_, errs["Write"] = w.Write(buffer)
	return errs
}

func wantKept(t *testing.T, property func(*hegel.T), f *hegel.Failure, source string, values ...any) {
	t.Helper()
	wantInReport(t, f, "keep:  hegel.Example("+source+")")
	for _, kept := range []hegel.Option{hegel.Example(values...), hegel.Replay(f.Token)} {
		again := failure(t, property, kept, examplesOnly)
		hegel.Equal(t, []any{again.Line, again.Message}, []any{f.Line, f.Message})
	}
}

func TestEachFaultShrinksToOneSentenceAndIsKept(t *testing.T) {
	for _, c := range []struct {
		call     string
		err      error
		sentence string
		fault    hegel.Fault
	}{
		{"Write", gen.ErrFault, "a write fails", hegel.Fault{Kind: "error", Call: 8}},
		{"Write", io.ErrShortWrite, "a write stops after 1 of 4 bytes", hegel.Fault{Kind: "short", Call: 8, Bytes: 1}},
		{"Open", gen.ErrFault, `open of "dir/a" fails`, hegel.Fault{Kind: "error", Call: 1}},
		{"Stat", gen.ErrFault, `stat of "dir/a" fails`, hegel.Fault{Kind: "error", Call: 2}},
		{"Read", gen.ErrFault, `read of "dir/a" fails`, hegel.Fault{Kind: "error", Call: 3}},
		{"Read", io.ErrUnexpectedEOF, `read of "dir/a" stops after 1 of 4 bytes`, hegel.Fault{Kind: "short", Call: 3, Bytes: 1}},
		{"ReadAt", gen.ErrFault, `read of "dir/a" fails`, hegel.Fault{Kind: "error", Call: 4}},
		{"Close", gen.ErrFault, `close of "dir/a" fails`, hegel.Fault{Kind: "error", Call: 5}},
		{"ReadDir", gen.ErrFault, `readdir of "dir" fails`, hegel.Fault{Kind: "error", Call: 7}},
	} {
		t.Run(c.call+" "+c.fault.Kind, func(t *testing.T) {
			property := func(t *hegel.T) {
				if err := useEverything(t)[c.call]; errors.Is(err, c.err) {
					t.Fatal("it went wrong")
				}
			}
			source := strings.TrimSuffix(fmt.Sprintf("hegel.Fault{Kind: %q, Call: %d, Bytes: %d", c.fault.Kind, c.fault.Call, c.fault.Bytes), ", Bytes: 0")
			for seed := range uint64(scaled(4)) {
				f := failure(t, property, hegel.Seed(seed))
				wantInReport(t, f, "fault: "+c.sentence+"  // faults_test.go:")
				wantKept(t, property, f, source+"}", c.fault)
			}
		})
	}
}

func TestFaultsThatDoNotMatterShrinkAway(t *testing.T) {
	for seed := range uint64(scaled(8)) {
		wantInReport(t, failure(t, func(t *hegel.T) {
			for range 5 {
				useEverything(t) // A fault makes this return early, with fewer choices.
			}
			if gen.Range(0, 999).Draw(t) >= 700 {
				t.FailNow()
			}
		}, hegel.Seed(seed)), "keep:  hegel.Example(700)")
	}
}

func TestRetriesOverAListShrinkToOneElementAndTheFirstCall(t *testing.T) {
	property := func(t *hegel.T) {
		var got, want strings.Builder
		lines, w := gen.SliceOf(gen.Range(10, 99)).Draw(t), gen.Writer(&got).Draw(t)
		for _, line := range lines {
			fmt.Fprint(&want, line)
			for {
				if _, err := fmt.Fprint(w, line); err == nil {
					break
				}
			}
		}
		if got.String() != want.String() {
			t.Fatal("a part was written twice")
		}
	}
	for seed := range uint64(scaled(20)) {
		wantKept(t, property, failure(t, property, hegel.Seed(seed)),
			`[]int{10}, hegel.Fault{Kind: "short", Call: 1, Bytes: 1}`, []int{10}, hegel.Fault{Kind: "short", Call: 1, Bytes: 1})
	}
}

func TestFaultBelongsToItsStep(t *testing.T) {
	property := func(t *hegel.T) {
		w, armed := gen.Writer(io.Discard).Draw(t), false
		t.Steps(
			hegel.Rule("arm", func(*hegel.T) { _, _ = w.Write(nil); armed = true }),
			hegel.Rule("save", func(t *hegel.T) {
				_, first := w.Write(nil)
				if _, second := w.Write(nil); armed && first == nil && second != nil {
					t.Fatal("half of it is saved")
				}
			}))
	}
	for seed := range uint64(scaled(8)) {
		wantKept(t, property, failure(t, property, hegel.Seed(seed)), `hegel.Step("arm"), hegel.Step("save", hegel.Fault{Kind: "error", Call: 2})`,
			hegel.Step("arm"), hegel.Step("save", hegel.Fault{Kind: "error", Call: 2}))
	}
}

func TestExampleCountsCallsFromItsLastValue(t *testing.T) {
	var arrived strings.Builder
	err := hegel.Run(func(t *hegel.T) {
		w := gen.Writer(&arrived).Draw(t)
		for i, text := range strings.Fields("aa bb cc dd ee ff gg") {
			if i == 4 {
				gen.Bool().Draw(t)
			}
			_, _ = io.WriteString(w, text)
		}
	}, examplesOnly, hegel.Example(hegel.Fault{Kind: "error", Call: 2}, hegel.Fault{Kind: "short", Bytes: 1}, true, hegel.Fault{Kind: "error", Call: 2}))
	hegel.Equal(t, []any{err, arrived.String()}, []any{nil, "aacddeegg"})
}

func TestFaultThatCannotHappenIsAUsageError(t *testing.T) {
	for want, example := range map[string]hegel.Option{
		`the fault "lost" with 0 bytes`:       hegel.Example(hegel.Fault{Kind: "lost"}, true),
		`the fault "short" with 2 bytes`:      hegel.Example(hegel.Fault{Kind: "short", Bytes: 2}, true),
		`"error" for a call that is not made`: hegel.Example(hegel.Fault{Kind: "error", Call: 2}, true),
		"has too many values":                 hegel.Example(true, hegel.Fault{Kind: "error"}),
	} {
		usage := usageError(t, func(t *hegel.T) {
			_, _ = io.WriteString(gen.Writer(io.Discard).Draw(t), "ab")
			gen.Bool().Draw(t)
		}, example, examplesOnly)
		if !strings.Contains(usage.Message, want) {
			t.Errorf("got %v, want %q", usage, want)
		}
	}
}

// bareFS has files with only the methods of fs.File, and which cannot be closed.
type bareFS struct{ fs.FS }

type bareFile struct{ fs.File }

func (b bareFS) Open(name string) (fs.File, error) {
	file, err := b.FS.Open(name)
	return bareFile{file}, err
}

func (bareFile) Close() error { return fs.ErrClosed }

func TestWithoutFaultsCallsPassThrough(t *testing.T) {
	hegel.Test(t, func(t *hegel.T) {
		hegel.Equal(t, fstest.TestFS(gen.FS(someFiles).Draw(t), "dir/a"), nil)

		files := gen.FS(bareFS{someFiles}).Draw(t)
		_, missing := files.Open("b")
		file, _ := files.Open("dir")
		_, seeks := file.(io.Seeker)
		_, listed := file.(fs.ReadDirFile).ReadDir(-1)
		if closed := file.Close(); seeks || !errors.Is(missing, fs.ErrNotExist) || !errors.Is(listed, errors.ErrUnsupported) || !errors.Is(closed, fs.ErrClosed) {
			t.Errorf("got %v, %v, %v and %v", seeks, missing, listed, closed)
		}
	}, hegel.Example(), examplesOnly)
}

func TestShortWriteReturnsTheWritersOwnError(t *testing.T) {
	hegel.Test(t, func(t *hegel.T) {
		r, w := io.Pipe()
		hegel.Equal(t, r.Close(), nil)
		if n, err := io.WriteString(gen.Writer(w).Draw(t), "abc"); n != 0 || !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got %d and %v", n, err)
		}
	}, hegel.Example(hegel.Fault{Kind: "short", Bytes: 2}), examplesOnly)
}

func TestDeferredWriteFinishesAfterAFatalFailure(t *testing.T) {
	open := 0
	f := failure(t, func(t *hegel.T) {
		w := gen.Writer(io.Discard).Draw(t)
		open++
		defer func() {
			_, _ = io.WriteString(w, "trailer")
			open--
		}()
		t.Fatal("stopped")
	})
	hegel.Equal(t, []any{f.Message, open}, []any{"stopped", 0})
}

func TestFaultyValueInsideAnotherReadsAsItsGenerator(t *testing.T) {
	type store struct {
		Log   io.Writer
		Files fs.FS
	}
	stores := gen.For[store](gen.Type(gen.Writer(io.Discard)), gen.Type(gen.FS(someFiles)))
	wantInReport(t, failure(t, func(t *hegel.T) {
		s := stores.Draw(t)
		if _, err := s.Log.Write(nil); err != nil {
			t.FailNow()
		}
	}), "s := store{Log: gen.Writer(...), Files: gen.FS(...)}", "fault: a write fails", "keep:  hegel.Replay(")
}
