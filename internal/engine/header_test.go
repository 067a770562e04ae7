package engine

import (
	"bytes"
	"path/filepath"
	"testing"
)

func TestHeadersOfEveryBuild(t *testing.T) {
	for _, b := range Builds {
		t.Run(b.File, func(t *testing.T) {
			library := realLibrary(b)
			path := write(t, filepath.Join(t.TempDir(), b.File), library)
			for _, other := range Builds {
				err := checkHeaders(path, other.Platform)
				if other == b {
					check(t, err)
				} else {
					wantError(t, err, "built for "+b.Platform, "program is for "+other.Platform)
				}
			}
			for _, size := range []int{8, 63, 200, 4096, len(library) / 2, len(library) - 1} {
				wantError(t, checkHeaders(write(t, path, library[:size]), b.Platform), "cut short")
			}
		})
	}
}

func TestHeadersOfOtherFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "library")
	check(t, checkHeaders(write(t, path, nil), Host))
	check(t, checkHeaders(write(t, path, []byte("<html>Not found</html>")), Host))
	wantError(t, checkHeaders(write(t, path, []byte("\x7fELF\x01\x01")), Host), "linux/another architecture")
}

// Without a section table, which loading does not need, only segments show the cut.
func TestHeadersOfELFWithoutSections(t *testing.T) {
	library := realLibrary(must(BuildFor("linux/amd64")))
	clear(library[60:62])
	path := write(t, filepath.Join(t.TempDir(), "library"), library[:len(library)/2])
	wantError(t, checkHeaders(path, "linux/amd64"), "cut short")
}

func FuzzHeaders(f *testing.F) {
	for _, magic := range []string{"\x7fELF\x02\x01", "\xcf\xfa\xed\xfe", "MZ"} {
		f.Add(append([]byte(magic), make([]byte, 128)...))
		f.Add(append([]byte(magic), bytes.Repeat([]byte{0xff}, 128)...))
	}
	f.Add(hostLibrary[:1024])
	scan := func(file []byte) (platform string, m image) {
		m = image{file: bytes.NewReader(file), size: uint64(len(file))}
		platform = m.scan()
		return platform, m
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		platform, whole := scan(file)
		if platform == "" || whole.cutShort() {
			return
		}
		if again, m := scan(file[:whole.extent]); again != platform || m.cutShort() {
			t.Errorf("the %d bytes that the headers describe are not enough", whole.extent)
		}
		if _, m := scan(file[:whole.extent-1]); !m.cutShort() {
			t.Errorf("one byte fewer than %d is not cut short", whole.extent)
		}
	})
}
