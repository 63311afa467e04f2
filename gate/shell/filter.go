package shell

import (
	"slices"
	"strings"
	"unicode"
)

// What a filter such as grep or sed prints is unknown, but is often its input
// again, or text from its arguments. So where that source names a watched program
// and the output is run as a command, the source is followed too, as a guess.

// filter runs a program that makes its output from its input or its files.
func (in *interp) filter(args []field) {
	if in.w.shell.get(keyStdout) != nil {
		sources := []string{in.peek("0")}
		for _, f := range args {
			in.pickFile(f.text)
			if text, ok := in.namedFile(f.text); ok {
				sources = append(sources, text)
			} else if text := printedBy(f.text); text != "" {
				sources = append(sources, template(text))
			}
		}
		in.write(in.madeFrom(strings.Join(sources, "\n"), args))
	}
	in.complain()
}

// printedBy returns the text that a filter's program may put in its output: the
// replacement of sed's s command, or the strings of awk and its like.
func printedBy(program string) string {
	if len(program) > 1 && program[0] == 's' && strings.IndexByte("/|,#@:!~", program[1]) >= 0 {
		if parts := strings.Split(program, program[1:2]); len(parts) > 3 {
			return strings.ReplaceAll(strings.Join(parts[2:len(parts)-1], program[1:2]), "&", unknown)
		}
	}
	var texts []string
	for i, part := range strings.Split(strings.ReplaceAll(program, `\"`, "'"), `"`) {
		if i%2 == 1 {
			texts = append(texts, part)
		}
	}
	return strings.Join(texts, unknown)
}

// template returns a format as lines of shell text.
func template(format string) string { return strings.ReplaceAll(format, `\n`, "\n") + "\n" }

// madeFrom returns the hole for what some arguments make of a source.
func (in *interp) madeFrom(source string, args []field) string {
	if source == unknown { // as in most pipelines
		return unknown
	}
	in.spendText(source)
	inWord := func(r rune) bool { return r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	matters := strings.ContainsFunc(source, func(r rune) bool { return r >= firstHole && in.sources[string(r)] != "" })
	for word := range strings.FieldsFuncSeq(source, func(r rune) bool { return !inWord(r) }) {
		if matters = matters || in.watches(word, false); matters {
			break
		}
	}
	if !matters {
		return unknown
	}
	h := in.hole([2]string{source, joined(args, nul)})
	put(&in.sources, h, source)
	return h
}

// guessSource follows what a command was made from, if it is a filter's output.
func (in *interp) guessSource(argv []field) {
	if source := in.sources[argv[0].text]; source != "" && len(argv) == 1 && argv[0].spread {
		in.guessing(func() worlds { return in.runText(source, worlds{in.w}) })
	}
}

// someLines is head and tail, with a count of lines. It reports whether it
// could follow the arguments.
func (in *interp) someLines(name string, args []field) bool {
	if len(args) > 0 && strings.HasPrefix(args[0].text, "-") && decimal(args[0].text).sure {
		args = slices.Concat([]field{{text: "-n" + args[0].text[1:]}}, args[1:])
	}
	opts, files := getoptAnywhere(args, "nc", "lines bytes")
	count, counted := opts.value("n", "lines")
	if !counted {
		count = "10"
	}
	n := decimal(count)
	if !n.sure || n.n < 0 || len(files) > 1 || len(opts) > 1 || len(opts) == 1 && !counted {
		return false
	}
	text := in.inputs(files)
	if !known(text) {
		in.write(in.madeFrom(text, args))
		return true
	}
	in.spendText(text)
	lines := slices.Collect(strings.Lines(text))
	switch some := int(min(n.n, int64(len(lines)))); {
	case name == "head":
		if len(files) == 0 && some < len(lines) && in.choose(2) == 1 {
			in.leave("0", strings.Join(lines[some:], "")) // as it does in a file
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
