package literals

import (
	"cmp"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"
)

// A build is the set of modules from which the go command took the binary's packages.
type build struct {
	modules map[string]*module
	// files are the go.work, if there is one, and the go.mod of each main module. An earlier
	// file's replacements beat a later one's.
	files  []modFile
	vendor string // vendor is "" if there is no vendor folder.
	cache  string
}

type module struct {
	path    string
	main    bool   // main is true for the module under test and the others of its workspace.
	dir     string // dir is set for a main module.
	version string // version is set for any other.
}

// findBuild returns the build that the go command uses in dir, and the import path of the
// package there. It returns nil if dir is not in a module.
func findBuild(dir string) (b *build, importPath string) {
	goMod := findAbove(dir, "go.mod")
	if goMod == "" {
		return nil, ""
	}
	own := readModFile(goMod)
	within, err := filepath.Rel(own.dir, dir)
	if err != nil || own.modulePath() == "" {
		return nil, ""
	}
	b = &build{modules: map[string]*module{}, files: []modFile{own}, cache: moduleCache()}
	if goWork := findWorkspace(dir); goWork != "" {
		work := readModFile(goWork)
		b.files = []modFile{work, own}
		for _, use := range work.directives["use"] {
			if f := readModFile(filepath.Join(work.folder(use[0]), "go.mod")); f.modulePath() != own.modulePath() {
				b.files = append(b.files, f)
			}
		}
	}
	for _, f := range b.files {
		b.addModules(f)
	}
	vendor := filepath.Join(b.files[0].dir, "vendor")
	if _, ok := readText(filepath.Join(vendor, "modules.txt"), 0); ok {
		b.vendor = vendor
	}
	return b, path.Join(own.modulePath(), filepath.ToSlash(within))
}

// addModules adds the module that f declares and those that it requires. Of two versions
// of a module it keeps the higher.
func (b *build) addModules(f modFile) {
	if path := f.modulePath(); path != "" {
		b.modules[path] = &module{path: path, main: true, dir: f.dir}
	}
	for _, words := range f.directives["require"] {
		if len(words) != 2 {
			continue
		}
		path, version := words[0], words[1]
		if m := b.modules[path]; m == nil || !m.main && compareVersions(version, m.version) > 0 {
			b.modules[path] = &module{path: path, version: version}
		}
	}
}

// candidates yields the modules whose paths are prefixes of importPath, longest first.
func (b *build) candidates(importPath string) iter.Seq[*module] {
	return func(yield func(*module) bool) {
		for end := len(importPath); end > 0; end = strings.LastIndexByte(importPath[:end], '/') {
			if m := b.modules[importPath[:end]]; m != nil && !yield(m) {
				return
			}
		}
	}
}

// owner returns the first candidate, or nil, as for a package of the standard library.
func (b *build) owner(importPath string) *module {
	for m := range b.candidates(importPath) {
		return m
	}
	return nil
}

// sources returns the paths of a package's files, without its tests.
func (b *build) sources(importPath string) []string {
	for m := range b.candidates(importPath) {
		if !m.main && b.vendor != "" {
			if files, _ := listGoFiles(filepath.Join(b.vendor, filepath.FromSlash(importPath))); files != nil {
				return files
			}
		}
		if files, _ := listGoFiles(filepath.Join(b.folder(m), filepath.FromSlash(importPath[len(m.path):]))); files != nil {
			return files
		}
	}
	return nil
}

// folder returns where a module is if it is not vendored.
func (b *build) folder(m *module) string {
	if m.main {
		return m.dir
	}
	for _, f := range b.files {
		switch to := f.replacement(m.path, m.version); len(to) {
		case 1:
			return f.folder(to[0])
		case 2:
			return b.cached(to[0], to[1])
		}
	}
	return b.cached(m.path, m.version)
}

// cached returns a module's folder in the module cache, which writes a capital as "!" and
// its lower case.
func (b *build) cached(path, version string) string {
	var name strings.Builder
	for _, r := range path + "@" + version {
		if unicode.IsUpper(r) {
			name.WriteByte('!')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return filepath.Join(b.cache, filepath.FromSlash(name.String()))
}

// findWorkspace returns the path of the go.work that applies in dir, or "".
func findWorkspace(dir string) string {
	switch setting := goEnv("GOWORK"); setting {
	case "off":
		return ""
	case "", "auto":
		return findAbove(dir, "go.work")
	default:
		return setting
	}
}

func moduleCache() string {
	if dir := goEnv("GOMODCACHE"); dir != "" {
		return dir
	}
	first, _, _ := strings.Cut(goEnv("GOPATH"), string(filepath.ListSeparator))
	if first == "" {
		home, _ := os.UserHomeDir() // Without a home there is no cache to find.
		first = filepath.Join(home, "go")
	}
	return filepath.Join(first, "pkg", "mod")
}

// goEnv returns a setting of the go command, from the environment or from go env -w.
func goEnv(name string) string {
	if value := os.Getenv(name); value != "" || os.Getenv("GOENV") == "off" {
		return value
	}
	config, _ := os.UserConfigDir() // Without that folder there is no file to find.
	text, _ := readText(cmp.Or(os.Getenv("GOENV"), filepath.Join(config, "go", "env")), maxModFileBytes)
	for line := range strings.Lines(string(text)) {
		if value, ok := strings.CutPrefix(line, name+"="); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
