package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// conditional applies ${x:-word} and its like. It returns the operand and no
// parameter where the operand is used.
func (in *interp) conditional(p *syntax.ParamExp, v parameter, s quoting) ([]piece, parameter) {
	present := v.set
	switch p.Exp.Op {
	case syntax.AlternateUnsetOrNull, syntax.DefaultUnsetOrNull, syntax.ErrorUnsetOrNull, syntax.AssignUnsetOrNull:
		present = nonEmpty(v.text())
	}
	if v.many && strings.Trim(v.text(), " ") == "" && (len(v.fields) > 0 || p.Index == nil && !strings.HasPrefix(p.Exp.Op.String(), ":") && in.is(dialect.Dash|dialect.Zsh)) {
		// Shells differ on whether a list of empty words, or of none, has a value.
		return nil, parameter{fields: in.someOf("a default for an empty list", hole.Field{Text: in.text(p.Exp.Word)}), many: true}
	}
	operand := func() []piece {
		if p.Exp.Word == nil {
			return nil
		}
		if source := in.src.TextOf(p.Exp.Word); strings.HasPrefix(source, "<(") || strings.HasPrefix(source, ">(") {
			in.unread(source, "the parser misreads a process substitution inside ${ }")
		}
		if inner := onlyQuoted(p.Exp.Word); s == doubleQuoted && inner != nil && in.is(dialect.Ksh) && in.Choose(2) == 1 {
			return append(in.parts(nil, inner, inOperand), piece{}) // in some versions the inner quotes undo the outer
		}
		pieces := in.word(p.Exp.Word.Parts, max(s, inOperand))
		if s != doubleQuoted && len(pieces) > 0 && !slices.ContainsFunc(pieces, piece.filled) && in.is(dialect.Ksh) {
			return nil // ${x-''} is no word there
		}
		return pieces
	}
	switch p.Exp.Op {
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if present != status.Success {
			operand()
		}
		present = in.unlessTainted(present)
		if present == status.Failure {
			in.w.Flow = state.Exiting
		} else if present == status.Unknown {
			in.mayExit(dialect.AnyShell)
		}
		return nil, v
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if in.holds(in.unlessTainted(present)) {
			return operand(), parameter{}
		}
		return nil, parameter{many: v.many}
	}
	if in.holds(present) {
		return nil, v
	}
	if p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull {
		pieces := operand()
		text := flatten(pieces)
		if p.Param != nil {
			in.assign(p.Param.Value, text)
		}
		if text == "" && in.Choose(2) == 1 {
			return pieces, parameter{} // shells differ on whether ${x=''} is a word
		}
		return nil, single(text, status.Success)
	}
	return operand(), parameter{}
}

func (p piece) filled() bool { return p.text != "" || p.origin == fieldBreak }

// onlyQuoted returns the parts of a word that is all in double quotes.
func onlyQuoted(w *syntax.Word) []syntax.WordPart {
	if q, ok := w.Parts[0].(*syntax.DblQuoted); ok && len(w.Parts) == 1 {
		return q.Parts
	}
	return nil
}

func nonEmpty(text string) status.Code {
	if text != "" && hole.Strip(text) == "" {
		return status.Unknown
	}
	return status.Of(text != "")
}

// transform applies the operators that compute a new value from the old.
func (in *interp) transform(p *syntax.ParamExp, v parameter) parameter {
	var change func(string) string
	switch {
	case v.many && (p.Length || p.Exp != nil) && in.is(dialect.Dash), v.star && (p.Exp != nil || p.Repl != nil) && in.is(dialect.Zsh):
		// These may apply the operator to the joined text.
		if !p.Length {
			v.fields = in.transform(p, parameter{fields: v.fields}).fields
		}
		return parameter{fields: in.someOf("an operator on a list", v.fields...), many: true, star: v.star, set: v.set}
	case p.Length && v.many:
		return single(count(v.fields), status.Success)
	case p.Length:
		change = func(s string) string {
			if !isASCII(s) {
				return hole.Unknown // the count depends on the locale
			}
			return strconv.Itoa(len(s))
		}
	case p.Slice != nil && in.zshModifies(p.Slice):
		change = func(s string) string { return in.modified(s, p.Slice.Offset.(*syntax.Word).Lit()[0]) }
	case p.Slice != nil:
		return in.slice(p, v)
	case p.Repl != nil:
		change = in.replacer(p.Repl)
	case p.Exp != nil:
		change = in.operator(p.Exp)
	case p.Flags != nil && p.Flags.Value == "e":
		change = in.document
	case p.Flags != nil && p.Flags.Value != "z" && p.Flags.Value != "@", p.IsSet, p.Width, len(p.Modifiers) > 0:
		return parameter{fields: in.someOf("a flag of zsh", v.fields...), set: status.Unknown}
	default:
		return v
	}
	v.fields = slices.Clone(v.fields)
	for i, f := range v.fields {
		in.Spend(len(f.Text) / 8)
		if !f.MayVanish() || p.Repl != nil {
			v.fields[i] = hole.Field{Text: change(f.Text), Spread: f.Spread}
		}
	}
	return v
}

// slice is ${x:offset:length}. Shells agree only within the bounds of the value.
func (in *interp) slice(p *syntax.ParamExp, v parameter) parameter {
	offset, length := number{known: true}, number{n: MaxText, known: true}
	if p.Slice.Offset != nil {
		offset = in.arith(p.Slice.Offset)
	}
	if p.Slice.Length != nil {
		length = in.arith(p.Slice.Length)
	}
	if v.many && p.Index == nil && p.Param != nil && !syntax.ValidName(p.Param.Value) {
		v.fields = slices.Concat(hole.Words(in.scalar("0")), v.fields)
	}
	size := int64(len(v.fields))
	if !v.many {
		size = int64(len(v.text()))
	}
	from := min(offset.n, size)
	if from < 0 {
		from += size
	}
	to := min(from+min(length.n, MaxText), size)
	if length.n < 0 {
		to = size + length.n
	}
	exact := offset.known && length.known && 0 <= from && from <= to
	if length.n < 0 && (!exact || v.many || in.is(dialect.Ksh)) {
		in.mayFail()
		exact = false
	}
	switch {
	case !v.many && exact && isASCII(v.text()):
		return single(v.text()[from:to], v.set)
	case !v.many:
		return single(in.unmodelled("this slice", v.text()), v.set)
	case !exact || v.sparse:
		v.fields = in.someOf("this slice", v.fields...)
	case count(v.fields) != hole.Unknown || offset.n >= 0 && p.Slice.Length == nil && count(v.fields[:from]) != hole.Unknown:
		v.fields = v.fields[from:to]
	default:
		v.fields = in.someOf("a slice of unknown words", v.fields...)
	}
	return v
}
