package database

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// tokenSuffix ends the name of a saved failure that is a token. The other files in a key's
// folder were written by the engine, in format 1.
const tokenSuffix = ".token"

// temporaryPrefix starts the name of a file that is still being written.
const temporaryPrefix = "."

func hashOf(text string) string {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return fmt.Sprintf("%016x", hash.Sum64())
}

// KeyFolder returns the folder in the database dir for the property key, as the engine names it.
func KeyFolder(dir, key string) string {
	return filepath.Join(dir, hashOf("native:"+strings.ToValidUTF8(key, "\uFFFD")))
}

// An Entry is one saved failure.
type Entry struct {
	Path     string
	Contents []byte
}

// IsToken reports whether the entry holds a token. If not, it holds the engine's choices of format 1.
func (e Entry) IsToken() bool { return strings.HasSuffix(e.Path, tokenSuffix) }

// Saved returns the saved failures of the property key, the smallest first. It returns an error
// beside them if some could not be read.
func Saved(dir, key string) (entries []Entry, err error) {
	folder := KeyFolder(dir, key)
	files, err := os.ReadDir(folder)
	if !errors.Is(err, fs.ErrPermission) {
		err = nil // Mostly, nothing has been saved yet.
	}
	for _, file := range files {
		if file.IsDir() || strings.HasPrefix(file.Name(), temporaryPrefix) {
			continue
		}
		path := filepath.Join(folder, file.Name())
		contents, readErr := os.ReadFile(path)
		if readErr == nil {
			entries = append(entries, Entry{path, contents})
		} else if !errors.Is(readErr, fs.ErrNotExist) { // Another process may have deleted it.
			err = errors.Join(err, readErr)
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(len(a.Contents), len(b.Contents)) })
	return entries, err
}

// Save saves a token for the property key, and returns its path. If the process dies
// meanwhile, no part of the file appears.
func Save(dir, key, token string) (string, error) {
	folder := KeyFolder(dir, key)
	if err := errors.Join(makeDatabase(dir), os.MkdirAll(folder, 0o777)); err != nil {
		return "", err
	}
	temporary, err := writeTemporary(folder, temporaryPrefix+"*", token)
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, hashOf(token)+tokenSuffix)
	if err := errors.Join(os.Chmod(temporary, 0o644), os.Rename(temporary, path)); err != nil {
		return "", errors.Join(err, os.Remove(temporary))
	}
	return path, nil
}
