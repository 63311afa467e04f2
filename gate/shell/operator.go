package shell

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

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
	operand := func() []piece {
		if p.Exp.Word == nil {
			return nil
		}
		if s < doubleQuoted && slices.ContainsFunc(p.Exp.Word.Parts, opensProcess) {
			in.unread(in.src.TextOf(p.Exp.Word), "the parser misreads a process substitution inside ${ }")
		}
		if inner, ok := p.Exp.Word.Parts[0].(*syntax.DblQuoted); ok && len(p.Exp.Word.Parts) == 1 && s == doubleQuoted && in.is(dialect.Ksh) && in.Choose(2) == 1 {
			return append(in.parts(nil, inner.Parts, inOperand), piece{}) // in some versions the inner quotes undo the outer
		}
		pieces := in.word(p.Exp.Word.Parts, max(s, inOperand))
		if text := flatten(pieces); s < doubleQuoted && (text == "" || strings.ContainsAny(text, in.ifs()+"*?[")) {
			in.rareIn(dialect.Zsh|dialect.Ksh, "splitting a default")
		}
		return pieces
	}
	switch p.Exp.Op {
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if present != status.Success {
			operand()
		}
		switch in.unlessTainted(present) {
		case status.Failure:
			in.fatal()
		case status.Unknown:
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
		text := flatten(operand())
		if text == "" || strings.ContainsAny(text, in.ifs()+"*?[") {
			in.Rare("assigning this default")
		}
		switch {
		case p.Param == nil:
		case p.Index != nil:
			in.Rare("a default for an element")
			in.assignItem(p.Param.Value, subscript{hole.Unknown}, text, false)
		default:
			in.assign(p.Param.Value, text)
		}
		return nil, single(text, status.Success)
	}
	return operand(), parameter{}
}

func opensProcess(part syntax.WordPart) bool {
	lit, ok := part.(*syntax.Lit)
	return ok && (strings.Contains(lit.Value, "<(") || strings.Contains(lit.Value, ">("))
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
	case p.Length && v.many:
		return single(count(v.fields), status.Success)
	case p.Length:
		change = func(s string) string {
			switch {
			case !hole.Known(s):
				return hole.Unknown
			case !isASCII(s) && in.Choose(2) == 1: // the count depends on the locale
				return strconv.Itoa(utf8.RuneCountInString(s))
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
			text := change(f.Text)
			if isMixed(f.Text) && in.holes.Origin(text).Source != "" { // its holes may also be empty
				text = in.Derive(text+"\n"+change(hole.Strip(f.Text)), nil)
			}
			v.fields[i] = hole.Field{Text: text, Spread: f.Spread}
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
	if offset.n < 0 || length.n < 0 || from == to || v.many && offset.n == 0 || !v.many && strings.Contains(in.src.TextOf(p), ": ") {
		in.Rare("a slice at the edge")
	}
	switch {
	case !v.many && exact && isASCII(v.text()):
		return single(v.text()[from:to], v.set)
	case !v.many && !hole.Known(v.text()) && hole.Strip(v.text()) != "" && in.Choose(2) == 1: // its holes may be empty
		return single(in.unmodelled("this slice", in.slice(p, single(hole.Strip(v.text()), v.set)).text()), v.set)
	case !v.many:
		return single(in.unmodelled("this slice", v.text()), v.set)
	case !exact || in.w.Mode != state.Exact && from == size:
		v.fields = in.someOf("this slice", v.fields...)
	case count(v.fields) != hole.Unknown || offset.n >= 0 && p.Slice.Length == nil && count(v.fields[:from]) != hole.Unknown:
		v.fields = v.fields[from:to]
	default:
		v.fields = in.someOf("a slice of unknown words", v.fields...)
	}
	return v
}
