package settings

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// A file is the contents of hegel.toml. The zero value stands for no file.
type file struct {
	path           string
	defaultProfile reference
	profiles       []profile
}

// A profile is one [profiles.NAME] table.
type profile struct {
	name    string
	line    int
	extends reference
	changes []change
}

// A reference is a use of a profile's name. Its name is "" if there is none.
type reference struct {
	name     string
	line     int    // line is 0 if the name does not come from the file.
	variable string // variable is the one that gave the name, if any.
}

// parseFile checks every key and value of the file at path.
func parseFile(path string, contents []byte) (*file, error) {
	if bytes.HasPrefix(contents, []byte("\xff\xfe")) || bytes.HasPrefix(contents, []byte("\xfe\xff")) {
		return nil, fmt.Errorf("%s is UTF-16, which the engine cannot read: save it as UTF-8", path)
	}
	f := &file{path: path}
	root, err := parseTOML(bytes.TrimPrefix(contents, []byte("\uFEFF")))
	if err == nil {
		err = f.readRoot(root)
	}
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return f, nil
}

func (f *file) readRoot(root *node) (err error) {
	for _, n := range root.children {
		switch n.key {
		case "default":
			f.defaultProfile, err = readReference(n)
			if f.defaultProfile.name == defaultAlias {
				err = n.errorf("default must name a profile, and %q only stands for the one that it names", defaultAlias)
			}
		case "profiles":
			err = f.readProfiles(n)
		default:
			err = n.errorf("unknown top-level key %q: settings go under a header such as [profiles.development]", n.key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *file) readProfiles(profiles *node) error {
	if !profiles.isTable() {
		return profiles.errorf("profiles is %v, but must hold tables such as [profiles.development]", profiles)
	}
	for _, table := range profiles.children {
		switch {
		case table.key == base:
			return table.errorf("the profile %q cannot be changed: use [profiles.development]", base)
		case table.key == defaultAlias:
			return table.errorf(`a profile cannot be called %q: use [profiles.development], or choose one with default = "NAME"`, defaultAlias)
		case !validName(table.key):
			return table.errorf("a profile is called %q, but its name must be %s", table.key, wantName)
		case !table.isTable():
			return table.errorf("profiles.%s is %v, but must be a table of settings, such as [profiles.development]", table.key, table)
		}
		p := profile{name: table.key, line: table.line}
		for _, n := range table.children {
			if err := p.readSetting(n); err != nil {
				return err
			}
		}
		f.profiles = append(f.profiles, p)
	}
	return nil
}

func (p *profile) readSetting(n *node) (err error) {
	switch n.key {
	case "extends":
		p.extends, err = readReference(n)
		return err
	case "default":
		return n.errorf("default is not a setting of a profile: move it above the first header")
	}
	i := slices.IndexFunc(keys(), func(k key) bool { return k.name != "" && k.name == n.key })
	if i < 0 {
		return n.errorf("unknown key %q: the keys are %s", n.key, keyNames())
	}
	apply, err := keys()[i].fromFile(n)
	if err != nil {
		return n.errorf("%s is %v, but must be %s", n.key, n, err)
	}
	p.changes = append(p.changes, apply)
	return nil
}

func keyNames() string {
	names := []string{"extends"}
	for _, k := range keys() {
		if k.name != "" {
			names = append(names, k.name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, ", ")
}

func readReference(n *node) (reference, error) {
	name, _ := n.text()
	if !validName(name) {
		return reference{}, n.errorf("%s is %v, but must be a profile's name in quotes, %s", n.key, n, wantName)
	}
	return reference{name: name, line: n.line}, nil
}

const wantName = "made of ASCII letters, digits, - and _"

func validName(name string) bool {
	return name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}
