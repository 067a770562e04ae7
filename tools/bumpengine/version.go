package main

import (
	"bytes"
	"regexp"
	"slices"
)

var isVersion = regexp.MustCompile(`^\d+\.\d+\.\d+$`).MatchString

// versionsIn lists the versions that end a C string in library. No machine can
// load every platform's engine to ask it, but each holds its own version in this
// form, and those of the crates that it uses only in the middle of paths.
func versionsIn(library []byte) []string {
	var found []string
	for text := range bytes.SplitSeq(library, []byte{0}) {
		before := bytes.TrimRight(text, "0123456789.")
		// The toolchain leaves strings such as "GLIBC_2.2.5" and "GCC: (Ubuntu) 15.2.0".
		toolchain := bytes.HasSuffix(before, []byte("_")) || bytes.HasSuffix(before, []byte(") "))
		if version := string(text[len(before):]); version != "" && !toolchain && isVersion(version) {
			found = append(found, version)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
