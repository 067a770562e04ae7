package ours

import (
	"slices"
	"testing"

	"github.com/purehegel/purehegel/bench/testdata/plain"
	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func sorts(t *hegel.T) {
	data := append(gen.Bytes().Draw(t), byte(gen.Int[int]().Draw(t)), byte(len(gen.String().Draw(t))))
	if slices.Sort(data); !slices.IsSorted(data) {
		t.Fatal("not sorted")
	}
}

func TestSort(t *testing.T) { hegel.Test(t, sorts) }

func FuzzSort(f *testing.F) { hegel.Fuzz(f, sorts) }

func FuzzPlain(f *testing.F) { f.Fuzz(plain.Sorts) }

func FuzzLock(f *testing.F) {
	hegel.Fuzz(f, func(t *hegel.T) {
		n := gen.SliceOf(gen.Range(0, 99)).MinLen(5).MaxLen(5).Draw(t)
		if n[0] == 41 && n[1] == 7 && n[2] == 93 && n[3] == 58 && n[4] == 26 {
			t.Fatal("open")
		}
	})
}

func FuzzPrefix(f *testing.F) {
	hegel.Fuzz(f, func(t *hegel.T) {
		s := gen.String().Draw(t)
		if len(s) >= 4 && s[0] == 'G' && s[1] == 'o' && s[2] == '!' && s[3] == '?' {
			t.Fatal("open")
		}
	})
}
