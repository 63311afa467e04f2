package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/printer"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
	"github.com/shgate/shgate/gate/shell/internal/tool"
)

// shellsWithout returns the shells in which a command of the others does not exist.
func shellsWithout(builtin string) dialect.Set {
	switch builtin {
	case "source", "typeset", "let":
		return dialect.Dash
	case "local":
		return dialect.Ksh
	case "builtin":
		return dialect.Dash
	case "declare", "pushd", "popd", "dirs":
		return dialect.Dash | dialect.Ksh
	case "mapfile", "readarray", "shopt":
		return dialect.Dash | dialect.Zsh | dialect.Ksh
	case "print", "whence", "integer", "float":
		return dialect.Bash | dialect.Dash
	case "nameref":
		return dialect.Bash | dialect.Dash | dialect.Zsh
	case "setopt", "unsetopt", "noglob", "nocorrect", "repeat", "emulate", "-", "unfunction", "zparseopts", "getln":
		return dialect.Bash | dialect.Dash | dialect.Ksh
	}
	return 0
}

// builtin runs one of the [builtins].
func (in *interp) builtin(name string, args []hole.Field) state.Worlds {
	if missing := shellsWithout(name); missing != 0 && !in.blind() && in.is(missing) {
		return in.commandNotFound()
	}
	if !plainBuiltin(name, args) {
		in.Rare("this use of " + name)
	}
	runs := call.OneOf(name, "eval . source emulate trap alias command builtin exec noglob nocorrect -")
	switch {
	case in.blind() && runs && !hole.Known(hole.Join(args, "")):
		return in.anything()
	case runs:
		return in.control(name, args)
	case call.OneOf(name, "cd chdir pushd popd"):
		return in.done(in.changeDir(name, args))
	case in.blind():
		return in.blindBuiltin(args)
	case call.OneOf(name, "exit return break continue"):
		return in.jump(name, args)
	case name == "echo" || name == "printf" && (len(args) <= 2 || args[0].Text != "-v"):
		return in.confined(func() state.Worlds { return in.done(in.print(in.printer(), name, args)) })
	}
	s := status.Success
	switch name {
	case ":":
	case "print":
		if opts, _ := getopt.Parse(args, "ufv", ""); !opts.Only("nrlR") || opts.Has("l", "R") && in.is(dialect.Ksh) {
			in.clobber("this option of print", args, args)
		} else {
			in.write(in.printer().Print(args))
		}
	case "printf":
		s = in.printToVariable(args[1].Text, args[2:])
	case "true", "false", "pwd":
		s, _ = tool.Run(process{in}, name, args)
	case "test", "[":
		s = in.testCommand(name, args)
	case "set":
		in.setBuiltin(args)
	case "shopt", "setopt", "unsetopt":
		s = in.shopt(name, args)
	case "shift":
		s = in.shift(args)
		if s != status.Success {
			in.mayExit(dialect.Dash | dialect.Ksh)
		}
	case "export", "local", "declare", "typeset", "readonly", "nameref", "integer", "float":
		s = in.declareFields(name, args)
	case "unset":
		in.unset(args)
	case "unfunction":
		in.unset(slices.Concat(hole.Words("-f"), args))
	case "zparseopts", "getln":
		in.clobber(name, args, in.params())
	case "read":
		s = in.readLine(args)
	case "mapfile", "readarray":
		in.mapfile(args)
	case "getopts":
		s = in.getopts(args)
	case "let":
		for _, arg := range args {
			s = in.unlessTainted(in.arithText(arg.Text).truth())
		}
	case "unalias":
		s = in.unalias(args)
	case "type", "whence":
		s = in.which(args, name == "whence" || len(args) > 0 && call.OneOf(args[0].Text, "-p -P"))
	case "kill":
		s = in.opaque(nil)
		in.mayExit(dialect.AnyShell)
	default:
		s = in.opaque(nil)
	}
	return in.done(s)
}

// clobber stands for a builtin that is not modelled. It may print some sources,
// or put them in any variable that its arguments name.
func (in *interp) clobber(construct string, args, sources []hole.Field) {
	text := in.unmodelled(construct, strings.Join(hole.Texts(sources), " "))
	in.write(text)
	for _, f := range args {
		name := leadingName(f.Text[strings.LastIndexByte(f.Text, '=')+1:])
		if syntax.ValidName(name) && in.attrsOf(name)&state.ReadOnly == 0 {
			in.assign(name, in.Derive(in.scalar(name)+"\n"+text, nil))
		}
	}
}

