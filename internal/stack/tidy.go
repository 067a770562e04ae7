package stack

import (
	"regexp"
	"strings"
	"sync"
)

// placeLine matches a line that is only a file and a line number.
var placeLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)\n[ \t]+(\S.*\.(?:go|s)):\d+$`)
})

// Tidy leaves only the case's own frames in a stack trace in message
// that passes through our code, such as the one that testify puts in a failure.
func Tidy(message string) string {
	l := roots()
	if !strings.Contains(message, l.module+"/internal/") {
		return message
	}
	outside := false // The frames past Guard are no part of the case.
	return placeLine().ReplaceAllStringFunc(message, func(line string) string {
		file := placeLine().FindStringSubmatch(line)[1]
		if outside = outside || file == l.module+"/internal/stack/walk.go"; outside || l.ownerOf(file, "") >= standard {
			return ""
		}
		return line
	})
}
