package engine

import (
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// run runs cmd and adds what it wrote to stderr to any error.
func run(cmd *exec.Cmd) error {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	cmd.WaitDelay = 5 * time.Second // The children of a killed command may keep its pipes open.
	err := cmd.Run()
	if message := strings.TrimSpace(stderr.String()); err != nil && message != "" {
		return fmt.Errorf("%w: %s", err, strings.ReplaceAll(message, "\n", "\n\t"))
	}
	return err
}
