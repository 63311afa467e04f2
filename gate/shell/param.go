package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A parameter is the value inside ${ } before its operator is applied.
type parameter struct {
	fields []field
	many   bool   // "$@" and its like: each field is a word
	star   bool   // "$*": the fields are joined when quoted
	set    status // whether it is set
	sparse bool   // the fields' indexes have gaps
}

func single(text string, set status) parameter {
	return parameter{fields: []field{{text: text}}, set: set}
}

var unsetParameter = single("", failure)

func (p parameter) text() string { return joined(p.fields, " ") }

// param appends the expansion of a parameter.
func (in *interp) param(out []piece, p *syntax.ParamExp, s setting) []piece {
	if beyondPOSIX(p) && in.is(dash) || p.Exp != nil && p.Exp.Op == syntax.OtherParamOps && in.is(zsh) {
		in.w.flow = exiting // "Bad substitution"
		return out
	}
	// Whether ${x:+word} can be trusted depends on x, not on the words before it.
	defer func(shaky bool) { in.shaky = in.shaky || shaky }(in.shaky)
	in.shaky = false
	v := in.parameter(p)
	if p.Exp != nil && p.Exp.Op <= syntax.AssignUnsetOrNull {
		var operand []piece
		if operand, v = in.conditional(p, v, s); v.fields == nil && !v.many {
			return append(append(out, piece{role: s.role(variable)}), operand...)
		}
	} else {
		if v.set != success && !v.many && in.on(keyNounset) {
			in.mayExit(anyShell)
		}
		v = in.transform(p, v)
	}
	r := s.role(variable)
	if p.Split == syntax.OptOn || p.Flags != nil && strings.Contains(p.Flags.Value, "z") {
		r = printed
	}
	if v.star && r == quoted {
		ifs := in.ifs()
		return append(out, piece{text: joined(v.fields, ifs[:min(len(ifs), 1)])})
	}
	for i, f := range v.fields {
		if i > 0 {
			out = append(out, piece{" ", boundary})
			if f.mayVanish() {
				out[len(out)-1].text = softGap
			}
		}
		if f.spread {
			out = append(out, piece{f.text, several})
		} else {
			out = append(out, piece{f.text, r})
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
		return single(flatten(in.parts(nil, []syntax.WordPart{p.NestedParam}, doubleQuoted)), success)
	}
	if p.Param == nil {
		return unsetParameter
	}
	name := p.Param.Value
	if p.Names != 0 {
		return parameter{fields: []field{anyFields}, set: either}
	}
	if p.Index != nil {
		return in.indexed(p, name)
	}
	v := in.named(name)
	if p.Excl {
		if in.is(ksh) {
			return single(in.referent(name), success)
		}
		if target := v.text(); known(target) && target != "" {
			return in.named(target)
		}
		return single(unknown, either)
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
		return single(count(in.params()), success)
	case "?":
		if in.w.status >= 0 {
			return single(strconv.Itoa(int(in.w.status)), success)
		}
		return single(unknown, success)
	case "$", "!", "-", "_", "RANDOM", "SECONDS", "LINENO":
		return single(in.inheritedHole(name), either)
	}
	if n, err := strconv.Atoi(name); err == nil && n > 0 {
		params := in.params()
		if slices.ContainsFunc(params[:min(n, len(params))], func(f field) bool { return f.spread }) {
			return in.anyOf(params)
		}
		if n > len(params) {
			return unsetParameter
		}
		return single(params[n-1].text, success)
	}
	if array, at, ok := in.indexedName(in.referent(name)); ok {
		return in.items(in.lookup(array), at)
	}
	switch v := in.lookup(name); {
	case v == nil:
		return single(in.inheritedHole(name), either)
	case v.shape == scalar:
		return single(v.text, success)
	case v.shape == unset:
		return unsetParameter
	case in.is(zsh):
		return parameter{fields: v.fields(), many: true, star: true, set: success}
	default:
		return in.element(v, subscript{"0"})
	}
}

// anyOf returns one of some fields, when it is not known which is meant.
func (in *interp) anyOf(fields []field) parameter {
	if i := in.choose(len(fields) + 1); i > 0 {
		return single(fields[i-1].text, either)
	}
	return single(unknown, either)
}

func anySet(fields []field) status {
	if len(fields) > 0 && !slices.ContainsFunc(fields, func(f field) bool { return !f.spread }) {
		return either
	}
	return verdict(len(fields) > 0)
}

func count(fields []field) string {
	if slices.ContainsFunc(fields, func(f field) bool { return f.spread }) {
		return unknown
	}
	return strconv.Itoa(len(fields))
}

func (in *interp) indexed(p *syntax.ParamExp, name string) parameter {
	v := in.lookup(name)
	w, ok := p.Index.(*syntax.Word)
	if !ok || w.Lit() != "@" && w.Lit() != "*" {
		return in.items(v, in.subscript(p.Index, v != nil && v.shape == assoc))
	}
	all := in.items(v, subscript{w.Lit()})
	if v == nil || v.shape < array {
		return all
	}
	if v.attrs&compound != 0 && len(v.items) == 0 && !p.Excl && in.is(ksh) {
		all.fields, all.set = []field{{text: "(\n)"}}, success
	}
	for i, it := range v.items {
		switch {
		case !p.Excl:
		case v.shape == assoc || !known(it.key):
			all.fields[i] = field{text: it.key}
		case !it.spread:
			all.fields[i] = field{text: strconv.Itoa(it.index)}
		}
	}
	all.sparse = v.shape == array && v.length() != len(v.items)
	return all
}

// items returns one element of a variable, or all for @ and *.
func (in *interp) items(v *value, at subscript) parameter {
	switch {
	case at.text == "@" || at.text == "*":
		fields := v.fields()
		if in.spend(3 * len(fields)); v == nil {
			fields = []field{anyFields}
		}
		return parameter{fields: fields, many: true, star: at.text == "*", set: anySet(fields)}
	case v == nil || v.shape == scalar && in.is(zsh):
		return single(unknown, either)
	case v.shape < array:
		v = list(v.fields())
	}
	return in.element(v, at)
}

func (in *interp) element(v *value, at subscript) parameter {
	switch it, _, found, certain := in.locate(v, at); {
	case !certain:
		return in.anyOf(v.fields())
	case found:
		return single(it.text, success)
	}
	return unsetParameter
}
