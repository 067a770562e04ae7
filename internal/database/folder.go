// Package database keeps a project's folder of saved failures. It also holds markers of running
// properties, tokens that are too long to print, and a file that hides it from git.
//
// None of that is needed for a verdict, so a folder that cannot be written does not fail a test.
package database

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
)

// makeDatabase makes the database dir, unless it exists. A folder that the user made may be
// meant for committing, so only a new one is hidden from git.
func makeDatabase(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return makeIgnored(dir)
}

func makeIgnored(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o666)
}

// makeFolder makes the folder name in the database dir, and hides it from git.
func makeFolder(dir, name string) error {
	return errors.Join(makeDatabase(dir), makeIgnored(filepath.Join(dir, name)))
}

// SaveLongToken writes a token for the property key and the bug origin to a file. That is in the
// database dir or, if dir is "" or cannot be written, in the temporary folder. It returns the path.
func SaveLongToken(dir, key, origin, token string) (string, error) {
	name := fmt.Sprintf("%08x.replay", crc32.ChecksumIEEE([]byte(key+"\n"+origin)))
	if dir != "" {
		path := filepath.Join(dir, "tokens", name)
		if makeFolder(dir, "tokens") == nil && os.WriteFile(path, []byte(token+"\n"), 0o666) == nil {
			return path, nil
		}
	}
	return writeTemporary("", "hegel-*-"+name, token)
}

// writeTemporary writes a line to a new file, named as by [os.CreateTemp], and returns its path.
func writeTemporary(folder, pattern, line string) (string, error) {
	f, err := os.CreateTemp(folder, pattern)
	if err != nil {
		return "", err
	}
	_, err = fmt.Fprintln(f, line)
	if err = errors.Join(err, f.Close()); err != nil {
		return "", errors.Join(err, os.Remove(f.Name()))
	}
	return f.Name(), nil
}
