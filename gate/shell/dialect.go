package shell

import "github.com/shgate/shgate/gate/shell/internal/dialect"

// is reports whether the shell being followed is one of set. Every difference
// between shells goes through here, and is asked about only where it matters:
// the shells that would have got the same answers need no reading of their own.
func (in *interp) is(set dialect.Set) bool {
	if in.shell&set == 0 {
		in.sameSoFar &^= set
		return false
	}
	in.sameSoFar &= set
	return true
}

// inEach calls read once for each distinct behaviour among the shells of set.
func (in *interp) inEach(set dialect.Set, read func()) {
	shell, same := in.shell, in.sameSoFar
	start, most := in.readingWork, in.readingWork
	defer func() { in.shell, in.sameSoFar, in.readingWork = shell, same, most }()
	for set != 0 {
		in.shell, in.sameSoFar, in.readingWork = set&-set, set, start
		if in.opts.EveryShell {
			in.sameSoFar = in.shell
		}
		read()
		set, most = set&^in.sameSoFar, max(most, in.readingWork)
	}
}
