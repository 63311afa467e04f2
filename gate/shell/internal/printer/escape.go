// Package printer models echo, print, printf and backslash escapes, on which
// the shells and coreutils all differ.
package printer

import (
	"strings"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
)

// An escapeStyle is one of the places in which shells decode backslashes.
type escapeStyle uint8

const (
	ansiEscapes    escapeStyle = iota // $'...'
	formatEscapes                     // printf's format
	operandEscapes                    // printf's %b
	echoEscapes
)

const everyone = dialect.AnyShell | dialect.Coreutils

// decoders returns, for each style, who gives an escape its meaning in C. The
// others leave it as it is.
func decoders(letter byte) [4]dialect.Set {
	const korn = dialect.Bash | dialect.Zsh | dialect.Ksh
	switch letter {
	case 'a', 'b', 'f', 'n', 'r', 't', 'v', '\\', '0':
		return [...]dialect.Set{everyone, everyone, everyone, everyone}
	case 'e':
		return [...]dialect.Set{everyone, everyone, everyone &^ dialect.Ksh, everyone &^ dialect.Ksh}
	case 'E':
		return [...]dialect.Set{everyone, dialect.Bash | dialect.Ksh, dialect.Bash | dialect.Ksh, dialect.Bash | dialect.Ksh}
	case 'x':
		return [...]dialect.Set{everyone, korn | dialect.Coreutils, dialect.Bash | dialect.Zsh | dialect.Coreutils, dialect.Bash | dialect.Zsh | dialect.Coreutils}
	case 'u', 'U':
		return [...]dialect.Set{everyone, korn | dialect.Coreutils, dialect.Bash | dialect.Zsh | dialect.Coreutils, dialect.Bash | dialect.Zsh}
	case '1', '2', '3', '4', '5', '6', '7':
		return [...]dialect.Set{everyone, everyone, dialect.Bash | dialect.Dash | dialect.Coreutils, dialect.Dash | dialect.Coreutils}
	case '"':
		return [...]dialect.Set{everyone, dialect.Bash | dialect.Ksh | dialect.Coreutils, dialect.Coreutils, 0}
	case '\'', '?':
		return [...]dialect.Set{everyone, dialect.Bash | dialect.Ksh, 0, 0}
	case 'c':
		return [...]dialect.Set{everyone, dialect.Zsh | dialect.Ksh | dialect.Coreutils, everyone, everyone}
	}
	return [...]dialect.Set{dialect.Zsh | dialect.Ksh, dialect.Ksh, 0, 0} // these drop the backslash
}

// A Printer stands for the shell or program that prints: it reports whether that
// is in a set. It is asked only where the answer changes the output.
type Printer func(dialect.Set) bool

// ANSIC decodes the text of $'...'. The result may hold a NUL.
func (is Printer) ANSIC(text string) string {
	text, _ = is.decode(text, ansiEscapes)
	return text
}

// decode replaces escapes, and reports whether a \c ended all output.
func (is Printer) decode(text string, style escapeStyle) (_ string, cut bool) {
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
		case style >= operandEscapes || style == formatEscapes && !is(dialect.Ksh):
			return b.String(), true
		default:
			decoded, text = hole.Unknown, after[min(2, len(after)):] // a control character
		}
		b.WriteString(decoded)
	}
}

// escaped returns the meaning of the escape that s starts with, less its
// backslash, and the text after it.
func (is Printer) escaped(s string, style escapeStyle) (decoded, rest string) {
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
	switch {
	case rest == s[1:] && is(dialect.Bash):
		return `\`, s
	case rest == s[1:]:
		return hole.Unknown, ""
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
