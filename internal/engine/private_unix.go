//go:build unix

package engine

import (
	"io/fs"
	"os"
	"syscall"
)

// isPrivate reports whether this user owns a file and no other can write to it.
func isPrivate(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid() && info.Mode().Perm()&0o022 == 0
}
