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
	case "source", "typeset", "let", "[[":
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

// builtin runs a command of the shell's own, if name is one.
func (in *interp) builtin(name string, args []hole.Field) (state.Worlds, bool) {
	if missing := shellsWithout(name); missing != 0 && in.is(missing) {
		return in.commandNotFound(), true
	}
	if ws, ok := in.control(name, args); ok {
		return ws, true
	}
	if (name == "echo" || name == "printf") && (process{in}).OutputUsed() && !plainPrinting(name, args) || name == "print" {
		in.Rare("printing this")
	}
	s := status.Success
	switch name {
	case ":":
	case "echo":
		in.write(in.printer().Echo(args))
	case "print":
		if opts, _ := getopt.Parse(args, "ufv", ""); !opts.Only("nrlR") || opts.Has("l", "R") && in.is(dialect.Ksh) {
			in.clobber("this option of print", args, args)
		} else {
			in.write(in.printer().Print(args))
		}
	case "printf":
		s = in.printfBuiltin(args)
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
		in.Rare("let")
		for _, arg := range args {
			s = in.unlessTainted(in.arithText(arg.Text).truth())
		}
	case "alias":
		s = in.alias(args)
	case "unalias":
		s = in.unalias(args)
	case "cd", "chdir", "pushd", "popd":
		s = in.changeDir(name, args)
	case "type", "whence":
		s = in.which(args, name == "whence" || len(args) > 0 && call.OneOf(args[0].Text, "-p -P"))
	case "dirs":
		if len(args) > 0 && args[0].Text == "-c" {
			in.set(state.KeyDirStack, nil)
		}
		s = in.opaque(nil)
	case "kill":
		s = in.opaque(nil)
		in.mayExit(dialect.AnyShell)
	case "wait", "hash", "umask", "ulimit", "jobs", "disown":
		s = in.opaque(nil)
	default:
		return nil, false
	}
	return in.done(s), true
}

// clobber stands for a builtin that is not modelled. It may print some sources,
// or put them in any variable that its arguments name.
func (in *interp) clobber(construct string, args, sources []hole.Field) {
	in.mayFail()
	text := in.unmodelled(construct, strings.Join(hole.Texts(sources), " "))
	in.write(text)
	for _, f := range args {
		name := leadingName(f.Text[strings.LastIndexByte(f.Text, '=')+1:])
		if syntax.ValidName(name) && in.attrsOf(name)&state.ReadOnly == 0 {
			in.assign(name, in.Derive(in.scalar(name)+"\n"+text, nil))
		}
	}
}

// control runs the builtins that run other commands or jump.
func (in *interp) control(name string, args []hole.Field) (state.Worlds, bool) {
	switch name {
	case "eval":
		if len(args) > 0 && args[0].Text == "--" {
			in.rareIn(dialect.Dash, "eval --")
			args = args[1:]
		}
		return in.resumable(func() state.Worlds { return in.runText(hole.Join(typedFields(args), " "), state.Worlds{in.w}) }), true
	case ".", "source":
		return in.resumable(func() state.Worlds { return in.source(args) }), true
	case "emulate":
		return in.emulate(args), true
	case "trap":
		return in.trap(args), true
	case "command":
		opts, rest := getopt.Parse(args, "", "")
		if !opts.Only("pvV") {
			return in.done(in.opaque(nil)), true
		}
		if opts.Has("v", "V") {
			return in.done(in.which(rest, opts.Has("v"))), true
		}
		if len(rest) > 0 && call.OneOf(rest[0].Text, "export local declare typeset readonly set shift unset exec command builtin eval") {
			in.Rare("command before a special builtin")
		}
		if len(rest) > 0 && !in.isLeaf(rest[0].Text) && in.is(dialect.Zsh) {
			if call.OneOf(rest[0].Text, "eval exec builtin command") {
				return in.commandNotFound(), true
			}
			return in.run(rest, onlyPrograms), true
		}
		return in.resumable(func() state.Worlds { return in.run(rest, noFunctions) }), true
	case "builtin":
		if len(args) > 0 && !in.is(dialect.Ksh) { // there it loads builtins
			if ws, ok := in.builtin(args[0].Text, args[1:]); ok {
				return ws, true
			}
		}
		return in.done(in.opaque(nil)), true
	case "exec":
		return in.exec(args), true
	case "noglob":
		return in.run(typedFields(args), anyCommand), true
	case "nocorrect", "-":
		return in.run(args, anyCommand), true
	case "repeat":
		return in.run(args[min(1, len(args)):], anyCommand), true
	case "exit", "return", "break", "continue":
		return in.jump(name, args), true
	}
	return nil, false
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
	goesOn := in.flag(state.OddOption) // as with execfail
	ws := in.run(args, how)
	if anySet(args) == status.Success && !goesOn {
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
	if len(args) > 1 || n.n < 0 || !n.known && hole.Known(args[0].Text) || n.n > int64(len(params)) && count(params) != hole.Unknown && len(args) > 0 {
		in.mayFail()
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
		return status.Nonzero
	}
	in.setParams(params[n.n:])
	return status.Success
}

// which prints where programs are, or something about them.
func (in *interp) which(args []hole.Field, paths bool) status.Code {
	for _, arg := range args {
		switch {
		case strings.HasPrefix(arg.Text, "-"):
		case !paths || !hole.Known(arg.Text):
			in.write(hole.Unknown)
		case strings.Contains(arg.Text, "/") || in.get(in.keys.Find(state.Functions, arg.Text)) != nil:
			in.write(arg.Text + "\n")
		case in.watches(arg.Text, true) && !call.OneOf(arg.Text, "echo printf test true false pwd cd"), dialect.Named(arg.Text) != 0:
			in.write(hole.BinDir + "/" + arg.Text + "\n")
		default:
			in.write(hole.Unknown)
		}
	}
	return status.Unknown
}

func (in *interp) printfBuiltin(args []hole.Field) status.Code {
	if len(args) <= 2 || args[0].Text != "-v" {
		text, s := in.printer().Printf(in, args)
		in.write(text)
		return s
	}
	if in.is(dialect.Dash) {
		return status.Nonzero
	}
	if !plainPrinting("printf", args[2:]) || len(args) > 4 {
		in.Rare("printing this")
	}
	text, s := in.printer().Printf(in, args[2:])
	in.assign(args[1].Text, text)
	return s
}

func (in *interp) printer() printer.Printer { return in.is }
