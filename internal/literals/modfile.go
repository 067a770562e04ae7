package literals

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// maxModFileBytes is far more than any real go.mod holds.
const maxModFileBytes = 1 << 20

// A modFile is a go.mod or a go.work. The build information of a test binary lists no
// dependencies, so they have to come from these files.
type modFile struct {
	dir        string
	directives map[string][][]string // directives holds the arguments of each line, by verb.
}

// readModFile returns a file with no directives if path cannot be read.
func readModFile(path string) modFile {
	f := modFile{filepath.Dir(path), map[string][][]string{}}
	text, _ := readText(path, maxModFileBytes)
	block := ""
	for line := range strings.Lines(string(text)) {
		switch words := splitWords(line); {
		case len(words) == 0:
		case words[0] == ")":
			block = ""
		case block != "":
			f.directives[block] = append(f.directives[block], words)
		case words[len(words)-1] == "(":
			block = words[0]
		case len(words) > 1:
			f.directives[words[0]] = append(f.directives[words[0]], words[1:])
		}
	}
	return f
}

// splitWords returns the words of a line, without their quotes and without the comment.
func splitWords(line string) (words []string) {
	for {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "//") {
			return words
		}
		if quoted, err := strconv.QuotedPrefix(line); err == nil {
			word, _ := strconv.Unquote(quoted)
			words, line = append(words, word), line[len(quoted):]
			continue
		}
		word, _, _ := strings.Cut(line, "//")
		if end := strings.IndexAny(word, " \t()"); end >= 0 {
			word = word[:max(end, 1)]
		}
		words, line = append(words, word), line[len(word):]
	}
}

// modulePath returns "" if the file declares no module.
func (f modFile) modulePath() string {
	if lines := f.directives["module"]; len(lines) > 0 {
		return lines[0][0]
	}
	return ""
}

// folder returns the folder that a path in the file names.
func (f modFile) folder(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(f.dir, filepath.FromSlash(path))
}

// replacement returns what follows the arrow of the replace directive for a module, or
// nil. A directive for one version beats a directive for all.
func (f modFile) replacement(path, version string) []string {
	for _, start := range [][]string{{path, version, "=>"}, {path, "=>"}} {
		for _, words := range f.directives["replace"] {
			if len(words) > len(start) && slices.Equal(words[:len(start)], start) {
				return words[len(start):]
			}
		}
	}
	return nil
}

// compareVersions orders two module versions as semantic versioning does.
func compareVersions(a, b string) int {
	aRelease, aPre, aIsPre := strings.Cut(strings.TrimSuffix(a, "+incompatible"), "-")
	bRelease, bPre, bIsPre := strings.Cut(strings.TrimSuffix(b, "+incompatible"), "-")
	switch order := compareDotted(strings.TrimPrefix(aRelease, "v"), strings.TrimPrefix(bRelease, "v")); {
	case order != 0:
		return order
	case aIsPre == bIsPre:
		return compareDotted(aPre, bPre)
	case aIsPre:
		return -1
	default:
		return 1
	}
}

func compareDotted(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "."), strings.Split(b, "."), func(a, b string) int {
		m, aErr := strconv.Atoi(a)
		n, bErr := strconv.Atoi(b)
		if aErr != nil || bErr != nil {
			return cmp.Compare(a, b)
		}
		return cmp.Compare(m, n)
	})
}
