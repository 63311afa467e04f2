package shell

// Text that was not read, such as an unknown eval, may change any variable, and
// any program may change a file. Their known values stay the best guess for a
// call's words, but no longer decide which branch runs.
//
// Each such text starts an epoch. A variable that is set from the command's text
// alone is vouched for until the next one. The epoch is kept with the files,
// since it outlives a subshell.

// distrust notes that any variable may have changed.
func (in *interp) distrust() {
	in.w.files, in.shaky = in.w.files.with(keyEpoch, slot{{since: in.vouched}}), true
}

// distrustInput notes that what is read from a file may have changed.
func (in *interp) distrustInput() {
	if in.shaky = true; in.w.files.get(keyEpoch) == nil {
		in.w.files = in.w.files.with(keyEpoch, slot{emptyValue})
	}
}

// epoch returns the latest epoch on any path, counted from 1.
func (in *interp) epoch() (n int) {
	for _, v := range in.w.files.get(keyEpoch) {
		if v != nil {
			n = max(n, v.since)
		}
	}
	return n + 1
}

// vouch returns a value that is about to be stored, marked if it can be trusted.
func (in *interp) vouch(v *value) *value {
	marked := *v
	if marked.since = 0; !in.shaky {
		marked.since = in.epoch()
		in.vouched = max(in.vouched, marked.since)
	}
	return &marked
}

// rely notes that the running command reads a value.
func (in *interp) rely(v *value) *value {
	in.shaky = in.shaky || v == nil || v.since != in.epoch()
	return v
}

// trust returns the result of a test, unless what the running command has read
// may have changed.
func (in *interp) trust(s status) status {
	if in.shaky && in.w.files.get(keyEpoch) != nil {
		return either
	}
	return s
}
