package shell

import "strings"

// An escapeStyle is one of the places in which shells decode backslashes.
type escapeStyle uint8

const (
	ansiEscapes    escapeStyle = iota // $'...'
	formatEscapes                     // printf's format
	operandEscapes                    // printf's %b
	echoEscapes
)

// coreutils stands beside the shells for the echo and printf programs.
const (
	coreutils = ksh << 1
	everyone  = anyShell | coreutils
)

// decoders returns, for each style, who gives an escape its meaning in C. The
// others leave it as it is.
func decoders(letter byte) [4]dialects {
	const korn = bash | zsh | ksh
	switch letter {
	case 'a', 'b', 'f', 'n', 'r', 't', 'v', '\\', '0':
		return [...]dialects{everyone, everyone, everyone, everyone}
	case 'e':
		return [...]dialects{everyone, everyone, everyone &^ ksh, everyone &^ ksh}
	case 'E':
		return [...]dialects{everyone, bash | ksh, bash | ksh, bash | ksh}
	case 'x':
		return [...]dialects{everyone, korn | coreutils, bash | zsh | coreutils, bash | zsh | coreutils}
	case 'u', 'U':
		return [...]dialects{everyone, korn | coreutils, bash | zsh | coreutils, bash | zsh}
	case '1', '2', '3', '4', '5', '6', '7':
		return [...]dialects{everyone, everyone, bash | dash | coreutils, dash | coreutils}
	case '"':
		return [...]dialects{everyone, bash | ksh | coreutils, coreutils, 0}
	case '\'', '?':
		return [...]dialects{everyone, bash | ksh, 0, 0}
	case 'c':
		return [...]dialects{everyone, zsh | ksh | coreutils, everyone, everyone}
	}
	return [...]dialects{zsh | ksh, ksh, 0, 0} // these drop the backslash
}

// A printer says whether the one who decodes is in a set; see [interp.is].
type printer func(dialects) bool

func (d dialects) in(set dialects) bool { return d&set != 0 }

// ansiC decodes the text of $'...', which ends at a NUL.
func (is printer) ansiC(text string) string {
	text, _ = is.decode(text, ansiEscapes)
	text, _, _ = strings.Cut(text, nul)
	return text
}

// decode replaces escapes, and reports whether a \c ended all output.
func (is printer) decode(text string, style escapeStyle) (_ string, cut bool) {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		if !found || after == "" {
			return b.String() + text, false
		}
		b.WriteString(before)
		var decoded string
		letter := after[0]
		switch who := decoders(letter)[style]; {
		case who == 0 || who != everyone && !is(who):
			decoded, text = `\`, after
		case letter != 'c':
			decoded, text = is.escaped(after, style)
		case style >= operandEscapes || style == formatEscapes && !is(ksh):
			return b.String(), true
		case is(zsh) || len(after) == 1 || after[1] == holeLead:
			decoded, text = "c", after[1:]
		default:
			decoded, text = string(rune(after[1]&0x1F)), after[2:]
		}
		b.WriteString(decoded)
	}
}

// escaped returns the meaning of the escape that s starts with, less its
// backslash, and the text after it.
func (is printer) escaped(s string, style escapeStyle) (decoded, rest string) {
	letter := s[0]
	if i := strings.IndexByte(`abeEfnrtv`, letter); i >= 0 {
		return "\a\b\x1b\x1b\f\n\r\t\v"[i : i+1], s[1:]
	}
	if letter >= '0' && letter <= '7' {
		if letter == '0' && style >= operandEscapes {
			s = s[1:]
		}
		n, rest := leadingNumber(s, 8, 3)
		return string([]byte{byte(n)}), rest
	}
	i := strings.IndexByte("xuU", letter)
	if i < 0 {
		return s[:1], s[1:]
	}
	n, rest := leadingNumber(s[1:], 16, 2<<i)
	_, further := leadingNumber(rest, 16, 1)
	switch {
	case rest == s[1:] && is(bash):
		return `\`, s
	case rest == s[1:] && !is(zsh), letter == 'x' && further != rest && is(ksh):
		return unknown, ""
	case letter == 'x':
		return string([]byte{byte(n)}), rest
	}
	return string(rune(n)), rest
}

func leadingNumber(s string, base, most int) (n int, rest string) {
	for ; most > 0 && s != ""; most, s = most-1, s[1:] {
		digit := strings.Index("0123456789abcdef"[:base], strings.ToLower(s[:1]))
		if digit < 0 {
			break
		}
		n = n*base + digit
	}
	return n, s
}
