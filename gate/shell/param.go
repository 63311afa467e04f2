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

// A parameter is the value inside ${ } before its operator is applied.
type parameter struct {
	fields []hole.Field
	many   bool        // "$@" and its like: each field is a word
	star   bool        // "$*": the fields are joined when quoted
	set    status.Code // whether it is set
}

func single(text string, set status.Code) parameter {
	return parameter{fields: []hole.Field{{Text: text}}, set: set}
}

var unsetParameter = single("", status.Failure)

func (p parameter) text() string { return hole.Join(p.fields, " ") }

// param appends the expansion of a parameter.
func (in *interp) param(out []piece, p *syntax.ParamExp, s quoting) []piece {
	if beyondPOSIX(p) && in.is(dialect.Dash) || bashOnly(p) && in.is(dialect.Zsh) {
		in.fatal() // "Bad substitution"
		return out
	}
	// Whether ${x:+word} can be trusted depends on x, not on the words before it.
	defer func(tainted bool) { in.tainted = in.tainted || tainted }(in.tainted)
	in.tainted = false
	v := in.parameter(p)
	if (!plainParameter(p, v) || bashOnly(p) && in.is(dialect.Ksh)) && in.Rare("this parameter expansion") {
		return append(out, piece{text: in.blindExpansion(p)})
	}
	if p.Exp != nil && p.Exp.Op <= syntax.AssignUnsetOrNull {
		var operand []piece
		operand, v = in.conditional(p, v, s)
		if v.fields == nil && !v.many {
			return append(append(out, piece{origin: s.origin(fromParameter)}), operand...)
		}
	} else {
		if v.set != status.Success && !v.many && in.flag(state.Nounset) {
			in.mayExit(dialect.AnyShell)
		}
		v = in.transform(p, v)
	}
	r := s.origin(fromParameter)
	if p.Split == syntax.OptOn || p.Flags != nil && strings.Contains(p.Flags.Value, "z") {
		r = fromCommand
	}
	return in.appendParameter(out, v, r)
}

func (in *interp) appendParameter(out []piece, v parameter, r origin) []piece {
	gap := " "
	if v.many {
		ifs := in.ifs()
		if v.star {
			_, size := utf8.DecodeRuneInString(ifs)
			gap = ifs[:size]
		}
		edged := func(f hole.Field) bool { return f.Text == "" || strings.Trim(f.Text, blanks) != f.Text }
		if ifs != blanks && len(v.fields) > 1 && (r != fromQuotes || !v.star || !isASCII(gap)) || r != fromQuotes && slices.ContainsFunc(v.fields, edged) {
			in.Rare("splitting or joining this list")
		}
	}
	if v.many && v.star && r == fromQuotes {
		return append(out, piece{text: hole.Join(v.fields, gap)})
	}
	return appendFields(out, v.fields, r, gap)
}

