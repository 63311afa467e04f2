package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// A lookup says what a command's name may mean.
type lookup uint8

const (
	anyCommand  lookup = iota
	noFunctions        // after "command"
	onlyPrograms
)

// simple runs a simple command.
func (in *interp) simple(c *syntax.CallExpr, redirs []*syntax.Redirect) state.Worlds {
	if text, ok := in.misparsed(c); ok {
		in.Rare("this command")
		return in.redirected(redirs, func() state.Worlds { return in.runText(text, state.Worlds{in.w}) })
	}
	if ws, ok := in.aliased(c, redirs); ok {
		return ws
	}
	in.substituted = status.Success
	if len(c.Args) == 0 && (in.stage != nil && in.stage.Cmd == c || len(redirs) > 0) {
		in.Rare("an assignment in a pipeline, or with redirections,")
	}
	if len(redirs) > 0 && slices.ContainsFunc(c.Assigns, func(a *syntax.Assign) bool { return strings.ContainsAny(in.src.TextOf(a), "(`") }) {
		in.Rare("a substitution in an assignment beside a redirection") // shells differ on which comes first
	}
	if len(redirs) > 0 && slices.ContainsFunc(c.Args, namesDescriptor) {
		in.rareIn(dialect.Zsh, "{name} before a redirection")
	}
	outer := in.inStageWords
	in.inStageWords = outer || in.stageReads && in.stage.Cmd == c
	argv := in.fields(c.Args)
	in.inStageWords = outer
	if slices.ContainsFunc(c.Args, equalsSigns) && in.is(dialect.Zsh) && in.Choose(2) == 1 {
		in.fatal()
	}
	if in.w.Flow != state.Running {
		return in.done(status.Nonzero)
	}
	if len(argv) != 1 || argv[0].Text != "exec" {
		return in.withLastWord(argv, in.redirected(redirs, func() state.Worlds { return in.withAssignments(c.Assigns, argv) }))
	}
	in.Rare("exec with redirections alone")
	_, opened := in.redirect(redirs)
	in.recordWrites(opened, nil, nil)
	return in.withAssignments(c.Assigns, argv)
}

// withLastWord sets $_ after a command. The shells differ on when they do.
func (in *interp) withLastWord(argv []hole.Field, ws state.Worlds) state.Worlds {
	if !in.hasLastWord || len(argv) == 0 || in.blind() {
		return ws
	}
	last := state.Slot{&state.Variable{Text: in.Derive(argv[len(argv)-1].Text, nil)}}
	for i := range ws {
		ws[i].Shell = ws[i].Shell.With(in.keys.Intern(state.Variables, "_"), last)
	}
	return ws
}

// misparsed returns the meaning of !(command), which the parser takes for a pattern,
// and of zsh's repeat, which it takes for a program.
func (in *interp) misparsed(c *syntax.CallExpr) (text string, ok bool) {
	if len(c.Args) > 2 && c.Args[0].Lit() == "repeat" && in.is(dialect.Zsh) {
		return "while repeat " + in.src.TextOf(c.Args[1]) + "; do " + in.src.Between(c.Args[2].Pos(), c.End()) + "\ndone", true
	}
	if len(c.Args) != 1 || len(c.Args[0].Parts) != 1 {
		return "", false
	}
	glob, ok := c.Args[0].Parts[0].(*syntax.ExtGlob)
	if !ok || glob.Op != syntax.GlobExcept {
		return "", false
	}
	return "! ( " + glob.Pattern.Value + "\n)", true
}

// run runs a command, given as its fields.
func (in *interp) run(argv []hole.Field, how lookup) state.Worlds {
	if len(argv) == 0 || in.w.Flow != state.Running {
		return in.done(status.Success)
	}
	in.enter()
	defer func() { in.depth-- }()
	name := argv[0].Text
	if in.blind() && !hole.Known(name) {
		return in.anything()
	}
	if how == anyCommand {
		if fn := in.function(name); fn != nil {
			return in.callFunction(fn, argv[1:])
		}
	}
	switch {
	case how == onlyPrograms:
	case call.OneOf(name, builtins):
		return in.builtin(name, argv[1:])
	case len(name) > 1 && (name[0] == '=' || name[0] == '{') && in.is(dialect.Zsh):
		if in.Rare("this name of a command") {
			return in.anything()
		}
		return in.run(zshWords(argv), how)
	case !hole.Known(hole.Base(name)):
		return in.unknownProgram(argv)
	case name == "[[":
		return in.commandNotFound()
	}
	return in.confined(func() state.Worlds { return in.program(argv) })
}
