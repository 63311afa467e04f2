//go:build !linux

package sandbox

import (
	"context"
	"fmt"
)

// Open fails with [ErrUnavailable]: only Linux has a sandbox.
func Open(context.Context, Config) (*Sandbox, error) {
	return nil, fmt.Errorf("%w: real shells run only on Linux; use a Linux virtual machine or container (Lima, Docker) with bubblewrap installed", ErrUnavailable)
}
