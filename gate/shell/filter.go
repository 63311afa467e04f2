package shell

import (
	"slices"
	"strings"
	"unicode"

	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/printer"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

// What a filter such as grep or sed prints is unknown, but is often its input
// again, or text from its arguments. So where that source names a watched program
// and the output is run as a command, the source is followed too, as a guess.

// filter runs a program that makes its output from its input or its files.
func (in *interp) filter(args []hole.Field) {
	if in.w.Shell.Get(state.KeyStdout) != nil {
		sources := []string{in.peek("0")}
		for _, f := range args {
			in.pickFile(f.Text)
			if text, ok := in.namedFile(f.Text); ok {
				sources = append(sources, text)
			} else if text := printedBy(f.Text); text != "" {
				sources = append(sources, printer.Template(text))
			}
		}
		in.write(in.Derive(strings.Join(sources, "\n"), args))
	}
	in.writeUnknownStderr()
}

// printedBy returns the text that a filter's program may put in its output: the
// replacement of sed's s command, or the strings of awk and its like.
func printedBy(program string) string {
	if len(program) > 1 && program[0] == 's' && strings.IndexByte("/|,#@:!~", program[1]) >= 0 {
		if parts := strings.Split(program, program[1:2]); len(parts) > 3 {
			return strings.ReplaceAll(strings.Join(parts[2:len(parts)-1], program[1:2]), "&", hole.Unknown)
		}
	}
	var texts []string
	for i, part := range strings.Split(strings.ReplaceAll(program, `\"`, "'"), `"`) {
		if i%2 == 1 {
			texts = append(texts, part)
		}
	}
	return strings.Join(texts, hole.Unknown)
}

// Derive returns the hole for what some arguments make of a source.
func (in *interp) Derive(source string, args []hole.Field) string {
	if source == hole.Unknown { // as in most pipelines
		return hole.Unknown
	}
	in.spendText(source)
	inWord := func(r rune) bool { return r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	matters := strings.ContainsFunc(source, func(r rune) bool { return hole.Is(r) && in.sources[string(r)] != "" })
	for word := range strings.FieldsFuncSeq(source, func(r rune) bool { return !inWord(r) }) {
		matters = matters || in.watches(word, false)
		if matters {
			break
		}
	}
	if !matters {
		return hole.Unknown
	}
	h := in.holeFor([2]string{source, hole.Join(args, nul)})
	put(&in.sources, h, source)
	return h
}

// guessSource follows what a command was made from, if it is a filter's output.
func (in *interp) guessSource(argv []hole.Field) {
	if source := in.sources[argv[0].Text]; source != "" && len(argv) == 1 && argv[0].Spread {
		in.guessing(func() state.Worlds { return in.runText(source, state.Worlds{in.w}) })
	}
}

// someLines is head and tail, with a count of lines. It reports whether it
// could follow the arguments.
func (in *interp) someLines(name string, args []hole.Field) bool {
	if len(args) > 0 && strings.HasPrefix(args[0].Text, "-") && decimal(args[0].Text).known {
		args = slices.Concat([]hole.Field{{Text: "-n" + args[0].Text[1:]}}, args[1:])
	}
	opts, files := getopt.ParseAnywhere(args, "nc", "lines bytes")
	count, counted := opts.Value("n", "lines")
	if !counted {
		count = "10"
	}
	n := decimal(count)
	if !n.known || n.n < 0 || len(files) > 1 || len(opts) > 1 || len(opts) == 1 && !counted {
		return false
	}
	text := in.inputs(files)
	if !hole.Known(text) {
		in.write(in.Derive(text, args))
		return true
	}
	in.spendText(text)
	lines := slices.Collect(strings.Lines(text))
	switch some := int(min(n.n, int64(len(lines)))); {
	case name == "head":
		if len(files) == 0 && some < len(lines) && in.Choose(2) == 1 {
			in.unreadInput("0", strings.Join(lines[some:], "")) // as it does in a file
		}
		lines = lines[:some]
	case count[0] == '+':
		lines = lines[min(max(n.n-1, 0), int64(len(lines))):]
	default:
		lines = lines[len(lines)-some:]
	}
	in.write(strings.Join(lines, ""))
	return true
}
