// Package token writes and reads replay tokens.
//
// A token is its format version, a dot, and then in URL-safe base64:
//
//	flags     one byte; from its lowest bit: search, open, portable, no target, no shrink
//	test      4 bytes: the hash of the test's package and name, or 0 outside a test
//	property  4 bytes: the hash of the property's key
//	          then, for one case: its count of choices (a varint) and the engine's blob
//	          or, for a search: its count of cases (a varint) and its seed (8 bytes)
//	checksum  3 bytes of the CRC-32 of all that
//
// Numbers are little-endian, and a hash is a CRC-32. This is a released format: a change to
// it, to the engine's blobs or to the order of a generator's draws needs a new version.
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
)

const (
	version      = "1"
	headerSize   = 9
	checksumSize = 3
)

const (
	flagSearch = 1 << iota
	flagOpen
	flagPortable
	flagNoTarget
	flagNoShrink
	knownFlags = 1<<iota - 1
)

// A Token names a property and says how to make it fail: by one case, or, if there is
// no Blob, by repeating a search.
type Token struct {
	Test, Property uint32

	Blob     string // the engine's, in base64
	Choices  int    // how many primitive draws the case made
	Open     bool   // whether it would have drawn more, had it not failed
	Portable bool   // whether it came from a fuzzer

	Seed  uint64
	Cases int
	// The phases that the search went without.
	NoTarget, NoShrink bool
}

// Hash gives the form in which a token holds a name.
func Hash(name string) uint32 { return crc32.ChecksumIEEE([]byte(name)) }

var little = binary.LittleEndian

func checksum(data []byte) []byte {
	return little.AppendUint32(nil, crc32.ChecksumIEEE(data))[:checksumSize]
}

func (t *Token) flags() map[byte]*bool {
	return map[byte]*bool{flagOpen: &t.Open, flagPortable: &t.Portable, flagNoTarget: &t.NoTarget, flagNoShrink: &t.NoShrink}
}

// String returns the token as a word that needs no quoting in a shell.
func (t Token) String() string {
	data := little.AppendUint32(little.AppendUint32([]byte{0}, t.Test), t.Property)
	for flag, field := range t.flags() {
		if *field {
			data[0] |= flag
		}
	}
	if t.Blob == "" {
		data[0] |= flagSearch
		data = little.AppendUint64(binary.AppendUvarint(data, uint64(t.Cases)), t.Seed)
	} else {
		// The engine wrote the blob. Were it not base64, the token would be refused when read.
		data, _ = base64.StdEncoding.AppendDecode(binary.AppendUvarint(data, uint64(t.Choices)), []byte(t.Blob))
	}
	return version + "." + base64.RawURLEncoding.EncodeToString(append(data, checksum(data)...))
}

var errGarbled = errors.New("it is garbled or cut short; copy the whole token from the report again")

// Read parses text, or the file that it names.
func Read(text string) (Token, error) {
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		contents, err := os.ReadFile(path)
		if err != nil {
			return Token{}, err
		}
		text = strings.TrimPrefix(string(contents), "\uFEFF")
	}
	return Parse(text)
}

// Parse reads what [Token.String] wrote.
func Parse(text string) (Token, error) {
	format, encoded, dotted := strings.Cut(strings.TrimSpace(text), ".")
	if _, err := strconv.ParseUint(format, 10, 16); err != nil || !dotted {
		return Token{}, errGarbled
	}
	if format != version {
		return Token{}, fmt.Errorf("it is in format %s, and this release of purehegel reads format %s; use the release that printed it", format, version)
	}
	data, err := base64.RawURLEncoding.DecodeString(encoded)
	end := len(data) - checksumSize
	if err != nil || end <= headerSize || string(checksum(data[:end])) != string(data[end:]) {
		return Token{}, errGarbled
	}
	flags := data[0]
	t := Token{Test: little.Uint32(data[1:]), Property: little.Uint32(data[5:])}
	for flag, field := range t.flags() {
		*field = flags&flag != 0
	}
	count, size := binary.Uvarint(data[headerSize:end])
	if size <= 0 || count > math.MaxInt32 || flags&^knownFlags != 0 {
		return Token{}, errGarbled
	}
	switch rest := data[headerSize+size : end]; {
	case flags&flagSearch == 0 && len(rest) > 0:
		t.Choices, t.Blob = int(count), base64.StdEncoding.EncodeToString(rest)
	case flags&flagSearch != 0 && len(rest) == 8 && count > 0:
		t.Cases, t.Seed = int(count), little.Uint64(rest)
	default:
		return Token{}, errGarbled
	}
	return t, nil
}
