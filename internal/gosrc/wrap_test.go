package gosrc_test

import (
	"go/format"
	"math/big"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/gosrc"
)

func TestWrap(t *testing.T) {
	numbers := make([]int, 1000)
	for i := range numbers {
		numbers[i] = i
	}
	for _, c := range []struct {
		value                 any
		used, width, maxBytes int
		want                  string
	}{
		{numbers[:3], 26, 40, 1000, "[]int{0, 1, 2}"},
		{numbers[:3], 27, 40, 1000, "[]int{\n\t0, 1, 2,\n}"},
		{numbers, 0, 40, 100, "[]int{\n\t0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,\n\t11,\n\t// 977 elements left out\n\t989, 990, 991, 992, 993, 994, 995,\n\t996, 997, 998, 999,\n}"},
		{&pair[string, point]{"k", point{1, 2}}, 0, 40, 1000, "&pair[string, point]{\n\tKey:   \"k\",\n\tValue: point{X: 1, Y: 2},\n}"},
		{"<" + strings.Repeat("é", 500) + ">", 0, 40, 0, `"<éééééééééé" /* 960 bytes left out */ + "éééééééééé>"`},
	} {
		if got := gosrc.Of(c.value, here).Wrap(c.used, c.width, c.maxBytes); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}

func TestLargeValuesStayReadable(t *testing.T) {
	const megabyte, maxBytes = 1 << 20, 2000
	var chain *link
	for i := range 100_000 {
		chain = &link{i, chain}
	}
	var pointers *tree
	var slice, boxes any
	for range 200 {
		pointers, slice, boxes = &tree{Left: pointers, Right: pointers}, []any{slice, slice}, pair[any, any]{boxes, boxes}
	}
	table, long := map[int]string{}, strings.Repeat("a", megabyte)
	for i := range 10_000 {
		table[i] = "value"
	}
	for name, c := range map[string]struct {
		value any
		exact bool
	}{
		"string":          {long, true},
		"escaped string":  {strings.Repeat("\x00", maxBytes-1), true},
		"text bytes":      {[]byte(long), true},
		"binary bytes":    {make([]byte, megabyte), true},
		"structs":         {make([]point, 50_000), true},
		"map":             {table, true},
		"long key":        {counts{long: 1}, true},
		"long fields":     {pair[string, []string]{long, []string{long, long}}, true},
		"number":          {new(big.Int).Lsh(big.NewInt(1), megabyte), true},
		"linked list":     {chain, false},
		"shared pointers": {pointers, false},
		"shared slices":   {slice, false},
		"shared boxes":    {boxes, false},
	} {
		t.Run(name, func(t *testing.T) {
			v := gosrc.Of(c.value, here)
			if v.Exact() != c.exact || len(v.Line()) > 8*megabyte {
				t.Errorf("Exact = %t, and Line has %d bytes", v.Exact(), len(v.Line()))
			}
			got := v.Wrap(8, 100, maxBytes)
			if len(got) < maxBytes/4 || len(got) > maxBytes*3/2 || !strings.Contains(got, "left out") {
				t.Errorf("Wrap gives %d bytes:\n%.5000s", len(got), got)
			}
			checkFormatted(t, got)
		})
	}
}

func TestLongDescriptionIsCut(t *testing.T) {
	got := gosrc.Of(&reader{"<" + strings.Repeat("-", 998) + ">"}, here).Wrap(0, 80, 100)
	if want := "<" + strings.Repeat("-", 37) + " /* 924 bytes left out */ " + strings.Repeat("-", 37) + ">"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestWrapIsFormatted(t *testing.T) {
	values := samples()
	for _, c := range inexactCases() {
		values = append(values, c.value, []any{c.value, c.value}, pair[any, any]{c.value, c.value})
	}
	for _, value := range values {
		v := gosrc.Of(value, here)
		for _, limits := range [][2]int{{100, 1 << 20}, {20, 1 << 20}, {80, 400}, {60, 0}} {
			checkFormatted(t, v.Wrap(8, limits[0], limits[1]))
		}
		if whole := v.Wrap(8, 40, 1<<20); withoutSeparators(whole) != withoutSeparators(v.Line()) {
			t.Fatalf("wrapping changed\n%s\nto\n%s", v.Line(), whole)
		}
	}
}

// withoutSeparators removes the characters that wrapping may add or drop.
var withoutSeparators = strings.NewReplacer(" ", "", "\t", "", "\n", "", ",", "", ";", "").Replace

func checkFormatted(t *testing.T, expression string) {
	t.Helper()
	file := "package p\n\nvar x = " + expression + "\n"
	if formatted, err := format.Source([]byte(file)); err != nil || string(formatted) != file {
		t.Fatalf("gofmt changes\n%s\nto\n%s\nerror: %v", file, formatted, err)
	}
}
