// Package version names the release that a program was built from. It imports
// nothing of this module.
package version

import "runtime/debug"

// release is set by the linker:
//
//	-ldflags "-X github.com/shgate/shgate/gate/version.release=v1.2.3"
var release string

// String returns the release given to the linker, else the module version that
// the go command stamped, else "devel".
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
