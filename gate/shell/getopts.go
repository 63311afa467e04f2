package shell

import (
	"strings"

	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// getopts yields each option letter that the words hold, in any order, or ends.
// It does not keep count, so OPTIND is unknown.
func (in *interp) getopts(args []hole.Field) status.Code {
	if len(args) < 2 {
		in.mayFail()
		return status.Nonzero
	}
	spec, name, words := args[0].Text, args[1].Text, args[2:]
	if len(words) == 0 {
		words = in.params()
	}
	if in.variable("OPTIND") != nil && in.scalar("OPTIND") != "1" && hole.Known(in.scalar("OPTIND")) {
		in.Rare("setting OPTIND")
	}
	var letters strings.Builder
	for _, w := range words {
		if !hole.Known(w.Text) || !hole.Known(spec) {
			letters.WriteString(strings.ReplaceAll(hole.Strip(spec), ":", "") + "?")
		} else if strings.IndexAny(w.Text, "-+") == 0 {
			letters.WriteString(w.Text[1:])
		}
	}
	in.Spend(len(letters.String()))
	if letters.String() == "" {
		in.assign("OPTIND", "1")
	} else {
		in.assign("OPTIND", hole.Unknown)
	}
	in.assign("OPTARG", hole.Unknown)
	i := in.Choose(len(letters.String()) + 1)
	if i == len(letters.String()) {
		in.assign(name, hole.Unknown) // "?", except in zsh
		return status.Failure
	}
	letter := letters.String()[i : i+1]
	if strings.Contains(spec, letter+":") {
		arg := in.anyOf(words).text()
		if _, attached, _ := strings.Cut(arg, letter); attached != "" && arg[0] == '-' && in.Choose(2) == 1 {
			arg = attached
		}
		in.assign("OPTARG", arg)
	}
	last := words[len(words)-1].Text
	switch {
	case !strings.Contains(spec, letter) || letter == ":":
		letter = "?"
		in.writeUnknownStderr()
	case strings.Contains(spec, letter+":") && strings.HasPrefix(last, "-") && strings.HasSuffix(last, letter) && in.Choose(2) == 1:
		letter = "?" // its value is missing
		if spec[0] == ':' {
			letter = ":"
		}
	}
	in.assign(name, letter)
	return status.Success
}
