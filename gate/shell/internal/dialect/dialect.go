// Package dialect names the shells that the analysis tells apart.
package dialect

import "strings"

// A Set is a set of shells.
type Set uint8

// The shells. Coreutils stands beside them for the echo and printf programs.
const (
	Bash Set = 1 << iota
	Dash
	Zsh
	Ksh
	Coreutils

	// Sh is dash on Debian and bash on macOS and Fedora.
	Sh       = Bash | Dash
	AnyShell = Bash | Dash | Zsh | Ksh
)

// In reports whether the sets have a shell in common.
func (s Set) In(other Set) bool { return s&other != 0 }

// Named returns the dialects that a program may speak, if it is a shell.
func Named(program string) Set {
	switch strings.TrimRight(program, "0123456789.-") {
	case "sh":
		return Sh
	case "bash", "rbash":
		return Bash
	case "dash", "ash", "posh", "yash":
		return Dash
	case "zsh":
		return Zsh
	case "ksh", "mksh", "pdksh", "oksh":
		return Ksh
	}
	return 0
}
