package source

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

func writeFile(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "x_test.go")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

// eachMark calls check for each line of text that ends in a "// want" comment,
// in a clean file and in one with a byte-order mark and CRLF.
func eachMark(t *testing.T, text string, check func(file string, line int) (got string)) {
	t.Helper()
	for _, file := range []string{writeFile(t, text), writeFile(t, "\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n"))} {
		for i, line := range strings.Split(text, "\n") {
			if _, want, marked := strings.Cut(line, "// want "); marked {
				if got := check(file, i+1); got != want {
					t.Errorf("got %s for %s", got, line)
				}
			}
		}
	}
}

const namesSource = `package p
type table map[string]int
func f() {
	x := g.Draw(t) // want <x>
	x = (g.Draw(t)) // want <x>
	var y, z int = g.Draw(t), g.Draw(t) // want <y><z>
	a, b, c := g.Draw(t), 1, t.Chance(0.5) // want <a><c>
	s.field = g.Draw(t) // want <s.field>
	xs[i] = g.Draw(t) // want <xs[i]>
	xs[g.Draw(t)] = 1 // want <>
	if v := g.Draw(t); t.Chance(0.1) { // want <v><>
	}
	s.
		field = g.Draw(t) // want <s.field>
	p := P{X: g.Draw(t), Y: -g.Draw(t)} // want <X><>
	ps := []q.P[int, int]{{X: g.Draw(t)}, 3: {g.Draw(t)}} // want <X><>
	m := map[K]V{k: g.Draw(t)} // want <>
	ms := []table{{k: g.Draw(t)}} // want <>
	o := other.Map{"k": g.Draw(t)} // want <>
	n := g.Draw(t) + 1 // want <>
	n += g.Draw(t) // want <>
	_ = g.Draw(t) // want <>
	v, ok := g.Draw(t) // want <>
	w := f(g.Draw(t)) // want <>
	hi := gen.Range(0, g.Draw(t)).Draw(t) // want <><hi>
	u := gen.Custom(func(t *T) int { in := g.Draw(t); return in }).Draw(t) // want <u>
	h := gen.Custom[int](func(t *T) int { in := g.Draw(t); return in }) // want <in>
	h, e := gen.Custom(func(t *T) int { return g.Draw(t) }), g.Draw(t) // want <e>
	d := g.Draw(t); t.Go(func(t *T) { k := g.Draw(t) }) // want <d><k>
	long := gen.Custom(func(t *T) int { // want none
		in := g.Draw(t) // want <in>
	}).Draw(t) // want <long>
	img := draw.Draw(dst, r, src) // want none
	return g.Draw(t) // want <>
}`

func TestDrawNames(t *testing.T) {
	eachMark(t, namesSource, func(file string, line int) string {
		names := DrawNames(file, line)
		if names == nil {
			return "none"
		}
		return "<" + strings.Join(names, "><") + ">"
	})
}

// A recorder looks up the name of each of its draws, as the library does.
type recorder struct {
	seen  map[int]int
	names []string
}

func (r *recorder) Min(int) *recorder { return r }

func (r *recorder) Draw(int) int {
	_, file, line, _ := runtime.Caller(1)
	names := DrawNames(Resolve(file, "github.com/purehegel/purehegel/internal/source"), line)
	r.names = append(r.names, names[r.seen[line]])
	r.seen[line]++
	return 0
}

func TestLinesAgreeWithRuntime(t *testing.T) {
	r := &recorder{seen: map[int]int{}}
	chained := r.
		Min(1).
		Draw(0)
	open := r.Draw(
		chained,
	)
	left, right := r.Min(
		r.Draw(0),
	).Draw(open), r.Min(r.Draw(0)).Draw(0)
	_ = struct{ A, B int }{
		B: r.Draw(left),
		A: r.Draw(right),
	}
	if want := []string{"chained", "open", "", "left", "", "right", "B", "A"}; !slices.Equal(r.names, want) {
		t.Errorf("got %q, want %q", r.names, want)
	}
}

