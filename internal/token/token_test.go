package token

import (
	"encoding/base64"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/search"
)

// Users hold tokens, so these texts must never change. When search.Version does, the one
// that holds a search moves to earlierSearches.
var (
	format1 = map[string]Token{
		"1.AAEAAAACAAAArAIAAQIDVunK": {Test: 1, Property: 2, Blob: "\x00\x01\x02\x03", Calls: 300, Layout: choice.Layout1, EngineOnly: true},
		"1.BszBqWsQZqaXAP_vxPGy": {
			Test: Hash("pkg TestX"), Property: Hash("pkg TestX 2"), Blob: "\xff\xef", Open: true,
			Layout: choice.Layout1, EngineOnly: true, Portable: true,
		},
	}
	earlierSearches = []string{
		"1.AQAAAAD_____iCf-_________3tpIA", "1.CQAAAAAAAAAAAQEAAAAAAAAAfcPJ", "1.EQAAAAAAAAAAAQEAAAAAAAAAaTE7",
		"2.gQYAAAAA_____wH___________8BiCcDAgHg4pc",
	}

	released = map[string]Token{
		"2.MgEAAAACAAAAAgcAAAGSU3M":                 {Test: 1, Property: 2, Blob: "\x00\x01", Layout: choice.Layout2, Open: true, Flaky: true, Conditions: Conditions{Race: true, Build: 7}},
		"2.zAEAAAAAAAAAAAIAAP96Dhk":                 {Blob: "\xff", Layout: choice.Layout2, Shrunk: true, Conditions: Conditions{Long: true, Synctest: true, Timeout: true}},
		"2.gBgAAAAAAAAAAAEArAIBpg6M":                {Blob: "\x01", Layout: choice.Layout1, EngineOnly: true, Portable: true, Calls: 300},
		"2.gQYAAAAA_____wL___________8BiCcDAgESVl8": {Property: math.MaxUint32, NoTarget: true, NoShrink: true, Batch: search.Batch{Seed: math.MaxUint64, Budget: 5000, Workers: 3, Worker: 2, Round: 1}},
	}
)

func TestFormatIsStable(t *testing.T) {
	for text, want := range released {
		if got, err := Parse(text); got != want || err != nil || want.String() != text {
			t.Errorf("%s reads as %+v, %v; %+v is written %s", text, got, err, want, want)
		}
	}
}

func TestFormat1KeepsItsCases(t *testing.T) {
	for text, want := range format1 {
		for _, text := range []string{text, want.String()} {
			if got, err := Parse(text); got != want || err != nil {
				t.Errorf("%s reads as %+v, %v; want %+v", text, got, err, want)
			}
		}
	}
}

func TestSeedOfAnEarlierSearchIsRefused(t *testing.T) {
	for _, text := range earlierSearches {
		if got, err := Parse(text); !errors.Is(err, errOtherSearch) {
			t.Errorf("%s reads as %+v, %v", text, got, err)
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
		Token{Batch: search.Batch{Budget: 1}}.String(), Token{Blob: "no layout"}.String(),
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
	if _, err := Parse("3.AAAA"); err == nil || !strings.Contains(err.Error(), "format 3") {
		t.Errorf("a later format gives %v", err)
	}
	if _, err := Parse(Token{Blob: "x", Layout: choice.Latest + 1}.String()); err == nil || !strings.Contains(err.Error(), "a later release") {
		t.Errorf("a later layout gives %v", err)
	}
}

func TestAScheduleIsKeptApartFromTheBlob(t *testing.T) {
	// A report printed this token.
	const text = "2.ziCRzHQ3kcx0NwKZ9gEABafRkMAFAAAAAACc8Yo"
	want, err := Parse(text)
	if err != nil || !want.Interleaved || want.Schedule != "\xa7\xd1\x90\xc0\x05" || want.Blob != "\x00\x00\x00\x00\x00" || want.String() != text {
		t.Fatalf("%s reads as %+v, %v", text, want, err)
	}
	for _, want.Schedule = range []string{"", "\x00", strings.Repeat("\xff", 300)} {
		if got, err := Parse(want.String()); got != want || err != nil {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
	searched := Token{Conditions: Conditions{Interleaved: true}, Batch: search.Batch{Budget: 1, Workers: 1}}
	if got, err := Parse(searched.String()); got != searched || err != nil {
		t.Errorf("got %+v, %v; want %+v", got, err, searched)
	}
}

func TestAScheduleThatIsCutShortIsNoticed(t *testing.T) {
	whole := Token{Blob: "b", Layout: choice.Layout2, Schedule: "plan", Conditions: Conditions{Interleaved: true}}
	data, _ := base64.RawURLEncoding.DecodeString(whole.String()[2:])
	for cut := 1; cut <= len("\x04planb"); cut++ {
		kept := slices.Clone(data[:len(data)-checksumSize-cut])
		if got, err := Parse("2." + base64.RawURLEncoding.EncodeToString(append(kept, checksum(kept)...))); !errors.Is(err, errGarbled) {
			t.Errorf("without its last %d bytes, it reads as %+v, %v", cut, got, err)
		}
	}
}

func TestOnlyAPlainRunLacksInterleaving(t *testing.T) {
	plain, interleaved := Conditions{}, Conditions{Interleaved: true}
	if got := [2]string{interleaved.Missing(plain), plain.Missing(interleaved)}; got != [2]string{"with go tool interleave", ""} {
		t.Errorf("got %q", got)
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
		// With a correct checksum, the data reaches the rest of the parser.
		sealed := base64.RawURLEncoding.EncodeToString(append(data[:len(data):len(data)], checksum(data)...))
		for _, text := range []string{string(data), "1." + sealed, "2." + sealed} {
			if first, err := Parse(text); err == nil {
				if second, err := Parse(first.String()); second != first || err != nil {
					t.Errorf("%q reads as %+v, and then as %+v, %v", text, first, second, err)
				}
			}
		}
	})
}
