package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// echo returns what the echo builtin prints. The shells differ on its options
// and on whether it decodes backslashes.
func (in *interp) echo(args []field) string {
	is := printer(in.is)
	if len(args) > 0 && args[0].text == "-" && in.is(zsh) {
		args = args[1:]
	}
	operands, newline, mode := echoOptions(args)
	flags := joined(args[:len(args)-len(operands)], " ")
	switch {
	case flags == "" || flags == "-n":
	case in.is(dash):
		if newline = args[0].text != "-n"; !newline {
			args = args[1:]
		}
		return is.echoed(args, newline, true)
	case !call.OneOf(flags, "-e -ne -en") && in.is(ksh):
		for operands = args; len(operands) > 0 && call.OneOf(operands[0].text, "-n -e -ne -en"); {
			operands = operands[1:]
		}
		_, newline, mode = echoOptions(args[:len(args)-len(operands)])
	case strings.Contains(flags, "e") && mode != 'e' && in.is(zsh):
		mode = 'e'
	}
	escapes := mode == 'e'
	if mode == 0 && strings.Contains(joined(operands, ""), `\`) {
		escapes = in.is(dash | zsh)
	}
	cut := slices.IndexFunc(operands, func(f field) bool { return strings.Contains(f.text, `\c`) })
	if escapes && cut >= 0 && cut < len(operands)-1 && in.is(ksh) {
		return is.echoed(operands, newline, escapes) + " " // it still prints the blank before the next word
	}
	return is.echoed(operands, newline, escapes)
}

// echoOptions returns the operands, and the last of -e and -E.
func echoOptions(args []field) (operands []field, newline bool, mode rune) {
	newline = true
	for ; len(args) > 0; args = args[1:] {
		letters, ok := strings.CutPrefix(args[0].text, "-")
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

func (is printer) echoed(args []field, newline, escapes bool) string {
	text, cut := joined(args, " "), false
	if escapes {
		text, cut = is.decode(text, echoEscapes)
	}
	if newline && !cut {
		text += "\n"
	}
	return text
}

// kshPrint is the print builtin of ksh and zsh.
func (in *interp) kshPrint(args []field) string {
	opts, args := getopt(args, "uf", "")
	switch {
	case opts.has("u", "f", "v", "z", "s"):
		return unknown
	case opts.has("l"):
		args = []field{{text: joined(args, "\n")}}
	}
	return printer(in.is).echoed(args, !opts.has("n"), !opts.has("r", "R"))
}
