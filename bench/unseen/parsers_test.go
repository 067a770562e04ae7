package unseen

import (
	"path"
	"slices"

	"github.com/purehegel/purehegel/bench/internal/both"
)

func parserBugs() []bug {
	versions := both.Regexp(`(0|[1-9]\d?)\.(0|[1-9]\d?)\.(0|[1-9]\d?)(-(alpha|beta|rc)(\.[1-9]\d?)?)?`)
	literals := both.Map(both.Range(0, 100), func(n int) *expr { return num(int32(n)) })
	return []bug{
		newBug("record with a quote before a comma", both.SliceOf(both.String()).Draw,
			func(fields []string) bool { return slices.Equal(splitRecord(joinRecord(fields)), fields) },
			[]string{`a",b`},
			fix{"end := 1 + strings.Index(line[1:], `\",`)", "end := 1 + strings.Index(strings.ReplaceAll(line[1:], `\"\"`, `..`), `\",`)"}),
		newBug2("longer prerelease compares equal", versions, versions,
			func(a, b string) bool {
				return (compareVersions(a, b) == 0) == (a == b) && compareVersions(a, b) == -compareVersions(b, a)
			},
			"1.0.0-rc", "1.0.0-rc.1", fix{"\treturn 0\n}\n\nfunc compareVersions", "\treturn len(a) - len(b)\n}\n\nfunc compareVersions"}),
		newBug2("range that ends at the size", both.Regexp(`bytes=\d{0,4}-\d{0,4}`), both.Range(0, 10000),
			func(header string, size int) bool {
				first, last, ok := parseByteRange(header, size)
				return !ok || 0 <= first && last < size
			},
			"bytes=0-500", 500, fix{"last > size", "last >= size"}),
		newBug2("glob resumes too late", both.Regexp(`[abc*?]*`), both.Regexp(`[abc]*`),
			func(pattern, name string) bool {
				want, _ := path.Match(pattern, name)
				return matchGlob(pattern, name) == want
			},
			"*aab", "aaab", fix{"max(resume+1, n)", "resume + 1"}),
		newBug("product of a quotient loses parentheses", both.Recursive(literals, arithmetic).Draw,
			func(e *expr) bool { return (&parser{format(e)}).binary(1).eval(environment{}) == e.eval(environment{}) },
			operation('*', num(2), operation('*', operation('/', num(1), num(2)), num(3))),
			fix{" || e.op == '*' && e.right.op == '*'", ""}),
	}
}
