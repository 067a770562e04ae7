package unseen

import (
	"github.com/purehegel/purehegel/bench/internal/both"
)

func textBugs() []bug {
	return []bug{
		newBug2("prefix and suffix overlap", both.String(), both.String(),
			func(before, after string) bool {
				e := smallestEdit(before, after)
				return before[:e.start]+e.text+before[e.end:] == after
			},
			"aab", "ab", fix{"suffix < shorter", "suffix < shorter-prefix"}),
		newBug("keyword that is not quoted", both.String().Draw,
			func(s string) bool { return readScalar(writeScalar(s)) == s },
			"off", fix{`"no", "null":`, `"no", "off", "null":`}),
	}
}
