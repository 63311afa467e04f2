package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/parse"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

// A blind world knows no variable, option, status or file, takes every branch, and
// never ends early. Of a call it knows just the literal words. A variable or file
// remembers each option that it has held, as a source.

func (in *interp) blind() bool { return in.w.Mode >= state.Blind }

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
	if literal := hole.Strip(text); len(options) > 0 && syntax.ValidName(literal) { // a blank may part it from them
		options = slices.Insert(options, 0, literal)
	}
	return in.Derive(strings.Join(slices.Compact(options), " "+hole.Unknown+" "), nil) // each may take a value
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
