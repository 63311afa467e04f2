package wrapper

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/printer"
)

const blanks = " \t\n"

// quotedWords splits text as xargs and env -S do: quotes and backslashes
// protect, and nothing expands.
func quotedWords(text, separators string) (words []hole.Field) {
	var word []byte
	var quote byte
	open := false
	if separators == blanks {
		text = hole.KeepOptional(text)
	}
	text += "\n"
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
			words = append(words, hole.Split(string(word)))
			word, open = word[:0], false
		}
	}
	return words
}

func xargs(h Host, args []hole.Field) Plan {
	opts, command := getopt.Parse(args, "adEIJLnPRSsi?l?e?", "arg-file delimiter max-args max-procs max-chars process-slot-var")
	if len(command) == 0 {
		command = hole.Words("echo")
	}
	var input string
	file, fromFile := opts.Value("a", "arg-file")
	if fromFile {
		input = h.ReadFile(file)
	} else {
		input = h.ReadInput()
	}
	h.Spend(len(input) / 4)
	mark, replaces := opts.Value("I", "i", "replace", "J")
	plan := Plan{Repeats: !hole.Known(input), TakesInput: !fromFile}
	mixed := !hole.Known(input) && len(input) > len(hole.Unknown)
	quotes := strings.ContainsAny(input, `'"\`+"\x00")
	if opts.Has("0") {
		quotes = hole.Known(input) && !strings.HasSuffix(input, "\x00")
	}
	own := args[:len(args)-min(len(command), len(args))]
	if (!opts.Only("0nrIPt") || mixed || quotes || replaces && len(opts) > 1 || slices.ContainsFunc(own, isSpread)) && h.Rare("this use of xargs") {
		if slices.ContainsFunc(own, isSpread) {
			return anything()
		}
		input, plan.Repeats = hole.Unknown, true
		command = append(slices.Clip(command), hole.AnyFields)
	}
	for _, batch := range batches(opts, input, replaces) {
		var c Command
		if replaces {
			c.Args = filled(h, command, cmp.Or(mark, "{}"), hole.Join(batch, " "))
		} else {
			h.Spend(len(command))
			c.Args = slices.Concat(command, batch)
		}
		plan.Commands = append(plan.Commands, c)
	}
	return plan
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
	case delimited && input != "" && end != "":
		for word := range strings.SplitSeq(strings.TrimSuffix(input, end), end) {
			words = append(words, hole.Split(word))
		}
		if perLine {
			size, counted = "1", true
		}
	case perLine || opts.Has("L", "l", "max-lines"):
		for line := range strings.Lines(strings.ReplaceAll(input, hole.OptionalNewline, "\n")) {
			separators := blanks
			if perLine {
				line, separators = strings.TrimLeft(line, blanks), "\n"
			}
			if words := quotedWords(line, separators); len(words) > 0 {
				out = append(out, words)
			}
		}
		return out
	default:
		words = quotedWords(input, blanks)
	}
	if len(words) == 0 && (perLine || opts.Has("r", "no-run-if-empty")) {
		return nil
	}
	if n, _ := strconv.Atoi(size); counted && n > 0 && len(words) > 0 {
		return slices.Collect(slices.Chunk(words, n))
	}
	return [][]hole.Field{words}
}

// filled returns a command with each mark replaced.
func filled(h Host, command []hole.Field, mark, text string) []hole.Field {
	command = slices.Clone(command)
	for i, f := range command {
		h.Spend(1 + strings.Count(f.Text, mark)*len(text)/8)
		command[i].Text = strings.ReplaceAll(f.Text, mark, text)
	}
	return command
}

// parallel runs GNU parallel's command, which is shell text, on each word
// after ":::" or each line of input.
func parallel(h Host, args []hole.Field) Plan {
	r := reading{host: h, flags: "k q u v 0 keep-order bar eta dry-run dryrun"}
	opts, command := getopt.Spec{Short: "ajnNPS", Long: "arg-file jobs", Unlisted: r.takesValue}.Parse(args)
	if opts.Has("dry-run", "dryrun") {
		return Plan{Output: hole.Unknown}
	}
	var inputs []string
	if i := slices.IndexFunc(command, func(f hole.Field) bool { return f.Text == ":::" }); i >= 0 {
		command, inputs = command[:i], hole.Texts(command[i+1:])
	} else if opts.Has("a", "arg-file") {
		inputs = []string{hole.Unknown}
	} else {
		for line := range strings.Lines(hole.KeepOptional(h.ReadInput())) {
			inputs = append(inputs, strings.TrimSuffix(line, "\n"))
		}
	}
	text := hole.Join(command, " ")
	if !strings.Contains(text, "{}") {
		text += " {}"
	}
	plan := Plan{Repeats: true}
	for _, input := range inputs {
		if len(command) > 0 {
			input = quote.Single(input)
		}
		plan.Commands = append(plan.Commands, Command{Args: filled(h, script(text), "{}", input)})
	}
	return plan
}

// find returns the commands of find's -exec and its like.
func find(h Host, args []hole.Field) Plan {
	if slices.ContainsFunc(args, func(f hole.Field) bool { return f.MayVanish() }) && slices.ContainsFunc(args, func(f hole.Field) bool { return strings.HasPrefix(f.Text, "-exec") }) && h.Rare("an unknown argument of find") {
		return anything()
	}
	plan, found := Plan{Repeats: true, Output: hole.Unknown}, foundPath(args)
	if i := slices.Index(args, hole.Field{Text: "-printf"}); i >= 0 && i+1 < len(args) {
		plan.Output = h.Derive(printer.Template(args[i+1].Text), nil)
	}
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
		var c Command
		if strings.HasSuffix(action, "dir") {
			c.Dir, c.Args = hole.Unknown, filled(h, args[:end], "{}", hole.Unknown)
		} else {
			c.Args = filled(h, args[:end], "{}", found)
		}
		if args[end].Text == "+" {
			c.Args[end-1].Spread = true
		}
		plan.Commands, args = append(plan.Commands, c), args[end:]
	}
	return plan
}

// foundPath stands for any path that find yields: each begins with its starting point.
func foundPath(args []hole.Field) string {
	isExpression := func(f hole.Field) bool { return strings.IndexAny(f.Text, "-(!") == 0 }
	if len(args) < 2 || args[0].Spread || isExpression(args[0]) || !isExpression(args[1]) {
		return hole.Unknown
	}
	return args[0].Text + hole.Unknown
}
