package engine

import (
	"archive/tar"
	"compress/gzip"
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

// member returns the contents of the regular file with exactly this name, which
// must lie within the first limit bytes of a gzipped tar archive. No name in the
// archive is ever used as a path.
func member(archive io.Reader, name string, limit int64) (io.Reader, error) {
	unpacked, err := gzip.NewReader(archive)
	if err != nil {
		return nil, err
	}
	files := tar.NewReader(io.LimitReader(unpacked, limit))
	for {
		header, err := files.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil, fmt.Errorf("the archive has no file %s", name)
		case err != nil:
			return nil, err
		case header.Name != name || header.Typeflag != tar.TypeReg:
			continue
		case header.Size > limit: // a sparse file can be larger than its archive
			return nil, fmt.Errorf("%s is larger than %d bytes", name, limit)
		}
		return files, nil
	}
}
