package shell

import (
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// The analysis is exact only for a core of forms; see core.go. At the first other
// form a world divides in two, which stay apart until that process ends.
//
// The guessing world goes on with the model's best guess, so that a forbidden call
// is still seen. The blind world stands for whatever else may happen; see blind.go.

// Rare notes a form that is not modelled exactly, and reports whether this is the
// blind world.
func (in *interp) Rare(form string) bool {
	in.rareForms++
	if in.w.Mode == state.Exact {
		in.inexact(form + " is not modelled exactly")
		in.w.Mode = state.Guessing
		if in.Choose(2) == 1 {
			in.goBlind()
			if in.file != "" { // there a guess decides nothing, and may mislead the rules
				in.w.Mode = state.Lost
				in.anything()
			}
		}
	}
	return in.blind()
}

// runsUnknown is [interp.Rare] for text or a command that is not known. The text
// around it is not in doubt, so a world that it makes blind is lost.
func (in *interp) runsUnknown(form string) bool {
	exact := in.w.Mode == state.Exact
	blind := in.Rare(form)
	if blind && exact {
		in.w.Mode = state.Lost
	}
	return blind
}

// rareIn is [interp.Rare] for a form that is rare only in some shells.
func (in *interp) rareIn(shells dialect.Set, form string) bool { return in.is(shells) && in.Rare(form) }

// mayFail notes an error that the running command may meet. Shells differ too much
// on errors for any to be modelled.
func (in *interp) mayFail() { in.Rare("an error") }

// afterGuess returns what may follow a command with a rare form. Its status is
// unknown. If it jumps it may also fail to, and if not it may end a subshell.
func (in *interp) afterGuess(ws state.Worlds) state.Worlds {
	var others state.Worlds
	for i, w := range ws {
		ws[i].Status, w.Status = status.Unknown, status.Unknown
		switch {
		case w.Flow != state.Running:
			w.Flow, w.Loops = state.Running, 0
		case in.nested && w.Shell.Get(state.KeyStdout) == nil: // output that is cut short would pass for certain
			w.Flow = state.Exiting
		}
		others = in.join(others, state.Worlds{w})
	}
	return in.join(ws, others)
}

// confined runs a program, or a builtin that only prints. What is rare in it
// leaves the shell as sure as it was.
func (in *interp) confined(run func() state.Worlds) state.Worlds {
	before, forms := in.w, in.rareForms
	ws := run()
	for i := range ws {
		if in.rareForms > forms || ws[i].Mode != before.Mode {
			ws[i].Shell, ws[i].Mode, ws[i].Status = before.Shell, before.Mode, status.Unknown
		}
	}
	in.w.Shell, in.w.Mode, in.rareForms = before.Shell, before.Mode, forms
	return ws
}

// rareStep is [interp.Rare] for a compound command, whose parts are steps of their own.
func (in *interp) rareStep(ws state.Worlds, form string) state.Worlds {
	return in.each(nil, ws, func() state.Worlds {
		in.Rare(form)
		in.rareForms = 0 // nothing has run yet
		return state.Worlds{in.w}
	})
}
