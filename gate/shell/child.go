package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// An invocation is what a shell's arguments ask of it.
type invocation struct {
	command, stdin, idle bool
	options              []hole.Field // for the set builtin
	operands             []hole.Field
}

func readInvocation(args []hole.Field) (inv invocation) {
	for len(args) > 0 {
		arg := args[0].Text
		if args[0].MayVanish() && len(args) > 1 && !inv.command {
			args = args[1:]
			continue
		}
		if arg == "" || arg[0] != '-' && arg[0] != '+' {
			break
		}
		args = args[1:]
		if arg == "-" || arg == "--" {
			break
		}
		if strings.HasPrefix(arg, "--") {
			inv.idle = inv.idle || call.OneOf(arg, "--help --version --no-exec --noexec")
			if call.OneOf(arg, "--rcfile --init-file --emulate") && len(args) > 0 {
				if arg == "--emulate" && splitsWords(args[0].Text) {
					arg = "--shwordsplit"
				}
				args = args[1:]
			}
			inv.options = append(inv.options, hole.Field{Text: "-o"}, hole.Field{Text: strings.ReplaceAll(arg, "-", "")})
			continue
		}
		for _, letter := range arg[1:] {
			inv.command = inv.command || letter == 'c'
			inv.stdin = inv.stdin || letter == 's'
			if letter == 'n' {
				inv.idle = arg[0] == '-'
			}
			if letter == 'i' {
				inv.options = append(inv.options, hole.Field{Text: "-o"}, hole.Field{Text: "expand_aliases"})
			}
			if strings.ContainsRune("csil", letter) {
				continue
			}
			if letter != 'o' && letter != 'O' {
				inv.options = append(inv.options, hole.Field{Text: arg[:1] + string(letter)})
			} else if len(args) > 0 {
				inv.idle = inv.idle || args[0].Text == "noexec" && arg[0] == '-'
				inv.options = append(inv.options, hole.Field{Text: arg[:1] + "o"}, args[0])
				args = args[1:]
			}
		}
	}
	inv.operands = args
	return inv
}

// childShell runs another shell with the given arguments.
func (in *interp) childShell(shells dialect.Set, argv []hole.Field) (out state.Worlds) {
	inv := readInvocation(argv[1:])
	// What follows the script is only its parameters.
	own := argv[1:min(len(argv)-len(inv.operands)+1, len(argv))]
	if slices.ContainsFunc(own, func(f hole.Field) bool { return !hole.Known(f.Text) }) && in.Rare("an unknown argument of a shell") {
		return in.anything()
	}
	if inv.idle || inv.command && len(inv.operands) == 0 {
		return in.done(in.opaque(nil))
	}
	if shells == dialect.Sh {
		in.inexact("sh may be dash or bash")
	}
	start := in.w
	calls := in.alternativeCalls()
	in.inEach(shells, func() {
		out = in.join(out, in.subshell(nil, state.Worlds{start}, func() state.Worlds { return in.invoke(argv[0], inv) }))
		calls.next()
	})
	return out
}

func (in *interp) invoke(zero hole.Field, inv invocation) state.Worlds {
	in.inherit()
	in.setOptions(inv.options)
	begin := func(zero hole.Field, params []hole.Field) {
		in.setVar("0", &state.Variable{Text: zero.Text})
		in.setParams(params)
	}
	run := func(text string) state.Worlds { return in.runText(text, state.Worlds{in.w}) }
	switch args := inv.operands; {
	case inv.command && len(args) > 1:
		params := args[2:]
		if args[1].Spread {
			params = args[1:]
		}
		begin(args[1], params)
		return run(args[0].Text)
	case inv.command:
		begin(zero, nil)
		return run(args[0].Text)
	case len(args) > 0 && !inv.stdin && (!args[0].MayVanish() || in.w.Shell.Get(state.KeyStdin) == nil || in.Choose(2) == 0):
		begin(args[0], args[1:])
		in.self = args[0].Text
		if strings.Contains(in.self, " ") && in.is(dialect.Ksh) && in.Choose(2) == 1 {
			return run(in.self) // ksh takes a name that is no file's for a command
		}
		return in.follow(in.toRead(args[0].Text), run)
	default:
		begin(zero, args)
		in.result.OpenShell = in.result.OpenShell || !in.guess && slices.Contains(in.w.Shell.Get(state.KeyStdin).Values(), nil)
		text := in.drain("0")
		in.inexact("a script's commands may read the rest of it")
		in.set(state.KeyStdin, nil)
		in.byLine = true
		return run(text)
	}
}

// inherit leaves only the state that a new shell gets from its parent.
func (in *interp) inherit() {
	parent := in.w.Shell
	in.w.Shell = nil
	keep := func(k state.Key, s state.Slot) {
		in.spendOnce(1)
		if s != nil {
			in.w.Shell = in.w.Shell.With(k, s)
		}
	}
	for _, k := range [...]state.Key{state.KeyDir, state.KeyStdin, state.KeyStdout, state.KeyStderr, state.CleanEnv} {
		keep(k, parent.Get(k))
	}
	for _, fd := range in.descriptors {
		keep(fd, parent.Get(fd))
	}
	for _, name := range in.envNames {
		if k := in.keys.Find(state.Variables, name); name != "IFS" && name != "PWD" { // which a shell sets itself
			keep(k, inherited(parent.Get(k)))
		}
	}
	for _, k := range in.exportedFunctions {
		if parent.Get(k) != nil && in.is(dialect.Bash) {
			keep(k, inherited(parent.Get(k)))
		}
	}
	if in.blind() { // any function may have been exported
		in.Spend(in.keys.Len() / 8)
		for _, k := range in.keys.In(state.Functions) {
			if parent.Get(k) != nil {
				keep(k, parent.Get(k).Union(nil))
			}
		}
	}
	in.scope = scope{src: in.src, depth: in.depth, file: in.file, following: in.following, inUse: in.inUse, site: in.site, guess: in.guess, branch: in.branch, bounds: in.bounds, nested: true}
	in.w.Status = status.Success
}

// inherited returns the values that a child process gets, which are only text.
func inherited(s state.Slot) (passed state.Slot) {
	for _, v := range s {
		if !state.InEnv(v) {
			v = nil
		} else if old, ok := v.(*state.Variable); ok && old.Attrs&^state.Exported != 0 {
			v = &state.Variable{Shape: old.Shape, Attrs: old.Attrs & (state.Exported | state.MaybeUnset), Text: old.Text, Epoch: old.Epoch}
		}
		passed = append(passed, v)
	}
	return passed
}