const afterSource = `package p
var v = 1 // want unknown
func external()
func straight() {
	check() // want yes
	g.Draw(t) // want no
	check() // want no
	wg.Go(func() {})
	pure()
	x.indirect()
	(func() {})()
}
func pure() { pure() }
func indirect[V any]() { m.method() }
func (m M) method() { t.Chance(0.5) }
func helpers() {
	check() // want yes
	indirect[int]()
}
func closure() {
	next := func() int { return g.Draw(t) }
	check() // want yes
	next()
}
func steps() {
	check() // want yes
	t.Steps()
}
func spawn() {
	check() // want yes
	t.Go(worker)
}
func loops() {
	check() // want yes
	for range t.Loop(0, 5) {
		check() // want yes
		g.Draw(t)
		check() // want no
	}
}
func rounds() {
	for range 3 {
		for range t.Loop(0, 5) {
			check() // want yes
		}
	}
	check() // want no
}
func condition() {
	for t.Chance(0.5) {
		check() // want yes
	}
	for i := g.Draw(t); ; {
		check() // want no
	}
}
func operand() {
	for range g.Draw(t) {
		check() // want no
	}
}
func literals() {
	for range 3 {
		hegel.Test(t, func(t *hegel.T) {
			g.Draw(t)
			check() // want no
		})
	}
	hegel.Test(t, func(t *hegel.T) { check() }) // want no
	Test(t, func(t *T) { check() }) // want no
	check(func(x int, y *Y) { pure() }) // want yes
	check(func(t *T) { // want yes
		pure() // want no
	})
	g.Draw(t)
}
var top = func() { check() } // want no`

func TestDrawsAfter(t *testing.T) {
	eachMark(t, afterSource, func(file string, line int) string {
		switch yes, known := DrawsAfter(file, line); {
		case !known:
			return "unknown"
		case yes:
			return "yes"
		}
		return "no"
	})
}

const scopeSource = `package p
import (
	"time"
	big "math/big"
	m "math"
	. "errors"
	_ "embed"
)
type top int
func f() {
	type inFunction int
	g(func() {
		type inLiteral int
		g(func() { type deeper = int })
	})
}`

func TestScopeFromManyGoroutines(t *testing.T) {
	file := writeFile(t, scopeSource)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			if got := Imports(file); !slices.Equal(got, []string{"time", "math/big"}) {
				t.Errorf("Imports = %q", got)
			}
			if got := ClosureTypes(file); !slices.Equal(got, []string{"inLiteral", "deeper"}) {
				t.Errorf("ClosureTypes = %q", got)
			}
		})
	}
	wg.Wait()
}

func TestFileIsReadOnce(t *testing.T) {
	file := writeFile(t, namesSource)
	DrawNames(file, 4)[0] = "changed by the caller"
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	if got := DrawNames(file, 4); !slices.Equal(got, []string{"x"}) {
		t.Errorf("got %q", got)
	}
}

func TestWithoutSource(t *testing.T) {
	for _, file := range []string{"", "missing.go", t.TempDir(), writeFile(t, namesSource+"}")} {
		yes, known := DrawsAfter(file, 4)
		if yes || known || DrawNames(file, 4) != nil || Imports(file) != nil || ClosureTypes(file) != nil {
			t.Errorf("found facts in %q", file)
		}
	}
}

func TestResolve(t *testing.T) {
	here, err := filepath.Abs("source.go")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for _, c := range []struct{ file, pkgPath, want string }{
		{"example.com/p/source.go", "example.com/p", here},
		{"example.com/p/source.go", "example.com/p_test", here},
		{"./source.go", "command-line-arguments", here},
		{"example.com/p/missing.go", "example.com/p", "example.com/p/missing.go"},
		{"example.com/p/sub/source.go", "example.com/p", "example.com/p/sub/source.go"},
		{"/src/example.com/p/source.go", "example.com/p", "/src/example.com/p/source.go"},
	} {
		if got := Resolve(c.file, c.pkgPath); got != c.want {
			t.Errorf("Resolve(%q, %q) = %q, want %q", c.file, c.pkgPath, got, c.want)
		}
	}
}

// FuzzLineEndings checks that no source causes a panic, and that CRLF changes no fact.
func FuzzLineEndings(f *testing.F) {
	for _, seed := range []string{namesSource, afterSource, scopeSource, "", "package p\n//line a.go:9\nvar x = g.Draw(t)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "\r", "")
		clean, crlf := parse([]byte(text)), parse([]byte(strings.ReplaceAll(text, "\n", "\r\n")))
		if clean == nil || crlf == nil {
			return
		}
		for line := range strings.Count(text, "\n") + 3 {
			if !slices.Equal(clean.names[line], crlf.names[line]) {
				t.Errorf("line %d: names are %q, but %q with CRLF", line, clean.names[line], crlf.names[line])
			}
			yes, known := clean.drawsAfter(line)
			if crlfYes, crlfKnown := crlf.drawsAfter(line); yes != crlfYes || known != crlfKnown {
				t.Errorf("line %d: DrawsAfter differs with CRLF", line)
			}
		}
	})
}
