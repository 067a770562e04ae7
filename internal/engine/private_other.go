//go:build !unix

package engine

import "io/fs"

// isPrivate has nothing to check: Windows gives each user a temporary folder.
func isPrivate(fs.FileInfo) bool { return true }
