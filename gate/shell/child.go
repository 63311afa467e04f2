package shell

import (
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// An invocation is what a shell's arguments ask of it.
type invocation struct {
	command, stdin, idle bool
	options              []field // for the set builtin
	operands             []field
}

func readInvocation(args []field) (inv invocation) {
	for len(args) > 0 {
		arg := args[0].text
		if args[0].mayVanish() && len(args) > 1 && !inv.command {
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
				if arg == "--emulate" && splitsWords(args[0].text) {
					arg = "--shwordsplit"
				}
				args = args[1:]
			}
			inv.options = append(inv.options, field{text: "-o"}, field{text: strings.ReplaceAll(arg, "-", "")})
			continue
		}
		for _, letter := range arg[1:] {
			inv.command = inv.command || letter == 'c'
			inv.stdin = inv.stdin || letter == 's'
			if letter == 'n' {
				inv.idle = arg[0] == '-'
			}
			if letter == 'i' {
				inv.options = append(inv.options, field{text: "-o"}, field{text: "expand_aliases"})
			}
			if letter != 'o' && letter != 'O' {
				inv.options = append(inv.options, field{text: arg[:1] + string(letter)})
			} else if len(args) > 0 {
				inv.idle = inv.idle || args[0].text == "noexec" && arg[0] == '-'
				inv.options = append(inv.options, field{text: arg[:1] + "o"}, args[0])
				args = args[1:]
			}
		}
	}
	inv.operands = args
	return inv
}

// childShell runs another shell with the given arguments.
func (in *interp) childShell(shells dialects, argv []field) (out worlds) {
	inv := readInvocation(argv[1:])
	if inv.idle || inv.command && len(inv.operands) == 0 {
		return in.done(in.opaque(nil))
	}
	start := in.w
	calls := in.alternativeCalls()
	in.inEach(shells, func() {
		out = in.meet(out, in.subshell(nil, worlds{start}, func() worlds { return in.invoke(argv[0], inv) }))
		calls.next()
	})
	return out
}

func (in *interp) invoke(zero field, inv invocation) worlds {
	in.inherit()
	in.setOptions(inv.options)
	begin := func(zero field, params []field) {
		in.setVar("0", &value{text: zero.text})
		in.setParams(params)
	}
	run := func(text string) worlds { return in.runText(text, worlds{in.w}) }
	switch args := inv.operands; {
	case inv.command && len(args) > 1:
		params := args[2:]
		if args[1].spread {
			params = args[1:]
		}
		begin(args[1], params)
		return run(args[0].text)
	case inv.command:
		begin(zero, nil)
		return run(args[0].text)
	case len(args) > 0 && !inv.stdin:
		begin(args[0], args[1:])
		in.self = args[0].text
		if strings.Contains(in.self, " ") && in.is(ksh) && in.choose(2) == 1 {
			return run(in.self) // ksh takes a name that is no file's for a command
		}
		return in.follow(in.toRead(args[0].text), run)
	default:
		begin(zero, args)
		text := in.drain("0")
		in.set(keyStdin, nil) // the script's commands may read the rest of it
		in.byLine = true
		return run(text)
	}
}

// inherit leaves only the state that a new shell gets from its parent.
func (in *interp) inherit() {
	parent := in.w.shell
	in.w.shell = nil
	keep := func(k key, s slot) {
		if in.spendOnce(1); s != nil {
			in.w.shell = in.w.shell.with(k, s)
		}
	}
	for _, k := range [...]key{keyDir, keyStdin, keyStdout, keyCleanEnv} {
		keep(k, parent.get(k))
	}
	for _, fd := range in.descriptors {
		keep(fd, parent.get(fd))
	}
	for _, name := range in.names {
		if k := in.find(variables, name); name != "IFS" && name != "PWD" { // which a shell sets itself
			keep(k, parent.get(k).handed())
		}
	}
	for _, k := range in.shared {
		if parent.get(k) != nil && in.is(bash) {
			keep(k, parent.get(k).handed())
		}
	}
	in.place = place{src: in.src, depth: in.depth, file: in.file, following: in.following, guess: in.guess, branch: in.branch, hasty: in.hasty, nested: true}
	in.w.status = success
}

// handed returns the values that a child process gets, which are only text.
func (s slot) handed() (passed slot) {
	for _, v := range s {
		if !v.handed() {
			v = nil
		} else if v.attrs&^exported != 0 {
			v = &value{shape: v.shape, attrs: v.attrs & exported, text: v.text, since: v.since}
		}
		passed = append(passed, v)
	}
	return passed
}

// shellText runs text with sh, as a program does that takes a command string.
func (in *interp) shellText(text string) worlds {
	return in.childShell(sh, []field{{text: "sh"}, {text: "-c"}, {text: "--"}, {text: text}})
}
