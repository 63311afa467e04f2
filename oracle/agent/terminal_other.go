//go:build !linux

package agent

import (
	"errors"
	"os/exec"
)

func runInTerminal(*exec.Cmd, []Key, <-chan struct{}) ([]byte, error) {
	return nil, errors.ErrUnsupported
}
