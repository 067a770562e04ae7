package literals

import "syscall"

func openToRead(path string) (uintptr, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC)
	return uintptr(fd), err
}
