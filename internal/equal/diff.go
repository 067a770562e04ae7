package equal

import (
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/purehegel/purehegel/internal/gosrc"
)

// A Diff describes how two values differ. It is worked out only if it is printed.
type Diff struct {
	Want, Got any
	Options   []cmp.Option
}

func (d Diff) String() (text string) {
	defer func() {
		// go-cmp panics when it prints a map with a NaN key.
		if recover() != nil {
			text = whole("- ", d.Want) + whole("+ ", d.Got)
		}
	}()
	// go-cmp varies its spaces on purpose, which would make reports differ between builds.
	return strings.ReplaceAll(cmp.Diff(d.Want, d.Got, newComparison(d.Options).all...), "\u00a0", " ")
}

// whole returns v as Go source, with mark at the start of each line.
func whole(mark string, v any) string {
	const width, maxBytes = 100, 4000
	return mark + strings.ReplaceAll(gosrc.Of(v, "").Wrap(len(mark), width, maxBytes), "\n", "\n"+mark) + "\n"
}
