package shell

import "strings"

// dialects is a set of shells.
type dialects uint8

const (
	bash dialects = 1 << iota
	dash
	zsh
	ksh

	// sh is dash on Debian and bash on macOS and Fedora.
	sh       = bash | dash
	anyShell = bash | dash | zsh | ksh
)

// shellNamed returns the dialects that a program may speak, if it is a shell.
func shellNamed(program string) dialects {
	switch strings.TrimRight(program, "0123456789.-") {
	case "sh":
		return sh
	case "bash", "rbash":
		return bash
	case "dash", "ash", "posh", "yash":
		return dash
	case "zsh":
		return zsh
	case "ksh", "mksh", "pdksh", "oksh":
		return ksh
	}
	return 0
}

// is reports whether the shell being followed is one of set. Every difference
// between shells goes through here, and is asked about only where it matters:
// the shells that would have got the same answers need no reading of their own.
func (in *interp) is(set dialects) bool {
	if in.dialect&set == 0 {
		in.alike &^= set
		return false
	}
	in.alike &= set
	return true
}

// inEach calls read once for each distinct behaviour among the shells of set.
func (in *interp) inEach(set dialects, read func()) {
	dialect, alike := in.dialect, in.alike
	start, most := in.effort, in.effort
	defer func() { in.dialect, in.alike, in.effort = dialect, alike, most }()
	for set != 0 {
		in.dialect, in.alike, in.effort = set&-set, set, start
		if in.opts.EveryShell {
			in.alike = in.dialect
		}
		read()
		set, most = set&^in.alike, max(most, in.effort)
	}
}