// control runs the builtins that run other commands, now or later.
func (in *interp) control(name string, args []hole.Field) state.Worlds {
	switch name {
	case "eval":
		if len(args) > 0 && strings.HasPrefix(args[0].Text, "-") {
			in.Rare("an option of eval")
			_, args = getopt.Parse(args, "", "")
		}
		return in.evaluating(func() state.Worlds { return in.runText(hole.Join(typedFields(args), " "), state.Worlds{in.w}) })
	case ".", "source":
		return in.evaluating(func() state.Worlds { return in.source(args) })
	case "emulate":
		return in.emulate(args)
	case "trap":
		return in.trap(args)
	case "alias":
		if in.blind() {
			return in.anything() // any later word may be one
		}
		return in.done(in.alias(args))
	case "command":
		opts, rest := getopt.Parse(args, "", "")
		if opts.Has("v", "V") {
			return in.done(in.which(rest, opts.Has("v")))
		}
		if len(opts) > 0 || len(rest) > 0 && call.OneOf(rest[0].Text, builtins) {
			in.Rare("this use of command")
		}
		return in.run(rest, noFunctions)
	case "builtin":
		if len(args) > 0 && call.OneOf(args[0].Text, builtins) {
			return in.run(args, noFunctions)
		}
		return in.done(in.opaque(nil))
	case "exec":
		return in.exec(args)
	}
	return in.run(typedFields(args), anyCommand)
}

// typedFields takes patterns to have matched no file.
func typedFields(args []hole.Field) []hole.Field {
	args = slices.Clone(args)
	for i, f := range args {
		if f.Glob != "" {
			args[i] = hole.Split(f.Glob)
		}
	}
	return args
}

func (in *interp) exec(args []hole.Field) state.Worlds {
	_, args = getopt.Parse(args, "a", "")
	if len(args) == 0 {
		return in.done(status.Success)
	}
	how := onlyPrograms
	if in.w.Shell.Get(in.keys.Find(state.Functions, args[0].Text)) != nil && in.is(dialect.Zsh|dialect.Ksh) {
		how = anyCommand
	}
	ws := in.run(args, how)
	if anySet(args) == status.Success {
		for i := range ws {
			ws[i].Flow = state.Exiting
			if in.watches(hole.Base(args[0].Text), false) { // any other may be missing, and then the trap runs
				ws[i].Shell = ws[i].Shell.With(state.KeyExitTrap, nil)
			}
		}
	}
	return ws
}

func (in *interp) shift(args []hole.Field) status.Code {
	params, n := in.params(), number{1, true}
	if len(args) > 0 {
		n = decimal(args[0].Text)
	}
	if !n.known || n.n < 0 {
		// Any tail may be left. A spread at the end stands for the empty one too.
		tails := len(params) + 1
		if len(params) > 0 && params[len(params)-1].MayVanish() {
			tails--
		}
		in.setParams(params[in.Choose(tails):])
		return status.Unknown
	}
	if spread := slices.IndexFunc(params, func(f hole.Field) bool { return f.Spread }); spread >= 0 && int64(spread) < n.n {
		in.setParams(params[spread:])
		return status.Unknown
	}
	if n.n > int64(len(params)) {
		in.mayFail()
		return status.Nonzero
	}
	in.setParams(params[n.n:])
	return status.Success
}

// which prints where programs are, or something about them.
func (in *interp) which(args []hole.Field, paths bool) status.Code {
	for _, arg := range args {
		switch {
		case call.OneOf(arg.Text, "-p -P"):
		case !paths || !hole.Known(arg.Text):
			in.write(hole.Unknown)
		case strings.Contains(arg.Text, "/") || in.get(in.keys.Find(state.Functions, arg.Text)) != nil:
			in.write(in.Derive(arg.Text, nil))
		case in.watches(arg.Text, true) && !call.OneOf(arg.Text, "echo printf test true false pwd cd"), dialect.Named(arg.Text) != 0:
			in.write(hole.BinDir + "/" + arg.Text + "\n")
		default:
			in.write(hole.Unknown)
		}
	}
	return status.Unknown
}

// print is echo and printf, whether a shell's or a program.
func (in *interp) print(p printer.Printer, name string, args []hole.Field) status.Code {
	_, errorsUsed := in.openOn(state.KeyStderr)
	if (process{in}).OutputUsed() && !plainPrinting(name, args) || name == "printf" && errorsUsed {
		in.Rare("printing this")
	}
	if name == "echo" {
		in.write(p.Echo(args))
		return status.Success
	}
	text, s := p.Printf(in, args)
	in.write(text)
	return s
}

// printToVariable is printf -v.
func (in *interp) printToVariable(name string, args []hole.Field) status.Code {
	if !plainPrinting("printf", args) || len(args) > 2 {
		in.Rare("printing this")
	}
	if in.is(dialect.Dash) {
		in.writeUnknownStderr()
		return status.Nonzero
	}
	text, s := in.printer().Printf(in, args)
	in.assign(name, text)
	return s
}

func (in *interp) printer() printer.Printer { return in.is }
