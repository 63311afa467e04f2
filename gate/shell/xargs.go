package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/printer"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// quotedWords splits text at blanks as xargs and env -S do: quotes and
// backslashes protect, and nothing expands.
func quotedWords(text string) []hole.Field { return wordsBetween(text, blanks) }

func wordsBetween(text, separators string) (words []hole.Field) {
	var word []byte
	var quote byte
	open := false
	text = hole.KeepOptional(text) + "\n"
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word = append(word, c)
		case c == '\'' || c == '"':
			quote, open = c, true
		case c == '\\' && i+2 < len(text):
			i++
			word, open = append(word, text[i]), true
		case strings.IndexByte(separators, c) < 0:
			word, open = append(word, c), true
		case open:
			words = append(words, hole.Field{Text: string(word), Spread: !hole.Known(string(word))})
			word, open = word[:0], false
		}
	}
	return words
}

func (in *interp) xargs(args []hole.Field) state.Worlds {
	opts, command := getopt.Parse(args, "adEIJLnPsi?l?e?", "arg-file delimiter max-args max-procs max-chars process-slot-var")
	if len(command) == 0 {
		command = []hole.Field{{Text: "echo"}}
	}
	var input string
	if file, ok := opts.Value("a", "arg-file"); ok {
		input = in.contents(in.toRead(file))
	} else {
		input = in.drain("0")
	}
	in.Spend(len(input) / 4)
	mark, replaces := opts.Value("I", "i", "replace", "J")
	if mark == "" {
		mark = "{}"
	}
	var commands [][]hole.Field
	for _, batch := range batches(opts, input, replaces) {
		if replaces {
			commands = append(commands, in.filled(command, mark, hole.Join(batch, " ")))
		} else {
			in.Spend(len(command))
			commands = append(commands, slices.Concat(command, batch))
		}
	}
	return in.inSubprocess(func() state.Worlds {
		if !opts.Has("a", "arg-file") {
			in.set(state.KeyStdin, nil)
		}
		return in.runAll(commands, !hole.Known(input))
	})
}

// batches returns the arguments of each command that xargs makes of its input.
func batches(opts getopt.Options, input string, perLine bool) (out [][]hole.Field) {
	end, delimited := opts.Value("d", "delimiter")
	end = printer.Printer(dialect.Coreutils.In).ANSIC(end)
	if opts.Has("0", "null") {
		end, delimited = "\x00", true
	}
	var words []hole.Field
	size, counted := opts.Value("n", "max-args")
	switch {
	case delimited && input != "":
		for word := range strings.SplitSeq(strings.TrimSuffix(input, end), end) {
			words = append(words, hole.Field{Text: word, Spread: !hole.Known(word)})
		}
		if perLine {
			size, counted = "1", true
		}
	case perLine || opts.Has("L", "l", "max-lines"):
		for line := range strings.Lines(input) {
			separators := blanks
			if perLine {
				line, separators = strings.TrimLeft(line, blanks), "\n"
			}
			if words := wordsBetween(line, separators); len(words) > 0 {
				out = append(out, words)
			}
		}
		if lines, _ := opts.Value("L", "l", "max-lines"); perLine || lines == "" || lines == "1" {
			return out
		}
		return append(out, []hole.Field{hole.AnyFields})
	default:
		words = quotedWords(input)
		if last, ok := opts.Value("E", "e", "eof"); ok && slices.Contains(words, hole.Field{Text: last}) {
			words = words[:slices.Index(words, hole.Field{Text: last})]
		}
	}
	if len(words) == 0 && (perLine || opts.Has("r", "no-run-if-empty")) {
		return nil
	}
	if n := decimal(size); counted && n.n > 0 && len(words) > 0 {
		return slices.Collect(slices.Chunk(words, int(min(n.n, MaxText))))
	}
	return [][]hole.Field{words}
}

