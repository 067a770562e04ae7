package hegel

import (
	"fmt"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/purehegel/purehegel/internal/cache"
	"github.com/purehegel/purehegel/internal/draw"
)

// Methods makes a rule of each method of v whose name starts with Rule, and an invariant
// of each that starts with Invariant, named by the rest: RulePush is the rule "Push". They
// must have the type func(*T). Any other exported method of that type is taken for a
// misspelling, and is a usage error.
func Methods(v any) Part {
	if v == nil {
		return invalidPart("Methods was given nil")
	}
	value := reflect.ValueOf(v)
	methods, err := methodSets.Get(value.Type(), checkMethods)
	if err != nil {
		return invalidPart("Methods(%T): %v", v, err)
	}
	return partFunc(func(m *stateMachine) *draw.Misuse {
		for _, method := range methods {
			f := value.Method(method.index).Interface().(func(*T))
			var part Part = Invariant(method.name, f)
			if method.isRule {
				part = Rule(method.name, f)
			}
			if misuse := part.addTo(m); misuse != nil {
				return misuse
			}
		}
		return nil
	})
}

type method struct {
	index  int
	name   string
	isRule bool
}

var methodSets cache.Map[reflect.Type, []method]

// checkMethods is findMethods for a type that should be a whole machine.
func checkMethods(typ reflect.Type) ([]method, error) {
	all, err := findMethods(reflect.PointerTo(typ))
	if err != nil {
		return nil, err
	}
	methods, err := findMethods(typ)
	switch {
	case err != nil:
		return nil, err
	case len(all) > len(methods):
		return nil, fmt.Errorf("some of its methods have pointer receivers: pass a *%v", typ)
	case len(methods) == 0:
		return nil, fmt.Errorf("%v has no exported method that starts with Rule or Invariant", typ)
	default:
		return methods, nil
	}
}

func findMethods(typ reflect.Type) (methods []method, err error) {
	for m := range typ.Methods() {
		name, isRule := afterWord(m.Name, "Rule")
		isInvariant := false
		if !isRule {
			name, isInvariant = afterWord(m.Name, "Invariant")
		}
		fits := m.Type.NumIn() == 2 && m.Type.In(1) == reflect.TypeFor[*T]() && m.Type.NumOut() == 0
		switch named := isRule || isInvariant; {
		case named && fits:
			methods = append(methods, method{m.Index, name, isRule})
		case named:
			return nil, fmt.Errorf("the method %s must have the type func(*hegel.T)", m.Name)
		case fits:
			return nil, fmt.Errorf("the method %s takes a *hegel.T, but its name does not start with the word Rule or Invariant: "+
				"correct it, or unexport it", m.Name)
		}
	}
	return methods, nil
}

// afterWord returns what follows the word that name starts with, or the word if nothing does.
func afterWord(name, word string) (string, bool) {
	rest, ok := strings.CutPrefix(name, word)
	if rest == "" {
		return name, ok
	}
	first, _ := utf8.DecodeRuneInString(rest)
	return strings.TrimPrefix(rest, "_"), ok && !unicode.IsLower(first)
}
