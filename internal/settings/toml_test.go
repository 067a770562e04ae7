package settings

import (
	"regexp"
	"testing"
)

// The parser panics if it is asked for the line of text outside the document, so this
// checks every error that one cut or one wrong byte can cause.
func TestDamagedFilesGiveErrorsWithLines(t *testing.T) {
	const document = "default = 'a' # c\r\n[profiles.\"a\"]\nseed = 0x1_f\ndatabase = \"\"\"\\u00e9\\\n x\"\"\"\nphases = ['reuse',]\n" +
		"[profiles]\nb = {derandomize = true, test_cases = +12}\n"
	located := regexp.MustCompile(`^hegel.toml:[1-9]\d*: .`)
	if _, err := parseFile("hegel.toml", []byte(document)); err != nil {
		t.Fatal(err)
	}
	for i := range len(document) {
		for _, wrong := range []string{"", "\x00", "\xff", "\r", "\n", "\\", "'", `"`, "[", "]", "{", "}", ".", ",", "=", "-", ":", "e"} {
			for _, damaged := range []string{document[:i] + wrong, document[:i] + wrong + document[i+1:]} {
				if _, err := parseFile("hegel.toml", []byte(damaged)); err != nil && !located.MatchString(err.Error()) {
					t.Errorf("%q gives %v", damaged, err)
				}
			}
		}
	}
}
