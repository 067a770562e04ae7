package literals

import (
	"go/token"
	"slices"
	"strings"
)

// A use is what the code does with a literal, as far as the tokens around it tell.
type use int

const (
	unknownUse   use = iota
	inComparison     // The literal is matched against a value, so it comes first.
	inMessage        // A string is part of an error or a log line, so it is left out.
	inFormat         // A string is left out if it has a formatting verb.
)

// useInside returns the use of the literals within the bracket that opens at index i.
func (s *fileScanner) useInside(i int, outside use) use {
	bracket, before := s.tokens[i], s.at(i-1)
	if before.kind != token.IDENT {
		if bracket.kind == token.LBRACE {
			return unknownUse
		}
		return outside
	}
	name := before.text
	switch bracket.kind {
	case token.LBRACE:
		// gofmt puts a space before the body of a function, and none before a composite literal.
		if bracket.pos == before.pos+token.Pos(len(name)) && namesError(name) {
			return inMessage
		}
		if s.at(i-4).text == "Error" && s.at(i-2).kind == token.RPAREN && name == "string" {
			return inMessage
		}
		return unknownUse
	case token.LPAREN:
		qualifier := ""
		if s.at(i-2).kind == token.PERIOD {
			qualifier = s.at(i - 3).text
		}
		return useInCall(qualifier, name, outside)
	default:
		return unknownUse
	}
}

// useInCall returns the use of the arguments of qualifier.name, or of name alone.
func useInCall(qualifier, name string, outside use) use {
	switch {
	case hasAnyPrefix(name, "HasPrefix", "HasSuffix", "Contains", "Index", "LastIndex", "Equal", "Compare", "Cut", "Trim", "Split"):
		return inComparison
	case namesError(name), strings.HasSuffix(qualifier, "errors"), qualifier == "log", qualifier == "slog", logs(name):
		return inMessage
	case outside != inMessage && (strings.HasSuffix(name, "rintf") || name == "Appendf"):
		return inFormat
	default:
		return outside
	}
}

// namesError reports whether a name such as Errorf, syntaxError or newErr is that of an
// error type or of a function that makes an error.
func namesError(name string) bool {
	return strings.Contains(name, "Err") || strings.HasPrefix(name, "err")
}

// logs reports whether name is that of a function which prints a message or panics with it.
func logs(name string) bool {
	for _, ending := range []string{"Context", "ln", "f", "w"} {
		name = strings.TrimSuffix(name, ending)
	}
	return slices.Contains([]string{
		"panic", "Panic", "fatal", "Fatal", "fail", "Fail", "print", "Print", "log", "Log",
		"Trace", "debug", "Debug", "Info", "warn", "Warn", "Warning", "Msg",
	}, name)
}

func hasAnyPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
