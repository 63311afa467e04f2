package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// The analysis is exact only for the common forms of each construct. A command
// that uses any other form runs twice. The first run takes the model's best guess,
// so that a forbidden call is still seen. In the second, the havoc run, nothing is
// known of what the command yields: not the words with such a form, its status,
// its output or the state that it changes, nor whether an error ended it.

// Rare notes a form that is not modelled exactly, and reports whether this is the
// havoc run.
func (in *interp) Rare(form string) bool {
	if in.rareForms == 0 {
		in.inexact(form + " is not modelled exactly")
		in.havocRun = in.Choose(2) == 1
	}
	in.rareForms++
	return in.havocRun
}

// rareIn is [interp.Rare] for a form that is rare only in some shells.
func (in *interp) rareIn(shells dialect.Set, form string) bool { return in.is(shells) && in.Rare(form) }

// mayFail notes an error that the running command may meet. Shells differ too much
// on errors for any to be modelled.
func (in *interp) mayFail() { in.Rare("an error") }

// spoiled reports whether this is the havoc run, and a rare form has been met
// since in.rareForms had some value.
func (in *interp) spoiled(since int) bool { return in.havocRun && in.rareForms > since }

// afterHavoc returns what may follow a havoc run, given the world before it.
func (in *interp) afterHavoc(before state.World, ws state.Worlds) state.Worlds {
	var aborted state.Worlds
	for i := range ws {
		ws[i] = in.joiner().Blur(before, ws[i])
		if w := ws[i]; w.Flow < state.Exiting && (in.resumes || in.exitShows(w)) {
			w.Flow, w.Status, w.Loops = state.Aborting, status.Nonzero, 0
			aborted = append(aborted, w)
		}
	}
	return in.join(in.doubtOutput(ws), aborted)
}

// plainParameter reports whether an expansion has one of the forms on which all
// shells agree that have it, given the value that it starts from.
func (in *interp) plainParameter(p *syntax.ParamExp, v parameter) bool {
	operated := p.Exp != nil || p.Slice != nil || p.Repl != nil
	switch {
	case p.Param == nil || p.Excl && operated:
		return false
	case !operated:
		return !p.Length || syntax.ValidName(p.Param.Value) || decimal(p.Param.Value).known
	case strings.Contains("#?$!-", p.Param.Value):
		return false
	case v.many: // "${@:2}" and "${a[@]:-}" are common
		return !v.star && (p.Slice != nil || p.Exp != nil && p.Exp.Op <= syntax.DefaultUnsetOrNull && plainOperand(p.Exp.Word))
	case p.Repl != nil:
		return plainOperand(p.Repl.Orig) && plainOperand(p.Repl.With) && v.text() != ""
	case p.Exp != nil && p.Exp.Op > syntax.RemLargePrefix:
		return p.Exp.Op != syntax.OtherParamOps && p.Exp.Word == nil && isASCII(hole.Strip(v.text()))
	}
	return p.Exp == nil || plainOperand(p.Exp.Word)
}

// plainOperand reports whether the word in ${x:-word} and its like is made of
// ordinary characters, and of single values that are not quoted on their own.
func plainOperand(w *syntax.Word) bool {
	if w == nil {
		return true
	}
	for _, part := range w.Parts {
		switch p := part.(type) {
		case *syntax.Lit:
			if strings.ContainsAny(p.Value, `\~'"&{}()<>|`) {
				return false
			}
		case *syntax.ParamExp:
			if p.Param == nil || p.Index != nil || p.Param.Value == "@" || p.Param.Value == "*" {
				return false
			}
		case *syntax.CmdSubst, *syntax.ArithmExp:
		default:
			return false
		}
	}
	return true
}

// plainEscapes reports whether each backslash in text stands before one of some characters.
func plainEscapes(text, before string) bool {
	for {
		_, rest, found := strings.Cut(text, `\`)
		if !found {
			return true
		}
		if rest == "" || !strings.Contains(before, rest[:1]) {
			return false
		}
		text = rest[1:]
	}
}

// plainPrinting reports whether the arguments of echo or printf hold only common
// escapes and conversions.
func plainPrinting(name string, args []hole.Field) bool {
	if name == "printf" && len(args) > 0 {
		format := args[0].Text
		conversions := 2*strings.Count(format, "%%") + strings.Count(format, "%s") + strings.Count(format, "%d")
		return strings.Count(format, "%") <= conversions && plainEscapes(format, `nt\"`)
	}
	// Before punctuation, echo leaves a backslash alone.
	return !slices.ContainsFunc(args, func(f hole.Field) bool { return !plainEscapes(f.Text, `nt\"'$.*[]()|/ `+"`") })
}
