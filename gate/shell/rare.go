package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/parse"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// The analysis is exact only for a core of forms; see core.go. At the first other
// form a world divides in two, which stay apart until that process ends.
//
// The guessing world goes on with the model's best guess, so that a forbidden call
// is still seen. The blind world stands for whatever else may happen. It knows no
// variable, option, status or file, takes every branch, and never ends early. Of a
// call it knows just the literal words. Of a variable it remembers each option
// that it has held, as a source.

// Rare notes a form that is not modelled exactly, and reports whether this is the
// blind world.
func (in *interp) Rare(form string) bool {
	in.rareForms++
	if in.w.Mode == state.Exact {
		in.inexact(form + " is not modelled exactly")
		in.w.Mode = state.Guessing
		if in.Choose(2) == 1 {
			in.goBlind()
		}
	}
	in.taintInput()
	return in.blind()
}

// rareIn is [interp.Rare] for a form that is rare only in some shells.
func (in *interp) rareIn(shells dialect.Set, form string) bool { return in.is(shells) && in.Rare(form) }

// mayFail notes an error that the running command may meet. Shells differ too much
// on errors for any to be modelled.
func (in *interp) mayFail() { in.Rare("an error") }

func (in *interp) blind() bool { return in.w.Mode == state.Blind }

func (in *interp) goBlind() {
	in.w.Mode, in.w.Flow, in.w.Shell = state.Blind, state.Running, in.joiner().Forget(in.w.Shell, in.optionsIn)
	input := in.peek("0") // which may be copied to any output
	for _, k := range append([]state.Key{state.KeyStdin, state.KeyStdout, state.KeyStderr}, in.descriptors...) {
		for _, v := range in.w.Shell.Get(k) {
			target, _ := v.(state.Descriptor)
			for file := range strings.SplitSeq(string(target), nul) {
				in.blurFile(file, input)
			}
		}
	}
}

// blurFile makes a file unknown. It remembers the options that it held, and those
// of some more text.
func (in *interp) blurFile(file, more string) {
	if file == "" || !identified(file) || file == devNull {
		return
	}
	k, texts := in.keys.Intern(state.Paths, file), in.blurred(more)
	for _, v := range in.w.Files.Get(k) {
		texts += in.blurred(state.Content(v))
	}
	in.w.Files = in.w.Files.With(k, state.Slot{&state.File{Text: in.blurred(texts)}})
}

// optionsIn returns what the blind world remembers of some values of a variable.
func (in *interp) optionsIn(values state.Slot) state.Slot {
	var options []string
	for _, v := range values {
		v, _ := v.(*state.Variable)
		for _, f := range v.Fields() {
			options = in.appendOptions(options, f.Text)
		}
	}
	if options == nil {
		return nil
	}
	slices.Sort(options)
	options = slices.Compact(options)
	return state.Slot{&state.Variable{Text: strings.Join(options[:min(len(options), maxParts)], " ")}}
}

// maxOptions is the length of the longest text that is taken for options.
const maxOptions = 128

// appendOptions appends the words of a value that starts as an option or a forced
// refspec does. Prose that merely mentions one does not count.
func (in *interp) appendOptions(options []string, text string) []string {
	in.spendText(text)
	text = strings.TrimSpace(hole.Strip(in.holes.WithSources(text)))
	if len(text) < 2 || len(text) > maxOptions || strings.IndexAny(text, "-+") != 0 || text[1] == ' ' {
		return options
	}
	return slices.AppendSeq(options, strings.FieldsSeq(text))
}

// blurred returns the unknown text that the blind world makes of a word. It may be
// what an expansion remembers, or the literal part alone.
func (in *interp) blurred(text string) string {
	options := in.appendOptions(nil, hole.Strip(text))
	if strings.HasPrefix(hole.Strip(text), "+") {
		options = append(options, "+"+hole.Unknown)
	}
	for h := range hole.All(text) {
		options = in.appendOptions(options, h)
	}
	slices.Sort(options)
	return in.Derive(strings.Join(slices.Compact(options), " "), nil)
}

// dependsOnOptions notes a form that is in the core, but of which the blind world
// cannot know the result.
func (in *interp) dependsOnOptions() {
	if in.blind() {
		in.rareForms++
	}
}

// spoiled reports whether the world is blind, and has met something that it cannot
// know since in.rareForms had some value.
func (in *interp) spoiled(since int) bool { return in.blind() && in.rareForms > since }

// afterGuess returns what may follow a command with a rare form. Its status is
// unknown, and if it jumps, it may also fail to.
func (in *interp) afterGuess(ws state.Worlds) state.Worlds {
	var stayed state.Worlds
	for i, w := range ws {
		ws[i].Status = status.Unknown
		if w.Flow != state.Running {
			w.Flow, w.Loops, w.Status = state.Running, 0, status.Unknown
			stayed = in.join(stayed, state.Worlds{w})
		}
	}
	return in.join(ws, stayed)
}

// confined runs a program, or a builtin that only prints. What is rare in it
// leaves the shell as sure as it was.
func (in *interp) confined(run func() state.Worlds) state.Worlds {
	before, forms := in.w, in.rareForms
	ws := run()
	for i := range ws {
		if in.rareForms > forms || ws[i].Mode != before.Mode {
			ws[i].Shell, ws[i].Mode, ws[i].Status = before.Shell, before.Mode, status.Unknown
		}
	}
	in.w.Shell, in.w.Mode, in.rareForms = before.Shell, before.Mode, forms
	return ws
}

// anything stands for text or a command of which the blind world knows nothing.
func (in *interp) anything() state.Worlds {
	in.record([]hole.Field{hole.AnyFields})
	return in.blindBuiltin(nil)
}

// blindBuiltin stands for a builtin that runs nothing. It may read, print, and set
// the variables that it names.
func (in *interp) blindBuiltin(args []hole.Field) state.Worlds {
	sources := in.drain("0")
	for _, f := range args {
		in.keys.Intern(state.Variables, leadingName(f.Text))
		sources += strings.Join(slices.Collect(hole.All(f.Text)), "")
	}
	in.write(sources)
	return in.done(in.opaque(nil))
}

// blindExpansion follows the commands in a part of a word, and returns its unknown value.
func (in *interp) blindExpansion(part syntax.Node) string {
	in.rareForms++
	var sources []string
	syntax.Walk(part, func(n syntax.Node) bool {
		in.Spend(1)
		switch n := n.(type) {
		case *syntax.CmdSubst:
			sources = append(sources, in.commandOutput(n, parse.InHeredoc))
			return false
		case *syntax.ProcSubst:
			in.processFile(n)
			return false
		case *syntax.ParamExp:
			k := state.KeyParams
			if n.Param != nil && syntax.ValidName(n.Param.Value) {
				k = in.keys.Find(state.Variables, n.Param.Value)
			}
			for _, v := range in.optionsIn(in.w.Shell.Get(k)) {
				sources = append(sources, v.(*state.Variable).Text)
			}
		}
		return true
	})
	return in.Derive(strings.Join(sources, " "), nil)
}

// rareStep is [interp.Rare] for a compound command, whose parts are steps of their own.
func (in *interp) rareStep(ws state.Worlds, form string) state.Worlds {
	return in.each(nil, ws, func() state.Worlds {
		in.Rare(form)
		in.rareForms = 0 // nothing has run yet
		return state.Worlds{in.w}
	})
}
