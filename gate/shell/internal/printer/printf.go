package printer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// An Analysis is what [Printer.Printf] needs of the analysis that runs it.
type Analysis interface {
	// Spend accounts for work.
	Spend(work int)
	// Choose returns a number below n, and has each of the others tried in turn.
	Choose(n int) int
	// Rare notes a form that is not modelled exactly. If it reports true, the
	// results are to be taken as unknown.
	Rare(form string) bool
	// Derive returns a hole for what some arguments make of a source.
	Derive(source string, args []hole.Field) string
}

// Printf returns what a format and its arguments print.
func (is Printer) Printf(a Analysis, args []hole.Field) (string, status.Code) {
	switch {
	case len(args) > 0 && args[0].Text == "--":
		args = args[1:]
	case len(args) > 0 && len(args[0].Text) > 1 && args[0].Text[0] == '-' && a.Choose(2) == 1:
		return hole.Unknown, status.Unknown // most take it for an option
	}
	if len(args) == 0 {
		return "", status.Nonzero
	}
	f := formatter{a: a, is: is, args: args[1:]}
	// An argument may stand for any number of words, or for just one.
	spread := slices.IndexFunc(f.args, func(f hole.Field) bool { return f.Spread })
	if spread >= 0 && strings.Contains(args[0].Text, "%") && a.Choose(2) == 0 {
		if strings.Count(args[0].Text, "%") > 1 {
			return hole.Unknown, status.Unknown
		}
		f.anyRounds = true
	}
	for more := true; more; {
		left := len(f.args)
		a.Spend(len(args[0].Text) / 8)
		more = f.round(args[0].Text) && len(f.args) > 0 && len(f.args) < left
	}
	return f.out.String(), f.status
}

// A formatter is one run of printf.
type formatter struct {
	a         Analysis
	is        Printer
	args      []hole.Field // not yet used
	anyRounds bool         // an argument that is spread makes any number of rounds
	out       strings.Builder
	status    status.Code
}

// round prints the format once, and reports whether printf goes on.
func (f *formatter) round(format string) bool {
	if f.anyRounds && f.args[0].Spread {
		f.out.WriteString(hole.Unknown)
		f.args = f.args[1:]
		return true
	}
	for {
		text, spec, more := strings.Cut(format, "%")
		if cut := f.decoded(text, formatEscapes); cut || !more {
			return !cut
		}
		flags := spec[:len(spec)-len(strings.TrimLeft(spec, "-+ #0123456789."))]
		if len(flags) == len(spec) || strings.IndexByte("%bscqdiuoxXfeg", spec[len(flags)]) < 0 || !plainFlags(flags) {
			return f.giveUp(spec)
		}
		verb, arg := spec[len(flags)], ""
		format = spec[len(flags)+1:]
		if verb != '%' && len(f.args) > 0 {
			arg, f.args = f.args[0].Text, f.args[1:]
		}
		f.a.Spend(len(arg)/8 + 64*len(flags))
		switch {
		case verb == 'b' && flags == "":
			if f.decoded(arg, operandEscapes) {
				return false
			}
		default:
			f.out.WriteString(f.formatted(flags, verb, arg))
		}
	}
}

// plainFlags reports whether what stands between % and its verb is short, and
// is flags, a width and a precision in that order.
func plainFlags(flags string) bool {
	width, precision, _ := strings.Cut(strings.TrimLeft(flags, "-+ #"), ".")
	return len(flags) <= len("-100") && strings.Trim(width+precision, "0123456789") == ""
}

func (f *formatter) decoded(text string, style escapeStyle) (cut bool) {
	text, cut = f.is.decode(text, style)
	f.out.WriteString(text)
	return cut
}

// giveUp stands for the rest of the output, from a part of the format on.
func (f *formatter) giveUp(format string) bool {
	f.out.WriteString(f.a.Derive(Template(format)+hole.Join(f.args, "\n"), nil))
	f.status = status.Unknown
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
		}
		if ascii && !strings.HasPrefix(strings.TrimPrefix(flags, "-"), "0") && !strings.ContainsAny(flags, "+ #") {
			return fmt.Sprintf("%"+flags+"s", arg)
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
		signed := verb == 'd' || verb == 'i'
		if verb == 'i' || verb == 'u' {
			verb = 'd'
		}
		arg = cmp.Or(arg, "0")
		n, err := strconv.ParseInt(arg, 10, 64)
		if err == nil && (arg[0] != '0' || n == 0) && (signed || n >= 0 && !strings.ContainsAny(flags, "+ ")) && !strings.ContainsAny(flags, "#.") {
			return fmt.Sprintf("%"+flags+string(verb), n)
		}
	}
	f.status = status.Unknown
	return f.a.Derive(arg, []hole.Field{{Text: flags}})
}

// quoted is printf's %q. Shells spell it differently, but read it alike.
func (f *formatter) quoted(arg string) string {
	special := func(r rune) bool {
		return r < utf8.RuneSelf && !strings.ContainsRune("-_./:@+0123456789", r) && (r|0x20 < 'a' || r|0x20 > 'z')
	}
	if arg != "" && !strings.ContainsFunc(arg, special) {
		return arg
	}
	return quote.Single(arg)
}

// Template returns a format as lines of shell text.
func Template(format string) string { return strings.ReplaceAll(format, `\n`, "\n") + "\n" }
