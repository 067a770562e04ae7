package gen_test

import (
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func TestFSKeepsSymbolicLinksAndFailsOnThem(t *testing.T) {
	files := fstest.MapFS{"target": {}, "link": {Data: []byte("target"), Mode: fs.ModeSymlink}}
	hegel.Test(t, func(t *hegel.T) {
		fsys := gen.FS(files).Draw(t)
		target, readErr := fs.ReadLink(fsys, "link")
		info, statErr := fs.Lstat(fsys, "link")
		t.Cover("ReadLink fails", readErr != nil, 0)
		t.Cover("Lstat fails", statErr != nil, 0)
		t.Cover("both work", readErr == nil && statErr == nil, 0)
		if !errors.Is(readErr, gen.ErrFault) && target != "target" {
			t.Errorf("ReadLink gave %q, %v", target, readErr)
		}
		if !errors.Is(statErr, gen.ErrFault) && (statErr != nil || info.Mode().Type() != fs.ModeSymlink) {
			t.Errorf("Lstat gave %v, %v", info, statErr)
		}
	}, hegel.Seed(1))
}
