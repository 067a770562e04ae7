package settings

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
)

const (
	base         = "base"    // base ends every chain of profiles, and changes nothing.
	defaultAlias = "default" // defaultAlias stands for the default profile.
)

// builtIn are the engine's profiles other than base. Each extends base, unless the file
// says otherwise.
var builtIn = words[change]{
	{"development", func(*Settings) {}},
	{"ci", func(s *Settings) { s.Derandomize, s.Database, s.Suppressed = true, "", TooSlow }},
	{"workload", func(s *Settings) { s.URandom, s.Database, s.Suppressed = true, "", allHealthChecks }},
}

// defaults are what the default alias can stand for. It stands for the first of them that
// is not in the chain yet, or else for base.
type defaults struct {
	chosen   reference // chosen comes from HEGEL_DEFAULT_PROFILE, or else from the file.
	detected string
}

func detectProfile(antithesis bool) string {
	switch {
	case antithesis:
		return "workload"
	case OnCI():
		return "ci"
	default:
		return "development"
	}
}

// OnCI reports whether a CI service runs this process.
func OnCI() bool {
	for _, name := range []string{"CI", "CODEBUILD_BUILD_ID", "GITLAB_CI", "HEROKU_TEST_RUN_ID", "TEAMCITY_VERSION", "bamboo.buildKey"} {
		if _, set := os.LookupEnv(name); set {
			return true
		}
	}
	for _, name := range []string{"BUILDKITE", "CIRCLECI", "CIRRUS_CI", "GITHUB_ACTIONS", "TF_BUILD"} {
		if os.Getenv(name) == "true" {
			return true
		}
	}
	return false
}

// applyProfile applies the named profile, or the default one for "", on top of those
// that it extends.
func (f *file) applyProfile(s *Settings, name string) error {
	d := defaults{f.defaultProfile, detectProfile(s.Antithesis)}
	if err := f.checkChains(d); err != nil {
		return err
	}
	if chosen := os.Getenv("HEGEL_DEFAULT_PROFILE"); chosen != "" {
		d.chosen = reference{name: chosen, variable: "HEGEL_DEFAULT_PROFILE"}
	}
	chain, err := f.chain(reference{name: cmp.Or(name, defaultAlias)}, d)
	if err != nil {
		return err
	}
	if err := f.checkLetterCase(chain, d); err != nil {
		return err
	}
	for _, name := range slices.Backward(chain) {
		if apply, ok := builtIn.find(name); ok {
			apply(s)
		}
		if p := f.profile(name); p != nil {
			for _, apply := range p.changes {
				apply(s)
			}
		}
	}
	return nil
}

func (f *file) profile(name string) *profile {
	if i := slices.IndexFunc(f.profiles, func(p profile) bool { return p.name == name }); i >= 0 {
		return &f.profiles[i]
	}
	return nil
}

// chain returns the name of the profile that next refers to, and then the names of those
// that it extends, without base.
func (f *file) chain(next reference, d defaults) ([]string, error) {
	var chain []string
	for {
		if next.name == defaultAlias {
			switch {
			case d.chosen.name != "" && !slices.Contains(chain, d.chosen.name):
				next = d.chosen
			case !slices.Contains(chain, d.detected):
				next = reference{name: d.detected}
			default:
				return chain, nil
			}
		}
		if next.name == base {
			return chain, nil
		}
		if slices.Contains(chain, next.name) {
			return nil, fmt.Errorf("%s:%d: profiles extend each other in a cycle: %s -> %s", f.path, next.line, strings.Join(chain, " -> "), next.name)
		}
		chain = append(chain, next.name)
		_, isBuiltIn := builtIn.find(next.name)
		switch p := f.profile(next.name); {
		case p != nil && p.extends.name != "":
			next = p.extends
		case isBuiltIn:
			return chain, nil
		case p != nil:
			next = reference{name: defaultAlias}
		default:
			return nil, f.unknownProfile(next)
		}
	}
}

func (f *file) unknownProfile(r reference) error {
	known := []string{base}
	for _, p := range builtIn {
		known = append(known, p.name)
	}
	for _, p := range f.profiles {
		known = append(known, p.name)
	}
	slices.Sort(known)
	list := strings.Join(slices.Compact(known), ", ")
	if f.path != "" && r.line == 0 {
		list += " (with those of " + f.path + ")"
	}
	switch {
	case r.variable != "":
		return fmt.Errorf("%s is %q, but must be one of the profiles %s", r.variable, r.name, list)
	case r.line != 0:
		return fmt.Errorf("%s:%d: unknown profile %q: the profiles are %s", f.path, r.line, r.name, list)
	default:
		return fmt.Errorf("unknown profile %q: the profiles are %s", r.name, list)
	}
}

// checkChains finds cycles and unknown names, even in profiles that are not selected.
func (f *file) checkChains(d defaults) error {
	for _, p := range f.profiles {
		if _, err := f.chain(reference{name: p.name}, d); err != nil {
			return err
		}
	}
	_, err := f.chain(reference{name: defaultAlias}, d)
	return err
}

// checkLetterCase refuses a profile such as CI, which was probably meant to change the
// built-in one and would be ignored. It accepts one that is in the selected chain, or in
// the chain of the default profile, which the other properties use.
func (f *file) checkLetterCase(selected []string, d defaults) error {
	for _, p := range f.profiles {
		lower := strings.ToLower(p.name)
		_, isBuiltIn := builtIn.find(lower)
		reserved := lower == base || lower == defaultAlias
		if lower == p.name || !isBuiltIn && !reserved || slices.Contains(selected, p.name) {
			continue
		}
		if chain, err := f.chain(reference{name: defaultAlias}, d); err == nil && slices.Contains(chain, p.name) {
			continue
		}
		meant := lower
		if reserved {
			meant = "development"
		}
		return fmt.Errorf("%s:%d: [profiles.%s] has no effect, because it differs from %q in letter case: write [profiles.%s], or select it by name",
			f.path, p.line, p.name, lower, meant)
	}
	return nil
}
