package printer

import (
	"strings"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
)

// Echo returns what echo prints. The shells differ on its options and on
// whether it decodes backslashes.
func (is Printer) Echo(args []hole.Field) string {
	if len(args) > 0 && args[0].Text == "-" && is(dialect.Zsh) {
		args = args[1:]
	}
	operands, newline, mode := echoOptions(args)
	flags := hole.Join(args[:len(args)-len(operands)], " ")
	switch {
	case is(dialect.Coreutils), flags == "" || flags == "-n":
	case is(dialect.Dash):
		newline = args[0].Text != "-n"
		if !newline {
			args = args[1:]
		}
		return is.echoed(args, newline, true)
	}
	escapes := mode == 'e'
	if mode == 0 && strings.Contains(hole.Join(operands, ""), `\`) {
		escapes = is(dialect.Dash | dialect.Zsh)
	}
	return is.echoed(operands, newline, escapes)
}

// echoOptions returns the operands, and the last of -e and -E.
func echoOptions(args []hole.Field) (operands []hole.Field, newline bool, mode rune) {
	newline = true
	for ; len(args) > 0; args = args[1:] {
		letters, ok := strings.CutPrefix(args[0].Text, "-")
		if !ok || letters == "" || strings.Trim(letters, "neE") != "" {
			break
		}
		for _, letter := range letters {
			if letter == 'n' {
				newline = false
			} else {
				mode = letter
			}
		}
	}
	return args, newline, mode
}

func (is Printer) echoed(args []hole.Field, newline, escapes bool) string {
	text, cut := hole.Join(args, " "), false
	if escapes {
		text, cut = is.decode(text, echoEscapes)
	}
	if newline && !cut {
		text += "\n"
	}
	return text
}

// Print is the print builtin of ksh and zsh, with the options -n, -r, -R and -l.
func (is Printer) Print(args []hole.Field) string {
	opts, args := getopt.Parse(args, "", "")
	if len(args) > 0 && args[0].Text == "-" {
		args = args[1:]
	}
	if opts.Has("l") {
		args = []hole.Field{{Text: hole.Join(args, "\n")}}
	}
	return is.echoed(args, !opts.Has("n"), !opts.Has("r", "R"))
}
