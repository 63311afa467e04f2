package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

// zshSuffix reads what zsh takes as part of a parameter without braces: the
// digits of $10, the subscript of $a[1] and the modifier of $x:h. It returns the
// text after it.
func (in *interp) zshSuffix(p *syntax.ParamExp, next []syntax.WordPart) (text, rest string, ok bool) {
	if !p.Short || p.Index != nil || p.Param == nil || len(next) == 0 {
		return "", "", false
	}
	lit, ok := next[0].(*syntax.Lit)
	if ok {
		rest = strings.TrimLeft(lit.Value, digits)
		if rest != lit.Value && strings.Contains(digits, p.Param.Value) && in.is(dialect.Zsh) {
			return in.named(p.Param.Value + strings.TrimSuffix(lit.Value, rest)).text(), rest, true
		}
	}
	if !ok || len(lit.Value) < 2 {
		return "", "", false
	}
	if lit.Value[0] == ':' && strings.IndexByte(modifiers, lit.Value[1]) >= 0 && in.is(dialect.Zsh) {
		return modified(in.named(p.Param.Value).text(), lit.Value[1]), lit.Value[2:], true
	}
	index, rest, closed := strings.Cut(lit.Value[1:], "]")
	if lit.Value[0] != '[' || !closed || !in.is(dialect.Zsh) {
		return "", "", false
	}
	if v := in.lookup(p.Param.Value); v != nil && v.Shape == state.Array {
		return in.element(v, subscript{in.arithText(index).String()}).text(), rest, true
	}
	return hole.Unknown, rest, true
}

const (
	modifiers = "aAcehlPqQrtu"
	digits    = "0123456789"
)

// zshModifies reports whether ${x:h} holds a modifier, not a variable as offset.
func (in *interp) zshModifies(s *syntax.Slice) bool {
	w, ok := s.Offset.(*syntax.Word)
	return ok && s.Length == nil && len(w.Lit()) == 1 && strings.Contains(modifiers, w.Lit()) && in.is(dialect.Zsh)
}

// modified applies one of zsh's history modifiers.
func modified(text string, modifier byte) string {
	if !hole.Known(text) || strings.HasSuffix(text, "/") {
		return hole.Unknown
	}
	switch modifier {
	case 'l':
		return strings.ToLower(text)
	case 'u':
		return strings.ToUpper(text)
	case 'r':
		return strings.TrimSuffix(text, path.Ext(text))
	case 'e':
		return strings.TrimPrefix(path.Ext(text), ".")
	case 't':
		return hole.Base(text)
	case 'h':
		return hole.Dir(text)
	}
	return hole.Unknown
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
