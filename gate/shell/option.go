package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// setBuiltin is the set builtin.
func (in *interp) setBuiltin(args []hole.Field) {
	if len(args) == 0 || call.OneOf(args[len(args)-1].Text, "-o +o +") {
		in.write(hole.Unknown) // it shows variables or options
	}
	if params := in.setOptions(args); params != nil {
		in.setParams(params)
	}
	if len(args) > 0 && !hole.Known(args[0].Text) {
		in.doubtErrexit()
	}
	if slices.ContainsFunc(args, func(f hole.Field) bool { return call.OneOf(f.Text, "pipefail posix") }) {
		in.mayExit(dialect.Dash)
	}
}

// setOptions applies the options of the set builtin, and returns its operands.
// They replace the parameters unless they are nil.
func (in *interp) setOptions(args []hole.Field) []hole.Field {
	for len(args) > 0 {
		arg := args[0].Text
		if arg == "-" || arg == "+" || strings.HasPrefix(arg, "--") && arg != "--" {
			if in.Rare("this option of set") {
				return []hole.Field{hole.AnyFields}
			}
		}
		if arg == "--" || arg == "-" && (len(args) > 1 || in.is(dialect.Zsh)) {
			return args[1:]
		}
		if arg == "" || arg[0] != '-' && arg[0] != '+' {
			return args
		}
		args = args[1:]
		for _, letter := range arg[1:] {
			option := string(letter)
			if letter == 'o' && len(args) == 0 {
				continue
			}
			if (letter == 'o' || letter == 'A') && len(args) > 0 {
				option, args = args[0].Text, args[1:]
			}
			if letter == 'A' {
				in.Rare("set -A")
			}
			if letter == 'A' && in.is(dialect.Zsh|dialect.Ksh) {
				if len(args) > 0 && strings.IndexAny(args[0].Text, "-+") == 0 && in.is(dialect.Ksh) {
					in.enter()
					args = in.setOptions(args) // more may follow the name
					in.depth--
				}
				in.setArray(option, state.NewArray(args))
				return nil
			}
			in.setOption(option, arg[0] == '-')
		}
	}
	return nil
}

func (in *interp) setOption(option string, on bool) {
	if len(option) > 1 {
		if option != strings.ToLower(option) || option == "err_exit" {
			in.Rare("zsh's spelling of an option")
		}
		option = strings.ToLower(strings.ReplaceAll(option, "_", ""))
	}
	switch option {
	case "e", "errexit":
		in.setFlag(state.Errexit, on)
	case "noerrexit":
		in.setFlag(state.Errexit, !on)
	case "u", "nounset":
		in.setFlag(state.Nounset, on)
	case "pipefail":
		in.setFlag(state.Pipefail, on)
	case "f":
		in.setFlag(state.Noglob, on && !in.is(dialect.Zsh))
	case "noglob":
		in.setFlag(state.Noglob, on)
	case "a", "allexport":
		in.setFlag(state.Allexport, on)
	case "posix":
		in.setFlag(state.Posix, on)
		in.setFlag(state.ExpandAliases, on)
		in.mayFail()
	case "expandaliases":
		in.setFlag(state.ExpandAliases, on)
	case "c", "s", "i": // of a shell that is started
	case "y", "shwordsplit":
		in.setFlag(state.WordSplit, on)
	case "lastpipe":
		in.setFlag(state.Lastpipe, on)
	case "x", "xtrace":
		in.setFlag(state.Xtrace, on)
		in.tracePrompt()
	case "nocasematch":
		in.setFlag(state.Nocasematch, on)
	case "localoptions":
		in.localOptions()
	default:
		in.mayFail() // the shell may not have it
		if !isHarmless(option) && (on || strings.HasPrefix(option, "no") || call.OneOf(option, onByDefault)) {
			in.setFlag(state.OddOption, true)
		}
	}
}

// onByDefault holds the options whose absence is odd.
const onByDefault = "B braceexpand glob exec clobber aliases equals multios patsubreplacement"

// isHarmless reports whether an option changes nothing that the analysis takes as known.
func isHarmless(option string) bool {
	return call.OneOf(option, `E T H b h l m v errtrace functrace histexpand history hashall monitor notify verbose login
		emacs vi ignoreeof extglob nullglob failglob dotglob globdots globstar nocaseglob nomatch nonomatch
		inheriterrexit checkwinsize histappend huponexit interactivecomments norc noprofile norcs`)
}

// shopt is shopt, setopt and unsetopt.
func (in *interp) shopt(name string, args []hole.Field) status.Code {
	opts, names := getopt.Parse(args, "", "")
	if len(names) == 0 || name == "shopt" && !opts.Has("s", "u") {
		return in.opaque(nil) // it shows options
	}
	for _, f := range names {
		in.setOption(f.Text, name == "setopt" || opts.Has("s"))
	}
	return status.Unknown
}

// localOptions makes the options last only as long as the running function.
func (in *interp) localOptions() {
	for k := state.FirstOption; k <= state.LastOption && in.frame != nil; k++ {
		in.makeLocal(k)
	}
}

// emulate is zsh's builtin.
func (in *interp) emulate(args []hole.Field) state.Worlds {
	opts, operands := getopt.ParseAnywhere(args, "co", "")
	if opts.Has("L") {
		in.localOptions()
	}
	before := []state.Binding{in.save(state.WordSplit), in.save(state.OddOption)}
	in.setFlag(state.OddOption, len(operands) > 0 && operands[0].Text != "zsh")
	in.setFlag(state.WordSplit, len(operands) > 0 && splitsWords(operands[0].Text))
	if text, ok := opts.Value("c"); ok {
		return in.runText(text, state.Worlds{in.w}).Restore(before)
	}
	return in.done(status.Success)
}

func splitsWords(emulated string) bool { return call.OneOf(emulated, "sh ksh bash") }

// tracePrompt expands PS4, as set -x does before each command.
func (in *interp) tracePrompt() {
	if in.w.Shell.Get(in.keys.Find(state.Variables, "PS4")) != nil && in.flag(state.Xtrace) {
		in.inexact("PS4 is expanded only before a command")
		in.document(in.scalar("PS4"))
	}
}
