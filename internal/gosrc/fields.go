package gosrc

import (
	"slices"
	"strconv"
)

// HasFields reports whether v has a struct in it, other than in a map.
func (v Value) HasFields() bool { return hasFields(&v.root) }

func hasFields(n *node) bool {
	return n.form == formFields || n.keys == nil && slices.ContainsFunc(n.items, hasFields)
}

// Differences returns the selectors, such as ".Items[0].Price", of the innermost fields in which v
// and other differ. A difference that is in no field has the selector "".
func (v Value) Differences(other Value) []string {
	return slices.Compact(differences(&v.root, &other.root, "", ""))
}

// differences compares the nodes at the selector path, which is within the field with the selector field.
// A node is nil for a field that is left out because it is zero.
func differences(a, b *node, path, field string) (found []string) {
	switch {
	case a == nil || b == nil || a.form != b.form || a.open != b.open:
	case a.form == formFields:
		var names []string
		for _, key := range slices.Concat(a.keys, b.keys) {
			if !slices.Contains(names, key.open) {
				names = append(names, key.open)
				found = append(found, differences(fieldOf(a, b, key), fieldOf(b, a, key), path+"."+key.open, path+"."+key.open)...)
			}
		}
		return found
	case a.form == formWrapper:
		return differences(a.items[0], b.items[0], path, field)
	case a.form == formList && a.keys == nil && b.keys == nil && len(a.items) == len(b.items):
		for i := range a.items {
			found = append(found, differences(a.items[i], b.items[i], path+"["+strconv.Itoa(i)+"]", field)...)
		}
		return found
	case a.line() == b.line():
		return nil
	}
	return []string{field}
}

// fieldOf returns the field of n with the given key. If that is a zero struct, and so is left out,
// it returns an empty literal like the one in other, so that the fields inside can be compared.
func fieldOf(n, other, key *node) *node {
	isKey := func(k *node) bool { return k.open == key.open }
	if i := slices.IndexFunc(n.keys, isKey); i >= 0 {
		return n.items[i]
	}
	if like := other.items[slices.IndexFunc(other.keys, isKey)]; key.holdsStruct && like.form == formFields {
		return &node{form: formFields, open: like.open}
	}
	return nil
}
