package shell

import (
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// Text that was not read, such as an unknown eval, may change any variable, and
// any program may change a file. Their known values stay the best guess for a
// call's words, but no longer decide which branch runs.
//
// Each such text starts an epoch. A variable that is set from the command's text
// alone is trusted until the next one. A step that reads anything else is tainted.

// taintVariables notes that any variable may have changed.
func (in *interp) taintVariables() {
	in.w.Files, in.tainted = in.w.Files.With(state.KeyEpoch, state.Slot{state.Epoch{N: in.lastTrusted}}), true
}

// taintInput notes that what is read from a file may have changed.
func (in *interp) taintInput() {
	in.tainted = true
	if in.w.Files.Get(state.KeyEpoch) == nil {
		in.w.Files = in.w.Files.With(state.KeyEpoch, state.Slot{state.Epoch{}})
	}
}

// epoch returns the latest epoch on any path, counted from 1.
func (in *interp) epoch() (n int) {
	for _, v := range in.w.Files.Get(state.KeyEpoch) {
		if e, ok := v.(state.Epoch); ok {
			n = max(n, e.N)
		}
	}
	return n + 1
}

// markTrusted returns a value that is about to be stored, marked if it can be trusted.
func (in *interp) markTrusted(v *state.Variable) *state.Variable {
	marked := *v
	marked.Epoch = 0
	if !in.tainted {
		marked.Epoch = in.epoch()
		in.lastTrusted = max(in.lastTrusted, marked.Epoch)
	}
	return &marked
}

// noteRead notes that the running command reads a value.
func (in *interp) noteRead(v *state.Variable) *state.Variable {
	in.tainted = in.tainted || v == nil || v.Epoch != in.epoch()
	return v
}

// unlessTainted returns the result of a test, unless what the running command has read
// may have changed.
func (in *interp) unlessTainted(s status.Code) status.Code {
	if in.tainted && in.w.Files.Get(state.KeyEpoch) != nil {
		return status.Unknown
	}
	return s
}
