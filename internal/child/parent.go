// Package child runs the test binary again, so that a case can hang or kill a process that is
// not the test's own.
//
// The parent writes requests to the child's standard input, and the child writes events to its
// standard output, each as a line of JSON. An event has a marker in front, since the test may print too.
package child

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// variable holds the key of the property that a child is to serve.
	variable = "HEGEL_CHILD"
	marker   = "\x00hegel "
)

// running is held while a child exists. A child repeats the test's set-up, which two could not share.
var running sync.Mutex

// A Process is a child that takes requests of type R, and sends events of type E.
type Process[R, E any] struct {
	// Events is closed once the child has ended.
	Events <-chan E
	// Folder is the child's temporary folder. It is removed with the child.
	Folder string

	cmd      *exec.Cmd
	requests io.WriteCloser
	stderr   *os.File
}

// Start starts a child in the folder dir. It runs only the tests that match pattern, and serves
// the property with the given key. The caller must end it with [Process.Stop].
func Start[R, E any](dir, pattern, key string) (_ *Process[R, E], err error) {
	running.Lock()
	p := new(Process[R, E])
	defer func() {
		if err != nil {
			p.release()
		}
	}()
	binary, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if p.Folder, err = os.MkdirTemp("", "hegel"); err != nil {
		return nil, err
	}
	if p.stderr, err = os.OpenFile(filepath.Join(p.Folder, "stderr"), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o666); err != nil {
		return nil, err
	}
	events := make(chan E, 64)
	p.cmd, p.Events = exec.Command(binary, arguments(pattern)...), events
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = dir, &eventWriter[E]{events: events}, p.stderr, 200*time.Millisecond
	// The race detector would otherwise report each race only once, and sleep before the child exits.
	p.cmd.Env = append(os.Environ(), variable+"="+key, "TMPDIR="+p.Folder, "TMP="+p.Folder, "GOTMPDIR="+p.Folder, "GOTRACEBACK=single",
		"HEGEL_OFFLINE=1", // This process has already downloaded the engine, or has failed to.
		"GORACE="+os.Getenv("GORACE")+" suppress_equal_stacks=0 suppress_equal_addresses=0 halt_on_error=0 atexit_sleep_ms=0 log_path=stderr")
	ownGroup(p.cmd)
	if p.requests, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(events)
		_ = p.cmd.Wait() // Stop reports how it ended.
	}()
	return p, nil
}

// arguments returns this process's arguments, with those of go test replaced where they select
// tests or name files to write. The folder for coverage can be shared, since each process has its own file.
func arguments(pattern string) []string {
	own := []string{"-test.run=" + pattern, "-test.count=1", "-test.cpu=" + strconv.Itoa(runtime.GOMAXPROCS(0))}
	flag.Visit(func(f *flag.Flag) {
		name, isTests := strings.CutPrefix(f.Name, "test.")
		if isTests && !slices.Contains([]string{"run", "count", "cpu", "short", "parallel", "paniconexit0", "fullpath", "gocoverdir"}, name) {
			own = append(own, "-"+f.Name+"="+f.DefValue)
		}
	})
	flags := os.Args[1:max(len(os.Args)-flag.NArg(), 1)]
	if last := len(flags) - 1; last >= 0 && flags[last] == "--" {
		flags = flags[:last]
	}
	return slices.Concat(flags, own, os.Args[1+len(flags):])
}

// An eventWriter decodes the events in a child's output, and drops the rest.
type eventWriter[E any] struct {
	events  chan<- E
	pending []byte
}

func (w *eventWriter[E]) Write(output []byte) (int, error) {
	for line := range bytes.Lines(output) {
		w.pending = append(w.pending, line...)
		if line[len(line)-1] != '\n' {
			break
		}
		var event E
		if _, encoded, ok := bytes.Cut(w.pending, []byte(marker)); ok && json.Unmarshal(encoded, &event) == nil {
			w.events <- event
		}
		w.pending = w.pending[:0]
	}
	return len(output), nil
}

// Send sends a request, and forgets what the child has written to standard error so far.
func (p *Process[R, E]) Send(request R) error {
	_ = os.Truncate(p.stderr.Name(), 0) // If this fails, a report may quote a line too many.
	return json.NewEncoder(p.requests).Encode(request)
}

// Stop gives the child the time grace to run its test's cleanups, and then kills it, along with
// any processes that it started. It returns how the child ended, and the last megabyte of what
// it wrote to standard error since the last request.
func (p *Process[R, E]) Stop(grace time.Duration) (status, stderr string) {
	defer p.release()
	_ = p.requests.Close() // It is closed already if the child has ended.
	timer := time.AfterFunc(grace, func() { kill(p.cmd.Process) })
	for range p.Events {
	}
	timer.Stop()
	kill(p.cmd.Process)

	const most = 1 << 20
	size, _ := p.stderr.Seek(0, io.SeekEnd)
	text := make([]byte, min(size, most))
	n, err := p.stderr.ReadAt(text, max(size-most, 0))
	if err != nil && !errors.Is(err, io.EOF) {
		n = 0
	}
	return p.cmd.ProcessState.String(), string(text[:n])
}

func (p *Process[R, E]) release() {
	// The report matters more than a leftover file.
	_ = p.stderr.Close()
	if p.Folder != "" {
		_ = os.RemoveAll(p.Folder)
	}
	running.Unlock()
}
