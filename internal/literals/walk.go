package literals

import "slices"

const (
	// totalBytes is the most source that is scanned. It is chosen to take under 30 ms.
	totalBytes = 768 << 10
	// leastShare is the smallest part of that which is worth giving to a package.
	leastShare = 16 << 10
	// bytesPerHelperCall separates assertion libraries, which call t.Helper more often than
	// once in this many bytes, from other packages that have a few functions for tests.
	bytesPerHelperCall = 16 << 10
)

// A target is a package that is waiting to be read.
type target struct {
	importPath string
	forTests   bool // forTests is true if only the tests' imports lead to it.
	optional   bool // optional is true if a file with a build constraint led to it.
}

// A walker reads packages breadth first until its bytes are spent.
type walker struct {
	build     *build
	bytesLeft int
	queue     []target
	seen      map[string]bool
	scanner   fileScanner

	strings  distinct[string]
	integers distinct[int64]
	floats   distinct[float64]
}

// walk reads the package under test, then all that it imports, and then all that only its
// tests import. The package under test may use half of the bytes. Each later one may use
// an equal part of the rest with those that are waiting.
func walk(b *build, importPath, dir string) *Set {
	w := walker{build: b, bytesLeft: totalBytes, seen: map[string]bool{importPath: true}}
	root := target{importPath: importPath}
	sources, tests := listGoFiles(dir)
	w.read(root, sources, totalBytes/2)
	set := new(Set)
	set.Own.Strings, set.Own.Integers, set.Own.Floats = len(w.strings.values), len(w.integers.values), len(w.floats.values)

	w.readQueue(1)
	root.forTests = true
	for _, f := range readHeads(tests) {
		w.follow(root, f, w.scanner.imports(f.text))
	}
	w.readQueue(0)
	set.Strings, set.Integers, set.Floats = w.strings.values, w.integers.values, w.floats.values
	return set
}

// readQueue reads the waiting packages and their imports. It keeps back a share for each
// of the reserved packages that will come later.
func (w *walker) readQueue(reserved int) {
	for len(w.queue) > 0 && w.bytesLeft >= leastShare*(1+reserved) {
		share := max(w.bytesLeft/(len(w.queue)+reserved), leastShare)
		next := w.queue[0]
		w.queue = w.queue[1:]
		w.read(next, w.build.sources(next.importPath), share)
	}
	w.queue = nil
}

// read adds the literals of a package's files, and queues its imports.
func (w *walker) read(t target, paths []string, share int) {
	files, cost := readShare(paths, share)
	w.bytesLeft -= cost
	var found findings
	imports := make([][]string, len(files))
	for i, f := range files {
		imports[i] = w.scanner.scan(f.text, &found)
	}
	// A package that often calls t.Helper supports tests and is not under test. If it is
	// the user's own, it may still import the code that is.
	supportsTests := t.forTests && found.helperCalls*bytesPerHelperCall > cost
	if supportsTests && !w.build.owner(t.importPath).main {
		return
	}
	for i, f := range files {
		w.follow(t, f, imports[i])
	}
	if supportsTests {
		return
	}
	for _, group := range []values{found.compared, found.other} {
		w.strings.add(group.strings)
		w.integers.add(group.integers)
		w.floats.add(group.floats)
	}
}

// follow queues the imports of one file of a package.
//
// A module that only some platforms need is not downloaded on the others. So that the
// result does not depend on that, an optional import is followed only within its module.
func (w *walker) follow(from target, f file, imports []string) {
	optional := from.optional || f.constrained || slices.Contains(imports, "C")
	for _, path := range imports {
		if w.seen[path] || isPurehegel(path) {
			continue
		}
		if owner := w.build.owner(path); owner != nil && (!optional || owner == w.build.owner(from.importPath)) {
			w.seen[path] = true
			w.queue = append(w.queue, target{path, from.forTests, optional})
		}
	}
}
