package engine

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

type entry struct {
	name string
	kind byte
	data []byte
}

func tarOf(entries ...entry) []byte {
	var archive bytes.Buffer
	files := tar.NewWriter(&archive)
	for _, e := range entries {
		must(0, files.WriteHeader(&tar.Header{Name: e.name, Typeflag: e.kind, Size: int64(len(e.data)), Mode: 0o644}))
		must(files.Write(e.data))
	}
	must(0, files.Close())
	return archive.Bytes()
}

func gzipOf(data []byte) []byte {
	var packed bytes.Buffer
	w := must(gzip.NewWriterLevel(&packed, gzip.NoCompression))
	must(w.Write(data))
	must(0, w.Close())
	return packed.Bytes()
}

// useRegistry points npm at a server whose engine package holds entries.
func useRegistry(t *testing.T, entries ...entry) {
	manifest := fmt.Sprintf(`"name":%q,"version":%q,"scripts":{"prepack":"exit 1"}`, host.Package, npmVersion)
	archive := gzipOf(tarOf(append(entries, entry{"package/package.json", tar.TypeReg, []byte("{" + manifest + "}")})...))
	useRegistryAt(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/engine.tgz" {
			_, _ = w.Write(archive)
			return
		}
		fmt.Fprintf(w, `{"name":%q,"versions":{%q:{%s,"dist":{"tarball":"http://%s/engine.tgz"}}}}`,
			host.Package, npmVersion, manifest, r.Host)
	})
}

func useRegistryAt(t *testing.T, handler http.HandlerFunc) {
	t.Setenv(mirrorVariable, "")
	t.Setenv("npm_config_registry", serve(t, handler))
	t.Setenv("NODE_DISABLE_COMPILE_CACHE", "1") // wantOnly would otherwise report the files of Node's cache.
}

func TestNPMComesFirstAndOnlyTheEngineIsUnpacked(t *testing.T) {
	m := isolate(t)
	useRegistry(t,
		entry{"package/../../outside", tar.TypeReg, []byte("x")},
		entry{"package/" + host.File, tar.TypeReg, hostLibrary})
	release := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the release was asked") })
	path, err := Fetcher{Transport: releaseAt(release)}.Fetch(t.Context(), host, "")
	wantEngine(t, path, err, m.cached)
	m.wantOnly(t, path)
}

func TestNPMNeedsNoHome(t *testing.T) {
	m := isolate(t)
	useRegistry(t, entry{"package/" + host.File, tar.TypeReg, hostLibrary})
	setAll(t, write(t, filepath.Join(m.root, "file"), nil), homeVariables...)
	path, err := Fetcher{Transport: releaseAt("")}.Fetch(t.Context(), host, "")
	wantEngine(t, path, err, filepath.Join(temporaryCache(), Version, host.File))
}

func TestReleaseFollowsNPM(t *testing.T) {
	m := isolate(t)
	useRegistry(t, entry{"package/" + host.File, tar.TypeReg, corrupt()})
	path, err := Fetcher{Transport: releaseAt(serve(t, serveEngine))}.Fetch(t.Context(), host, "")
	wantEngine(t, path, err, m.cached)
	m.wantOnly(t, path)
}

func TestErrorHasEverySourcesFailure(t *testing.T) {
	m := isolate(t)
	f := Fetcher{Transport: releaseAt(serve(t, http.NotFound))}
	useRegistryAt(t, http.NotFound)
	_, err := f.Fetch(t.Context(), host, "")
	wantError(t, err, "from npm", "E404", "from "+releaseURL+"/"+host.File, "curl: (22)")

	useRegistry(t)
	_, err = f.Fetch(t.Context(), host, "")
	wantError(t, err, "has no file package/"+host.File)
	m.wantOnly(t, "")
}

func TestCancelingStopsNPMAndTriesNoMore(t *testing.T) {
	isolate(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	useRegistryAt(t, func(http.ResponseWriter, *http.Request) { cancel() })
	_, err := Fetcher{Transport: releaseAt("")}.Fetch(ctx, host, "")
	if !errors.Is(err, context.Canceled) || strings.Contains(err.Error(), releaseURL) {
		t.Errorf("got error %v", err)
	}
}

func TestReleaseAloneWithoutNPM(t *testing.T) {
	setAll(t, "", "PATH", mirrorVariable)
	if sources := must(Fetcher{}.sources(host)); len(sources) != 1 || sources[0].name != releaseURL+"/"+host.File {
		t.Errorf("the sources are %v", sources)
	}
}

const (
	wanted     = "package/engine"
	smallLimit = 4096
)

func readMember(archive []byte) ([]byte, error) {
	r, err := member(bytes.NewReader(archive), wanted, smallLimit)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func TestMemberRefusesBadArchives(t *testing.T) {
	file := func(name string, size int) entry { return entry{name, tar.TypeReg, make([]byte, size)} }
	for name, test := range map[string]struct {
		archive []byte
		want    string
	}{
		"not gzip":       {tarOf(file(wanted, 1)), "gzip: invalid header"},
		"not tar":        {gzipOf(bytes.Repeat([]byte("x"), 1024)), "invalid tar header"},
		"cut":            {gzipOf(tarOf(file(wanted, 2000)))[:1000], "unexpected EOF"},
		"link":           {gzipOf(tarOf(entry{wanted, tar.TypeSymlink, nil})), "has no file"},
		"similar name":   {gzipOf(tarOf(file("../"+wanted, 1))), "has no file"},
		"too large":      {gzipOf(tarOf(file(wanted, smallLimit+1))), "larger than"},
		"past the limit": {gzipOf(tarOf(file("padding", smallLimit), file(wanted, 1))), "unexpected EOF"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := readMember(test.archive)
			wantError(t, err, test.want)
		})
	}
}

// The input is tried both as it is and gzipped, so that mutations reach the tar reader.
func FuzzMember(f *testing.F) {
	archive := tarOf(entry{"../other", tar.TypeReg, []byte("no")}, entry{wanted, tar.TypeReg, []byte("yes")})
	f.Add(archive)
	f.Add(gzipOf(archive))
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, archive := range [][]byte{input, gzipOf(input)} {
			if got, _ := readMember(archive); len(got) > smallLimit {
				t.Errorf("read %d bytes, past the limit", len(got))
			}
		}
		if len(input) <= smallLimit/2 {
			got, err := readMember(gzipOf(tarOf(entry{"other", tar.TypeReg, []byte("no")}, entry{wanted, tar.TypeReg, input})))
			if err != nil || !bytes.Equal(got, input) {
				t.Errorf("packed %q, read %q, %v", input, got, err)
			}
		}
	})
}
