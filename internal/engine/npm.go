package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// unpackedLimit bounds what is decompressed from one archive, at many times the
// size of any engine.
const unpackedLimit = 64 << 20

// OpenNPM opens b's file in the given version of its npm package, without
// checking its hash. npm follows the user's registry settings and writes only to
// scratch, a folder that the caller removes.
func OpenNPM(ctx context.Context, b Build, version, scratch string) (io.ReadCloser, error) {
	// Without a package.json, npm takes the settings of a project in some parent folder.
	if err := os.WriteFile(filepath.Join(scratch, "package.json"), []byte("{}"), 0o600); err != nil {
		return nil, err
	}
	// Paths are relative because on Windows the arguments pass through cmd.exe.
	cmd := exec.CommandContext(ctx, "npm", "pack", b.Package+"@"+version,
		"--ignore-scripts", "--workspaces=false", "--dry-run=false", "--pack-destination=.", "--cache=cache",
		"--fetch-retries=0", "--update-notifier=false", "--loglevel=error", "--logs-max=0")
	cmd.Dir = scratch
	if err := run(cmd); err != nil {
		return nil, err
	}
	name := strings.NewReplacer("@", "", "/", "-").Replace(b.Package) + "-" + version + ".tgz"
	archive, err := os.Open(filepath.Join(scratch, name))
	if err != nil {
		return nil, err
	}
	library, err := member(archive, "package/"+b.File, unpackedLimit)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, err), archive.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{library, archive}, nil
}
