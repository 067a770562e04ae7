//go:build unix

package engine

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestDistrustsTemporaryCacheThatOthersControl(t *testing.T) {
	for name, expose := range map[string]func(root string) error{
		"writable by all": func(root string) error { return os.Chmod(root, 0o777) },
		"symbolic link": func(root string) error {
			if err := os.Rename(root, root+"-target"); err != nil {
				return err
			}
			return os.Symlink(root+"-target", root)
		},
	} {
		t.Run(name, func(t *testing.T) {
			isolate(t)
			setAll(t, "", homeVariables...)
			must(Locate(nil))
			check(t, expose(temporaryCache()))
			_, err := Locate(nil)
			wantError(t, err, temporaryCache(), "only this user")
		})
	}
}

func TestAnotherUsersFolderIsNotPrivate(t *testing.T) {
	dir := t.TempDir()
	check(t, os.Chmod(dir, 0o700))
	info := must(os.Stat(dir))
	if !isPrivate(info) {
		t.Error("this user's folder is not private")
	}
	// Only root could give the folder away.
	if isPrivate(ownedBy{info, uint32(os.Getuid()) + 1}) {
		t.Error("another user's folder is private")
	}
}

type ownedBy struct {
	fs.FileInfo
	uid uint32
}

func (o ownedBy) Sys() any { return &syscall.Stat_t{Uid: o.uid} }

func TestNamedPipeDoesNotBlock(t *testing.T) {
	m := isolate(t)
	check(t, os.MkdirAll(filepath.Dir(m.cached), 0o755))
	check(t, syscall.Mkfifo(m.cached, 0o600))
	t.Setenv(pathVariable, m.cached)
	_, err := Locate(nil)
	wantError(t, err, "not a regular file")

	t.Setenv(pathVariable, "")
	path, err := Locate(nil)
	wantEngine(t, path, err, m.cached)
}

func TestCurlIsFoundWithoutPath(t *testing.T) {
	m := isolate(t)
	t.Setenv("PATH", "")
	path, err := Locate(nil)
	wantEngine(t, path, err, m.cached)
}
