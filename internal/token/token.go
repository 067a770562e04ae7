// Package token writes and reads replay tokens. A saved failure is a token in a file.
//
// A token is its format version, a dot, and then in URL-safe base64:
//
//	flags     a varint
//	test      4 bytes: the hash of the test's package and name, or 0 outside a test
//	property  4 bytes: the hash of the property's key
//	body      one case, or a search
//	checksum  3 bytes of the CRC-32 of all that
//
// In format 2, a case is its layout, its build hash and its count of calls as varints, and then
// its blob. If it was interleaved, the length of its schedule and that schedule precede the blob.
// A search is its version, seed, budget, workers, worker and round as varints.
//
// In format 1, a case is its count of calls and its blob. A search of format 1 is refused.
//
// Fixed-size numbers are little-endian, and a hash is a CRC-32. Both formats are released, so
// neither may change.
//
// A token may also be "@" and the name of a file that holds one.
package token

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/search"
)

const (
	latestFormat = 2
	checksumSize = 3
)

// A Token names a property and says how to make it fail: by one case or, if there is no Blob,
// by repeating a search.
type Token struct {
	Test, Property uint32

	// Blob holds the choices of the case, as [choice.Record.Blob] gives them.
	Blob   string
	Layout choice.Layout
	// Schedule is the encoded plan of a case that was interleaved.
	Schedule string
	// Open is whether the case would have drawn more, had it not failed.
	Open bool
	// Flaky is whether the case did not fail every time.
	Flaky bool
	// Deadly is whether the case killed its process.
	Deadly bool
	// Shrunk is whether shrinking finished.
	Shrunk bool
	Conditions

	// EngineOnly is whether the case was recorded in format 1, so that only the engine can replay
	// it. Calls then counts the engine calls that it made, and Portable says whether it came
	// from a fuzzer.
	EngineOnly, Portable bool
	Calls                int

	// Batch is the part of a search that found the failure.
	Batch search.Batch
	// NoTarget and NoShrink are the phases that the search went without.
	NoTarget, NoShrink bool
}

// Hash gives the form in which a token holds a name.
func Hash(name string) uint32 { return crc32.ChecksumIEEE([]byte(name)) }

var little = binary.LittleEndian

func checksum(data []byte) []byte {
	return little.AppendUint32(nil, crc32.ChecksumIEEE(data))[:checksumSize]
}

// flagSearch is the lowest flag, in both formats.
const flagSearch = 1

// flags returns the fields that the other flags stand for, from the second bit up.
func (t *Token) flags(format uint64) []*bool {
	if format == 1 {
		return []*bool{&t.Open, &t.Portable, &t.NoTarget, &t.NoShrink}
	}
	return []*bool{
		&t.Open, &t.Shrunk, &t.Long, &t.Flaky, &t.Race, &t.Synctest, &t.Timeout, &t.NoTarget, &t.NoShrink, &t.EngineOnly, &t.Portable,
		&t.Interleaved, &t.Deadly, &t.Batch.NoEngine,
	}
}

// String returns the token in the latest format, as a word that needs no quoting in a shell.
func (t Token) String() string {
	flags, numbers := uint64(0), []uint64{uint64(t.Layout), uint64(t.Build), uint64(t.Calls)}
	if t.Blob == "" {
		b := t.Batch
		flags, numbers = flagSearch, []uint64{search.Version, b.Seed, uint64(b.Budget), uint64(b.Workers), uint64(b.Worker), uint64(b.Round)}
	}
	for i, field := range t.flags(latestFormat) {
		if *field {
			flags |= 2 << i
		}
	}
	data := little.AppendUint32(little.AppendUint32(binary.AppendUvarint(nil, flags), t.Test), t.Property)
	for _, n := range numbers {
		data = binary.AppendUvarint(data, n)
	}
	if t.Interleaved && t.Blob != "" {
		data = append(binary.AppendUvarint(data, uint64(len(t.Schedule))), t.Schedule...)
	}
	data = append(data, t.Blob...)
	return strconv.Itoa(latestFormat) + "." + base64.RawURLEncoding.EncodeToString(append(data, checksum(data)...))
}

