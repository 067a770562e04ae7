// Quickstart finds a planted bug in a run-length encoder, and prints the report.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// encode turns "aaab" into "3a1b".
func encode(text string) string {
	var encoded strings.Builder
	for text != "" {
		rest := strings.TrimLeft(text, text[:1])
		fmt.Fprint(&encoded, len(text)-len(rest), text[:1])
		text = rest
	}
	return encoded.String()
}

// decode has the bug: it reads only one digit of each count.
func decode(encoded string) string {
	var text strings.Builder
	for ; len(encoded) >= 2; encoded = encoded[2:] {
		text.WriteString(strings.Repeat(encoded[1:2], int(encoded[0]-'0')))
	}
	return text.String()
}

func roundTrips(t *hegel.T) {
	text := gen.String().Alphabet("ab").MaxLen(100).Draw(t)
	if got := decode(encode(text)); got != text {
		t.Fatalf("%q decodes to %q", encode(text), got)
	}
}

func main() {
	// In a test, this would be hegel.Test(t, roundTrips).
	err := hegel.Run(roundTrips, hegel.Cases(1000), hegel.Output(os.Stderr))
	failure, found := errors.AsType[*hegel.Failure](err)
	if !found {
		log.Fatalf("the planted bug was not found: %v", err)
	}
	fmt.Println(failure)
}
