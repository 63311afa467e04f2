package shell

// Text that was not read, such as an unknown eval, may change any variable, and
// any program may change a file. Their known values stay the best guess for a
// call's words, but no longer decide which branch runs.

// distrust notes that all that is known so far may have changed.
func (in *interp) distrust() {
	// It is kept with the files, since it outlives a subshell.
	in.w.files = in.w.files.with(keyMurky, slot{{since: 1 + in.vouched}})
}

// epoch identifies the last distrust; it is 0 if there was none, and -1 if
// there are several.
func (in *interp) epoch() int {
	switch s := in.w.files.get(keyMurky); {
	case len(s) > 1:
		return -1
	case s == nil || s[0] == nil:
		return 0
	default:
		return s[0].since
	}
}

// vouch marks a variable that has just been set from the text alone.
func (in *interp) vouch(name string) {
	k := in.find(variables, name)
	if s := in.w.shell.get(k); in.epoch() > 0 && !in.shaky && len(s) == 1 && s[0] != nil && s[0].shape == scalar {
		v := *s[0]
		v.since = in.epoch()
		in.set(k, &v)
		in.vouched = max(in.vouched, v.since)
	}
}

// trust returns the result of a test, unless what the running command has read
// may have changed.
func (in *interp) trust(s status) status {
	if in.shaky && in.epoch() != 0 {
		return either
	}
	return s
}
