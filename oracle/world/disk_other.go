//go:build !linux

package world

import (
	"errors"
	"os"
)

// Only Linux has a sandbox, so no world gets this far.

func fileClock() int64 { return 0 }

func asOwnerOf(*os.File, func() error) error { return errors.ErrUnsupported }
