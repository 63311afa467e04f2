package shell

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/parse"
	"github.com/shgate/shgate/gate/shell/internal/printer"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// pattern expands a word into a shell pattern, with its quoted parts escaped.
func (in *interp) pattern(w *syntax.Word) string {
	if w == nil {
		return ""
	}
	var b strings.Builder
	forms := in.rareForms
	for _, p := range in.word(w.Parts, unquoted) {
		if p.origin != fromQuotes && p.origin != fromLiteral && strings.ContainsAny(p.text, `\*?[(|&{~`) {
			in.Rare("a pattern from a value")
		}
		if p.origin == fromQuotes || p.origin != fromLiteral && pattern.HasMeta(p.text, 0) && in.is(dialect.Zsh) {
			p.text = pattern.QuoteMeta(p.text, 0)
		}
		b.WriteString(p.text)
	}
	if !plainBrackets(b.String()) || strings.ContainsAny(b.String(), "(|") && pattern.HasMeta(b.String(), 0) || extended(b.String()) {
		in.Rare("this pattern")
	}
	if in.spoiled(forms) {
		return hole.Unknown
	}
	return b.String()
}

// maxPattern bounds the patterns that are compiled; longer ones match unknowably.
const maxPattern = 1024

// compile returns a pattern as an expression between two others, or nil if it
// is not known.
func (in *interp) compile(before, glob, after string, mode pattern.Mode) *regexp.Regexp {
	if !hole.Known(glob) || len(glob) > maxPattern {
		return nil
	}
	if extended(glob) && in.Choose(2) == 0 { // as with extglob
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

// plainBrackets reports whether each bracket expression of a pattern is closed,
// and holds nothing on which shells differ.
func plainBrackets(glob string) bool {
	for i := 0; i < len(glob); i++ {
		switch glob[i] {
		case '\\':
			i++
		case '[':
			rest := strings.TrimPrefix(glob[i+1:], "!")
			for _, class := range [...]string{"[:alnum:]", "[:alpha:]", "[:blank:]", "[:digit:]", "[:lower:]", "[:space:]", "[:upper:]"} {
				rest = strings.TrimPrefix(rest, class)
			}
			members, after, closed := strings.Cut(rest, "]")
			if !closed || strings.ContainsAny(members, `[\^`) || !isASCII(members) || members == "" && !strings.Contains(glob[i:], ":]]") {
				return false
			}
			i = len(glob) - len(after) - 1
		}
	}
	return true
}

// extended reports whether a pattern has an operator such as +(a).
func extended(glob string) bool {
	return slices.ContainsFunc([]string{"+(", "@(", "*(", "?(", "!("}, func(op string) bool { return strings.Contains(glob, op) })
}

// matches reports whether all of text matches a pattern.
func (in *interp) matches(text, glob string) status.Code {
	switch {
	case glob == "*":
		return status.Success
	case !hole.Known(glob) || in.flag(state.Nocasematch):
		return status.Unknown
	case !pattern.HasMeta(glob, 0) && !extended(glob):
		return equals(text, parse.Unescape(glob, ""))
	}
	re := in.compile("^", glob, "$", 0)
	if re == nil || !isASCII(text) {
		return status.Unknown
	}
	in.Spend(len(text) * len(glob) / 16)
	return status.Of(re.MatchString(text))
}

func equals(a, b string) status.Code {
	switch {
	case hole.Known(a) && hole.Known(b):
		return status.Of(a == b)
	case hole.Known(b) && !hole.ToWord(a).Covers(b), hole.Known(a) && !hole.ToWord(b).Covers(a):
		return status.Failure
	}
	return status.Unknown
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
		return quote.Single
	case e.Op == syntax.OtherParamOps && operand == "E":
		return printer.Printer(dialect.Bash.In).ANSIC
	case e.Op == syntax.OtherParamOps && operand == "P":
		return in.document
	}
	return func(text string) string { return in.unmodelled("the operator "+e.Op.String(), text) }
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
		if hole.Strip(text)+with == "" && text != "" {
			return hole.Unknown
		}
		re := in.compile(before, glob, after, mode)
		if re == nil {
			return in.unmodelled("this pattern", text, with)
		}
		in.Spend(len(text) * len(glob) / 16)
		if !isASCII(hole.Strip(text)) && strings.ContainsAny(glob, "?[") {
			in.Rare("a pattern on text that is not ASCII")
		}
		if m := re.FindStringSubmatchIndex(text); m != nil {
			return in.edit(text, text[:m[2]]+with+text[m[3]:])
		}
		return in.edit(text, text)
	}
}

// edit returns what a pattern made of a text. The holes in it were taken for
// letters, which is only one of the things they may be.
func (in *interp) edit(text, result string) string {
	if hole.Known(text) {
		return result
	}
	return in.Derive(result, nil)
}

// replacer returns the function of ${x/pattern/text}.
func (in *interp) replacer(r *syntax.Replace) func(string) string {
	glob, with := in.pattern(r.Orig), in.text(r.With)
	anchored := r.Orig != nil && !r.All && strings.IndexAny(in.src.TextOf(r.Orig), "#%") == 0
	switch {
	case glob == "" && !in.is(dialect.Zsh):
		return unchanged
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
			return in.unmodelled("this pattern", text, with)
		}
		in.Spend(len(text) * (len(glob) + len(with)) / 16)
		return in.edit(text, re.ReplaceAllLiteralString(text, with))
	}
}
