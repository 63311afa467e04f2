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

// vouch marks a value that comes from the text alone, after the last distrust.
func (in *interp) vouch(v *value) *value {
	epoch := in.epoch()
	if epoch <= 0 || in.shaky {
		return v
	}
	in.vouched = max(in.vouched, epoch)
	fresh := *v
	fresh.since = epoch
	return &fresh
}

// rely notes that the running command reads a value.
func (in *interp) rely(v *value) *value {
	in.shaky = in.shaky || v == nil || v.since != in.epoch()
	return v
}

// trust returns the result of a test, unless what the running command has read
// may have changed.
func (in *interp) trust(s status) status {
	if in.shaky && in.epoch() != 0 {
		return either
	}
	return s
}
