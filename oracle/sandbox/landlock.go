package sandbox

import "github.com/landlock-lsm/go-landlock/landlock/syscall"

// HasLandlock reports whether the kernel's Landlock is recent enough to stand
// in for bubblewrap. Before Linux 6.2 it let any file be truncated.
func HasLandlock() bool {
	version, err := syscall.LandlockGetABIVersion()
	return err == nil && version >= 3
}
