package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// withAssignments runs a command, which may be empty, after those before it.
func (in *interp) withAssignments(assigns []*syntax.Assign, argv []field) worlds {
	if len(argv) == 0 {
		for _, a := range assigns {
			in.assignment(a)
			if a.Name.Value == "PS4" {
				in.tracePrompt()
			}
		}
		return in.done(in.substituted)
	}
	in.spend(16 * len(assigns))
	var saved []binding
	for _, a := range assigns {
		saved = append(saved, in.save(in.key(variables, a.Name.Value)))
		in.assignment(a)
		in.mark(a.Name.Value, exported, 0)
	}
	if in.w.flow != running {
		return in.failedApart().restore(saved)
	}
	if len(saved) > 0 && in.keepsAssignments(argv[0].text) {
		return in.run(argv, anyCommand).unexported(saved, argv[0].text)
	}
	return in.run(argv, anyCommand).restore(saved)
}

// keepsAssignments reports whether those before a command outlast it.
func (in *interp) keepsAssignments(command string) bool {
	if v := in.get(in.find(functions, command)); v != nil && v.fn != nil {
		return !v.fn.decl.RsrvWord && in.is(ksh)
	}
	switch command {
	case ":", ".", "eval", "set", "shift", "trap", "unset", "times", "break", "continue", "return", "exit", "readonly":
		return in.on(keyPosix) || in.is(dash|ksh)
	case "exec":
		return in.on(keyPosix) || !in.is(bash)
	case "export", "typeset":
		return in.is(dash|ksh) || in.choose(2) == 1 // elsewhere only if it names them
	}
	return false
}

// unexported takes back the export of variables that were set for a command.
func (ws worlds) unexported(saved []binding, command string) worlds {
	for _, b := range saved {
		if command == "export" || slices.ContainsFunc(b.slot, (*value).handed) {
			continue
		}
		for i, w := range ws {
			var kept slot
			for _, v := range w.shell.get(b.key) {
				if v != nil {
					v = new(*v)
					v.attrs &^= exported
				}
				kept = append(kept, v)
			}
			ws[i].shell = w.shell.with(b.key, kept)
		}
	}
	return ws
}
