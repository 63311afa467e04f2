package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

func (in *interp) trap(args []field) worlds {
	if len(args) > 0 && args[0].text == "--" {
		args = args[1:]
	}
	if len(args) == 1 && !in.is(ksh) {
		args = []field{{text: "-"}, args[0]}
	}
	if len(args) == 0 || args[0].text != "-" && strings.HasPrefix(args[0].text, "-") {
		return in.done(in.opaque(nil))
	}
	in.hasTraps = true
	action, s := args[0], success
	for _, signal := range args[1:] {
		name := signal.text
		if upper := strings.ToUpper(name); upper != name && !in.is(zsh) {
			name = upper
		}
		if call.OneOf(name, "EXIT SIGEXIT 0") {
			in.trapExit(action.text)
			continue
		}
		if action.text != "-" {
			in.mayRun(action)
		}
		s = either // the shell may not know the signal
	}
	return in.done(s)
}

func (in *interp) trapExit(action string) {
	k := keyExitTrap
	if f := in.frame; f != nil && !f.forked && (in.is(zsh) || f.fn.decl.RsrvWord && in.is(ksh)) {
		k, f.trapped = in.returnTrap(f), true
	}
	if action == "-" {
		in.set(k, nil)
	} else {
		in.set(k, &value{text: action})
	}
}

// returnTrap is the key of an EXIT trap that belongs to a function, and runs
// when that returns.
func (in *interp) returnTrap(f *frame) key { return in.shadow(f, keyExitTrap) }

// mayRun follows text that may run at any time, as on a signal: now and at the end.
func (in *interp) mayRun(action field) {
	in.hasTraps = true
	in.subshell(nil, worlds{in.w}, func() worlds { return in.runText(action.text, worlds{in.w}) })
	in.set(keyOtherTraps, list(append(in.get(keyOtherTraps).fields(), action)))
}

// finish runs the traps of a shell that ends.
func (in *interp) finish(ws worlds) worlds {
	if !in.hasTraps {
		return ws
	}
	ws = in.meet(slices.Clone(ws), in.runTraps(keyOtherTraps, ws)) // the signal may never come
	return in.runTraps(keyExitTrap, ws)
}

// runTraps runs and clears the actions under a key. Only an exit among them
// changes where control goes.
func (in *interp) runTraps(k key, ws worlds) worlds {
	return in.each(nil, ws, func() worlds {
		actions, before := in.get(k).fields(), in.w
		in.set(k, nil)
		ws := worlds{in.w}
		for _, action := range actions {
			for i := range ws {
				ws[i].flow = running
			}
			ws = in.runText(action.text, ws)
			for i, w := range ws {
				if w.flow < exiting {
					ws[i].flow, ws[i].status, ws[i].loops = before.flow, before.status, before.loops
				}
			}
		}
		return ws
	})
}