func appendFields(out []piece, fields []hole.Field, r origin, gap string) []piece {
	for i, f := range fields {
		switch {
		case i == 0:
		case gap == " " && (f.MayVanish() || fields[i-1].MayVanish()):
			out = append(out, piece{hole.OptionalSpace, fieldBreak})
		default:
			out = append(out, piece{gap, fieldBreak})
		}
		if f.Spread {
			out = append(out, piece{f.Text, fromSpread})
		} else {
			out = append(out, piece{f.Text, r})
		}
	}
	return out
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// bashOnly reports whether zsh rejects an expansion, such as ${!x}, ${x^} or ${x@Q}.
func bashOnly(p *syntax.ParamExp) bool {
	return p.Excl || p.Exp != nil && p.Exp.Op > syntax.RemLargePrefix && p.Exp.Op <= syntax.OtherParamOps
}

func beyondPOSIX(p *syntax.ParamExp) bool {
	return p.Index != nil && p.Dollar.IsValid() || p.Excl || p.Slice != nil || p.Repl != nil ||
		p.Exp != nil && p.Exp.Op > syntax.RemLargePrefix
}

func (in *interp) parameter(p *syntax.ParamExp) parameter {
	if p.NestedParam != nil {
		return single(flatten(in.parts(nil, []syntax.WordPart{p.NestedParam}, doubleQuoted)), status.Success)
	}
	if p.Param == nil {
		return unsetParameter
	}
	name := p.Param.Value
	if p.Names != 0 {
		return parameter{fields: []hole.Field{hole.AnyFields}, set: status.Unknown}
	}
	var v parameter
	if p.Index != nil {
		v = in.indexed(p, name)
	} else {
		v = in.named(name)
	}
	if p.Excl && (p.Index == nil || !v.many) {
		return in.indirect(name, v)
	}
	return v
}

// indirect is ${!name}, given the value of ${name}.
func (in *interp) indirect(name string, v parameter) parameter {
	target := v.text()
	if referent := in.referent(name); referent != name || in.is(dialect.Ksh) {
		return single(referent, status.Success)
	}
	return in.named(target)
}

// named returns a variable or a special parameter.
func (in *interp) named(name string) parameter {
	switch name {
	case "@", "*":
		params := in.params()
		return parameter{fields: params, many: true, star: name == "*", set: anySet(params)}
	case "#":
		return single(count(in.params()), status.Success)
	case "?":
		if in.stage != nil && in.w.Status != status.Success {
			in.rareIn(dialect.Ksh, "$? in a pipeline")
		}
		if in.w.Status >= 0 {
			return single(strconv.Itoa(int(in.w.Status)), status.Success)
		}
		return single(hole.Unknown, status.Success)
	case "$", "!", "-", "RANDOM", "SECONDS", "LINENO":
		return single(in.inheritedHole(name), status.Unknown)
	}
	if n, err := strconv.Atoi(name); err == nil && n > 0 {
		params := in.params()
		if slices.ContainsFunc(params[:min(n, len(params))], func(f hole.Field) bool { return f.Spread }) {
			return in.anyOf(params)
		}
		if n > len(params) {
			return unsetParameter
		}
		return single(params[n-1].Text, status.Success)
	}
	if array, at, ok := in.indexedName(in.referent(name)); ok {
		return in.items(in.lookup(array), at)
	}
	switch v := in.lookup(name); {
	case v == nil && name == "PATH":
		return single(in.inheritedHole(name), status.Success)
	case v == nil:
		return single(in.inheritedHole(name), status.Unknown)
	case v.Attrs&state.MaybeUnset != 0 && v.Shape == state.Scalar:
		return single(v.Text, status.Unknown)
	case v.Shape == state.Scalar:
		return single(v.Text, status.Success)
	case v.Shape == state.Unset:
		return unsetParameter
	case in.Rare("an array as a scalar"):
		return single(hole.Join(v.Fields(), " "), status.Unknown)
	case in.is(dialect.Zsh):
		return parameter{fields: v.Fields(), many: true, star: true, set: status.Success}
	default:
		return in.element(v, subscript{"0"})
	}
}

// anyOf returns one of some fields, when it is not known which is meant.
func (in *interp) anyOf(fields []hole.Field) parameter {
	i := in.Choose(len(fields) + 1)
	if i > 0 {
		return single(fields[i-1].Text, status.Unknown)
	}
	return single(hole.Unknown, status.Unknown)
}

func anySet(fields []hole.Field) status.Code {
	if len(fields) > 0 && !slices.ContainsFunc(fields, func(f hole.Field) bool { return !f.Spread }) {
		return status.Unknown
	}
	return status.Of(len(fields) > 0)
}

func count(fields []hole.Field) string {
	if slices.ContainsFunc(fields, func(f hole.Field) bool { return f.Spread }) {
		return hole.Unknown
	}
	return strconv.Itoa(len(fields))
}

func (in *interp) indexed(p *syntax.ParamExp, name string) parameter {
	v := in.lookup(name)
	w, ok := p.Index.(*syntax.Word)
	if !ok || w.Lit() != "@" && w.Lit() != "*" {
		return in.items(v, in.subscript(p.Index, v != nil && v.Shape == state.Assoc))
	}
	all := in.items(v, subscript{w.Lit()})
	if v == nil {
		return all
	}
	if v.Shape < state.Array || v.Attrs&state.Compound != 0 && len(v.Items) == 0 {
		in.rareIn(dialect.Zsh|dialect.Ksh, "an array that is not yet one")
	}
	for i, it := range v.Items {
		switch {
		case !p.Excl:
		case v.Shape == state.Assoc || !hole.Known(it.Key):
			all.fields[i] = hole.Field{Text: it.Key}
		case !it.Spread:
			all.fields[i] = hole.Field{Text: strconv.Itoa(it.Index)}
		}
	}
	return all
}

// items returns one element of a variable, or all for @ and *.
func (in *interp) items(v *state.Variable, at subscript) parameter {
	switch {
	case at.text == "@" || at.text == "*":
		fields := v.Fields()
		in.Spend(3 * len(fields))
		if v == nil || v.Attrs&state.MaybeUnset != 0 {
			fields = []hole.Field{hole.AnyFields}
		}
		return parameter{fields: fields, many: true, star: at.text == "*", set: anySet(fields)}
	case v == nil || v.Attrs&state.MaybeUnset != 0:
		return single(hole.Unknown, status.Unknown)
	case v.Shape == state.Scalar && in.is(dialect.Zsh):
		return single(in.unmodelled("a subscript of a scalar", v.Text), status.Unknown)
	case v.Shape < state.Array:
		in.rareIn(dialect.Ksh|dialect.Zsh, "a subscript of a scalar")
		v = state.NewArray(v.Fields())
	}
	return in.element(v, at)
}

func (in *interp) element(v *state.Variable, at subscript) parameter {
	switch it, _, found, certain := in.locate(v, at); {
	case !certain:
		return in.anyOf(v.Fields())
	case found:
		return single(it.Text, status.Success)
	case it.Index < 0 && at.text != "0":
		in.mayFail()
	}
	return unsetParameter
}
