package runner

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A corpus is the files in which Go keeps the inputs of one fuzz target.
type corpus struct {
	target string
	// files holds the name of each file by its input. It is nil until they have been read.
	files map[string]string
	// sawGenerated is whether the worker has got past the seeds that were added before ours.
	sawGenerated bool
}

func (c *corpus) folder() string { return filepath.Join("testdata", "fuzz", c.target) }

// fileOf returns the name of the file that held input when the corpus was first read, or "".
func (c *corpus) fileOf(input []byte) string {
	if c.files == nil {
		c.files = map[string]string{}
		entries, _ := os.ReadDir(c.folder()) // There may be no corpus yet.
		for _, entry := range entries {
			// Go has read the same files, and has refused any that are not like this.
			contents, _ := os.ReadFile(filepath.Join(c.folder(), entry.Name()))
			_, quoted, _ := strings.Cut(string(contents), "[]byte(")
			if value, err := strconv.Unquote(strings.TrimSuffix(strings.TrimSpace(quoted), ")")); err == nil {
				c.files[value] = entry.Name()
			}
		}
	}
	return c.files[string(input)]
}

// encodeInput returns the name and the contents that Go gives to the file for input.
func encodeInput(input []byte) (name string, contents []byte) {
	contents = fmt.Appendf(nil, "go test fuzz v1\n[]byte(%q)\n", input)
	hash := sha256.Sum256(contents)
	return fmt.Sprintf("%x", hash[:8]), contents
}

// subtestOf returns the name that a plain go test gives to input, once it is in the corpus.
func (c *corpus) subtestOf(input []byte) string {
	if bytes.Equal(input, blankInput) {
		return c.target
	}
	name := c.fileOf(input)
	if name == "" {
		name, _ = encodeInput(input)
	}
	return c.target + "/" + name
}

// add writes input to the corpus, unless a plain go test runs it already.
func (c *corpus) add(input []byte) error {
	if bytes.Equal(input, blankInput) || c.fileOf(input) != "" {
		return nil
	}
	name, contents := encodeInput(input)
	if err := os.MkdirAll(c.folder(), 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.folder(), name), contents, 0o666)
}
