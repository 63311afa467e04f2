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

// A parameter is the value inside ${ } before its operator is applied.
type parameter struct {
	fields []hole.Field
	many   bool        // "$@" and its like: each field is a word
	star   bool        // "$*": the fields are joined when quoted
	set    status.Code // whether it is set
	sparse bool        // the fields' indexes have gaps
}

func single(text string, set status.Code) parameter {
	return parameter{fields: []hole.Field{{Text: text}}, set: set}
}

var unsetParameter = single("", status.Failure)

func (p parameter) text() string { return hole.Join(p.fields, " ") }

// param appends the expansion of a parameter.
func (in *interp) param(out []piece, p *syntax.ParamExp, s quoting) []piece {
	if beyondPOSIX(p) && in.is(dialect.Dash) || p.Exp != nil && p.Exp.Op == syntax.OtherParamOps && in.is(dialect.Zsh) {
		in.w.Flow = state.Exiting // "Bad substitution"
		return out
	}
	// Whether ${x:+word} can be trusted depends on x, not on the words before it.
	defer func(shaky bool) { in.tainted = in.tainted || shaky }(in.tainted)
	in.tainted = false
	v := in.parameter(p)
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
	if v.star && r == fromQuotes {
		ifs := in.ifs()
		return append(out, piece{text: hole.Join(v.fields, ifs[:min(len(ifs), 1)])})
	}
	for i, f := range v.fields {
		if i > 0 {
			out = append(out, piece{" ", fieldBreak})
			if f.MayVanish() {
				out[len(out)-1].text = hole.OptionalSpace
			}
		}
		if f.Spread {
			out = append(out, piece{f.Text, fromSpread})
		} else {
			out = append(out, piece{f.Text, r})
		}
	}
	return out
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
	if p.Index != nil {
		return in.indexed(p, name)
	}
	v := in.named(name)
	if p.Excl {
		if in.is(dialect.Ksh) {
			return single(in.referent(name), status.Success)
		}
		if target := v.text(); hole.Known(target) && target != "" {
			return in.named(target)
		}
		return single(hole.Unknown, status.Unknown)
	}
	return v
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
		if in.w.Status >= 0 {
			return single(strconv.Itoa(int(in.w.Status)), status.Success)
		}
		return single(hole.Unknown, status.Success)
	case "$", "!", "-", "_", "RANDOM", "SECONDS", "LINENO":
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
	case v == nil:
		return single(in.inheritedHole(name), status.Unknown)
	case v.Shape == state.Scalar:
		return single(v.Text, status.Success)
	case v.Shape == state.Unset:
		return unsetParameter
	case in.is(dialect.Zsh):
		return parameter{fields: v.Fields(), many: true, star: true, set: status.Success}
	default:
		return in.element(v, subscript{"0"})
	}
}

// anyOf returns one of some fields, when it is not known which is meant.
func (in *interp) anyOf(fields []hole.Field) parameter {
	if i := in.Choose(len(fields) + 1); i > 0 {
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
	if v == nil || v.Shape < state.Array {
		return all
	}
	if v.Attrs&state.Compound != 0 && len(v.Items) == 0 && !p.Excl && in.is(dialect.Ksh) {
		all.fields, all.set = []hole.Field{{Text: "(\n)"}}, status.Success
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
	all.sparse = v.Shape == state.Array && v.End() != len(v.Items)
	return all
}

// items returns one element of a variable, or all for @ and *.
func (in *interp) items(v *state.Variable, at subscript) parameter {
	switch {
	case at.text == "@" || at.text == "*":
		fields := v.Fields()
		in.Spend(3 * len(fields))
		if v == nil {
			fields = []hole.Field{hole.AnyFields}
		}
		return parameter{fields: fields, many: true, star: at.text == "*", set: anySet(fields)}
	case v == nil || v.Shape == state.Scalar && in.is(dialect.Zsh):
		return single(hole.Unknown, status.Unknown)
	case v.Shape < state.Array:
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
	}
	return unsetParameter
}
