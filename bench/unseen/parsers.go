package unseen

import (
	"cmp"
	"strconv"
	"strings"
)

func joinRecord(fields []string) string {
	var line strings.Builder
	for _, field := range fields {
		if strings.ContainsAny(field, "\",\n") {
			field = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
		}
		line.WriteString(field + ",")
	}
	return line.String()
}

func splitRecord(line string) []string {
	var fields []string
	for line != "" {
		var field string
		if line[0] == '"' {
			end := 1 + strings.Index(line[1:], `",`)
			field, line = strings.ReplaceAll(line[1:end], `""`, `"`), line[end+2:]
		} else {
			field, line, _ = strings.Cut(line, ",")
		}
		fields = append(fields, field)
	}
	return fields
}

func compareIdentifiers(a, b []string) int {
	for i := range min(len(a), len(b)) {
		x, errX := strconv.Atoi(a[i])
		y, errY := strconv.Atoi(b[i])
		order := strings.Compare(a[i], b[i])
		if errX == nil && errY == nil {
			order = cmp.Compare(x, y)
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

func compareVersions(a, b string) int {
	coreA, preA, hasA := strings.Cut(a, "-")
	coreB, preB, hasB := strings.Cut(b, "-")
	if order := compareIdentifiers(strings.Split(coreA, "."), strings.Split(coreB, ".")); order != 0 {
		return order
	}
	switch {
	case hasA && !hasB:
		return -1
	case hasB && !hasA:
		return 1
	}
	return compareIdentifiers(strings.Split(preA, "."), strings.Split(preB, "."))
}

// parseByteRange returns the first and last offsets that a Range header asks of a file.
func parseByteRange(header string, size int) (first, last int, ok bool) {
	from, to, _ := strings.Cut(strings.TrimPrefix(header, "bytes="), "-")
	first, errFirst := strconv.Atoi(from)
	last, errLast := strconv.Atoi(to)
	switch {
	case errFirst != nil && errLast != nil:
		return 0, 0, false
	case errFirst != nil:
		first, last = max(size-last, 0), size-1
	case errLast != nil || last > size:
		last = size - 1
	}
	return first, last, first <= last
}

func matchGlob(pattern, name string) bool {
	p, n, star, resume := 0, 0, -1, 0
	for n < len(name) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume = p, n
			p++
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == name[n]):
			p++
			n++
		case star >= 0:
			resume = max(resume+1, n)
			p, n = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

func precedence(op byte) int {
	switch op {
	case '+', '-':
		return 1
	case '*', '/':
		return 2
	}
	return 3
}

// format writes an expression of numbers with as few parentheses as keep its value.
func format(e *expr) string {
	if e.op == number {
		return strconv.Itoa(int(e.n))
	}
	left, right := format(e.left), format(e.right)
	if precedence(e.left.op) < precedence(e.op) {
		left = "(" + left + ")"
	}
	associative := e.op == '+' || e.op == '*' && e.right.op == '*'
	if p := precedence(e.right.op); p < precedence(e.op) || p == precedence(e.op) && !associative {
		right = "(" + right + ")"
	}
	return left + string(e.op) + right
}

type parser struct{ rest string }

func (p *parser) binary(level int) *expr {
	if level == precedence(number) {
		return p.operand()
	}
	e := p.binary(level + 1)
	for p.rest != "" && precedence(p.rest[0]) == level {
		op := p.rest[0]
		p.rest = p.rest[1:]
		e = &expr{op: op, left: e, right: p.binary(level + 1)}
	}
	return e
}

func (p *parser) operand() *expr {
	if p.rest[0] == '(' {
		p.rest = p.rest[1:]
		e := p.binary(1)
		p.rest = p.rest[1:]
		return e
	}
	e := &expr{op: number}
	for ; p.rest != "" && '0' <= p.rest[0] && p.rest[0] <= '9'; p.rest = p.rest[1:] {
		e.n = 10*e.n + int32(p.rest[0]-'0')
	}
	return e
}
