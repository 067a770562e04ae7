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

// Tidy takes our frames and the standard library's out of any stack trace in message
// that passes through our code, such as the one that testify puts in a failure.
func Tidy(message string) string {
	l := roots()
	if !strings.Contains(message, l.module+"/internal/") {
		return message
	}
	return placeLine().ReplaceAllStringFunc(message, func(line string) string {
		if l.ownerOf(placeLine().FindStringSubmatch(line)[1], "") >= standard {
			return ""
		}
		return line
	})
}
