package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

// withAssignments runs a command, which may be empty, after those before it.
func (in *interp) withAssignments(assigns []*syntax.Assign, argv []hole.Field) state.Worlds {
	if len(argv) == 0 {
		for _, a := range assigns {
			in.assignment(a)
			if a.Name.Value == "PS4" {
				in.tracePrompt()
			}
		}
		return in.done(in.substituted)
	}
	return in.assigned(assigns, argv[0].Text, func() state.Worlds { return in.run(argv, anyCommand) })
}

// assigned runs a command with the assignments that stand before its name.
func (in *interp) assigned(assigns []*syntax.Assign, name string, run func() state.Worlds) state.Worlds {
	in.Spend(16 * len(assigns))
	// Only bash is sure to export them for a builtin that runs commands.
	exports := len(assigns) == 0 || !call.OneOf(name, "eval . source") || in.is(dialect.Bash) || in.Choose(2) == 0
	var saved []state.Binding
	for _, a := range assigns {
		saved = append(saved, in.save(in.keys.Intern(state.Variables, a.Name.Value)))
		in.assignment(a)
		if exports {
			in.setAttrs(a.Name.Value, state.Exported, 0)
		}
	}
	if in.w.Flow != state.Running {
		return in.failedBeforeRun().Restore(saved)
	}
	if len(saved) > 0 && call.OneOf(name, "export local declare typeset readonly unset set shift command builtin let getopts hash alias wait") {
		if in.Rare("an assignment before this builtin") {
			return run()
		}
	}
	if len(saved) > 0 && in.keepsAssignments(name) {
		return unexported(run(), saved, name)
	}
	return run().Restore(saved)
}

// keepsAssignments reports whether those before a command outlast it.
func (in *interp) keepsAssignments(command string) bool {
	if fn := in.function(command); fn != nil {
		return !fn.decl.RsrvWord && in.is(dialect.Ksh)
	}
	switch command {
	case ":", ".", "eval", "set", "shift", "trap", "unset", "times", "break", "continue", "return", "exit", "readonly":
		return in.flag(state.Posix) || in.is(dialect.Dash|dialect.Ksh)
	case "exec":
		return in.flag(state.Posix) || !in.is(dialect.Bash)
	case "export", "typeset":
		return in.is(dialect.Dash|dialect.Ksh) || in.Choose(2) == 1 // elsewhere only if it names them
	}
	return false
}

// unexported takes back the export of variables that were set for a command.
func unexported(ws state.Worlds, saved []state.Binding, command string) state.Worlds {
	for _, b := range saved {
		if command == "export" || slices.ContainsFunc(b.Slot, state.InEnv) {
			continue
		}
		for i, w := range ws {
			var kept state.Slot
			for _, v := range w.Shell.Get(b.Key) {
				if old, ok := v.(*state.Variable); ok {
					plain := *old
					plain.Attrs &^= state.Exported
					v = &plain
				}
				kept = append(kept, v)
			}
			ws[i].Shell = w.Shell.With(b.Key, kept)
		}
	}
	return ws
}
