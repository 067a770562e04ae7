// Package database looks after what we keep in the engine's database folder: the file
// that hides it from git, markers of running properties, and tokens too long to print.
// None of it is needed for a verdict, so a folder that cannot be written is no error.
package database

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
)

// Default is where the engine keeps its database, below the working directory.
var Default = filepath.Join(".hegel", "examples")

// makeFolder makes the folder name in the database dir. Whichever of the two it is the
// first to create ignores itself in git: a database folder that the user made may be
// meant for committing.
func makeFolder(dir, name string) error {
	created := filepath.Join(dir, name)
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		created = dir
	}
	if err := os.MkdirAll(filepath.Join(dir, name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(created, ".gitignore"), []byte("*\n"), 0o666)
}

// SaveToken writes a token for the property key and the bug origin to a file, in the
// database dir or, if that is "" or fails, in the temporary folder. It returns the path.
func SaveToken(dir, key, origin, token string) (string, error) {
	name := fmt.Sprintf("%08x.replay", crc32.ChecksumIEEE([]byte(key+"\n"+origin)))
	if dir != "" {
		path := filepath.Join(dir, "tokens", name)
		if makeFolder(dir, "tokens") == nil && os.WriteFile(path, []byte(token+"\n"), 0o666) == nil {
			return path, nil
		}
	}
	f, err := os.CreateTemp("", "hegel-*-"+name)
	if err != nil {
		return "", err
	}
	_, err = fmt.Fprintln(f, token)
	if err = errors.Join(err, f.Close()); err != nil {
		return "", errors.Join(err, os.Remove(f.Name()))
	}
	return f.Name(), nil
}
