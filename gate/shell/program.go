package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
	"github.com/shgate/shgate/gate/shell/internal/tool"
	"github.com/shgate/shgate/gate/shell/internal/wrapper"
)

// program runs an executable file.
func (in *interp) program(argv []hole.Field) state.Worlds {
	name := argv[0].Text
	base, args := hole.Base(name), argv[1:]
	if !hole.Known(base) {
		return in.unknownProgram(argv)
	}
	if strings.Contains(name, "/") && !in.watches(base, false) {
		if ws, ok := in.executable(argv); ok {
			return ws
		}
	}
	in.record(argv)
	if in.isLeaf(base) {
		s := in.opaque(argv)
		if in.w.Shell.Get(state.KeyStdin) != nil && slices.ContainsFunc(args, namesInput) {
			process{in}.MayLeaveInput(in.drain("0"))
		}
		return in.done(s)
	}
	if shells := dialect.Named(base); shells != 0 {
		in.guessWithSources(argv)
		return in.childShell(shells, argv)
	}
	switch base {
	case "test", "[":
		return in.done(in.testCommand(base, args))
	case "echo", "printf":
		if len(args) != 1 || !call.OneOf(args[0].Text, "--help --version") { // GNU's answers
			return in.done(in.print(dialect.Coreutils.In, base, args))
		}
	case "which":
		return in.done(in.which(args, true))
	}
	// A tool's complaints are not modelled, nor where they come among its output.
	if _, errorsUsed := in.openOn(state.KeyStderr); errorsUsed && call.OneOf(base, "cat tee head tail basename dirname realpath readlink") {
		in.Rare("the errors of a tool")
	}
	if s, ok := tool.Run(process{in}, base, args); ok {
		if call.OneOf(base, "mktemp mkdir rm rmdir cp mv ln install") {
			in.writeUnknownStderr()
		}
		return in.done(s)
	}
	if plan, ok := wrapper.Read(process{in}, base, args); ok {
		in.guessWithSources(argv)
		return in.runPlan(plan)
	}
	if slices.Contains(in.opts.Wrappers, base) {
		return in.runPlan(wrapper.Named(process{in}, args))
	}
	return in.foreign(argv)
}

// namesInput reports whether an argument may ask a program to read its input.
func namesInput(f hole.Field) bool {
	return strings.HasSuffix(f.Text, "-") && f.Text != "--" || strings.HasSuffix(f.Text, "stdin")
}

func (in *interp) isLeaf(program string) bool { return in.opts.Leaf != nil && in.opts.Leaf(program) }

// foreign runs a program that is not modelled. It may read its input, and may
// be a wrapper.
func (in *interp) foreign(argv []hole.Field) state.Worlds {
	for _, c := range wrapper.Suspects(process{in}, hole.Base(argv[0].Text), argv[1:]) {
		in.guessing(func() state.Worlds {
			in.prepare(c)
			if dialect.Named(hole.Base(c.Args[0].Text)) != 0 {
				return in.program(c.Args)
			}
			in.record(c.Args)
			return in.done(status.Unknown)
		})
	}
	s := in.opaque(argv)
	if in.w.Shell.Get(state.KeyStdin) != nil {
		process{in}.MayLeaveInput(in.drain("0"))
	}
	return in.done(s)
}

// opaque stands for a program of which only the resolver may know more.
func (in *interp) opaque(argv []hole.Field) status.Code {
	text, ok := in.resolve(argv)
	if !ok {
		in.write(hole.Unknown)
		in.writeUnknownStderr()
		return status.Unknown
	}
	in.write(text)
	return status.Success
}

