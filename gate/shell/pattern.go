package shell

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
)

// pattern expands a word into a shell pattern, with its quoted parts escaped.
func (in *interp) pattern(w *syntax.Word) string {
	if w == nil {
		return ""
	}
	var b strings.Builder
	for _, p := range in.word(w.Parts, unquoted) {
		if p.role == quoted || p.role != typed && (pattern.HasMeta(p.text, 0) && in.is(zsh) || strings.Contains(p.text, `\`) && in.is(zsh|ksh)) {
			p.text = pattern.QuoteMeta(p.text, 0)
		}
		b.WriteString(p.text)
	}
	return b.String()
}

// maxPattern bounds the patterns that are compiled; longer ones match unknowably.
const maxPattern = 1024

// compile returns a pattern as an expression between two others, or nil if it
// is not known.
func (in *interp) compile(before, glob, after string, mode pattern.Mode) *regexp.Regexp {
	if !known(glob) || len(glob) > maxPattern {
		return nil
	}
	if strings.Contains(glob, "[^") && in.is(dash) {
		return nil // whether that negates depends on the version
	}
	if extended(glob) && !in.is(dash) && in.choose(2) == 0 { // as with extglob
		mode |= pattern.ExtendedOperators
	}
	expr, err := pattern.Regexp(glob, mode)
	if err != nil {
		return nil
	}
	expr = "(?s)" + before + "(" + expr + ")" + after
	re, ok := in.patterns[expr]
	if !ok {
		in.spendOnce(100 + 10*len(expr))
		re, _ = regexp.Compile(expr)
		put(&in.patterns, expr, re)
	}
	return re
}

// extended reports whether a pattern has an operator such as +(a).
func extended(glob string) bool {
	return slices.ContainsFunc([]string{"+(", "@(", "*(", "?(", "!("}, func(op string) bool { return strings.Contains(glob, op) })
}

// matches reports whether all of text matches a pattern.
func (in *interp) matches(text, glob string) status {
	switch {
	case glob == "*":
		return success
	case !known(glob) || in.on(keyNocase):
		return either
	case !pattern.HasMeta(glob, 0) && !extended(glob):
		return equals(text, unescape(glob, ""))
	}
	re := in.compile("^", glob, "$", 0)
	if re == nil || !known(text) {
		return either
	}
	in.spend(len(text) * len(glob) / 16)
	return verdict(re.MatchString(text))
}

func equals(a, b string) status {
	switch {
	case known(a) && known(b):
		return verdict(a == b)
	case known(b) && !toWord(a).Covers(b), known(a) && !toWord(b).Covers(a):
		return failure
	}
	return either
}

// operator returns the function of ${x#word} and its like.
func (in *interp) operator(e *syntax.Expansion) func(string) string {
	switch e.Op {
	case syntax.RemSmallPrefix:
		return in.remover("^", in.pattern(e.Word), "", pattern.Shortest, "")
	case syntax.RemLargePrefix:
		return in.remover("^", in.pattern(e.Word), "", 0, "")
	case syntax.RemSmallSuffix:
		return in.remover("^.*", in.pattern(e.Word), "$", pattern.Shortest, "")
	case syntax.RemLargeSuffix:
		return in.remover("", in.pattern(e.Word), "$", 0, "")
	}
	operand := in.text(e.Word)
	switch {
	case e.Op == syntax.UpperAll && operand == "", e.Op == syntax.OtherParamOps && operand == "U":
		return strings.ToUpper
	case e.Op == syntax.LowerAll && operand == "", e.Op == syntax.OtherParamOps && operand == "L":
		return strings.ToLower
	case e.Op == syntax.UpperFirst && operand == "":
		return first(strings.ToUpper)
	case e.Op == syntax.LowerFirst && operand == "":
		return first(strings.ToLower)
	case e.Op == syntax.OtherParamOps && operand == "Q":
		return call.SingleQuote
	case e.Op == syntax.OtherParamOps && operand == "E":
		return printer(bash.in).ansiC
	case e.Op == syntax.OtherParamOps && operand == "P":
		return in.document
	}
	return func(string) string { return unknown }
}

func first(change func(string) string) func(string) string {
	return func(s string) string {
		_, n := utf8.DecodeRuneInString(s)
		return change(s[:n]) + s[n:]
	}
}

// remover returns a function that replaces the first match of a pattern.
func (in *interp) remover(before, glob, after string, mode pattern.Mode, with string) func(string) string {
	return func(text string) string {
		if bare(text)+with == "" && text != "" {
			return unknown
		}
		re := in.compile(before, glob, after, mode)
		if re == nil {
			return unknown
		}
		in.spend(len(text) * len(glob) / 16)
		if m := re.FindStringSubmatchIndex(text); m != nil {
			return in.edit(text, text[:m[2]]+with+text[m[3]:])
		}
		return in.edit(text, text)
	}
}

// edit returns what a pattern made of a text. The holes in it were taken for
// letters, which is only one of the things they may be.
func (in *interp) edit(text, result string) string {
	if known(text) || bare(result) != "" && in.choose(2) == 1 {
		return result
	}
	return unknown
}

// replacer returns the function of ${x/pattern/text}.
func (in *interp) replacer(r *syntax.Replace) func(string) string {
	glob, with := in.pattern(r.Orig), in.text(r.With)
	if strings.Contains(with, "&") && in.is(bash) {
		with = strings.ReplaceAll(with, "&", unknown) // the match, since bash 5.2
	}
	anchored := r.Orig != nil && !r.All && strings.IndexAny(in.src.textOf(r.Orig), "#%") == 0
	switch {
	case glob == "" && in.is(zsh):
		return func(text string) string { return with + text }
	case glob == "":
		return func(text string) string { return text }
	case anchored && glob[0] == '#':
		return in.remover("^", glob[1:], "", 0, with)
	case anchored:
		return in.remover("", glob[1:], "$", 0, with)
	case !r.All:
		return in.remover("", glob, "", 0, with)
	}
	return func(text string) string {
		re := in.compile("", glob, "", 0)
		if re == nil {
			return unknown
		}
		in.spend(len(text) * (len(glob) + len(with)) / 16)
		return in.edit(text, re.ReplaceAllLiteralString(text, with))
	}
}
