package gosrc_test

import (
	"bytes"
	"errors"
	"fmt"
	htmltemplate "html/template"
	"image"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"testing"
	texttemplate "text/template"
	"time"

	"github.com/purehegel/purehegel/internal/gosrc"
)

type lineCase struct {
	value any
	want  string
}

type (
	link struct {
		N    int
		Next *link
	}
	phantom[T any] struct{}
	reader         struct{ text string }
	panicking      struct{ n int }
	alias          = point
)

func (r *reader) Describe(gosrc.Opaque) string {
	if r.text == "" {
		panic("no text")
	}
	return r.text
}

func (panicking) String() string   { panic("String") }
func (panicking) GoString() string { panic("GoString") }

func checkLines(t *testing.T, pkgPath string, exact bool, cases []lineCase) {
	t.Helper()
	for _, c := range cases {
		if v := gosrc.Of(c.value, pkgPath); v.Line() != c.want || v.Exact() != exact {
			t.Errorf("got  %s (exact: %t)\nwant %s", v.Line(), v.Exact(), c.want)
		}
	}
}

func TestExactLines(t *testing.T) {
	type local int
	negativeZero, shared := math.Copysign(0, -1), []int{1}
	day := time.Date(2020, time.March, 1, 2, 3, 4, 5, time.UTC)
	checkLines(t, here, true, []lineCase{
		{nil, `nil`},
		{5, `5`},
		{'a', `int32(97)`},
		{1e6, `1000000.0`},
		{float32(0.1), `float32(0.1)`},
		{[]float32{1, float32(math.Inf(-1))}, `[]float32{1.0, float32(math.Inf(-1))}`},
		{math.NaN(), `math.NaN()`},
		{pair[float64, int]{Key: negativeZero}, `pair[float64, int]{Key: math.Copysign(0, -1)}`},
		{1 - 2i, `complex(1.0, -2.0)`},
		{"é\xff\u200be\u0301\u3164\u2800\ufe0f", `"é\xff\u200be\u0301\u3164\u2800\ufe0f"`},
		{[]int(nil), `[]int(nil)`},
		{[][]int{nil, {}, shared, shared}, `[][]int{nil, {}, {1}, {1}}`},
		{[]byte("ab\n"), `[]byte("ab\n")`},
		{[]byte{0, 255}, `[]byte{0x00, 0xff}`},
		{new(7), `new(7)`},
		{new(error), `new(error)`},
		{(*int)(nil), `(*int)(nil)`},
		{[]*point{{Y: 1}, nil}, `[]*point{{Y: 1}, nil}`},
		{[]*struct{}{{}, {}}, `[]*struct{}{{}, {}}`},
		{&link{Next: &link{N: 1}}, `&link{Next: &link{N: 1}}`},
		{struct{ A, b int }{1, 2}, `struct { A int; b int }{A: 1, b: 2}`},
		{panicking{1}, `panicking{n: 1}`},
		{map[point]bool{{X: 10}: true, {X: 2}: false}, `map[point]bool{{X: 2}: false, {X: 10}: true}`},
		{map[any]int{"a": 0, uint(10): 0, uint(9): 0, nil: 0, true: 0, false: 0}, `map[any]int{nil: 0, false: 0, true: 0, "a": 0, uint(9): 0, uint(10): 0}`},
		{map[float64]int{math.NaN(): 2, math.NaN(): 1, -1: 0}, `map[float64]int{math.NaN(): 1, math.NaN(): 2, -1.0: 0}`},
		{map[time.Time]int{day: 1, {}: 0}, `map[time.Time]int{{}: 0, time.Date(2020, time.March, 1, 2, 3, 4, 5, time.UTC): 1}`},
		{phantom[pair[local, rand.Zipf]]{}, `phantom[pair[local, rand.Zipf]]{}`},
		{phantom[interface{ Len() int }]{}, `phantom[interface{ Len() int }]{}`},
		{[]time.Duration{0, time.Hour, 90 * time.Second}, `[]time.Duration{0, time.Hour, 90 * time.Second}`},
		{[]any{time.May, time.Month(0), time.Sunday}, `[]any{time.May, time.Month(0), time.Sunday}`},
		{hidden{big.NewInt(-3)}, `hidden{value: big.NewInt(-3)}`},
		{[]any{netip.Addr{}, netip.MustParsePrefix("::/0")}, `[]any{netip.Addr{}, netip.MustParsePrefix("::/0")}`},
		{[]error{io.EOF, errors.New("EOF")}, `[]error{io.EOF, errors.New("EOF")}`},
	})
}