var (
	errGarbled     = errors.New("it is garbled or cut short; copy the whole token from the report again")
	errOtherSearch = errors.New("it holds no case, only the seed of a search by another release of purehegel, " +
		"and this release makes other cases from that seed. Use the release that printed it, or remove the token and search again")
)

// Read parses text, or the file that it names.
func Read(text string) (Token, error) {
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		contents, err := os.ReadFile(path)
		if err != nil {
			return Token{}, err
		}
		text = string(contents)
	}
	return Parse(text)
}

// Parse reads a token of any format. It may have a byte-order mark and line breaks, as in a file.
func Parse(text string) (Token, error) {
	prefix, encoded, dotted := strings.Cut(strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF")), ".")
	format, err := strconv.ParseUint(prefix, 10, 16)
	if err != nil || !dotted || format == 0 {
		return Token{}, errGarbled
	}
	if format > latestFormat {
		return Token{}, fmt.Errorf("it is in format %d, and this release of purehegel reads formats up to %d; use the release that printed it", format, latestFormat)
	}
	data, err := base64.RawURLEncoding.DecodeString(encoded)
	end := len(data) - checksumSize
	if err != nil || end < 0 || string(checksum(data[:end])) != string(data[end:]) {
		return Token{}, errGarbled
	}
	t, err := parseData(format, &reader{rest: data[:end]})
	if err != nil {
		return Token{}, err
	}
	return t, nil
}

func parseData(format uint64, r *reader) (t Token, err error) {
	fields := t.flags(format)
	flags := r.number(2<<len(fields) - 1)
	for i, field := range fields {
		*field = flags&(2<<i) != 0
	}
	t.Test, t.Property = r.hash(), r.hash()
	switch {
	case flags&flagSearch == 0:
		t.Layout, t.EngineOnly = choice.Layout1, t.EngineOnly || format == 1
		if format > 1 {
			t.Layout, t.Build = choice.Layout(r.number(math.MaxUint8)), uint16(r.number(math.MaxUint16))
		}
		t.Calls = int(r.number(math.MaxInt32))
		if t.Interleaved {
			t.Schedule = r.text()
		}
		t.Blob = string(r.rest)
		r.damaged = r.damaged || t.Blob == "" || t.Layout == 0
		if t.Layout > choice.Latest {
			err = fmt.Errorf("its case has layout %d, which only a later release of purehegel can read; use the release that printed it", t.Layout)
		}
	case format == 1 || r.number(math.MaxInt32) != search.Version:
		err = errOtherSearch
	default:
		count := func() int { return int(r.number(math.MaxInt)) }
		b := &t.Batch
		b.Seed, b.Budget, b.Workers, b.Worker, b.Round = r.number(math.MaxUint64), count(), count(), count(), count()
		r.damaged = r.damaged || len(r.rest) > 0 || !t.Batch.Valid()
	}
	if r.damaged {
		err = errGarbled
	}
	return t, err
}

// A reader takes numbers from the front of a token's data. Once it is damaged, they mean nothing.
type reader struct {
	rest    []byte
	damaged bool
}

func (r *reader) number(limit uint64) uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n > limit {
		r.damaged = true
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

// text reads a length, and then that many bytes.
func (r *reader) text() string {
	n := int(r.number(math.MaxInt32))
	text := r.rest[:min(n, len(r.rest))]
	r.rest, r.damaged = r.rest[len(text):], r.damaged || len(text) < n
	return string(text)
}

func (r *reader) hash() uint32 {
	var word [4]byte
	n := copy(word[:], r.rest)
	r.rest, r.damaged = r.rest[n:], r.damaged || n < len(word)
	return little.Uint32(word[:])
}
