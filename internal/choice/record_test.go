package choice

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
)

func numbers(values ...int64) *Record {
	r := new(Record)
	for _, n := range values {
		r.Choices = append(r.Choices, OfInt(n))
	}
	return r
}

func TestEditsLeaveTheOriginalAlone(t *testing.T) {
	original := func() *Record {
		return &Record{
			Choices: []Choice{OfInt(1), OfText("ab"), {Kind: Fork}, {Kind: Text, Notes: Notes{Role: Sentence}, Data: "not counted"}},
			Forks:   []*Record{{Choices: []Choice{OfBytes([]byte("cde"))}}},
		}
	}
	r := original()
	equal(t, []int{r.Len(), r.DataLen()}, []int{5, 5})
	equal(t, r.Replace(0, 2, OfInt(9)).Choices[:2], []Choice{OfInt(9), {Kind: Fork}})
	equal(t, r.ReplaceFork(0, numbers(4)).Forks, []*Record{numbers(4)})
	equal(t, r, original())

	clone := r.Clone()
	r.Reset()
	r.Choices = append(r.Choices, OfInt(2))
	equal(t, clone, original())
}

func TestInnermostFindsTheDeepestSpan(t *testing.T) {
	r := numbers(0, 1, 2, 3)
	r.Spans = []Span{{Label: 2, End: 3, Depth: 1}, {Label: 4, Start: 1, End: 2, Depth: 2}, {Label: 6, Start: 2, End: 2, Depth: 2}}
	for index, want := range []uint64{2, 4, 2, 0} {
		span, found := r.Innermost(index)
		equal(t, span.Label, want)
		equal(t, found, want != 0)
	}
}

func everyKind() *Record {
	return &Record{
		Choices: []Choice{OfInt(-129), OfBool(true), OfFloat(2), OfBytes([]byte{7}), OfText("é"), {Kind: Fork}},
		Forks:   []*Record{numbers(128)},
	}
}

func TestPayloadsKeepTheirFormat(t *testing.T) {
	equal(t, string(everyKind().AppendPayload(nil)), "\x06\x00\x00\x00"+
		"\x00\x0a\x02\x00\x00\x00\x7f\xff"+
		"\x01\x01"+
		"\x02\x00\x00\x00\x00\x00\x00\x00\x40"+
		"\x03\x01\x00\x00\x00\x07"+
		"\x04\x01\x00\x00\x00\xe9\x00\x00\x00"+
		"\x05\x01\x00\x00\x00\x00\x0a\x02\x00\x00\x00\x80\x00")
}

func TestBlobsGiveBackTheirRecord(t *testing.T) {
	long := &Record{Choices: []Choice{OfText(strings.Repeat("😀", 1000))}}
	for _, r := range []*Record{
		{}, everyKind(), long, numbers(math.MinInt64, -128, -1, 0, 127, 255, math.MaxInt64),
		{Choices: []Choice{OfUint(math.MaxUint64), OfBig(new(big.Int).Lsh(big.NewInt(-1), 64)), OfFloat(math.NaN()), OfFloat(negativeZero)}},
	} {
		parsed, err := ParseBlob(r.Blob())
		equal(t, err, nil)
		equal(t, parsed, r)
	}
	if size := len(long.Blob()); size > 100 {
		t.Errorf("1,000 equal characters take %d bytes", size)
	}
}

func TestDamagedBlobsAreRefused(t *testing.T) {
	plain := everyKind().AppendPayload([]byte{blobPlain})
	compressed := numbers(make([]int64, 100)...).Blob()
	damaged := [][]byte{
		append(slices.Clone(plain), 0),
		append([]byte{2}, plain[1:]...),
		[]byte("\x00\x01\x00\x00\x00\x06"),                      // This has an unknown tag.
		[]byte("\x00\x01\x00\x00\x00\x00\x0b\x01\x00\x00\x00a"), // This has an unknown form of integer.
		[]byte("\x00\xff\xff\xff\xff\x04\xff\xff\xff\xff"),      // This has counts that exceed its size.
		slices.Concat([]byte{blobPlain}, bytes.Repeat([]byte("\x01\x00\x00\x00\x05"), 20_000), make([]byte, 4)),
	}
	for _, whole := range [][]byte{plain, compressed} {
		for n := range whole {
			damaged = append(damaged, whole[:n])
		}
	}
	for _, blob := range damaged {
		if _, err := ParseBlob(blob); !errors.Is(err, errFormat) {
			t.Errorf("%.40q gave the error %v", blob, err)
		}
	}
}
