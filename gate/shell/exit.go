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

// mayExit goes both ways at an error that may end the given shells. Nothing in
// the text says that it will, so that path runs traps and puts the status in
// doubt, and its state is dropped.
func (in *interp) mayExit(shells dialect.Set) {
	in.inexact("an error may end the shell")
	if in.w.Flow == state.Running && in.exitShows(in.w) && in.is(shells) && in.Choose(2) == 1 {
		in.Spend(16)
		in.w.Flow = state.Failing
	}
}

// mayAbort is [interp.mayExit] for an error that, inside eval, ends only that.
func (in *interp) mayAbort(shells dialect.Set) {
	if in.inEval && in.w.Flow == state.Running && in.is(shells) && in.Choose(2) == 1 {
		in.w.Flow = state.Aborting
	}
	in.mayExit(shells)
}

// fatal ends the shell with an error that is certain.
func (in *interp) fatal() {
	in.writeUnknownStderr()
	in.w.Flow = state.Exiting
	if in.inEval && !in.is(dialect.Dash) && in.Choose(2) == 1 {
		in.w.Flow = state.Aborting
	}
}

// resumable runs eval, source or command, after an error in which the shell may go on.
func (in *interp) resumable(run func() state.Worlds) state.Worlds {
	resumes, inEval := in.resumes, in.inEval
	in.resumes, in.inEval = true, true
	ws := run()
	in.resumes, in.inEval = resumes, inEval
	return in.join(ws, resumed(ws))
}

func aborted(w state.World) bool { return w.Flow == state.Aborting }

// resumed returns a running copy of each world that an error has aborted.
func resumed(ws state.Worlds) (out state.Worlds) {
	for _, w := range ws {
		if aborted(w) {
			w.Flow, w.Status = state.Running, status.Nonzero
			out = append(out, w)
		}
	}
	return out
}

// withoutErrors returns the worlds of a process as its parent sees them. Of a
// path that an error ended, all that is kept is that status and output are in doubt.
func (in *interp) withoutErrors(ws state.Worlds) state.Worlds {
	failing := func(w state.World) bool { return w.Flow >= state.Failing }
	if !slices.ContainsFunc(ws, failing) {
		return ws
	}
	return in.doubtOutput(ws.WithoutErrors())
}

// doubtOutput notes that what the worlds have printed may be any other text.
func (in *interp) doubtOutput(ws state.Worlds) state.Worlds {
	for i, w := range ws {
		for _, v := range w.Shell.Get(state.KeyStdout) {
			target, _ := v.(state.Descriptor)
			if k := in.keys.Find(state.Paths, string(target)); w.Files.Get(k) != nil {
				ws[i].Files = ws[i].Files.With(k, w.Files.Get(k).Union(state.Slot{state.UnknownFile}))
			}
		}
	}
	return ws
}

// failedBeforeRun ends a command after an error in its redirections or assignments.
// Some shells meet that in the new process, and go on.
func (in *interp) failedBeforeRun() state.Worlds {
	ws := in.done(status.Nonzero)
	if w := in.w; w.Flow == state.Exiting {
		w.Flow = state.Running
		return append(ws, w)
	}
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
	if len(args) > 1 || !n.known || n.n < 1 && (name == "break" || name == "continue") {
		in.mayFail()
	}
	w := in.w
	switch {
	case in.havocRun:
	case name == "exit":
		w.Flow = state.Exiting
	case name == "return" && (in.frame != nil || in.sourced):
		w.Flow = state.Returning
	case name == "return":
		s = status.Nonzero
		if !in.is(dialect.Bash) {
			w.Flow, s = state.Exiting, status.Unknown
		}
	case in.loop == ownLoop || in.loop == outerLoop && in.Choose(2) == 1:
		w.Flow, w.Loops, s = state.Breaking, max(min(int(n.n), in.loops), 1), status.Success
		if name == "continue" {
			w.Flow = state.Continuing
		}
	default:
		in.mayFail() // there is no loop
		s = status.Unknown
	}
	w.Status = s
	return state.Worlds{w}
}
