package gen

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/gosrc"
)

// ErrFault is, or is wrapped by, the error of a call that [Writer], [FS] or package httpgen has
// made to fail.
var ErrFault = errors.New("injected fault")

// A faulty is a generator of something that draws its faults as it is used. A report lists those,
// and not the value.
type faulty[V any] func(draw.Injector) V

func (g faulty[V]) Draw(t *hegel.T) V {
	draw.Of(t).Unlisted()
	return g.draw(t)
}

func (g faulty[V]) draw(t *hegel.T) V { return g(draw.NewInjector(draw.Of(t))) }

// Writer generates writers that pass what they get on to w, but of which any call may go wrong. It
// then writes nothing and returns [ErrFault], or writes only a part and returns [io.ErrShortWrite].
// Later calls may work again. The simplest has no faults.
//
// Each fault is a draw of the case that is made during the call, and is a sentence in the report. The
// writer is good until the case ends. For faults that repeat, use it on one goroutine at a time.
func Writer(w io.Writer) Generator[io.Writer] {
	if w == nil {
		return invalid[io.Writer]("Writer was given a nil writer")
	}
	return faulty[io.Writer](func(in draw.Injector) io.Writer { return &faultyWriter{w, in} })
}

// The names of the kinds of fault stand in users' examples, and must not change.
const (
	failedCall = "error"
	shortCall  = "short"
)

// transferFault decides whether a call that is to move size bytes goes wrong.
func transferFault(in draw.Injector, call string, size int) draw.Fault {
	kinds := []draw.FaultKind{{Name: failedCall}, {Name: shortCall, Least: 1, Most: size - 1}}
	if size < 2 {
		kinds = kinds[:1]
	}
	return in.Next(func(f draw.Fault) string {
		if f.Kind == shortCall {
			return fmt.Sprintf("%s stops after %d of %d bytes", call, f.Bytes, size)
		}
		return call + " fails"
	}, kinds...)
}

type faultyWriter struct {
	w  io.Writer
	in draw.Injector
}

func (*faultyWriter) Describe(gosrc.Opaque) string { return "gen.Writer(...)" }

func (w *faultyWriter) Write(p []byte) (int, error) {
	switch f := transferFault(w.in, "a write", len(p)); f.Kind {
	case failedCall:
		return 0, ErrFault
	case shortCall:
		n, err := w.w.Write(p[:f.Bytes])
		return n, cmp.Or(err, io.ErrShortWrite)
	default:
		return w.w.Write(p)
	}
}

// FS generates file systems that give what fsys does, but of which any call may go wrong. Open, ReadLink and
// Lstat, and a file's Stat, Read, ReadAt, ReadDir and Close, may return an [fs.PathError] that wraps [ErrFault].
// Read may also give fewer bytes than it could. The simplest has no faults. Faults are drawn as for [Writer].
func FS(fsys fs.FS) Generator[fs.FS] {
	if fsys == nil {
		return invalid[fs.FS]("FS was given a nil file system")
	}
	return faulty[fs.FS](func(in draw.Injector) fs.FS {
		if links, ok := fsys.(fs.ReadLinkFS); ok {
			return &faultyLinkFS{faultyFS{fsys, in}, links}
		}
		return &faultyFS{fsys, in}
	})
}

type faultyFS struct {
	fsys fs.FS
	in   draw.Injector
}

func (*faultyFS) Describe(gosrc.Opaque) string { return "gen.FS(...)" }

// failure returns the error of an operation on the named file if that is to fail, and otherwise nil.
func failure(in draw.Injector, op, name string) error {
	if in.Next(func(draw.Fault) string { return fmt.Sprintf("%s of %q fails", op, name) }, draw.FaultKind{Name: failedCall}).Kind == "" {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: ErrFault}
}

func (f *faultyFS) Open(name string) (fs.File, error) {
	if err := failure(f.in, "open", name); err != nil {
		return nil, err
	}
	opened, err := f.fsys.Open(name)
	if err != nil {
		return nil, err
	}
	file := &faultyFile{opened, name, f.in}
	if random, ok := opened.(randomAccess); ok {
		return &faultyRandomFile{file, random}, nil
	}
	return file, nil
}

type faultyLinkFS struct {
	faultyFS
	links fs.ReadLinkFS
}

func (f *faultyLinkFS) ReadLink(name string) (string, error) {
	if err := failure(f.in, "readlink", name); err != nil {
		return "", err
	}
	return f.links.ReadLink(name)
}

func (f *faultyLinkFS) Lstat(name string) (fs.FileInfo, error) {
	if err := failure(f.in, "lstat", name); err != nil {
		return nil, err
	}
	return f.links.Lstat(name)
}

type faultyFile struct {
	file fs.File
	name string
	in   draw.Injector
}

func (f *faultyFile) Stat() (fs.FileInfo, error) {
	if err := failure(f.in, "stat", f.name); err != nil {
		return nil, err
	}
	return f.file.Stat()
}

func (f *faultyFile) Read(p []byte) (int, error) {
	switch fault := transferFault(f.in, fmt.Sprintf("read of %q", f.name), len(p)); fault.Kind {
	case failedCall:
		return 0, &fs.PathError{Op: "read", Path: f.name, Err: ErrFault}
	case shortCall:
		return f.file.Read(p[:fault.Bytes])
	default:
		return f.file.Read(p)
	}
}

func (f *faultyFile) ReadDir(n int) ([]fs.DirEntry, error) {
	dir, ok := f.file.(fs.ReadDirFile)
	if !ok {
		return nil, &fs.PathError{Op: "readdir", Path: f.name, Err: errors.ErrUnsupported}
	}
	if err := failure(f.in, "readdir", f.name); err != nil {
		return nil, err
	}
	return dir.ReadDir(n)
}

// Close closes the file even if it fails, as the operating system does.
func (f *faultyFile) Close() error {
	if err := f.file.Close(); err != nil {
		return err
	}
	return failure(f.in, "close", f.name)
}

type randomAccess interface {
	io.Seeker
	io.ReaderAt
}

type faultyRandomFile struct {
	*faultyFile
	randomAccess
}

func (f *faultyRandomFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := failure(f.in, "read", f.name); err != nil {
		return 0, err
	}
	return f.randomAccess.ReadAt(p, offset)
}
