package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	releaseURL = "https://github.com/hegeldev/hegel/releases/download/libhegel/" + Version

	// stallLimit is how long a source may go without delivering a byte.
	stallLimit = time.Minute
)

// A Transport opens the body of an HTTP or HTTPS URL. It follows redirects, fails
// on an error status, and stops reading once ctx is done.
type Transport func(ctx context.Context, url string) (io.ReadCloser, error)

// A Fetcher downloads the engine.
type Fetcher struct {
	Transport Transport
	Announce  func(line string)       // if set, is called once before a download
	Progress  func(done, total int64) // if set, is called as bytes arrive

	stall time.Duration // replaces stallLimit
}

// A source is one place that may have the file.
type source struct {
	name string
	open func(ctx context.Context, scratch string) (io.ReadCloser, error)
}

// Fetch puts b into dir, or into the cache if dir is empty, and returns its
// absolute path. A good copy that is already there or in the cache saves the
// download. That comes from HEGEL_LIBHEGEL_MIRROR alone if it is set; else from
// npm if it is installed, and failing that from the makers' release.
func (f Fetcher) Fetch(ctx context.Context, b Build, dir string) (path string, err error) {
	if dir != "" {
		if dir, err = filepath.Abs(dir); err != nil {
			return "", err
		}
		if path := filepath.Join(dir, b.File); b.isAt(path) {
			return path, nil
		}
	}
	cached, ok := findInCache(b)
	switch {
	case ok && dir == "":
		return cached, nil
	case ok:
		return b.install(dir, func(string) ([]byte, error) { return os.ReadFile(cached) })
	}
	sources, err := f.sources(b)
	if err != nil {
		return "", err
	}
	return b.install(dir, func(scratch string) ([]byte, error) { return f.download(ctx, b, sources, scratch) })
}

func (f Fetcher) sources(b Build) ([]source, error) {
	if mirror := os.Getenv(mirrorVariable); mirror != "" {
		only, err := f.web(mirror, b)
		if err != nil {
			return nil, fmt.Errorf("%w: set it to the URL of a folder that holds %s", err, b.File)
		}
		return []source{only}, nil
	}
	var sources []source
	if _, err := exec.LookPath("npm"); err == nil {
		sources = append(sources, source{"npm", func(ctx context.Context, scratch string) (io.ReadCloser, error) {
			return OpenNPM(ctx, b, npmVersion, scratch)
		}})
	}
	release, err := f.web(releaseURL, b)
	return append(sources, release), err
}

var errBadMirror = errors.New(mirrorVariable + ": not an http or https URL")

// web returns the source for b's file under the URL base.
func (f Fetcher) web(base string, b Build) (source, error) {
	address, err := url.Parse(base)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		// Parse's own error would quote any password.
		return source{}, errBadMirror
	}
	address = address.JoinPath(b.File)
	// Test logs are often public, so the name leaves out what may be a credential.
	name := url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}
	return source{name.String(), func(ctx context.Context, _ string) (io.ReadCloser, error) {
		return f.Transport(ctx, address.String())
	}}, nil
}

// download returns the file from the first source that has the right bytes.
func (f Fetcher) download(ctx context.Context, b Build, sources []source, scratch string) ([]byte, error) {
	if f.Announce != nil {
		var names []string
		for _, s := range sources {
			names = append(names, s.name)
		}
		f.Announce(fmt.Sprintf("downloading libhegel %s (%.1f MB) to %s from %s",
			Version, float64(b.Size)/1e6, b.destination(scratch), strings.Join(names, " or else ")))
	}
	var failures []error
	for _, s := range sources {
		library, err := f.read(ctx, b, s, scratch)
		if err == nil {
			return library, nil
		}
		failures = append(failures, fmt.Errorf("from %s: %w", s.name, err))
		if ctx.Err() != nil || b.isAt(b.destination(scratch)) {
			break
		}
	}
	return nil, fmt.Errorf("cannot download libhegel %s for %s:\n%w", Version, b.Platform, errors.Join(failures...))
}

// read collects the file in memory, so that nothing unverified gets its name on disk.
func (f Fetcher) read(ctx context.Context, b Build, s source, scratch string) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	limit := cmp.Or(f.stall, stallLimit)
	watchdog := time.AfterFunc(limit, func() { cancel(fmt.Errorf("nothing arrived for %v", limit)) })
	defer watchdog.Stop()

	body, err := s.open(ctx, scratch)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer body.Close()

	library := bytes.NewBuffer(make([]byte, 0, b.Size))
	collect := writerFunc(func(p []byte) (int, error) {
		watchdog.Reset(limit)
		if f.Progress != nil {
			f.Progress(int64(library.Len()+len(p)), b.Size)
		}
		return library.Write(p)
	})
	if err := b.verify(io.TeeReader(body, collect)); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return library.Bytes(), nil
}

type writerFunc func(p []byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }
