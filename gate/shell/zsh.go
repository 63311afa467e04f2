package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// zshParameter reads a parameter without braces that reaches, for zsh, into the
// literal after it. It returns what is left of that literal.
func (in *interp) zshParameter(parts []syntax.WordPart) (v parameter, rest string, ok bool) {
	if len(parts) < 2 {
		return v, "", false
	}
	lit, ok := parts[1].(*syntax.Lit)
	if !ok || lit.Value == "" || in.blind() {
		return v, "", false
	}
	switch p := parts[0].(type) {
	case *syntax.ParamExp:
		if p.Short && p.Index == nil && p.Param != nil {
			return in.zshSuffix(p.Param.Value, lit.Value)
		}
	case *syntax.Lit: // $=x, $~x, $^x and $+x
		rest = strings.TrimLeft(lit.Value, "=~^+")
		name := leadingName(rest)
		if p.Value == "$" && rest != lit.Value && name != "" && in.is(dialect.Zsh) {
			in.Rare("a flag of zsh")
			return parameter{fields: in.someOf("a flag of zsh", in.named(name).fields...), many: true}, rest[len(name):], true
		}
	}
	return v, "", false
}

// zshSuffix reads the digits of $10, the modifiers of $x:h and
// the subscript of $a[1].
func (in *interp) zshSuffix(name, after string) (v parameter, rest string, ok bool) {
	switch {
	case strings.Contains(digits, name) && strings.Contains(digits, after[:1]) && in.is(dialect.Zsh):
		rest = strings.TrimLeft(after, digits)
		return in.named(name + strings.TrimSuffix(after, rest)), rest, true
	case name != "#" && startsModifier(after) && in.is(dialect.Zsh):
		in.Rare("a modifier")
		text := in.named(name).text()
		for ; startsModifier(after); after = after[2:] {
			text = in.modified(text, after[1])
			if after[1] == 's' || after[1] == 'g' {
				return single(text, status.Success), "", true
			}
		}
		return single(text, status.Success), after, true
	case after[0] != '[' || name == "#" || !in.is(dialect.Zsh):
		return v, "", false
	}
	in.Rare("a subscript without braces")
	index, rest, closed := strings.Cut(after[1:], "]")
	if old := in.lookup(name); closed && old != nil && old.Shape >= state.Array && !strings.ContainsAny(index, ",([") {
		_, at, _ := in.indexedName(name + "[" + index + "]")
		return in.items(old, at), rest, true
	}
	return in.named(name), rest, true
}

func leadingName(s string) string {
	inName := func(r rune) bool { return r == '_' || r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	return s[:len(s)-len(strings.TrimLeftFunc(s, inName))]
}

func startsModifier(s string) bool {
	return len(s) > 1 && s[0] == ':' && (strings.Contains(modifiers, s[1:2]) || strings.HasPrefix(s, ":gs"))
}

const (
	modifiers = "aAcehlPqQrstu"
	digits    = "0123456789"
)

// zshModifies reports whether ${x:h} holds a modifier, not a variable as offset.
func (in *interp) zshModifies(s *syntax.Slice) bool {
	w, ok := s.Offset.(*syntax.Word)
	return ok && s.Length == nil && len(w.Lit()) == 1 && strings.Contains(modifiers, w.Lit()) && in.is(dialect.Zsh)
}

// modified applies one of zsh's history modifiers.
func (in *interp) modified(text string, modifier byte) string {
	switch modifier {
	case 'l':
		return strings.ToLower(text)
	case 't':
		return hole.Base(text)
	case 'h':
		return hole.Dir(text)
	case 'r':
		return strings.TrimSuffix(text, path.Ext(text))
	}
	return in.unmodelled("this modifier", text)
}

// zshWords reads =command as the command, and {command} as a group.
func zshWords(argv []hole.Field) []hole.Field {
	argv = slices.Clone(argv)
	if last := &argv[len(argv)-1]; argv[0].Text[0] == '{' {
		last.Text = strings.TrimSuffix(last.Text, "}")
	}
	argv[0].Text = argv[0].Text[1:]
	return argv
}

// equalsSigns reports whether a word starts with a bare "==", as in [ a == b ].
// zsh takes it for the path of a command named "=", and by default gives up.
func equalsSigns(w *syntax.Word) bool {
	lit, ok := w.Parts[0].(*syntax.Lit)
	return ok && strings.HasPrefix(lit.Value, "==")
}

// namesDescriptor reports whether a word is {name}, which zsh joins to a
// redirection even across a blank.
func namesDescriptor(w *syntax.Word) bool {
	name, ok := strings.CutPrefix(w.Lit(), "{")
	return ok && syntax.ValidName(strings.TrimSuffix(name, "}"))
}