// runPlan runs the commands of a wrapper.
func (in *interp) runPlan(plan wrapper.Plan) state.Worlds {
	in.inexact("a wrapper may not run its command")
	in.writeUnknownStderr()
	prints := func(c wrapper.Command) bool { return len(c.Args) > 0 && call.OneOf(c.Args[0].Text, "echo printf") }
	// What is printed any number of times may be printed once.
	if plan.Repeats && plan.Output == "" && (in.w.Shell.Get(state.KeyStdout) == nil || !slices.ContainsFunc(plan.Commands, prints) || in.Choose(2) == 0) {
		plan.Output = hole.Unknown
	}
	if plan.Output != "" {
		in.write(plan.Output)
	}
	ws := state.Worlds{in.w}
	for _, c := range plan.Commands {
		ws = in.subshell(nil, ws, func() state.Worlds {
			if plan.Output != "" && (!plan.Repeats || !prints(c) || in.Choose(2) == 0) {
				in.set(state.KeyStdout, nil)
			}
			if plan.TakesInput {
				in.set(state.KeyStdin, nil)
			}
			in.prepare(c)
			return in.run(c.Args, onlyPrograms)
		})
	}
	return ws.WithStatus(status.Unknown)
}

// prepare gives a subprocess the directory and environment of a wrapper's command.
func (in *interp) prepare(c wrapper.Command) {
	in.guess = in.guess || c.Guess
	if c.Dir != "" {
		in.set(state.KeyDir, state.WorkDir(in.abs(c.Dir)))
	}
	if c.ClearEnv {
		for _, name := range in.envNames {
			if slices.ContainsFunc(in.w.Shell.Get(in.keys.Find(state.Variables, name)), state.InEnv) {
				in.unsetVar(name)
			}
		}
		for _, k := range in.exportedFunctions {
			in.set(k, nil)
		}
		in.setFlag(state.CleanEnv, true)
	}
	for _, name := range c.Unset {
		in.unsetVar(name)
	}
	for _, assignment := range c.Set {
		name, text, _ := strings.Cut(assignment, "=")
		in.setVar(name, &state.Variable{Text: text, Attrs: state.Exported})
	}
}

// unknownProgram follows a command whose name is not known. It may be nothing
// at all, a wrapper or a shell; what it would then run is a guess.
func (in *interp) unknownProgram(argv []hole.Field) state.Worlds {
	if ws, ok := in.executable(argv); ok {
		return ws
	}
	if file := in.holes.Origin(argv[0].Text).File; file != "" && argv[0].Spread && len(argv) == 1 {
		return in.runFile(file)
	}
	if argv[0].MayVanish() && in.Choose(2) == 1 {
		return in.run(argv[1:], anyCommand)
	}
	switch argv[0].Text {
	case in.inheritedHole("SHELL"):
		return in.childShell(dialect.AnyShell, argv).MayFail()
	case in.inheritedHole("BASH"):
		return in.childShell(dialect.Bash, argv).MayFail()
	}
	if in.runsUnknown("an unknown command") {
		return in.anything()
	}
	in.record(argv)
	if source := in.holes.Origin(argv[0].Text).Source; len(argv) == 1 && isAssignmentWord(source) && in.Choose(2) == 1 {
		return in.runText(trimSource(source), state.Worlds{in.w})
	}
	in.guessSource(argv)
	if rest := hole.Strip(argv[0].Text); in.watches(hole.Base(rest), false) {
		in.record(slices.Concat([]hole.Field{{Text: rest}}, argv[1:]))
	}
	if len(argv) > 1 {
		in.guessing(func() state.Worlds {
			if first := argv[1].Text; strings.HasPrefix(first, "-") && !strings.HasPrefix(first, "--") && strings.HasSuffix(first, "c") {
				return in.childShell(dialect.Sh, argv)
			}
			return in.run(argv[1:], onlyPrograms)
		})
		argv = slices.Delete(slices.Clone(argv), 1, 2) // that word has had its turn
	}
	return in.foreign(argv)
}

// guessing follows what may not run at all, for its calls alone.
func (in *interp) guessing(body func() state.Worlds) {
	w, guess := in.w, in.guess
	in.guess = true
	in.subshell(nil, state.Worlds{w}, body)
	in.w, in.guess = w, guess
}
