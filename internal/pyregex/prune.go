package pyregex

// maxPeels is how many nested repeats may be peeled. Each makes up to four
// copies of its body.
const maxPeels = 3

// A place is where an expression stands in a pattern: the boundaries that the
// text before it can lead to, and those from which the text after it can match.
type place struct{ starts, ends boundaries }

var wholeText = place{after(edge), before(edge)}

func (p place) connects(r relation) bool { return r.ends(p.starts)&p.ends != 0 }
func (p place) admits(n *node) bool      { return p.connects(n.strict) }

// ofParts returns the place of each part of n, which stands at p.
func (p place) ofParts(n *node, matches func(*node) relation) []place {
	places := make([]place, len(n.parts))
	for i := range places {
		places[i] = p
	}
	switch n.op {
	case opSequence:
		for i, j := 1, len(places)-2; j >= 0; i, j = i+1, j-1 {
			places[i].starts = matches(n.parts[i-1]).ends(places[i-1].starts)
			places[j].ends = matches(n.parts[j+1]).starts(places[j+1].ends)
		}
	case opRepeat:
		others := matches(n.parts[0]).repeated(0, fewer(n.most, 1))
		places[0] = place{others.ends(p.starts), others.starts(p.ends)}
	}
	return places
}

// prune returns n without the alternatives, characters and counts that cannot
// be part of a match at p, which must admit n.
func prune(n *node, p place, peels int) *node {
	switch n.op {
	case opAssert:
		return n
	case opChar:
		var live []span
		for k := range kinds {
			if p.connects(stepOver(k)) {
				live = append(live, n.chars.only(k)...)
			}
		}
		return char(classOf(live))
	case opRepeat:
		return pruneRepeat(n, p, peels)
	}
	return pruneParts(n, p, peels)
}

func pruneParts(n *node, p place, peels int) *node {
	var live []*node
	for i, at := range p.ofParts(n, func(part *node) relation { return part.strict }) {
		if part := n.parts[i]; at.admits(part) {
			live = append(live, prune(part, at, peels))
		}
	}
	return n.withParts(live)
}

func pruneRepeat(n *node, p place, peels int) *node {
	body := n.parts[0]
	if n.least == 0 {
		switch some := repeat(body, 1, n.most); {
		case !p.admits(some):
			return sequence()
		case !p.connects(stay):
			return prune(some, p, peels)
		}
	}
	// An assertion may bear on the first or last round alone, as in `.*\bx`.
	// Written out, that round can be pruned apart from the others.
	first := body.asserts || !p.starts.dependsOnlyOn(after)
	last := body.asserts || !p.ends.dependsOnlyOn(before)
	if peels == 0 || n.peeled || n.most == 1 || !first && !last {
		return pruneParts(n, p, peels)
	}
	return prune(peel(n, first, last), p, peels-1)
}

// peel returns an equivalent of the repeat n in which the first round, the last
// or both stand alone.
func peel(n *node, first, last bool) *node {
	body := n.parts[0]
	var peeled *node
	switch {
	case !first:
		peeled = sequence(middle(n, 1), body)
	case !last:
		peeled = sequence(body, middle(n, 1))
	case n.least > 1:
		peeled = sequence(body, middle(n, 2), body)
	default:
		peeled = anyOf(body, sequence(body, middle(n, 2), body))
	}
	if n.least == 0 {
		return repeat(peeled, 0, 1)
	}
	return peeled
}

// middle returns what is left of the repeat n without some of its rounds.
func middle(n *node, rounds int) *node {
	rest := *repeat(n.parts[0], fewer(n.least, rounds), fewer(n.most, rounds))
	rest.peeled = true
	return &rest
}

// mayViolate reports whether n, with its assertions dropped, may match in a
// way that one of them forbids.
func mayViolate(n *node, p place) bool {
	if n.op == opAssert {
		here := p.starts & p.ends
		return n.strict.ends(here) != here
	}
	for i, at := range p.ofParts(n, func(part *node) relation { return part.lenient }) {
		if part := n.parts[i]; part.asserts && mayViolate(part, at) {
			return true
		}
	}
	return false
}
