package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// quotedWords splits text at blanks as xargs and env -S do: quotes and
// backslashes protect, and nothing expands.
func quotedWords(text string) []field { return wordsBetween(text, blanks) }

func wordsBetween(text, separators string) (words []field) {
	var word []byte
	var quote byte
	open := false
	text = harden(text) + "\n"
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
			words = append(words, field{text: string(word), spread: !known(string(word))})
			word, open = word[:0], false
		}
	}
	return words
}

func (in *interp) xargs(args []field) worlds {
	opts, command := getopt(args, "adEIJLnPsi?l?e?", "arg-file delimiter max-args max-procs max-chars process-slot-var")
	if len(command) == 0 {
		command = []field{{text: "echo"}}
	}
	var input string
	if file, ok := opts.value("a", "arg-file"); ok {
		input = in.contents(in.toRead(file))
	} else {
		input = in.drain("0")
	}
	in.spend(len(input) / 4)
	mark, replaces := opts.value("I", "i", "replace", "J")
	if mark == "" {
		mark = "{}"
	}
	var commands [][]field
	for _, batch := range batches(opts, input, replaces) {
		if replaces {
			commands = append(commands, in.filled(command, mark, joined(batch, " ")))
		} else {
			in.spend(len(command))
			commands = append(commands, slices.Concat(command, batch))
		}
	}
	return in.apart(func() worlds {
		if !opts.has("a", "arg-file") {
			in.set(keyStdin, nil)
		}
		return in.runAll(commands, !known(input))
	})
}

// batches returns the arguments of each command that xargs makes of its input.
func batches(opts options, input string, perLine bool) (out [][]field) {
	end, delimited := opts.value("d", "delimiter")
	if end = printer(coreutils.in).ansiC(end); opts.has("0", "null") {
		end, delimited = "\x00", true
	}
	var words []field
	size, counted := opts.value("n", "max-args")
	switch {
	case delimited && input != "":
		for word := range strings.SplitSeq(strings.TrimSuffix(input, end), end) {
			words = append(words, field{text: word, spread: !known(word)})
		}
		if perLine {
			size, counted = "1", true
		}
	case perLine || opts.has("L", "l", "max-lines"):
		for line := range strings.Lines(input) {
			separators := blanks
			if perLine {
				line, separators = strings.TrimLeft(line, blanks), "\n"
			}
			if words := wordsBetween(line, separators); len(words) > 0 {
				out = append(out, words)
			}
		}
		if lines, _ := opts.value("L", "l", "max-lines"); perLine || lines == "" || lines == "1" {
			return out
		}
		return append(out, []field{anyFields})
	default:
		words = quotedWords(input)
		if last, ok := opts.value("E", "e", "eof"); ok && slices.Contains(words, field{text: last}) {
			words = words[:slices.Index(words, field{text: last})]
		}
	}
	if len(words) == 0 && (perLine || opts.has("r", "no-run-if-empty")) {
		return nil
	}
	if n := decimal(size); counted && n.n > 0 && len(words) > 0 {
		return slices.Collect(slices.Chunk(words, int(min(n.n, MaxText))))
	}
	return [][]field{words}
}

// filled returns a command with each mark replaced.
func (in *interp) filled(command []field, mark, text string) []field {
	command = slices.Clone(command)
	for i, f := range command {
		in.spend(1 + strings.Count(f.text, mark)*len(text)/8)
		command[i].text = strings.ReplaceAll(f.text, mark, text)
	}
	return command
}

// runAll runs programs one after another; if vague, each any number of times,
// which may be once.
func (in *interp) runAll(commands [][]field, vague bool) worlds {
	if vague && (in.w.shell.get(keyStdout) == nil || !slices.ContainsFunc(commands, prints) || in.choose(2) == 0) {
		in.write(unknown)
		in.set(keyStdout, nil)
	}
	ws := worlds{in.w}
	for _, argv := range commands {
		ws = in.subshell(nil, ws, func() worlds { return in.run(argv, onlyPrograms) })
	}
	return ws.ending(either)
}

func prints(argv []field) bool { return len(argv) > 0 && call.OneOf(argv[0].text, "echo printf") }

// parallel runs GNU parallel's command, which is shell text, on each word
// after ":::" or each line of input.
func (in *interp) parallel(args []field) worlds {
	_, args = getopt(args, "ajnNPS", "arg-file jobs max-args joblog halt timeout delay")
	command, inputs := args, []field(nil)
	if i := slices.IndexFunc(args, func(f field) bool { return f.text == ":::" }); i >= 0 {
		command, inputs = args[:i], args[i+1:]
	} else {
		for line := range strings.Lines(harden(in.drain("0"))) {
			inputs = append(inputs, field{text: strings.TrimSuffix(line, "\n")})
		}
	}
	text := joined(command, " ")
	if !strings.Contains(text, "{}") {
		text += " {}"
	}
	var commands [][]field
	for _, input := range inputs {
		if len(command) > 0 {
			input.text = call.SingleQuote(input.text)
		}
		commands = append(commands, in.filled([]field{{text: "sh"}, {text: "-c"}, {text: text}}, "{}", input.text))
	}
	return in.apart(func() worlds { return in.runAll(commands, true) })
}

// findExec runs the commands of find's -exec and its like.
func (in *interp) findExec(args []field) worlds {
	if i := slices.Index(args, field{text: "-printf"}); i >= 0 && i+1 < len(args) {
		in.write(in.madeFrom(template(args[i+1].text), nil))
	}
	ws, found := in.done(in.opaque(nil)), foundPath(args)
	for len(args) > 0 {
		action := args[0].text
		if args = args[1:]; !call.OneOf(action, "-exec -execdir -ok -okdir") {
			continue
		}
		end := 0
		for end < len(args) && args[end].text != ";" && (args[end].text != "+" || end == 0 || args[end-1].text != "{}") {
			end++
		}
		if end == len(args) {
			break // find rejects a command without its end
		}
		file := found
		if strings.HasSuffix(action, "dir") {
			file = unknown
		}
		command := in.filled(args[:end], "{}", file)
		if args[end].text == "+" {
			command[end-1].spread = true
		}
		args = args[end:]
		ws = in.subshell(nil, ws, func() worlds {
			if strings.HasSuffix(action, "dir") {
				in.set(keyDir, unknownValue)
			}
			return in.runAll([][]field{command}, true)
		})
	}
	return ws
}

// foundPath stands for any path that find yields: each begins with its starting point.
func foundPath(args []field) string {
	isExpression := func(f field) bool { return strings.IndexAny(f.text, "-(!") == 0 }
	if len(args) < 2 || args[0].spread || isExpression(args[0]) || !isExpression(args[1]) {
		return unknown
	}
	return args[0].text + unknown
}