// filled returns a command with each mark replaced.
func (in *interp) filled(command []hole.Field, mark, text string) []hole.Field {
	command = slices.Clone(command)
	for i, f := range command {
		in.Spend(1 + strings.Count(f.Text, mark)*len(text)/8)
		command[i].Text = strings.ReplaceAll(f.Text, mark, text)
	}
	return command
}

// runAll runs programs one after another; if vague, each any number of times,
// which may be once.
func (in *interp) runAll(commands [][]hole.Field, vague bool) state.Worlds {
	if vague && (in.w.Shell.Get(state.KeyStdout) == nil || !slices.ContainsFunc(commands, prints) || in.Choose(2) == 0) {
		in.write(hole.Unknown)
		in.set(state.KeyStdout, nil)
	}
	ws := state.Worlds{in.w}
	for _, argv := range commands {
		ws = in.subshell(nil, ws, func() state.Worlds { return in.run(argv, onlyPrograms) })
	}
	return ws.WithStatus(status.Unknown)
}

func prints(argv []hole.Field) bool { return len(argv) > 0 && call.OneOf(argv[0].Text, "echo printf") }

// parallel runs GNU parallel's command, which is shell text, on each word
// after ":::" or each line of input.
func (in *interp) parallel(args []hole.Field) state.Worlds {
	_, args = getopt.Parse(args, "ajnNPS", "arg-file jobs max-args joblog halt timeout delay")
	command, inputs := args, []hole.Field(nil)
	if i := slices.IndexFunc(args, func(f hole.Field) bool { return f.Text == ":::" }); i >= 0 {
		command, inputs = args[:i], args[i+1:]
	} else {
		for line := range strings.Lines(hole.KeepOptional(in.drain("0"))) {
			inputs = append(inputs, hole.Field{Text: strings.TrimSuffix(line, "\n")})
		}
	}
	text := hole.Join(command, " ")
	if !strings.Contains(text, "{}") {
		text += " {}"
	}
	var commands [][]hole.Field
	for _, input := range inputs {
		if len(command) > 0 {
			input.Text = quote.Single(input.Text)
		}
		commands = append(commands, in.filled([]hole.Field{{Text: "sh"}, {Text: "-c"}, {Text: text}}, "{}", input.Text))
	}
	return in.inSubprocess(func() state.Worlds { return in.runAll(commands, true) })
}

// findExec runs the commands of find's -exec and its like.
func (in *interp) findExec(args []hole.Field) state.Worlds {
	if i := slices.Index(args, hole.Field{Text: "-printf"}); i >= 0 && i+1 < len(args) {
		in.write(in.Derive(printer.Template(args[i+1].Text), nil))
	}
	ws, found := in.done(in.opaque(nil)), foundPath(args)
	for len(args) > 0 {
		action := args[0].Text
		args = args[1:]
		if !call.OneOf(action, "-exec -execdir -ok -okdir") {
			continue
		}
		end := 0
		for end < len(args) && args[end].Text != ";" && (args[end].Text != "+" || end == 0 || args[end-1].Text != "{}") {
			end++
		}
		if end == len(args) {
			break // find rejects a command without its end
		}
		file := found
		if strings.HasSuffix(action, "dir") {
			file = hole.Unknown
		}
		command := in.filled(args[:end], "{}", file)
		if args[end].Text == "+" {
			command[end-1].Spread = true
		}
		args = args[end:]
		ws = in.subshell(nil, ws, func() state.Worlds {
			if strings.HasSuffix(action, "dir") {
				in.set(state.KeyDir, state.WorkDir(hole.Unknown))
			}
			return in.runAll([][]hole.Field{command}, true)
		})
	}
	return ws
}

// foundPath stands for any path that find yields: each begins with its starting point.
func foundPath(args []hole.Field) string {
	isExpression := func(f hole.Field) bool { return strings.IndexAny(f.Text, "-(!") == 0 }
	if len(args) < 2 || args[0].Spread || isExpression(args[0]) || !isExpression(args[1]) {
		return hole.Unknown
	}
	return args[0].Text + hole.Unknown
}
