package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/shgate/shgate/gate/call"
)

// echo returns what the echo builtin prints. The shells differ on its options
// and on whether it decodes backslashes.
func (in *interp) echo(args []field) string {
	if len(args) > 0 && call.OneOf(args[0].text, "-e -E -ne -en") && in.is(dash) {
		return echoed(args, true, true)
	}
	if len(args) > 0 && args[0].text == "-" && in.is(zsh) {
		args = args[1:]
	}
	letters := "neE"
	if slices.ContainsFunc(args[:min(len(args), 2)], func(f field) bool { return strings.HasPrefix(f.text, "-") && strings.Contains(f.text, "E") }) && in.is(ksh) {
		letters = "ne"
	}
	args, newline, mode := echoOptions(args, letters)
	escapes := mode == 'e'
	if mode == 0 && strings.Contains(joined(args, ""), `\`) {
		escapes = in.is(dash | zsh)
	}
	cut := slices.IndexFunc(args, func(f field) bool { return strings.Contains(f.text, `\c`) })
	if escapes && cut >= 0 && cut < len(args)-1 && in.is(ksh) {
		return echoed(args, newline, escapes) + " " // it still prints the blank before the next word
	}
	return echoed(args, newline, escapes)
}

// echoOptions returns the operands, and the last of -e and -E.
func echoOptions(args []field, allowed string) (operands []field, newline bool, mode rune) {
	newline = true
	for ; len(args) > 0; args = args[1:] {
		letters, ok := strings.CutPrefix(args[0].text, "-")
		if !ok || letters == "" || strings.Trim(letters, allowed) != "" {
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

func echoed(args []field, newline, escapes bool) string {
	text, cut := joined(args, " "), false
	if escapes {
		text, cut = decode(text, echoEscapes)
	}
	if newline && !cut {
		text += "\n"
	}
	return text
}

// kshPrint is the print builtin of ksh and zsh.
func kshPrint(args []field) string {
	opts, args := getopt(args, "uf", "")
	switch {
	case opts.has("u", "f", "v", "z", "s"):
		return unknown
	case opts.has("l"):
		args = []field{{text: joined(args, "\n")}}
	}
	return echoed(args, !opts.has("n"), !opts.has("r", "R"))
}

func (in *interp) printf(args []field, builtin bool) status {
	target := ""
	if builtin && len(args) > 2 && args[0].text == "-v" {
		if in.is(dash) {
			return nonzero
		}
		target, args = args[1].text, args[2:]
	}
	if len(args) > 0 && args[0].text == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return nonzero
	}
	var b strings.Builder
	for format, rest := args[0].text, args[1:]; ; {
		left := in.format(&b, format, rest)
		if in.spendText(format); len(left) == 0 || len(left) == len(rest) {
			break
		}
		rest = left
	}
	if target != "" {
		in.assign(target, b.String())
	} else {
		in.write(b.String())
	}
	return either
}

// format prints a format once, and returns the arguments that are left.
func (in *interp) format(b *strings.Builder, format string, args []field) []field {
	if len(args) > 0 && args[0].spread && strings.Count(format, "%") == 1 {
		b.WriteString(unknown) // any number of rounds
		return args[1:]
	}
	for {
		text, spec, more := strings.Cut(format, "%")
		text, _ = decode(text, formatEscapes)
		if b.WriteString(text); !more {
			return args
		}
		flags := spec[:len(spec)-len(strings.TrimLeft(spec, "-+ #0123456789."))]
		if len(flags) == len(spec) {
			return args
		}
		verb, arg := spec[len(flags)], ""
		if format = spec[len(flags)+1:]; verb != '%' && len(args) > 0 {
			arg, args = args[0].text, args[1:]
		}
		in.spendText(arg)
		b.WriteString(in.formatted(flags, verb, arg))
	}
}

func (in *interp) formatted(flags string, verb byte, arg string) string {
	if flags != "" && !known(arg) || len(flags) > len("-100") {
		return unknown
	}
	in.spend(64 * len(flags))
	switch verb {
	case '%':
		return "%"
	case 'b':
		arg, _ = decode(arg, echoEscapes)
		fallthrough
	case 's':
		if flags == "" {
			return arg
		}
		return fmt.Sprintf("%"+flags+"s", arg)
	case 'c':
		if known(arg) && arg != "" && flags == "" {
			return arg[:1]
		}
	case 'q':
		return in.quoted(arg)
	case 'd', 'i', 'u', 'o', 'x', 'X':
		if verb == 'i' || verb == 'u' {
			verb = 'd'
		}
		if n := decimal(arg); n.sure && (arg[0] != '0' || n.n == 0) && (n.n >= 0 || verb == 'd') {
			return fmt.Sprintf("%"+flags+string(verb), n.n)
		}
	}
	return unknown
}

// quoted is printf's %q. Shells spell it differently, but read it alike.
func (in *interp) quoted(arg string) string {
	arg, _, _ = strings.Cut(arg, nul) // where a program's argument would end
	special := func(r rune) bool {
		return r < utf8.RuneSelf && !strings.ContainsRune("-_./:@+0123456789", r) && (r|0x20 < 'a' || r|0x20 > 'z')
	}
	if arg != "" && !strings.ContainsFunc(arg, special) {
		return arg
	}
	if arg == "" || strings.Contains(arg, "\n") || in.is(ksh) {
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

// An escapeStyle is one of the three ways in which shells decode backslashes.
type escapeStyle uint8

const (
	ansiEscapes   escapeStyle = iota // $'...'
	formatEscapes                    // printf's format
	echoEscapes                      // echo and %b, where \c ends the output
)

// ansiC decodes the text of $'...', which ends at a NUL.
func ansiC(text string) string {
	text, _ = decode(text, ansiEscapes)
	text, _, _ = strings.Cut(text, nul)
	return text
}

func decode(text string, style escapeStyle) (_ string, cut bool) {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		if !found || after == "" {
			return b.String() + text, false
		}
		b.WriteString(before)
		c := after[0]
		text = after[1:]
		digits := func(from string, base, most int) (n uint64) {
			size := 0
			for ; size < min(most, len(from)); size++ {
				digit, err := strconv.ParseUint(from[size:size+1], base, 8)
				if err != nil {
					break
				}
				n = n*uint64(base) + digit
			}
			text = from[size:]
			return n
		}
		switch i := strings.IndexByte(`abeEfnrtv\`, c); {
		case i >= 0:
			b.WriteByte("\a\b\x1b\x1b\f\n\r\t\v\\"[i])
		case c == 'c' && style == echoEscapes:
			return b.String(), true
		case c == 'c' && style == ansiEscapes && text != "":
			b.WriteByte(text[0] & 0x1F)
			text = text[1:]
		case c == '0' && style == echoEscapes:
			b.WriteByte(byte(digits(text, 8, 3)))
		case c >= '0' && c <= '7' && style != echoEscapes:
			b.WriteByte(byte(digits(after, 8, 3)))
		case c == 'x':
			b.WriteByte(byte(digits(text, 16, 2)))
		case c == 'u':
			b.WriteRune(rune(digits(text, 16, 4)))
		case c == 'U':
			b.WriteRune(rune(digits(text, 16, 8)))
		case style == ansiEscapes && strings.IndexByte(`'"?`, c) >= 0:
			b.WriteByte(c)
		default:
			b.WriteByte('\\')
			text = after
		}
	}
}
