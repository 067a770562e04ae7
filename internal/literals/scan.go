package literals

import (
	"go/scanner"
	"go/token"
	"strconv"
	"strings"
)

const maxStringBytes = 100

type values struct {
	strings  []string
	integers []int64
	floats   []float64
}

// findings are what the files of one package hold, in order and with duplicates.
type findings struct {
	compared, other values
	helperCalls     int
}

// A lexeme is a token with its text and its position.
type lexeme struct {
	kind token.Token
	pos  token.Pos
	text string
}

// A fileScanner reads Go files one after another. It works on tokens, which is quicker
// than parsing and also suits a file that has been cut short.
type fileScanner struct{ tokens []lexeme }

// at returns the token at index i. Outside the file its kind is ILLEGAL.
func (s *fileScanner) at(i int) lexeme {
	if i < 0 || i >= len(s.tokens) {
		return lexeme{}
	}
	return s.tokens[i]
}

// tokenize returns the import paths of a file, and keeps the tokens that follow them.
func (s *fileScanner) tokenize(text []byte, importsOnly bool) (imports []string) {
	var lexer scanner.Scanner
	lexer.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	s.tokens = s.tokens[:0]
	pos, kind, literal := lexer.Scan()
	for ; kind != token.EOF && (!kind.IsKeyword() || kind == token.PACKAGE || kind == token.IMPORT); pos, kind, literal = lexer.Scan() {
		if path, err := strconv.Unquote(literal); kind == token.STRING && err == nil {
			imports = append(imports, path)
		}
	}
	for ; kind != token.EOF && !importsOnly; pos, kind, literal = lexer.Scan() {
		s.tokens = append(s.tokens, lexeme{kind, pos, literal})
	}
	return imports
}

func (s *fileScanner) imports(text []byte) []string { return s.tokenize(text, true) }

// scan adds the literals of a file to found, and returns its import paths.
func (s *fileScanner) scan(text []byte, found *findings) (imports []string) {
	imports = s.tokenize(text, false)
	current := unknownUse
	var outer []use // outer holds what current was before each open bracket.
	for i := 0; i < len(s.tokens); i++ {
		switch t := s.tokens[i]; t.kind {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			outer = append(outer, current)
			current = s.useInside(i, current)
		case token.RPAREN, token.RBRACK, token.RBRACE:
			if last := len(outer) - 1; last >= 0 {
				current, outer = outer[last], outer[:last]
			}
		case token.CASE:
			current = inComparison
		case token.COLON:
			if current == inComparison {
				current = unknownUse
			}
		case token.IDENT:
			if t.text == "Helper" && s.at(i-1).kind == token.PERIOD && s.at(i+1).kind == token.LPAREN && s.at(i+2).kind == token.RPAREN {
				found.helperCalls++
			}
		case token.STRING, token.CHAR, token.INT, token.FLOAT:
			i = s.addLiteral(i, current, found)
		}
	}
	return imports
}

// addLiteral adds the constant whose first literal is at index i, and returns the index
// of its last token.
func (s *fileScanner) addLiteral(i int, u use, found *findings) (last int) {
	t := s.tokens[i]
	first, last := i, i
	negative := s.at(i-1).kind == token.SUB && !endsOperand(s.at(i-2).kind)
	if negative {
		first--
	}
	var integer int64
	var isInteger bool
	if t.kind == token.INT {
		integer, last, isInteger = s.evaluate(first, i)
	}
	if isComparison(s.at(first-1).kind) || isComparison(s.at(last+1).kind) || s.isMapKey(first, last) {
		u = inComparison
	}
	into := &found.other
	if u == inComparison {
		into = &found.compared
	}
	switch {
	case isInteger:
		into.integers = append(into.integers, integer)
	case t.kind == token.FLOAT:
		into.addFloat(t.text, negative)
	case t.kind == token.CHAR:
		into.addCharacter(t.text)
	case t.kind == token.STRING && !endsOperand(s.at(i-1).kind): // Only a struct tag follows an operand.
		into.addString(t.text, u)
	}
	return last
}

func (s *fileScanner) isMapKey(first, last int) bool {
	before := s.at(first - 1).kind
	return (before == token.LBRACE || before == token.COMMA) && s.at(last+1).kind == token.COLON
}

func endsOperand(kind token.Token) bool {
	return kind.IsLiteral() || kind == token.RPAREN || kind == token.RBRACK || kind == token.RBRACE
}

func isComparison(kind token.Token) bool { return kind.Precedence() == token.EQL.Precedence() }

func (v *values) addString(literal string, u use) {
	if u == inMessage {
		return
	}
	text, err := strconv.Unquote(literal)
	if err == nil && text != "" && len(text) <= maxStringBytes && (u != inFormat || !strings.Contains(text, "%")) {
		v.strings = append(v.strings, text)
	}
}

func (v *values) addCharacter(literal string) {
	text, err := strconv.Unquote(literal)
	if err != nil || text == "" {
		return
	}
	r, _, _, _ := strconv.UnquoteChar(literal[1:], '\'') // Unquote has checked the syntax.
	v.strings, v.integers = append(v.strings, text), append(v.integers, int64(r))
}

// addFloat also adds an integer for a literal such as 1e9, which is often used as one.
func (v *values) addFloat(literal string, negative bool) {
	x, err := strconv.ParseFloat(literal, 64)
	if err != nil {
		return
	}
	if negative && x != 0 { // The constant -0.0 is positive zero.
		x = -x
	}
	v.floats = append(v.floats, x)
	if !strings.Contains(literal, ".") && -0x1p63 <= x && x < 0x1p63 && float64(int64(x)) == x {
		v.integers = append(v.integers, int64(x))
	}
}
