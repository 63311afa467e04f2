package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

func (in *interp) trap(args []hole.Field) state.Worlds {
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	if len(args) == 0 || args[0].Text != "-" && strings.HasPrefix(args[0].Text, "-") {
		return in.done(in.opaque(nil))
	}
	if in.frame != nil || in.stage != nil {
		in.Rare("a trap in a function or pipeline")
	}
	in.hasTraps = true
	action, s := args[0], status.Success
	for _, signal := range args[1:] {
		if call.OneOf(strings.ToUpper(signal.Text), "EXIT SIGEXIT 0") && !in.blind() {
			in.trapExit(action.Text)
			continue
		}
		if action.Text != "-" {
			in.runAnytime(action)
		}
		s = status.Unknown // the shell may not know the signal
	}
	return in.done(s)
}

func (in *interp) trapExit(action string) {
	k := state.KeyExitTrap
	if f := in.frame; f != nil && !f.forked && (in.is(dialect.Zsh) || f.fn.decl.RsrvWord && in.is(dialect.Ksh)) {
		k, f.trapped = in.returnTrap(f), true
	}
	if action == "-" {
		in.set(k, nil)
	} else {
		in.set(k, &state.Traps{Actions: []string{action}})
	}
}

// returnTrap is the key of an EXIT trap that belongs to a function, and runs
// when that returns.
func (in *interp) returnTrap(f *frame) state.Key { return in.shadow(f, state.KeyExitTrap) }

// runAnytime follows text that may run at any time, as on a signal: now and at the end.
func (in *interp) runAnytime(action hole.Field) {
	in.Rare("a trap that may run at any time")
	in.hasTraps = true
	in.subshell(nil, state.Worlds{in.w}, func() state.Worlds { return in.runText(action.Text, state.Worlds{in.w}) })
	in.set(state.KeyOtherTraps, &state.Traps{Actions: append(in.trapActions(state.KeyOtherTraps), action.Text)})
}

// finish runs the traps of a shell that ends.
func (in *interp) finish(ws state.Worlds) state.Worlds {
	if !in.hasTraps {
		return ws
	}
	ws = in.join(slices.Clone(ws), in.runTraps(state.KeyOtherTraps, ws)) // the signal may never come
	return in.runTraps(state.KeyExitTrap, ws)
}

// runTraps runs and clears the actions under a key. Only an exit among them
// changes where control goes.
func (in *interp) runTraps(k state.Key, ws state.Worlds) state.Worlds {
	return in.each(nil, ws, func() state.Worlds {
		actions, before := in.trapActions(k), in.w
		in.set(k, nil)
		ws := state.Worlds{in.w}
		for _, action := range actions {
			for i := range ws {
				ws[i].Flow = state.Running
			}
			outer := in.inTrap
			in.inTrap = true
			ws = in.runText(action, ws)
			in.inTrap = outer
			for i, w := range ws {
				if w.Flow != state.Exiting {
					ws[i].Flow, ws[i].Status, ws[i].Loops = before.Flow, before.Status, before.Loops
				}
			}
		}
		return ws
	})
}

func (in *interp) trapActions(k state.Key) []string {
	t, ok := in.get(k).(*state.Traps)
	if !ok {
		return nil
	}
	in.Spend(2 * len(t.Actions))
	return slices.Clip(t.Actions)
}
