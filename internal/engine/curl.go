package engine

import (
	"context"
	"errors"
	"io"
	"os/exec"
)

// curlPrograms has a second entry for test runners that empty PATH.
var curlPrograms = []string{"curl", "/usr/bin/curl"}

// curl is the [Transport] of test binaries.
func curl(ctx context.Context, url string) (io.ReadCloser, error) {
	for _, name := range curlPrograms {
		program, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		cmd := exec.CommandContext(ctx, program,
			"--disable", // This ignores .curlrc, but only as the first argument.
			"--silent", "--show-error", "--fail", "--location", "--globoff",
			"--proto", "=http,https", "--proto-redir", "=http,https",
			"--speed-time", "120", // This ends a stalled curl that has outlived this process.
			"--url", url)
		body, output := io.Pipe()
		cmd.Stdout = output
		go func() { output.CloseWithError(run(cmd)) }()
		return body, nil
	}
	return nil, errors.New("curl is not installed")
}
