package shell

import (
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
	if len(args) > 0 && strings.IndexFunc(args[0].Text, hole.Is) == 0 {
		in.Rare("an unknown option")
		in.doubtErrexit()
	}
}

// setOptions applies the options of the set builtin, and returns its operands.
// They replace the parameters unless they are nil.
func (in *interp) setOptions(args []hole.Field) []hole.Field {
	for len(args) > 0 {
		arg := args[0].Text
		if arg == "-" || arg == "+" || strings.HasPrefix(arg, "--") && arg != "--" {
			in.Rare("this option of set")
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
				if len(args) > 0 && strings.HasPrefix(args[0].Text, "-") && in.is(dialect.Ksh) {
					args = args[1:] // an option of set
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
	if option == "pipefail" {
		in.mayExit(dialect.Dash)
	} else if !call.OneOf(option, "e errexit u nounset") {
		in.Rare("this option")
	}
	if len(option) > 1 {
		option = strings.ToLower(strings.ReplaceAll(option, "_", ""))
	}
	if option == "localoptions" {
		in.localOptions()
	}
	for _, o := range optionNames {
		if call.OneOf(option, o.names) {
			in.setFlag(o.key, on)
		}
	}
}

// optionNames holds the options that the best guess follows.
var optionNames = [...]struct {
	key   state.Key
	names string
}{
	{state.Errexit, "e errexit"},
	{state.Nounset, "u nounset"},
	{state.Pipefail, "pipefail"},
	{state.Noglob, "f noglob"},
	{state.Allexport, "a allexport"},
	{state.ExpandAliases, "expandaliases posix"},
	{state.WordSplit, "y shwordsplit"},
	{state.Noclobber, "C noclobber"},
	{state.Lastpipe, "lastpipe"},
	{state.Nocasematch, "nocasematch"},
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
	for k := state.FirstOption; k <= state.LastOption && in.frame != nil && !in.blind(); k++ {
		in.makeLocal(k)
	}
}

// emulate is zsh's builtin.
func (in *interp) emulate(args []hole.Field) state.Worlds {
	opts, operands := getopt.ParseAnywhere(args, "co", "")
	if opts.Has("L") {
		in.localOptions()
	}
	before := []state.Binding{in.save(state.WordSplit)}
	in.setFlag(state.WordSplit, len(operands) > 0 && splitsWords(operands[0].Text))
	if text, ok := opts.Value("c"); ok {
		return in.runText(text, state.Worlds{in.w}).Restore(before)
	}
	return in.done(status.Success)
}

func splitsWords(emulated string) bool { return call.OneOf(emulated, "sh ksh bash") }
