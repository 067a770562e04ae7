package gen_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func ExampleString() {
	printSmallestFailure(func(t *hegel.T) {
		name := gen.String().Draw(t)
		if len(name) != utf8.RuneCountInString(name) {
			t.Fatal("bytes are not characters")
		}
	})
	// Output:
	// name := "\u0080"
}

func ExampleStringGen_Except() {
	printSmallestFailure(func(t *hegel.T) {
		file := gen.String().Except("/\x00").MinLen(1).Draw(t)
		if strings.HasPrefix(file, ".") {
			t.Fatal("the file is hidden")
		}
	})
	// Output:
	// file := "."
}

func ExampleStringGen_InvalidUTF8() {
	printSmallestFailure(func(t *hegel.T) {
		text := gen.String().InvalidUTF8().Draw(t)
		if string([]rune(text)) != text {
			t.Fatal("the round trip changed it")
		}
	})
	// Output:
	// text := "\x80"
}

func ExampleRune() {
	printSmallestFailure(func(t *hegel.T) {
		digit := gen.Rune().Categories("Nd").Draw(t)
		if _, err := strconv.Atoi(string(digit)); err != nil {
			t.Fatal("Atoi does not know this digit")
		}
	})
	// Output:
	// digit := '٠'
}

func ExampleBytes() {
	printSmallestFailure(func(t *hegel.T) {
		data := gen.Bytes().Draw(t)
		if encoded, _ := json.Marshal(data); encoded[0] != '"' {
			t.Fatal("it is not encoded as a string")
		}
	})
	// Output:
	// data := []byte(nil)
}

func ExampleRegexp() {
	printSmallestFailure(func(t *hegel.T) {
		version := gen.Regexp(`v\d+\.\d+`).Draw(t)
		if version[2] != '.' {
			t.Fatal("the major version has two digits")
		}
	})
	// Output:
	// version := "v00.0"
}

func ExampleGrammar() {
	lists := gen.Grammar(`
start: list
list: "[" (item ("," item)*)? "]"
item: "x" | list
`).MaxLen(40)
	printSmallestFailure(func(t *hegel.T) {
		list := lists.Draw(t)
		if strings.Contains(list, "[[") {
			t.Fatal("the list is nested")
		}
	})
	// Output:
	// list := "[[]]"
}

func ExampleEmail() {
	printSmallestFailure(func(t *hegel.T) {
		address := gen.Email().Draw(t)
		if strings.ToLower(address) != address {
			t.Fatal("it is not in lower case")
		}
	})
	// Output:
	// address := "0@a.AC"
}

func ExampleURL() {
	printSmallestFailure(func(t *hegel.T) {
		link := gen.URL().Draw(t)
		if !strings.HasPrefix(link, "https:") {
			t.Fatal("it is not secure")
		}
	})
	// Output:
	// link := "http://a.AC/"
}

func ExampleDomain() {
	printSmallestFailure(func(t *hegel.T) {
		host := gen.Domain().Draw(t)
		if strings.ToLower(host) != host {
			t.Fatal("it is not in lower case")
		}
	})
	// Output:
	// host := "a.AC"
}

func ExampleUUID() {
	printSmallestFailure(func(t *hegel.T) {
		id := gen.UUID().Version(4).Draw(t)
		if strings.HasPrefix(id, "0") {
			t.Fatal("it has a leading zero")
		}
	})
	// Output:
	// id := "00000000-0000-4000-8000-000000000000"
}

func ExampleAddr() {
	printSmallestFailure(func(t *hegel.T) {
		addr := gen.Addr().Draw(t)
		if strings.Count(addr.String(), ".") != 3 {
			t.Fatal("it is not four numbers")
		}
	})
	// Output:
	// addr := netip.MustParseAddr("::")
}

func ExampleAddrPort() {
	printSmallestFailure(func(t *hegel.T) {
		peer := gen.AddrPort().V4().Draw(t)
		if int16(peer.Port()) < 0 {
			t.Fatal("the port overflows")
		}
	})
	// Output:
	// peer := netip.MustParseAddrPort("0.0.0.0:32768")
}

func ExamplePrefix() {
	printSmallestFailure(func(t *hegel.T) {
		network := gen.Prefix().V4().Draw(t)
		if hosts := uint64(1)<<(32-network.Bits()) - 2; hosts > 1<<32 {
			t.Fatal("the count of hosts wrapped around")
		}
	})
	// Output:
	// network := netip.MustParsePrefix("0.0.0.0/32")
}
