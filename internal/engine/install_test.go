package engine

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

func TestTwentyProcessesOnAnEmptyCache(t *testing.T) {
	const processes = 20
	m := isolate(t)
	// No process gets the file until all have asked for it, or one has given up.
	var asked atomic.Int32
	start := make(chan struct{})
	release := sync.OnceFunc(func() { close(start) })
	t.Setenv(mirrorVariable, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1) == processes {
			release()
		}
		<-start
		serveEngine(w, r)
	}))
	var running sync.WaitGroup
	for range processes {
		running.Go(func() {
			defer release()
			if output, err := child(t, must(os.Executable())).CombinedOutput(); err != nil || string(output) != m.cached {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	running.Wait()
	wantEngine(t, m.cached, nil, m.cached)
	m.wantOnly(t, m.cached)
}

func TestKilledDownloadsAreClearedUp(t *testing.T) {
	m := isolate(t)
	halfway, killed := make(chan struct{}), make(chan struct{})
	stalling := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(hostLibrary[:len(hostLibrary)/2])
		halfway <- struct{}{}
		<-killed
	})
	for range 3 {
		cmd := child(t, must(os.Executable()))
		cmd.Env = append(cmd.Env, mirrorVariable+"="+stalling)
		check(t, cmd.Start())
		exited := make(chan error)
		go func() { exited <- cmd.Wait() }()
		select {
		case <-halfway:
		case err := <-exited:
			t.Fatalf("the process ended by itself: %v", err)
		}
		check(t, cmd.Process.Kill())
		if <-exited == nil {
			t.Error("the killed process succeeded")
		}
		killed <- struct{}{}
	}
	if _, err := os.Stat(m.cached); err == nil {
		t.Error("half a download has the engine's name")
	}
	path, err := Locate(nil)
	wantEngine(t, path, err, m.cached)
	m.wantOnly(t, path)
}

func TestFailureDoesNotMatterOnceAnotherProcessHasInstalled(t *testing.T) {
	m := isolate(t)
	path, err := host.install("", func(string) ([]byte, error) {
		write(t, m.cached, hostLibrary)
		return nil, errors.New("the scratch folder is gone")
	})
	wantEngine(t, path, err, m.cached)
}

func TestInstallLeavesOtherFilesAlone(t *testing.T) {
	dir := t.TempDir()
	others := []string{
		write(t, filepath.Join(dir, ".notes"), nil),
		must(Build{File: "libhegel-other.so"}.scratchIn(dir)),
	}
	must(host.install(dir, func(string) ([]byte, error) { return hostLibrary, nil }))
	for _, path := range others {
		_, err := os.Stat(path)
		check(t, err)
	}
}
