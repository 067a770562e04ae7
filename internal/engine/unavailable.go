package engine

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"time"
)

// An Unavailable says why this process cannot have the engine, and how to get it. It is used when
// nothing that the user gave is wrong, so that properties may run without the engine.
type Unavailable struct {
	Reason error
	// DownloadFailed is whether a download was tried. Another run might then get the engine.
	DownloadFailed bool
}

func (u *Unavailable) Error() string { return u.Reason.Error() }
func (u *Unavailable) Unwrap() error { return u.Reason }

// IsNamed reports whether the user has named the file to load.
func IsNamed() bool { return os.Getenv(pathVariable) != "" }

// A wrongFile is the error for bytes that arrived whole, but are not the pinned file.
type wrongFile struct{ error }

// One go test starts a process for each package. A record of a failed download, in the cache,
// spares all but the first of them the wait.
const failureLifetime = 10 * time.Minute

// failureKey is the first line of a record. The next go test, or another mirror, gets a new try.
func failureKey() string {
	return fmt.Sprintf("%d %08x\n", os.Getppid(), crc32.ChecksumIEEE([]byte(os.Getenv(mirrorVariable))))
}

// failureFiles returns where each cache would keep the record for b.
func failureFiles(b Build) []string { return inCaches("." + b.File + ".failed") }

// recentFailure returns the error of a download that a sibling of this process has just tried, or nil.
func recentFailure(b Build) error {
	for _, path := range failureFiles(b) {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || time.Since(info.ModTime()).Abs() > failureLifetime {
			continue
		}
		record, _ := os.ReadFile(path) // Without it, the download is tried again.
		if message, ok := strings.CutPrefix(string(record), failureKey()); ok && message != "" {
			return errors.New(message)
		}
	}
	return nil
}

func recordFailure(b Build, err error) {
	for _, path := range failureFiles(b) {
		if os.WriteFile(path, []byte(failureKey()+err.Error()), 0o600) == nil {
			return
		}
	}
}
