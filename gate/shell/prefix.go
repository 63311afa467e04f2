package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// withAssignments runs a command, which may be empty, after those before it.
func (in *interp) withAssignments(assigns []*syntax.Assign, argv []hole.Field) state.Worlds {
	if len(argv) == 0 {
		for _, a := range assigns {
			in.assignment(a)
		}
		return in.done(in.substituted)
	}
	return in.assigned(assigns, argv[0].Text, func() state.Worlds { return in.run(argv, anyCommand) })
}

// assigned runs a command with the assignments that stand before its name.
func (in *interp) assigned(assigns []*syntax.Assign, name string, run func() state.Worlds) state.Worlds {
	in.Spend(16 * len(assigns))
	if len(assigns) > 0 && name != "read" && (call.OneOf(name, builtins) && name != "command" || in.function(name) != nil || mayBeNoCommand(name)) {
		in.Rare("an assignment before a builtin or function")
	}
	var saved []state.Binding
	for i, a := range assigns {
		if a.Append || in.usesEarlier(assigns[:i+1]) {
			in.Rare("this assignment before a command")
		}
		saved = append(saved, in.save(in.keys.Intern(state.Variables, a.Name.Value)))
		in.assignment(a)
		in.setAttrs(a.Name.Value, state.Exported, 0)
	}
	if in.w.Flow != state.Running {
		in.mayFail() // some shells meet the error in the new process, and go on
		in.w.Flow = state.Running
		return in.done(status.Nonzero).Restore(saved)
	}
	// In some shells the assignments outlast a special builtin or a function.
	if len(saved) > 0 && (in.blind() || (call.OneOf(name, specialBuiltins) || in.function(name) != nil || mayBeNoCommand(name)) && in.Choose(2) == 1) {
		return run()
	}
	return run().Restore(saved)
}

const specialBuiltins = ": . eval exec export readonly set shift trap typeset unset break continue return exit"

// usesEarlier reports whether the last of some assignments may read a variable that
// an earlier one sets. Before a command or in a declaration, shells differ on its value.
func (in *interp) usesEarlier(assigns []*syntax.Assign) bool {
	in.Spend(len(assigns))
	_, expansions, _ := strings.Cut(in.src.TextOf(assigns[len(assigns)-1]), "$")
	return slices.ContainsFunc(assigns[:len(assigns)-1], func(a *syntax.Assign) bool { return a.Name != nil && strings.Contains(expansions, a.Name.Value) })
}

// mayBeNoCommand reports whether a name may vanish, or be one more assignment, as 1=a is to zsh.
func mayBeNoCommand(name string) bool { return !hole.Known(name) || strings.Contains(name, "=") }
