package shell

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// A parameter is the value inside ${ } before its operator is applied.
type parameter struct {
	fields []field
	many   bool   // "$@" and its like: each field is a word
	star   bool   // "$*": the fields are joined when quoted
	set    status // whether it is set
}

func single(text string, set status) parameter {
	return parameter{fields: []field{{text: text}}, set: set}
}

var unsetParameter = single("", failure)

func (p parameter) text() string { return joined(p.fields, " ") }

// param appends the expansion of a parameter.
func (in *interp) param(out []piece, p *syntax.ParamExp, s setting) []piece {
	if beyondPOSIX(p) && in.is(dash) {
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
		if target := v.text(); known(target) && target != "" && !strings.Contains(target, "[") {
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
	if w, ok := p.Index.(*syntax.Word); ok && (w.Lit() == "@" || w.Lit() == "*") {
		all := parameter{fields: v.fields(), many: true, star: w.Lit() == "*"}
		in.spend(3 * len(all.fields))
		if v == nil {
			all.fields = []field{anyFields}
		} else if v.attrs&compound != 0 && len(v.items) == 0 && !p.Excl && in.is(ksh) {
			all.fields = []field{{text: "(\n)"}}
		}
		for i := range all.fields {
			if p.Excl && v != nil && v.shape == assoc {
				all.fields[i] = field{text: v.items[i].key}
			} else if p.Excl && v != nil && v.shape == array && !all.fields[i].spread {
				all.fields[i] = field{text: strconv.Itoa(v.items[i].index)}
			}
		}
		all.set = anySet(all.fields)
		return all
	}
	at := in.subscript(p.Index, v != nil && v.shape == assoc)
	if v == nil || v.shape == scalar && in.is(zsh) {
		return single(unknown, either)
	}
	if v.shape < array {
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

// conditional applies ${x:-word} and its like. It returns the operand and no
// parameter where the operand is used.
func (in *interp) conditional(p *syntax.ParamExp, v parameter, s setting) ([]piece, parameter) {
	present := v.set
	switch p.Exp.Op {
	case syntax.AlternateUnsetOrNull, syntax.DefaultUnsetOrNull, syntax.ErrorUnsetOrNull, syntax.AssignUnsetOrNull:
		present = nonEmpty(v.text())
	}
	operand := func() []piece {
		if p.Exp.Word == nil {
			return nil
		}
		if source := in.src.textOf(p.Exp.Word); strings.HasPrefix(source, "<(") || strings.HasPrefix(source, ">(") {
			in.unread(source, "the parser misreads a process substitution inside ${ }")
		}
		if inner := onlyQuoted(p.Exp.Word); s == doubleQuoted && inner != nil && in.is(ksh) && in.choose(2) == 1 {
			return in.parts(nil, inner, inOperand) // in some versions the inner quotes undo the outer
		}
		return in.word(p.Exp.Word.Parts, max(s, inOperand))
	}
	switch p.Exp.Op {
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if present != success {
			operand()
		}
		if in.trust(present) == failure {
			in.w.flow = exiting
		}
		return nil, v
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if in.holds(in.trust(present)) {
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
		if text == "" && in.choose(2) == 1 {
			return pieces, parameter{} // shells differ on whether ${x=''} is a word
		}
		return nil, single(text, success)
	}
	return operand(), parameter{}
}

// onlyQuoted returns the parts of a word that is all in double quotes.
func onlyQuoted(w *syntax.Word) []syntax.WordPart {
	if q, ok := w.Parts[0].(*syntax.DblQuoted); ok && len(w.Parts) == 1 {
		return q.Parts
	}
	return nil
}

func nonEmpty(text string) status {
	if text != "" && bare(text) == "" {
		return either
	}
	return verdict(text != "")
}

// transform applies the operators that compute a new value from the old.
func (in *interp) transform(p *syntax.ParamExp, v parameter) parameter {
	var change func(string) string
	switch {
	case p.Length && v.many:
		return single(count(v.fields), success)
	case p.Length:
		change = func(s string) string {
			if !known(s) || len(s) != utf8.RuneCountInString(s) {
				return unknown // the count depends on the locale
			}
			return strconv.Itoa(len(s))
		}
	case p.Slice != nil && in.zshModifies(p.Slice):
		change = func(s string) string { return modified(s, p.Slice.Offset.(*syntax.Word).Lit()[0]) }
	case p.Slice != nil:
		return in.slice(p, v)
	case p.Repl != nil:
		change = in.replacer(p.Repl)
	case p.Exp != nil:
		change = in.operator(p.Exp)
	case p.Flags != nil && p.Flags.Value == "e":
		change = in.document
	case p.Flags != nil && p.Flags.Value != "z" && p.Flags.Value != "@", p.IsSet, p.Width, len(p.Modifiers) > 0:
		return parameter{fields: []field{anyFields}, set: either}
	default:
		return v
	}
	v.fields = slices.Clone(v.fields)
	for i, f := range v.fields {
		in.spend(len(f.text) / 8)
		if !f.mayVanish() {
			v.fields[i] = field{text: change(f.text), spread: f.spread}
		}
	}
	return v
}

func (in *interp) slice(p *syntax.ParamExp, v parameter) parameter {
	offset, length := number{sure: true}, number{n: MaxText, sure: true}
	if p.Slice.Offset != nil {
		offset = in.arith(p.Slice.Offset)
	}
	if p.Slice.Length != nil {
		length = in.arith(p.Slice.Length)
	}
	bounds := func(size int) (from, to int64) {
		if from = offset.n; from < 0 {
			from += int64(size)
		}
		if from < 0 || from > int64(size) {
			return 0, 0
		}
		if to = from + min(length.n, MaxText); length.n < 0 {
			to = int64(size) + length.n
		}
		return from, max(from, min(to, int64(size)))
	}
	sure := offset.sure && length.sure
	if !v.many {
		text := v.text()
		if !sure || len(text) != utf8.RuneCountInString(text) {
			return single(unknown, v.set)
		}
		from, to := bounds(len(text))
		if length.n < 0 && in.is(ksh) {
			to = from
		}
		return single(text[from:to], v.set)
	}
	if p.Index == nil && p.Param != nil && !syntax.ValidName(p.Param.Value) {
		v.fields = slices.Concat([]field{{text: in.scalar("0")}}, v.fields)
	}
	from, to := bounds(len(v.fields))
	if !sure || count(v.fields[:from]) == unknown {
		v.fields = []field{anyFields}
	} else {
		v.fields = v.fields[from:to]
	}
	return v
}
