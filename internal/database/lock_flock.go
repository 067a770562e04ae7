//go:build linux || darwin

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
	if !hold(file) {
		_ = file.Close()
		return nil
	}
	return file
}
