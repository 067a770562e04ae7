// Bumpengine pins this module to another version of libhegel.
//
// Usage, from the root of the repository:
//
//	go run ./tools/bumpengine VERSION [NPM_VERSION]
//
// VERSION is the engine's. The makers number their npm packages separately, so
// NPM_VERSION says which of those hold it; the default is the latest. Bumpengine
// fetches every platform's package with npm, checks that each holds VERSION, and
// only then rewrites internal/engine/pin.go.
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/purehegel/purehegel/internal/engine"
)

const pinFile = "internal/engine/pin.go"

func main() {
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bumpengine:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout io.Writer) error {
	if len(args) < 1 || len(args) > 2 || slices.ContainsFunc(args, func(arg string) bool { return !isVersion(arg) }) {
		return errors.New("usage: bumpengine VERSION [NPM_VERSION], each like 1.2.3; NPM_VERSION defaults to the latest")
	}
	if _, err := os.Stat(pinFile); err != nil {
		return fmt.Errorf("%w: run this from the root of the repository", err)
	}
	wanted := "latest"
	if len(args) == 2 {
		wanted = args[1]
	}
	npmVersion, err := resolve(ctx, wanted)
	if err != nil {
		return err
	}
	p := pin{Version: args[0], NPMVersion: npmVersion}
	for _, b := range engine.Builds {
		library, err := download(ctx, b, npmVersion)
		if err != nil {
			return fmt.Errorf("%s@%s: %w", b.Package, npmVersion, err)
		}
		if found := versionsIn(library); !slices.Contains(found, p.Version) {
			return fmt.Errorf("%s@%s holds libhegel %v, not %s: give the right NPM_VERSION, from those that %q lists",
				b.Package, npmVersion, found, p.Version, "npm view "+b.Package+" versions")
		}
		b.Size, b.SHA256 = int64(len(library)), fmt.Sprintf("%x", sha256.Sum256(library))
		p.Builds = append(p.Builds, b)
	}
	if err := p.write(pinFile); err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, "%s pins libhegel %s, from npm version %s\n", pinFile, p.Version, npmVersion)
	return err
}

// resolve turns an npm version or tag into a published version.
func resolve(ctx context.Context, wanted string) (string, error) {
	spec := engine.Builds[0].Package + "@" + wanted
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "npm", "view", "--json=false", spec, "version")
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	version := strings.TrimSpace(string(output))
	if err != nil || !isVersion(version) {
		return "", errors.Join(fmt.Errorf("npm finds no release %s: %s", spec, strings.TrimSpace(version+"\n"+stderr.String())), err)
	}
	return version, nil
}

func download(ctx context.Context, b engine.Build, npmVersion string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "bumpengine")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	library, err := engine.OpenNPM(ctx, b, npmVersion, scratch)
	if err != nil {
		return nil, err
	}
	defer library.Close()
	return io.ReadAll(library)
}
