package unseen

import (
	"bytes"
	"encoding/json"
	"slices"

	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/bench/internal/both"
	"github.com/purehegel/purehegel/hegel/gen"
)

func codecBugs() []bug {
	pixels := both.SliceOfN(both.Pair(gen.Range[byte](0, 15), rapid.ByteRange(0, 15)), 0, 256)
	return []bug{
		newBug("run overflows its count", pixels.Draw,
			func(p []byte) bool { return bytes.Equal(unpackRuns(packRuns(p)), p) },
			make([]byte, 16), fix{"run < 1<<4", "run < 15"}),
		newBug("delta collides with the escape", both.SliceOf(both.Range(0, 4095)).Draw,
			func(samples []int) bool { return slices.Equal(decodeSamples(encodeSamples(samples)), samples) },
			[]int{1128, 1000}, fix{"delta == int(int8(delta))", "-128 < delta && delta < 128"}),
		newBug("first character beyond the basic plane", both.String().Draw,
			func(s string) bool {
				var back string
				return json.Unmarshal([]byte(quoteASCII(s)), &back) == nil && back == s
			},
			"\U00010000", fix{"r > 0x10000", "r >= 0x10000"}),
		newBug("part of a key starts with the escape", both.SliceOf(both.Pair(gen.Bytes(), rapid.SliceOf(rapid.Byte()))).Draw,
			func(parts [][]byte) bool { return slices.EqualFunc(decodeKey(encodeKey(parts)), parts, bytes.Equal) },
			[][]byte{{1}, {0xFF}}, fix{"keyTerminator = []byte{0}", "keyTerminator = []byte{0, 1}"}),
	}
}
