package engine

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestBadDownloadIsNeverInstalled(t *testing.T) {
	half := hostLibrary[:len(hostLibrary)/2]
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		want    string
		stall   time.Duration
	}{
		"missing": {handler: http.NotFound, want: "404"},
		"corrupt": {want: "SHA-256", handler: func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(corrupt()) }},
		"short":   {want: "ends after", handler: func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(half) }},
		"cut": {want: "curl: (18)", handler: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(len(hostLibrary)))
			_, _ = w.Write(half)
		}},
		"endless": {want: "longer than", handler: func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = w.Write(hostLibrary)
			}
		}},
		"silent": {want: "nothing arrived", stall: 100 * time.Millisecond, handler: func(_ http.ResponseWriter, r *http.Request) {
			<-r.Context().Done()
		}},
		"stalled": {want: "nothing arrived", stall: 300 * time.Millisecond, handler: func(w http.ResponseWriter, r *http.Request) {
			_, _ = w.Write(half)
			<-r.Context().Done()
		}},
		"redirected off HTTP": {want: "curl: (1)", handler: func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "ftp://"+r.Host+r.URL.Path, http.StatusFound)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			m := isolate(t)
			t.Setenv(mirrorVariable, serve(t, test.handler))
			_, err := Fetcher{Transport: releaseAt(""), stall: test.stall}.Fetch(t.Context(), host, "")
			wantError(t, err, test.want)
			if err != nil && strings.Count(err.Error(), "\nfrom ") != 1 {
				t.Errorf("more than the mirror was tried: %v", err)
			}
			m.wantOnly(t, "")
		})
	}
}

func TestSlowDownloadIsNotStalled(t *testing.T) {
	m := isolate(t)
	synctest.Test(t, func(t *testing.T) {
		trickle := func(ctx context.Context, _ string) (io.ReadCloser, error) {
			body, server := io.Pipe()
			go func() {
				for chunk := range slices.Chunk(hostLibrary, 1<<20) {
					time.Sleep(stallLimit - time.Second)
					_, _ = server.Write(chunk)
				}
				server.CloseWithError(ctx.Err())
			}()
			return body, nil
		}
		path, err := Fetcher{Transport: trickle}.Fetch(t.Context(), host, "")
		wantEngine(t, path, err, m.cached)
	})
}

func TestCurlFollowsRedirectsAndIgnoresItsSettings(t *testing.T) {
	m := isolate(t)
	write(t, filepath.Join(m.root, "home", ".curlrc"), []byte("include\n")) // If curl read this, it would put the headers in the body.
	target := os.Getenv(mirrorVariable)
	t.Setenv(mirrorVariable, serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, target+strings.TrimPrefix(r.URL.Path, "/a [folder]"), http.StatusFound)
	})+"/a [folder]/")
	path, err := Locate(nil)
	wantEngine(t, path, err, m.cached)
}

func TestMirrorMustBeWebURL(t *testing.T) {
	m := isolate(t)
	for _, mirror := range []string{"file:///nowhere", "127.0.0.1:1/engines", "--version", "http://", m.root} {
		t.Setenv(mirrorVariable, mirror)
		_, err := Locate(nil)
		wantError(t, err, mirrorVariable, "not an http or https URL")
	}
}

func TestMirrorCredentialsAreSentButNotShown(t *testing.T) {
	isolate(t)
	mirror := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password == "secret" && r.URL.RawQuery == "key=secret" {
			w.WriteHeader(http.StatusTeapot)
		}
	})
	t.Setenv(mirrorVariable, strings.Replace(mirror, "//", "//me:secret@", 1)+"?key=secret")
	var announced string
	_, err := Locate(func(line string) { announced = line })
	wantError(t, err, "418")
	if err != nil && strings.Contains(announced+err.Error(), "secret") {
		t.Errorf("a credential is shown:\n%s\n%v", announced, err)
	}
}

func TestFetchIntoFolder(t *testing.T) {
	m := isolate(t)
	t.Chdir(m.root)
	var progress []int64
	f := Fetcher{Transport: curl, Progress: func(done, total int64) { progress = append(progress, 100*done/total) }}
	for range 2 {
		path, err := f.Fetch(t.Context(), host, "downloaded")
		wantEngine(t, path, err, filepath.Join(m.root, "downloaded", host.File))
		m.wantOnly(t, path)
	}
	if len(progress) < 2 || !slices.IsSorted(progress) || progress[len(progress)-1] != 100 {
		t.Errorf("progress went %v", progress)
	}

	write(t, m.cached, hostLibrary)
	path, err := f.Fetch(t.Context(), host, "copied")
	wantEngine(t, path, err, filepath.Join(m.root, "copied", host.File))
	if n := m.requests.Load(); n != 1 {
		t.Errorf("downloaded %d times", n)
	}

	_, err = f.Fetch(t.Context(), host, m.cached)
	wantError(t, err, m.cached)
}
