package shell

import (
	"slices"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// A shell may end in the middle of its text: by set -e, or on an error. Such a
// path makes no further call, so it is followed only where it shows, in the
// status and output that a parent gets or in a trap.

func (in *interp) exitShows(w state.World) bool {
	return in.nested || w.Shell.Get(state.KeyExitTrap) != nil
}

// mayExit notes an error that may end the given shells.
func (in *interp) mayExit(shells dialect.Set) {
	in.inexact("an error may end the shell")
	if !in.exitShows(in.w) && !in.inEval || !in.is(shells) {
		return
	}
	// A subshell of a guessing world has no blind twin to tell its parent of the error.
	if in.w.Mode == state.Guessing && in.nested && in.Choose(2) == 1 {
		in.write(hole.Unknown)
		in.w.Flow = state.Exiting
	}
	in.mayFail()
}

// fatal ends the shell with an error that is certain.
func (in *interp) fatal() {
	in.writeUnknownStderr()
	if in.inEval || in.exitShows(in.w) || in.is(dialect.Ksh) {
		in.mayFail()
	}
	if !in.blind() {
		in.w.Flow = state.Exiting
	}
}

// evaluating runs eval or source, after an error in which the shell may go on.
func (in *interp) evaluating(run func() state.Worlds) state.Worlds {
	outer := in.inEval
	in.inEval = true
	ws := run()
	in.inEval = outer
	return ws
}

// errexit ends the worlds in which a command failed under set -e. Unless it is
// sure to apply to that kind of command, they also go on.
func (in *interp) errexit(ws state.Worlds, sure bool) state.Worlds {
	var ended state.Worlds
	for i, w := range ws {
		option := w.Shell.Get(state.Errexit)
		switch {
		case in.tested || w.Flow != state.Running || option == nil || w.Status == status.Success:
		case sure && w.Status != status.Unknown && len(option) == 1 && w.Mode == state.Exact && (in.frame != nil || in.inEval || in.stage != nil):
			// Shells differ on where the option applies.
			blind := in.rareStep(state.Worlds{w}, "set -e in a function or eval")
			ended = append(ended, slices.DeleteFunc(blind, func(w state.World) bool { return w.Mode < state.Blind })...)
			ws[i].Flow = state.Exiting
		case sure && w.Status != status.Unknown && len(option) == 1:
			ws[i].Flow = state.Exiting
		default:
			in.inexact("set -e may end the shell")
			if in.exitShows(w) {
				w.Flow, w.Status = state.Exiting, status.Nonzero
				ended = append(ended, w)
			}
		}
	}
	return append(ws, ended...)
}

// doubtErrexit notes that set -e may have been turned off.
func (in *interp) doubtErrexit() {
	if option := in.w.Shell.Get(state.Errexit); option != nil {
		in.w.Shell = in.w.Shell.With(state.Errexit, option.Union(nil))
	}
}

// A loopScope says where the nearest loop is, for break and continue.
type loopScope uint8

const (
	noLoop    loopScope = iota
	ownLoop             // in this function, file and shell
	outerLoop           // outside one of those, where only some shells look
)

func (r loopScope) acrossCall() loopScope {
	if r == noLoop {
		return r
	}
	return outerLoop
}

// jump is exit, return, break and continue.
func (in *interp) jump(name string, args []hole.Field) state.Worlds {
	n, s := number{1, true}, in.w.Status
	if len(args) > 0 {
		n, s = decimal(args[0].Text), status.Unknown
		if n.known && n.n >= 0 && n.n <= 0xFF {
			s = status.Code(n.n)
		}
	}
	loops := name == "break" || name == "continue"
	if loops && (in.loop != ownLoop || n.n > int64(in.loops)) || name == "return" && (in.frame == nil || in.frame.forked) && !in.sourced || n.n > 125 ||
		name == "exit" && (in.inTrap || in.frame != nil && in.hasTraps) {
		in.Rare("this jump")
	}
	w := in.w
	switch {
	case name == "exit":
		w.Flow = state.Exiting
	case name == "return" && (in.frame != nil || in.sourced):
		w.Flow = state.Returning
	case name == "return":
		w.Flow = state.Exiting
	case in.loop != noLoop:
		w.Flow, w.Loops, s = state.Breaking, max(min(int(n.n), in.loops), 1), status.Success
		if name == "continue" {
			w.Flow = state.Continuing
		}
	}
	w.Status = s
	return state.Worlds{w}
}
