package choice

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"sync"
	"unicode/utf8"
)

// This file converts records to and from the engine's format, which tokens use too.
//
// A payload is a count of choices and then each choice: a tag, and its value. Counts and
// sizes take four bytes, and all numbers are little-endian. A blob is one byte that says
// whether it is compressed, and then a payload.
const (
	tagInteger = iota // then integerForm, a size, and that many bytes of two's complement
	tagBoolean        // then 0 or 1
	tagFloat          // then the eight bytes of a float64
	tagBytes          // then a size and the bytes
	tagText           // then a count and four bytes for each character
	tagFork           // then a payload

	integerForm = 0x0A

	blobPlain      = 0
	blobCompressed = 1
)

var little = binary.LittleEndian

// AppendPayload appends the choices of r, which has no holes, to dst.
func (r *Record) AppendPayload(dst []byte) []byte {
	dst = little.AppendUint32(dst, uint32(len(r.Choices)))
	for _, c := range r.Choices {
		switch c.Kind {
		case Boolean:
			dst = append(dst, tagBoolean, byte(c.Bits))
		case Integer:
			dst = appendInteger(dst, c)
		case Big:
			dst = appendSized(append(dst, tagInteger, integerForm), c.Data)
		case Float:
			dst = little.AppendUint64(append(dst, tagFloat), c.Bits)
		case Bytes:
			dst = appendSized(append(dst, tagBytes), c.Data)
		case Text:
			dst = little.AppendUint32(append(dst, tagText), uint32(utf8.RuneCountInString(c.Data)))
			for _, letter := range c.Data {
				dst = little.AppendUint32(dst, uint32(letter))
			}
		default:
			dst = r.Forks[c.Bits].AppendPayload(append(dst, tagFork))
		}
	}
	return dst
}

func appendInteger(dst []byte, c Choice) []byte {
	var encoded [9]byte
	little.PutUint64(encoded[:], c.Bits)
	significant := c.Bits
	if c.Negative {
		significant = ^c.Bits
	}
	return appendSized(append(dst, tagInteger, integerForm), encoded[:bits.Len64(significant)/8+1])
}

func appendSized[Data string | []byte](dst []byte, data Data) []byte {
	return append(little.AppendUint32(dst, uint32(len(data))), data...)
}

// A compressor takes about a megabyte to make, so they are reused.
var compressors = sync.Pool{New: func() any { return zlib.NewWriter(nil) }}

// Blob returns r, which has no holes, in the form that the engine and tokens hold.
func (r *Record) Blob() []byte {
	const worthCompressing = 64
	plain := r.AppendPayload([]byte{blobPlain})
	if len(plain) < worthCompressing {
		return plain
	}
	compressed := bytes.NewBuffer([]byte{blobCompressed})
	w := compressors.Get().(*zlib.Writer)
	defer compressors.Put(w)
	w.Reset(compressed)
	// Writing to a bytes.Buffer cannot fail.
	_, _ = w.Write(plain[1:])
	_ = w.Close()
	return compressed.Bytes()
}

var errFormat = errors.New("its choices are damaged, or in an unknown format")

// ParseBlob is the inverse of [Record.Blob].
func ParseBlob(blob []byte) (*Record, error) {
	if len(blob) == 0 || blob[0] > blobCompressed {
		return nil, errFormat
	}
	d := decoder{rest: blob[1:]}
	if blob[0] == blobCompressed {
		r, err := zlib.NewReader(bytes.NewReader(d.rest))
		if err == nil {
			d.rest, err = io.ReadAll(r)
		}
		if err != nil {
			return nil, errors.Join(errFormat, err)
		}
	}
	record := d.record(0)
	if d.damaged || len(d.rest) > 0 {
		return nil, errFormat
	}
	return record, nil
}

// A decoder reads a payload. Once it is damaged, its results mean nothing.
type decoder struct {
	rest    []byte
	damaged bool
}

// take returns the next n bytes, or nil if there are not so many.
func (d *decoder) take(n uint64) []byte {
	if n > uint64(len(d.rest)) {
		d.damaged = true
		return nil
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) number(size uint64) uint64 {
	var word [8]byte
	copy(word[:], d.take(size))
	return little.Uint64(word[:])
}

func (d *decoder) record(depth int) *Record {
	const maxDepth = 10_000
	d.damaged = d.damaged || depth > maxDepth
	r := &Record{}
	for left := d.number(4); left > 0 && !d.damaged; left-- {
		if tag := d.number(1); tag == tagFork {
			r.Choices = append(r.Choices, Choice{Kind: Fork, Bits: uint64(len(r.Forks))})
			r.Forks = append(r.Forks, d.record(depth+1))
		} else {
			r.Choices = append(r.Choices, d.choice(tag))
		}
	}
	return r
}

func (d *decoder) choice(tag uint64) Choice {
	switch {
	case tag == tagInteger && d.number(1) == integerForm:
		return OfBig(DecodeBig(d.take(d.number(4))))
	case tag == tagBoolean:
		return OfBool(d.number(1) != 0)
	case tag == tagFloat:
		return Choice{Kind: Float, Bits: d.number(8)}
	case tag == tagBytes:
		return OfBytes(d.take(d.number(4)))
	case tag == tagText:
		var text []byte
		for data := d.take(4 * d.number(4)); len(data) > 0; data = data[4:] {
			text = utf8.AppendRune(text, rune(little.Uint32(data)))
		}
		return OfText(string(text))
	default:
		d.damaged = true
		return Choice{}
	}
}
