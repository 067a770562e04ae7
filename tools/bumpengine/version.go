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
		if tail := text[len(bytes.TrimRight(text, "0123456789.")):]; len(tail) > 0 && isVersion(string(tail)) {
			found = append(found, string(tail))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
