package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// lacks returns the shells in which a command of the others does not exist.
func lacks(builtin string) dialects {
	switch builtin {
	case "source", "typeset", "let", "[[":
		return dash
	case "local":
		return ksh
	case "declare", "builtin", "pushd", "popd", "dirs":
		return dash | ksh
	case "mapfile", "readarray", "shopt":
		return dash | zsh | ksh
	case "print", "whence":
		return bash | dash
	case "nameref":
		return bash | dash | zsh
	case "setopt", "unsetopt", "noglob", "nocorrect", "repeat", "emulate", "-":
		return bash | dash | ksh
	}
	return 0
}

// builtin runs a command of the shell's own, if name is one.
func (in *interp) builtin(name string, args []field) (worlds, bool) {
	if missing := lacks(name); missing != 0 && in.is(missing) {
		return in.missing(), true
	}
	if ws, ok := in.control(name, args); ok {
		return ws, true
	}
	s := success
	switch name {
	case ":":
	case "echo":
		in.write(in.echo(args))
	case "print":
		in.write(in.kshPrint(args))
	case "printf":
		s = in.printfBuiltin(args)
	case "true", "false", "test", "[", "pwd":
		s, _ = in.tool(name, args)
	case "set":
		in.setBuiltin(args)
	case "shopt", "setopt", "unsetopt":
		for _, arg := range args {
			in.setOption(arg.text, name == "setopt" || name == "shopt" && strings.HasPrefix(args[0].text, "-") && strings.Contains(args[0].text, "s"))
		}
		s = either
	case "shift":
		if s = in.shift(args); s != success {
			in.mayExit(dash | ksh)
		}
	case "export", "local", "declare", "typeset", "readonly", "nameref":
		s = in.declareFields(name, args)
	case "unset":
		in.unset(args)
	case "read":
		s = in.readLine(args)
	case "mapfile", "readarray":
		in.mapfile(args)
	case "getopts":
		s = in.getopts(args)
	case "let":
		for _, arg := range args {
			s = in.trust(in.arithText(arg.text).truth())
		}
	case "alias":
		s = in.alias(args)
	case "unalias":
		s = in.unalias(args)
	case "cd", "chdir", "pushd", "popd":
		s = in.changeDir(name, args)
	case "type", "whence":
		s = in.which(args, name == "whence" || len(args) > 0 && call.OneOf(args[0].text, "-p -P"))
	case "dirs":
		if len(args) > 0 && args[0].text == "-c" {
			in.set(keyDirStack, nil)
		}
		s = in.opaque(nil)
	case "kill":
		s = in.opaque(nil)
		in.mayExit(anyShell)
	case "wait", "hash", "umask", "ulimit", "jobs", "disown":
		s = in.opaque(nil)
	default:
		return nil, false
	}
	return in.done(s), true
}

// control runs the builtins that run other commands or jump.
func (in *interp) control(name string, args []field) (worlds, bool) {
	switch name {
	case "eval":
		if len(args) > 0 && args[0].text == "--" {
			args = args[1:]
		}
		return in.runText(joined(typedFields(args), " "), worlds{in.w}), true
	case ".", "source":
		return in.source(args), true
	case "emulate":
		return in.emulate(args), true
	case "trap":
		return in.trap(args), true
	case "command":
		opts, rest := getopt(args, "", "")
		if opts.has("v", "V") {
			return in.done(in.which(rest, opts.has("v"))), true
		}
		if len(rest) > 0 && call.OneOf(rest[0].text, "cd eval exit . source set export exec") && in.is(zsh) {
			return in.missing(), true // zsh looks only for programs
		}
		return in.run(rest, noFunctions), true
	case "builtin":
		if len(args) > 0 {
			if ws, ok := in.builtin(args[0].text, args[1:]); ok {
				return ws, true
			}
		}
		return in.done(either), true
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
func typedFields(args []field) []field {
	args = slices.Clone(args)
	for i, f := range args {
		if f.glob != "" {
			args[i] = field{text: f.glob, spread: !known(f.glob)}
		}
	}
	return args
}

func (in *interp) exec(args []field) worlds {
	_, args = getopt(args, "a", "")
	if len(args) == 0 {
		return in.done(success)
	}
	how := onlyPrograms
	if in.w.shell.get(in.find(functions, args[0].text)) != nil && in.is(zsh|ksh) {
		how = anyCommand
	}
	ws := in.run(args, how)
	if anySet(args) == success {
		for i := range ws {
			ws[i].flow = exiting
			if in.watches(baseName(args[0].text), false) { // any other may be missing, and then the trap runs
				ws[i].shell = ws[i].shell.with(keyExitTrap, nil)
			}
		}
	}
	return ws
}

func (in *interp) shift(args []field) status {
	params, n := in.params(), number{1, true}
	if len(args) > 0 {
		n = decimal(args[0].text)
	}
	if !n.sure || n.n < 0 {
		// Any tail may be left. A spread at the end stands for the empty one too.
		tails := len(params) + 1
		if len(params) > 0 && params[len(params)-1].mayVanish() {
			tails--
		}
		in.setParams(params[in.choose(tails):])
		return either
	}
	if spread := slices.IndexFunc(params, func(f field) bool { return f.spread }); spread >= 0 && int64(spread) < n.n {
		in.setParams(params[spread:])
		return either
	}
	if n.n > int64(len(params)) {
		return nonzero
	}
	in.setParams(params[n.n:])
	return success
}

// which prints where programs are, or something about them.
func (in *interp) which(args []field, paths bool) status {
	for _, arg := range args {
		switch {
		case strings.HasPrefix(arg.text, "-"):
		case !paths || !known(arg.text):
			in.write(unknown)
		case strings.Contains(arg.text, "/") || in.get(in.find(functions, arg.text)) != nil:
			in.write(arg.text + "\n")
		case in.watches(arg.text, true) && !call.OneOf(arg.text, "echo printf test true false pwd cd"), shellNamed(arg.text) != 0:
			in.write(binDir + "/" + arg.text + "\n")
		default:
			in.write(unknown)
		}
	}
	return either
}

// getopts yields each option letter in turn, and any operand as its value.
func (in *interp) getopts(args []field) status {
	if len(args) < 2 {
		return nonzero
	}
	words := args[2:]
	if len(words) == 0 {
		words = in.params()
	}
	letters := ""
	for _, w := range words {
		if !known(w.text) {
			letters += strings.ReplaceAll(args[0].text, ":", "")
		} else if strings.HasPrefix(w.text, "-") {
			letters += w.text[1:]
		}
	}
	if letters == "" {
		in.assign("OPTIND", "1")
		return failure
	}
	letter := letters[in.choose(len(letters)):][:1]
	if in.assign("OPTIND", unknown); strings.Contains(args[0].text, letter+":") {
		arg := in.anyOf(words).text()
		if _, attached, _ := strings.Cut(arg, letter); attached != "" && arg[0] == '-' && in.choose(2) == 1 {
			arg = attached
		}
		in.assign("OPTARG", arg)
	}
	if !strings.Contains(args[0].text, letter) {
		letter = "?"
	}
	in.assign(args[1].text, letter)
	return either
}
