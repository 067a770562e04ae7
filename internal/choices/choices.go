// Package choices writes the engine's private format for a case's choices, which is
// the only way to have it shrink a case that it did not generate. Nothing here is
// stored for longer than one shrink. The tests fail if a new engine changes the format.
package choices

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"math"
	"os"
	"path/filepath"
	"unicode/utf8"
)

const (
	tagInteger = iota
	tagBoolean
	tagFloat
	tagBytes
	tagString
	tagClone

	bigIntegerKind = 0x0A
	blobCompressed = 1
)

var little = binary.LittleEndian

// A List is the choices of one stream. Adding to a nil List does nothing.
type List struct {
	count  uint32
	data   []byte
	clones []clone
}

// A clone is a nested list that belongs at an offset in its parent's data.
type clone struct {
	offset int
	list   *List
}

func (l *List) add(data ...byte) {
	if l != nil {
		l.count++
		l.data = append(l.data, data...)
	}
}

func (l *List) addSized(size int, data []byte, tag ...byte) {
	l.add(append(little.AppendUint32(tag, uint32(size)), data...)...)
}

// Integer adds an integer, given in little-endian two's complement.
func (l *List) Integer(value []byte) {
	if l != nil {
		l.addSized(len(value), value, tagInteger, bigIntegerKind)
	}
}

// Boolean adds a boolean.
func (l *List) Boolean(value bool) {
	if value {
		l.add(tagBoolean, 1)
	} else {
		l.add(tagBoolean, 0)
	}
}

// Float adds a float of either width.
func (l *List) Float(value float64) {
	if l != nil {
		l.add(little.AppendUint64([]byte{tagFloat}, math.Float64bits(value))...)
	}
}

// Bytes adds a byte string.
func (l *List) Bytes(value []byte) {
	if l != nil {
		l.addSized(len(value), value, tagBytes)
	}
}

// Text adds a string.
func (l *List) Text(value string) {
	if l == nil {
		return
	}
	var runes []byte
	for _, r := range value {
		runes = little.AppendUint32(runes, uint32(r))
	}
	l.addSized(utf8.RuneCountInString(value), runes, tagString)
}

// Clone adds a stream of its own, and returns its list.
func (l *List) Clone() *List {
	if l == nil {
		return nil
	}
	l.add(tagClone)
	nested := &List{}
	l.clones = append(l.clones, clone{len(l.data), nested})
	return nested
}

// Splice adds the choices of a reproduction blob.
func (l *List) Splice(blob string) error {
	raw, err := base64.StdEncoding.DecodeString(blob)
	if err != nil || len(raw) == 0 {
		return errors.Join(errBlob, err)
	}
	payload := raw[1:]
	if raw[0] == blobCompressed {
		r, err := zlib.NewReader(bytes.NewReader(payload))
		if err == nil {
			payload, err = io.ReadAll(r)
		}
		if err != nil {
			return errors.Join(errBlob, err)
		}
	}
	if raw[0] > blobCompressed || len(payload) < 4 {
		return errBlob
	}
	l.count += little.Uint32(payload)
	l.data = append(l.data, payload[4:]...)
	return nil
}

var errBlob = errors.New("the engine's blob is not in the expected format")

func (l *List) appendPayload(payload []byte) []byte {
	payload = little.AppendUint32(payload, l.count)
	done := 0
	for _, c := range l.clones {
		payload = c.list.appendPayload(append(payload, l.data[done:c.offset]...))
		done = c.offset
	}
	return append(payload, l.data[done:]...)
}

// Plant saves l in the database folder dir under key, so that a run's reuse phase
// replays and shrinks it.
func (l *List) Plant(dir, key string) error {
	l.Boolean(false) // a surplus choice: an entry that replays exactly counts as shrunk already
	hash := fnv.New64a()
	hash.Write([]byte("native:" + key))
	dir = filepath.Join(dir, fmt.Sprintf("%016x", hash.Sum64()))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "planted"), l.appendPayload(nil), 0o666)
}
