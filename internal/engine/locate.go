// Package engine finds the libhegel library on this machine, or fetches it.
package engine

import "errors"

// Version is the one engine version that this module binds.
const Version = "0.51.6"

// Locate returns the path of the engine.
func Locate(announce func(line string)) (path string, err error) { return "", errors.ErrUnsupported }

// Explain adds cause and cure to the loader's error.
func Explain(path string, loadErr error) error { return loadErr }

// Embed offers the contents of the engine file to Locate.
func Embed(library string) {}
