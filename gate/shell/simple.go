package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A lookup says what a command's name may mean.
type lookup uint8

const (
	anyCommand  lookup = iota
	noFunctions        // after "command"
	onlyPrograms
)

// simple runs a simple command.
func (in *interp) simple(c *syntax.CallExpr, redirs []*syntax.Redirect) worlds {
	if text, ok := in.misparsed(c); ok {
		return in.redirected(redirs, func() worlds { return in.runText(text, worlds{in.w}) })
	}
	if ws, ok := in.aliased(c, redirs); ok {
		return ws
	}
	in.substituted = success
	argv := in.fields(c.Args)
	if slices.ContainsFunc(c.Args, equalsSigns) && in.is(zsh) && in.choose(2) == 1 {
		in.w.flow = exiting
	}
	if in.w.flow != running {
		return in.done(nonzero)
	}
	if len(argv) != 1 || argv[0].text != "exec" {
		return in.redirected(redirs, func() worlds { return in.withAssignments(c.Assigns, argv) })
	}
	if _, opened := in.redirect(redirs); len(opened) > 0 {
		in.recordWrites(opened, nil, nil)
		in.mayExit(dash | ksh)
		return in.withAssignments(c.Assigns, argv).mayFail()
	}
	return in.withAssignments(c.Assigns, argv)
}

// misparsed returns the meaning of !(command), which the parser takes for a pattern.
func (in *interp) misparsed(c *syntax.CallExpr) (text string, ok bool) {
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
func (in *interp) run(argv []field, how lookup) worlds {
	if len(argv) == 0 || in.w.flow != running {
		return in.done(success)
	}
	in.enter()
	defer func() { in.depth-- }()
	name := argv[0].text
	if how == anyCommand {
		if v := in.get(in.find(functions, name)); v != nil && v.fn != nil {
			return in.callFunction(v.fn, argv[1:])
		}
	}
	if how != onlyPrograms {
		if ws, ok := in.builtin(name, argv[1:]); ok {
			return ws
		}
		if len(name) > 1 && (name[0] == '=' || name[0] == '{') && in.is(zsh) {
			return in.run(zshWords(argv), how)
		}
	}
	return in.program(argv)
}

// program runs an executable file.
func (in *interp) program(argv []field) worlds {
	argv = in.handedOver(argv)
	name := argv[0].text
	base := baseName(name)
	if !known(base) {
		return in.unknownProgram(argv)
	}
	if strings.Contains(name, "/") && !in.watches(base, false) {
		if ws, ok := in.executable(argv); ok {
			return ws
		}
	}
	in.record(argv)
	if shells := shellNamed(base); shells != 0 {
		return in.childShell(shells, argv)
	}
	if ws, ok := in.wrapped(base, argv[1:]); ok {
		return ws
	}
	if s, ok := in.tool(base, argv[1:]); ok {
		return in.done(s)
	}
	return in.done(in.opaque(argv))
}

// unknownProgram follows a command whose name is not known. It may be nothing
// at all, a wrapper or a shell; what it would then run is a guess.
func (in *interp) unknownProgram(argv []field) worlds {
	if ws, ok := in.executable(argv); ok {
		return ws
	}
	if argv[0].mayVanish() && in.choose(2) == 1 {
		return in.run(argv[1:], anyCommand)
	}
	switch argv[0].text {
	case in.inheritedHole("SHELL"):
		return in.childShell(anyShell, argv).mayFail()
	case in.inheritedHole("BASH"):
		return in.childShell(bash, argv).mayFail()
	}
	in.record(argv)
	in.guessSource(argv)
	if rest := bare(argv[0].text); in.watches(baseName(rest), false) {
		in.record(slices.Concat([]field{{text: rest}}, argv[1:]))
	}
	if len(argv) > 1 {
		in.guessing(func() worlds {
			if first := argv[1].text; strings.HasPrefix(first, "-") && !strings.HasPrefix(first, "--") && strings.HasSuffix(first, "c") {
				return in.childShell(sh, argv)
			}
			return in.run(argv[1:], onlyPrograms)
		})
	}
	in.write(unknown)
	in.complain()
	return in.done(either)
}

// guessing follows what may not run at all, for its calls alone.
func (in *interp) guessing(body func() worlds) {
	w, guess := in.w, in.guess
	in.guess = true
	in.subshell(nil, worlds{w}, body)
	in.w, in.guess = w, guess
}

// opaque stands for a program of which only the resolver may know more.
func (in *interp) opaque(argv []field) status {
	text, ok := in.resolve(argv)
	if !ok {
		in.write(unknown)
		in.complain()
		return either
	}
	in.write(text)
	return success
}
