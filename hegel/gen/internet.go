package gen

import (
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/backend"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
)

// A DomainGen generates domain names.
type DomainGen struct {
	maxLen int
	bad    *draw.Misuse
}

// Domain generates domain names of up to 253 characters, in mixed case, with real
// top-level domains. The simplest is "a.AC".
func Domain() DomainGen { return DomainGen{maxLen: 253} }

// MaxLen sets the greatest length, from 4 to 255.
func (DomainGen) MaxLen(n int) DomainGen {
	if n < 4 || n > 255 {
		return DomainGen{bad: draw.Misusef("MaxLen(%d) of a domain name must be from 4 to 255", n)}
	}
	return DomainGen{maxLen: n}
}

// Draw returns a value for the case t.
func (g DomainGen) Draw(t *hegel.T) string { return drawn(t, g) }

// topLevelDomains are in order of length. The list is part of the format of saved failures.
var topLevelDomains = sync.OnceValue(func() []string {
	return strings.Fields(`AC AI AR AU BR CA CH CN CO DE ES EU FR ID IN IO IT JP KE KR ME MX NG NL NO NZ PL RU SE SH TV UK US ZA
		COM NET ORG EDU GOV MIL INT APP BIZ DEV XYZ ZIP INFO NAME SHOP CLOUD MUSEUM ONLINE TRAVEL XN--P1AI AMSTERDAM XN--FIQS8S
		PHOTOGRAPHY INTERNATIONAL`)
})

func (g DomainGen) draw(t *hegel.T) string {
	s := draw.Of(t)
	s.Misuse(g.bad)
	if s.Layout() == choice.Layout1 {
		return s.Member(backend.Builtin{Kind: backend.Domain, MaxLen: g.maxLen})
	}
	return within(t, spanParts, func(s *draw.Stream) string {
		domains := topLevelDomains()
		domains = domains[:sort.Search(len(domains), func(i int) bool { return len(domains[i]) > g.maxLen-len("a.") })]
		name := domains[s.Index(choice.Branch, len(domains))]
		const mostLabels = 8
		for _, label := range SliceOf(Regexp(`[a-z](?:[a-z0-9-]{0,61}[a-z0-9])?`)).MinLen(1).MaxLen(mostLabels).draw(t) {
			if len(label) > 4 && label[2:4] == "--" {
				label = label[:3] + "0" + label[4:] // Such labels are reserved for encodings.
			}
			room := max(g.maxLen-len(name)-len("."), 0)
			if label = strings.TrimRight(label[:min(len(label), room)], "-"); label != "" {
				name = label + "." + name
			}
		}
		return flipCase(name, s.Integer(0, 1<<16-1, false))
	})
}

// flipCase changes the case of the letters of name that the 16 bits of mask select, over and over.
func flipCase(name string, mask uint64) string {
	flipped := []byte(name)
	for i, b := range flipped {
		if mask>>(i%16)&1 != 0 && unicode.IsLetter(rune(b)) {
			flipped[i] ^= 'a' - 'A'
		}
	}
	return string(flipped)
}

// Email generates addresses that [net/mail] accepts, of up to 254 characters, with every
// symbol that RFC 5322 allows unquoted. The simplest is "0@a.AC".
func Email() Generator[string] {
	const atom = "[0-9A-Za-z!#$%&'*+/=?^_`{|}~-]{1,20}"
	return function[string](func(t *hegel.T) string {
		return within(t, spanParts, func(*draw.Stream) string {
			local := Regexp(atom + `(?:\.` + atom + `){0,2}`).draw(t)
			return local + "@" + Domain().MaxLen(189).draw(t)
		})
	})
}

// URL generates HTTP and HTTPS URLs that [net/url] accepts, with ports, escapes and
// fragments. The simplest is "http://a.AC/".
func URL() Generator[string] {
	const text = `(?:[0-9A-Za-z._~!$&'()*+,;=:@-]+|%[0-9A-F]{2})*`
	return function[string](func(t *hegel.T) string {
		if s := draw.Of(t); s.Layout() == choice.Layout1 {
			return s.Member(backend.Builtin{Kind: backend.URL})
		}
		return within(t, spanParts, func(s *draw.Stream) string {
			url := "http://"
			if s.Bool(0.5) {
				url = "https://"
			}
			url += Domain().draw(t)
			if s.Bool(0.3) {
				url += ":" + strconv.FormatInt(s.Int(1, 65535), 10)
			}
			return url + Regexp(`(?:/`+text+`)+(?:#`+text+`)?`).draw(t)
		})
	})
}