func inexactCases() []lineCase {
	ring := &link{N: 1}
	ring.Next = ring
	slice, table := []any{nil}, map[int]any{}
	slice[0], table[0] = slice, table
	var box any
	box = &box
	n, p, numbers, tally := new(1), &point{}, []int{1, 2}, counts{}
	pointers := []*int{n}
	return []lineCase{
		{ring, `&link{N: 1, Next: &link{ /* cycle */ }}`},
		{slice, `[]any{[]any{ /* cycle */ }}`},
		{table, `map[int]any{0: map[int]any{ /* cycle */ }}`},
		{box, `new(any((*any)( /* cycle */ )))`},
		{[]*int{n, n}, `[]*int{new(1), new(1)}`},
		{[]any{p, &p.Y}, `[]any{&point{}, new(0)}`},
		{[]any{numbers, &numbers[1]}, `[]any{[]int{1, 2}, new(2)}`},
		{[]counts{tally, tally}, `[]counts{{}, {}}`},
		{[][]*int{pointers, pointers}, `[][]*int{{new(1)}, {new(1)}}`},
		{map[*int]int{new(2): 0, new(1): 0}, `map[*int]int{new(1): 0, new(2): 0}`},
		{strings.ToUpper, `(func(string) string)( /* not nil */ )`},
		{make(chan int, 3), `make(chan int, 3)`},
		{bytes.NewReader([]byte("a")), `&bytes.Reader{s: []byte("a"), prevRune: -1}`},
		{regexp.MustCompile("a*/\n"), `&regexp.Regexp{ /* a*\/\n */ }`},
		{fmt.Errorf("%w", io.EOF), `&fmt.wrapError{ /* EOF */ }`},
		{&reader{"read(1)"}, `read(1)`},
		{&reader{}, `&reader{ /* opaque */ }`},
		{hidden{&reader{"read(1)"}}, `hidden{value: &reader{ /* opaque */ }}`},
		{[]any{(*htmltemplate.Template)(nil), texttemplate.FuncMap{}}, `[]any{(*template.Template)(nil), template.FuncMap{}}`},
		{[]interface{ Len() int }{}, `[]interface{ Len() int }{}`},
		{[]interface {
			io.Closer
			fmt.Stringer
		}{}, `[]interface { Close() error; String() string }{}`},
		{struct{ alias }{}, `struct{ alias point }{}`},
		{phantom[struct{ alias }]{}, `phantom[struct{ alias point }]{}`},
	}
}

func TestInexactLines(t *testing.T) { checkLines(t, here, false, inexactCases()) }

func TestOtherPackagesViews(t *testing.T) {
	checkLines(t, "image", true, []lineCase{{image.Pt(1, 0), `Point{X: 1}`}})
	checkLines(t, "image_test", true, []lineCase{{image.Pt(1, 0), `image.Point{X: 1}`}})
	checkLines(t, "github.com/purehegel/purehegel_test", true, []lineCase{{gosrc.Opaque{}, `gosrc.Opaque{}`}})
	checkLines(t, "example.com/p", false, []lineCase{
		{gosrc.Opaque{}, `gosrc.Opaque{}`},
		{panicking{1}, `gosrc_test.panicking{n: 1}`},
		{struct{ a int }{}, `struct{ a int }{}`},
	})
}

func TestImportsAndLocalTypes(t *testing.T) {
	v := gosrc.Of([]any{pair[label, time.Month]{}, math.NaN(), image.Rectangle{}, tree{}, embedding{}}, here)
	if got, want := v.Imports(), []string{"image", "math", "time"}; !slices.Equal(got, want) {
		t.Errorf("Imports = %q, want %q", got, want)
	}
	if got, want := v.LocalTypes(), []string{"embedding", "label", "pair", "tree"}; !slices.Equal(got, want) {
		t.Errorf("LocalTypes = %q, want %q", got, want)
	}
	if got := gosrc.Of(image.Rect(0, 0, 1, 1), "image").Imports(); len(got) > 0 {
		t.Errorf("Imports = %q, want none", got)
	}
}

func TestLaterChangesDoNotShow(t *testing.T) {
	data, n, tally := []byte("ab"), big.NewInt(1), counts{"a": 1}
	v := gosrc.Of([]any{data, n, tally}, here)
	data[0], tally["a"] = 'x', 2
	n.SetInt64(2)
	if want := `[]any{[]byte("ab"), big.NewInt(1), counts{"a": 1}}`; v.Line() != want {
		t.Errorf("got %s", v.Line())
	}
}

func TestHiddenMonotonicTime(t *testing.T) {
	now := time.Now()
	if got, want := gosrc.Of(hidden{now}, here).Line(), "hidden{value: "+gosrc.Of(now, here).Line()+"}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestKeysWithMonotonicReadingsAreInexact(t *testing.T) {
	now := time.Now()
	for _, value := range []any{map[time.Time]int{now: 1, now.Round(0): 2}, hidden{map[time.Time]int{now: 1}}} {
		if v := gosrc.Of(value, here); v.Exact() {
			t.Errorf("%s is exact", v.Line())
		}
	}
}

func TestZoneThatCannotBeLoaded(t *testing.T) {
	// A zone file of version 1: from 1970 on, "A" at UTC+0 gives way to "B" at UTC+1.
	data := "TZif" + strings.Repeat("\x00", 16+12) + "\x00\x00\x00\x01" + "\x00\x00\x00\x02" + "\x00\x00\x00\x04" +
		"\x00\x00\x00\x00\x01" + "\x00\x00\x00\x00\x00\x00" + "\x00\x00\x0e\x10\x00\x02" + "A\x00B\x00"
	zone, err := time.LoadLocationFromTZData("Nowhere", []byte(data))
	if err != nil {
		t.Fatal(err)
	}
	impostor, err := time.LoadLocationFromTZData("Europe/Paris", []byte(data))
	if err != nil {
		t.Fatal(err)
	}
	checkLines(t, here, false, []lineCase{
		{zone, `&time.Location{ /* Nowhere */ }`},
		{hidden{time.Unix(0, 0).In(zone)}, `hidden{value: time.Date(1970, time.January, 1, 1, 0, 0, 0, &time.Location{ /* Nowhere */ })}`},
		{impostor, `&time.Location{ /* Europe/Paris */ }`},
	})
}
