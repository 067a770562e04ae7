package unseen

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
)

// packRuns writes each run as one byte: the value in the high half, and the count in the low.
func packRuns(pixels []byte) []byte {
	var out []byte
	for len(pixels) > 0 {
		run := 1
		for run < len(pixels) && pixels[run] == pixels[0] && run < 1<<4 {
			run++
		}
		out, pixels = append(out, pixels[0]<<4|byte(run)), pixels[run:]
	}
	return out
}

func unpackRuns(packed []byte) []byte {
	var pixels []byte
	for _, b := range packed {
		pixels = append(pixels, bytes.Repeat([]byte{b >> 4}, int(b&0xF))...)
	}
	return pixels
}

const wideDelta = 0x80

func encodeSamples(samples []int) []byte {
	var out []byte
	previous := 0
	for _, sample := range samples {
		if delta := sample - previous; delta == int(int8(delta)) {
			out = append(out, byte(delta))
		} else {
			out = binary.AppendVarint(append(out, wideDelta), int64(delta))
		}
		previous = sample
	}
	return out
}

func decodeSamples(data []byte) []int {
	var samples []int
	for previous := 0; len(data) > 0; {
		delta, width := int64(int8(data[0])), 0
		if data[0] == wideDelta {
			delta, width = binary.Varint(data[1:])
		}
		previous += int(delta)
		samples, data = append(samples, previous), data[1+max(width, 0):]
	}
	return samples
}

// quoteASCII writes a JSON string that has only printable ASCII.
func quoteASCII(s string) string {
	var out strings.Builder
	for _, r := range s {
		switch {
		case r > 0x10000:
			high, low := utf16.EncodeRune(r)
			fmt.Fprintf(&out, `\u%04x\u%04x`, high, low)
		case r < ' ' || r > '~' || r == '"' || r == '\\':
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}

// encodeKey joins parts so that keys sort as their parts do.
func encodeKey(parts [][]byte) []byte {
	var key []byte
	for _, part := range parts {
		key = append(key, bytes.ReplaceAll(part, []byte{0}, []byte{0, 0xFF})...)
		key = append(key, keyTerminator...)
	}
	return key
}

var keyTerminator = []byte{0}

func decodeKey(key []byte) [][]byte {
	var parts [][]byte
	var part []byte
	for i := 0; i < len(key); i++ {
		switch {
		case key[i] != 0:
			part = append(part, key[i])
		case i+1 < len(key) && key[i+1] == 0xFF:
			part = append(part, 0)
			i++
		default:
			parts, part = append(parts, part), nil
			i += len(keyTerminator) - 1
		}
	}
	return parts
}
