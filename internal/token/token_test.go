package token

import (
	"encoding/base64"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Users hold tokens, so these texts must never change.
var released = map[string]Token{
	"1.AAEAAAACAAAArAIAAQIDVunK":       {Test: 1, Property: 2, Blob: "AAECAw==", Choices: 300},
	"1.BszBqWsQZqaXAP_vxPGy":           {Test: Hash("pkg TestX"), Property: Hash("pkg TestX 2"), Blob: "/+8=", Open: true, Portable: true},
	"1.AQAAAAD_____iCf-_________3tpIA": {Property: math.MaxUint32, Seed: math.MaxUint64 - 1, Cases: 5000},
	"1.CQAAAAAAAAAAAQEAAAAAAAAAfcPJ":   {Seed: 1, Cases: 1, NoTarget: true},
	"1.EQAAAAAAAAAAAQEAAAAAAAAAaTE7":   {Seed: 1, Cases: 1, NoShrink: true},
}

func TestFormatIsStable(t *testing.T) {
	for text, want := range released {
		if got, err := Parse(text); got != want || err != nil || want.String() != text {
			t.Errorf("%s reads as %+v, %v; %+v is written %s", text, got, err, want, want)
		}
	}
}

func TestDamageIsNoticed(t *testing.T) {
	sealed := func(flags byte, rest ...byte) string {
		data := append(append([]byte{flags}, make([]byte, 8)...), rest...)
		return "1." + base64.RawURLEncoding.EncodeToString(append(data, checksum(data)...))
	}
	damaged := []string{
		"x.AAAA", "1.!", sealed(0x80, 1, 1), sealed(0, 1), sealed(0, 0x80), sealed(0, 0xff, 0xff, 0xff, 0xff, 0x7f, 1),
		sealed(flagSearch, 1, 1), sealed(flagSearch, make([]byte, 9)...),
	}
	for text := range released {
		for i := range len(text) {
			damaged = append(damaged, text[:i], text[:i]+text[i+1:])
		}
	}
	for _, text := range damaged {
		if got, err := Parse(text); err == nil || !strings.Contains(err.Error(), "garbled") {
			t.Errorf("%q reads as %+v, %v", text, got, err)
		}
	}
	if _, err := Parse("2.AAAA"); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("a later format gives %v", err)
	}
}

func TestFileMayBeWrappedOrSavedOnWindows(t *testing.T) {
	path := filepath.Join(t.TempDir(), "token")
	if _, err := Read("@" + path); !os.IsNotExist(err) {
		t.Errorf("a missing file gives %v", err)
	}
	for text, want := range released {
		if err := os.WriteFile(path, []byte("\uFEFF"+text[:9]+"\r\n"+text[9:]+"\r\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := Read("@" + path); got != want || err != nil {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range released {
		data, _ := base64.RawURLEncoding.DecodeString(text[2:])
		f.Add(data[:len(data)-checksumSize])
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		// The second gets past the checksum.
		sealed := "1." + base64.RawURLEncoding.EncodeToString(append(data[:len(data):len(data)], checksum(data)...))
		for _, text := range []string{string(data), sealed} {
			if first, err := Parse(text); err == nil {
				if second, err := Parse(first.String()); second != first || err != nil {
					t.Errorf("%q reads as %+v, and then as %+v, %v", text, first, second, err)
				}
			}
		}
	})
}
