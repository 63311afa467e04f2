package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// setBuiltin is the set builtin.
func (in *interp) setBuiltin(args []field) {
	if params := in.setOptions(args); params != nil {
		in.setParams(params)
	}
	if len(args) > 0 && !known(args[0].text) {
		in.doubtErrexit()
	}
	if slices.ContainsFunc(args, func(f field) bool { return call.OneOf(f.text, "pipefail posix") }) {
		in.mayExit(dash)
	}
}

// setOptions applies the options of the set builtin, and returns its operands.
// They replace the parameters unless they are nil.
func (in *interp) setOptions(args []field) []field {
	for len(args) > 0 {
		arg := args[0].text
		if arg == "--" || arg == "-" && (len(args) > 1 || in.is(zsh)) {
			return args[1:]
		}
		if arg == "" || arg[0] != '-' && arg[0] != '+' {
			return args
		}
		args = args[1:]
		for _, letter := range arg[1:] {
			option := string(letter)
			if (letter == 'o' || letter == 'A') && len(args) > 0 {
				option, args = args[0].text, args[1:]
			}
			if letter == 'A' && in.is(zsh|ksh) {
				if len(args) > 0 && strings.IndexAny(args[0].text, "-+") == 0 && in.is(ksh) {
					in.enter()
					args = in.setOptions(args) // more may follow the name
					in.depth--
				}
				in.setVar(option, list(args))
				return nil
			}
			in.setOption(option, arg[0] == '-')
		}
	}
	return nil
}

func (in *interp) setOption(option string, on bool) {
	if len(option) > 1 {
		option = strings.ToLower(strings.ReplaceAll(option, "_", ""))
	}
	switch option {
	case "e", "errexit":
		in.turn(keyErrexit, on)
	case "noerrexit":
		in.turn(keyErrexit, !on)
	case "u", "nounset":
		in.turn(keyNounset, on)
	case "pipefail":
		in.turn(keyPipefail, on)
	case "f":
		in.turn(keyNoglob, on && !in.is(zsh))
	case "noglob":
		in.turn(keyNoglob, on)
	case "a", "allexport":
		in.turn(keyAllexport, on)
	case "posix":
		in.turn(keyPosix, on)
		in.turn(keyAliases, on)
	case "expandaliases":
		in.turn(keyAliases, on)
	case "y", "shwordsplit":
		in.turn(keyWordSplit, on)
	case "lastpipe":
		in.turn(keyLastpipe, on)
	case "x", "xtrace":
		in.turn(keyXtrace, on)
		in.tracePrompt()
	case "nocasematch":
		in.turn(keyNocase, on)
	case "localoptions":
		in.localOptions()
	}
}

// localOptions makes the options last only as long as the running function.
func (in *interp) localOptions() {
	for k := keyErrexit; k <= keyXtrace && in.frame != nil; k++ {
		in.makeLocal(k)
	}
}

// emulate is zsh's builtin.
func (in *interp) emulate(args []field) worlds {
	opts, operands := getoptAnywhere(args, "co", "")
	if opts.has("L") {
		in.localOptions()
	}
	before := []binding{in.save(keyWordSplit)}
	in.turn(keyWordSplit, len(operands) > 0 && splitsWords(operands[0].text))
	if text, ok := opts.value("c"); ok {
		return in.runText(text, worlds{in.w}).restore(before)
	}
	return in.done(success)
}

func splitsWords(emulated string) bool { return call.OneOf(emulated, "sh ksh bash") }

// tracePrompt expands PS4, as set -x does before each command.
func (in *interp) tracePrompt() {
	if in.w.shell.get(in.find(variables, "PS4")) != nil && in.on(keyXtrace) {
		in.document(in.scalar("PS4"))
	}
}
