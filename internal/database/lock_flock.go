//go:build linux || darwin || freebsd || netbsd || openbsd || dragonfly || illumos

package database

import (
	"os"
	"syscall"
)

// hold locks file until it is closed or the process dies.
func hold(file *os.File) bool {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

// claim opens and holds path, unless it is held already.
func claim(path string) *os.File {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil
	}
	// Its owner may have discarded it between our opening and our holding.
	if !hold(file) || !exists(path) {
		_ = file.Close()
		return nil
	}
	return file
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// discard removes file while it is still held, so that nobody can claim it in between.
func discard(file *os.File) {
	_ = os.Remove(file.Name())
	_ = file.Close()
}
