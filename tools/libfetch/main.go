// Libfetch fetches the libhegel engine for any supported platform, checks its
// hash and prints its path. Run it with -h for the details.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/purehegel/purehegel/internal/engine"
)

const usage = `Usage: libfetch [-platform LIST] [-dir DIR | -embed DIR]

Libfetch fetches libhegel ` + engine.Version + `, the engine that purehegel loads, checks its
SHA-256 and prints its path. With no flags, it puts this machine's engine in the
user's cache, where tests find it.

  -platform LIST  "all", or some of these with commas between them:
                  %s
                  The default is this machine's, or all with -embed.
  -dir DIR        Put the files in DIR. A test binary finds the engine in its own
                  folder, or where HEGEL_LIBHEGEL_PATH points.
  -embed DIR      Write a Go package into DIR and print its folder. A test binary
                  that imports it carries its own platform's engine.

The engine comes from the cache if it is there. Otherwise it comes from
$HEGEL_LIBHEGEL_MIRROR/<file> alone if that variable is set; else from npm if it
is installed, and failing that from the makers' release on GitHub. A folder
filled by "-platform all -dir DIR" can be served as a mirror. HEGEL_OFFLINE and
GOPROXY=off stop tests from downloading, but not this command.

Examples:
  libfetch
  libfetch -platform linux/arm64,windows/amd64 -dir dist
  libfetch -embed internal/libhegel
`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr, isTerminal(os.Stderr))
	stop()
	os.Exit(status)
}

// A request is what the command line asks for.
type request struct {
	builds []engine.Build
	dir    string // empty for the cache
	embed  bool
}

// run returns the exit status, which is 2 for a bad command line.
func run(ctx context.Context, args []string, stdout, stderr io.Writer, terminal bool) int {
	r, err := parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(stdout, usage, strings.Join(platforms(), " "))
		return 0
	case err != nil:
		fmt.Fprintf(stderr, "libfetch: %v\nRun libfetch -h for help.\n", err)
		return 2
	}
	if err := r.serve(ctx, stdout, &display{out: stderr, terminal: terminal}); err != nil {
		fmt.Fprintf(stderr, "libfetch: %v\n", err)
		return 1
	}
	return 0
}

func parse(args []string) (request, error) {
	flags := flag.NewFlagSet("libfetch", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	var list, dir, embed string
	for name, value := range map[string]*string{"platform": &list, "dir": &dir, "embed": &embed} {
		flags.Func(name, "", func(text string) error {
			*value = text
			if text == "" {
				return errors.New("it is empty")
			}
			return nil
		})
	}
	switch err := flags.Parse(args); {
	case err != nil:
		return request{}, err
	case flags.NArg() > 0:
		return request{}, fmt.Errorf("unexpected argument %q: use -platform, -dir or -embed", flags.Arg(0))
	case dir != "" && embed != "":
		return request{}, errors.New("give -dir or -embed, not both")
	}

	r := request{dir: dir + embed, embed: embed != ""}
	wanted := strings.Split(list, ",")
	if list == "all" || list == "" && r.embed {
		wanted = platforms()
	} else if list == "" {
		wanted = []string{engine.Host}
	}
	for _, platform := range wanted {
		b, err := engine.BuildFor(strings.TrimSpace(platform))
		if err != nil {
			return request{}, err
		}
		r.builds = append(r.builds, b)
	}
	return r, nil
}

func platforms() []string {
	var all []string
	for _, b := range engine.Builds {
		all = append(all, b.Platform)
	}
	return all
}

func (r request) serve(ctx context.Context, stdout io.Writer, status *display) error {
	fetcher := engine.Fetcher{Transport: get, Announce: status.announce, Progress: status.progress}
	fetch := func(b engine.Build) (string, error) {
		defer status.clear()
		return fetcher.Fetch(ctx, b, r.dir)
	}
	if r.embed {
		dir, err := writePackage(r.dir, r.builds, fetch)
		if err != nil {
			return err
		}
		status.announce(importAdvice)
		_, err = fmt.Fprintln(stdout, dir)
		return err
	}
	for _, b := range r.builds {
		path, err := fetch(b)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(stdout, path); err != nil {
			return err
		}
	}
	return nil
}
