//go:build !unix

package child

import (
	"os"
	"os/exec"
)

func ownGroup(*exec.Cmd) {}

// kill kills a child. It fails only if that has ended.
func kill(p *os.Process) { _ = p.Kill() }

func killOwnGroup() {}
