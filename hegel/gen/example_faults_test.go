package gen_test

import (
	"io"
	"io/fs"
	"strings"
	"testing/fstest"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func ExampleWriter() {
	printSmallestReport(func(t *hegel.T) {
		var log strings.Builder
		w := gen.Writer(&log).Draw(t)
		_, err := io.WriteString(w, "entry")
		if err != nil {
			_, err = io.WriteString(w, "entry")
		}
		if err == nil && log.String() != "entry" {
			t.Fatal("the retry repeats a part")
		}
	})
	// Output:
	// fault: a write stops after 1 of 5 bytes
	// keep:  hegel.Example(hegel.Fault{Kind: "short", Call: 1, Bytes: 1})
}

func ExampleFS() {
	printSmallestReport(func(t *hegel.T) {
		files := gen.FS(fstest.MapFS{"docs/a.md": {}}).Draw(t)
		if found, err := fs.Glob(files, "docs/*.md"); err == nil && len(found) == 0 {
			t.Fatal("Glob hides the error")
		}
	})
	// Output:
	// fault: open of "docs" fails
	// keep:  hegel.Example(hegel.Fault{Kind: "error", Call: 1})
}
