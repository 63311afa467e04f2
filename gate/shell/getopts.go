package shell

import (
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// getopts yields each option letter that the words hold, in any order, or ends.
// It does not keep count, so OPTIND is at once what it will be at the end.
func (in *interp) getopts(args []hole.Field) status.Code {
	if len(args) < 2 {
		return status.Nonzero
	}
	spec, name, words := args[0].Text, args[1].Text, args[2:]
	if len(words) == 0 {
		words = in.params()
	}
	var letters strings.Builder
	next := "1" // after the last option, or its value
	for i, w := range words {
		switch {
		case !hole.Known(w.Text + spec):
			letters.WriteString(strings.ReplaceAll(hole.Strip(spec), ":", "") + "?")
			next = hole.Unknown
		case strings.IndexAny(w.Text, "-+") == 0:
			letters.WriteString(w.Text[1:])
			if hole.Known(next) {
				next = strconv.Itoa(i + 2 + strings.Count(spec, w.Text[len(w.Text)-1:]+":"))
			}
		}
	}
	in.Spend(len(letters.String()))
	in.assign("OPTIND", next)
	in.assign("OPTARG", "")
	i := in.Choose(len(letters.String()) + 1)
	if i == len(letters.String()) {
		in.assign(name, "?")
		return status.Failure
	}
	letter := letters.String()[i : i+1]
	if strings.Contains(spec, letter+":") {
		in.assign("OPTARG", in.optionValue(words, letter))
	}
	if !strings.Contains(spec, letter) {
		letter = "?"
	}
	in.assign(name, letter)
	return status.Success
}

// optionValue returns one of the texts that follow an option's letter.
func (in *interp) optionValue(words []hole.Field, letter string) string {
	var values []string
	for i, w := range words {
		_, attached, found := strings.Cut(w.Text, letter)
		switch {
		case !hole.Known(w.Text):
			values = append(values, w.Text)
		case !found || w.Text[0] != '-':
		case attached != "":
			values = append(values, attached)
		case i+1 < len(words):
			values = append(values, words[i+1].Text)
		}
	}
	if len(values) == 0 {
		return ""
	}
	return values[in.Choose(len(values))]
}
