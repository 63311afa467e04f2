package shell

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shgate/shgate/gate/call"
)

func (in *interp) printfBuiltin(args []field) status {
	if len(args) <= 2 || args[0].text != "-v" {
		text, s := in.printf(args, in.is)
		in.write(text)
		return s
	}
	if in.is(dash) {
		return nonzero
	}
	text, s := in.printf(args[2:], in.is)
	in.assign(args[1].text, text)
	return s
}

// printf returns what a format and its arguments print.
func (in *interp) printf(args []field, is printer) (string, status) {
	switch {
	case len(args) > 0 && args[0].text == "--":
		args = args[1:]
	case len(args) > 0 && len(args[0].text) > 1 && args[0].text[0] == '-' && in.choose(2) == 1:
		return "", nonzero // most take it for an option
	}
	if len(args) == 0 {
		return "", nonzero
	}
	f := formatter{in: in, is: is, args: args[1:]}
	// An argument may stand for any number of words, or for just one.
	spread := slices.IndexFunc(f.args, func(f field) bool { return f.spread })
	if spread >= 0 && strings.Contains(args[0].text, "%") && in.choose(2) == 0 {
		if strings.Count(args[0].text, "%") > 1 {
			return unknown, either
		}
		f.vague = true
	}
	for more := true; more; {
		left := len(f.args)
		in.spendText(args[0].text)
		more = f.round(args[0].text) && len(f.args) > 0 && len(f.args) < left
	}
	return f.out.String(), f.status
}

// A formatter is one run of printf.
type formatter struct {
	in     *interp
	is     printer
	args   []field // not yet used
	vague  bool    // an argument that is spread makes any number of rounds
	out    strings.Builder
	status status
}

// round prints the format once, and reports whether printf goes on.
func (f *formatter) round(format string) bool {
	if f.vague && f.args[0].spread {
		f.out.WriteString(unknown)
		f.args = f.args[1:]
		return true
	}
	for {
		text, spec, more := strings.Cut(format, "%")
		if more && oddBackslashes(text) && f.is(ksh|coreutils) {
			return f.giveUp(format)
		}
		if cut := f.decoded(text, formatEscapes); cut || !more {
			return !cut
		}
		flags := spec[:len(spec)-len(strings.TrimLeft(spec, "-+ #0123456789."))]
		if len(flags) == len(spec) || strings.IndexByte("%bscqdiuoxXfeg", spec[len(flags)]) < 0 || len(flags) > len("-100") {
			return f.giveUp(spec)
		}
		verb, arg := spec[len(flags)], ""
		if format = spec[len(flags)+1:]; verb != '%' && len(f.args) > 0 {
			arg, f.args = f.args[0].text, f.args[1:]
		}
		f.in.spend(len(arg)/8 + 64*len(flags))
		switch {
		case verb == 'q' && f.is(dash):
			f.status = nonzero
			return false
		case verb == 'b' && flags == "":
			if f.decoded(arg, operandEscapes) {
				return false
			}
		default:
			f.out.WriteString(f.formatted(flags, verb, arg))
		}
	}
}

func (f *formatter) decoded(text string, style escapeStyle) (cut bool) {
	text, cut = f.is.decode(text, style)
	f.out.WriteString(text)
	return cut
}

// giveUp stands for the rest of the output, from a part of the format on.
func (f *formatter) giveUp(format string) bool {
	f.out.WriteString(f.in.madeFrom(template(format)+joined(f.args, "\n"), nil))
	f.status = either
	return false
}

func (f *formatter) formatted(flags string, verb byte, arg string) string {
	ascii := len(arg) == utf8.RuneCountInString(arg) // else widths depend on the locale
	switch verb {
	case '%':
		return "%"
	case 's':
		if flags == "" {
			return arg
		} else if ascii {
			return fmt.Sprintf("%"+strings.TrimLeft(flags, "0")+"s", arg)
		}
	case 'c':
		if ascii && arg != "" && flags == "" {
			return arg[:1]
		}
	case 'q':
		if flags == "" {
			return f.quoted(arg)
		}
	case 'd', 'i', 'u', 'o', 'x', 'X':
		if verb == 'i' || verb == 'u' {
			verb = 'd'
		}
		if n := decimal(arg); n.sure && (arg[0] != '0' || n.n == 0) && (n.n >= 0 || verb == 'd') {
			return fmt.Sprintf("%"+flags+string(verb), n.n)
		}
	}
	f.status = either
	return f.in.madeFrom(arg, []field{{text: flags}})
}

// quoted is printf's %q. Shells spell it differently, but read it alike.
func (f *formatter) quoted(arg string) string {
	arg, _, _ = strings.Cut(arg, nul) // where a program's argument would end
	special := func(r rune) bool {
		return r < utf8.RuneSelf && !strings.ContainsRune("-_./:@+0123456789", r) && (r|0x20 < 'a' || r|0x20 > 'z')
	}
	if arg != "" && !strings.ContainsFunc(arg, special) {
		return arg
	}
	if arg == "" || strings.Contains(arg, "\n") || f.is(ksh) {
		return call.SingleQuote(arg)
	}
	var b strings.Builder
	for _, r := range arg {
		if special(r) && r != '=' {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
