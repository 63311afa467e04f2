package tool

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/printer"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// filter runs a program such as grep or sed. What it prints is unknown, but is
// often its input again, or text from its arguments.
func filter(p Process, args []hole.Field) {
	input := p.ReadInput()
	if p.OutputUsed() {
		sources := []string{input}
		for _, f := range args {
			if text, ok := p.WrittenFile(f.Text); ok {
				sources = append(sources, text)
			} else if text := printedBy(f.Text); text != "" {
				sources = append(sources, printer.Template(text))
			}
		}
		p.Print(p.Derive(strings.Join(sources, "\n"), args))
	}
	p.MayLeaveInput(input)
	p.PrintError()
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

// someLines is head and tail, with a count of lines. It reports whether it
// could follow the arguments.
func someLines(p Process, name string, args []hole.Field) bool {
	if len(args) > 0 && strings.TrimRight(args[0].Text, "0123456789") == "-" && args[0].Text != "-" {
		args = slices.Concat([]hole.Field{{Text: "-n" + args[0].Text[1:]}}, args[1:])
	}
	opts, files := getopt.ParseAnywhere(args, "nc", "lines bytes")
	count, counted := opts.Value("n", "lines")
	if !counted {
		count = "10"
	}
	n, err := strconv.ParseInt(count, 10, 32)
	if err != nil || n < 0 || len(files) > 1 || len(opts) > 1 || len(opts) == 1 && !counted {
		return false
	}
	text := inputs(p, files)
	if !hole.Known(text) {
		p.Print(p.Derive(text, args))
		return true
	}
	p.Spend(len(text) / 8)
	lines := slices.Collect(strings.Lines(text))
	switch some := int(min(n, int64(len(lines)))); {
	case name == "head":
		if len(files) == 0 && some < len(lines) && p.Choose(2) == 1 {
			p.UnreadInput(strings.Join(lines[some:], "")) // as it does in a file
		}
		lines = lines[:some]
	case count[0] == '+':
		lines = lines[min(max(n-1, 0), int64(len(lines))):]
	default:
		lines = lines[len(lines)-some:]
	}
	p.Print(strings.Join(lines, ""))
	return true
}

// inputs returns the text of the files that a filter names, or else of its input.
func inputs(p Process, files []hole.Field) string {
	if len(files) == 0 {
		return p.ReadInput()
	}
	parts := make([]string, len(files))
	for i, f := range files {
		if f.Text == "-" {
			parts[i] = p.ReadInput()
		} else {
			parts[i] = p.ReadFile(f.Text)
		}
	}
	return strings.Join(parts, "")
}

func cat(p Process, args []hole.Field) status.Code {
	opts, files := getopt.ParseAnywhere(args, "", "")
	if !p.OutputUsed() && len(files) > 0 {
		return status.Unknown
	}
	text := inputs(p, files)
	if len(opts) > 0 {
		text = p.Derive(text, args)
	}
	p.Print(text)
	if len(args) == 0 {
		return status.Success
	}
	return status.Unknown
}

func tee(p Process, args []hole.Field) {
	opts, files := getopt.ParseAnywhere(args, "", "")
	text, appends := p.ReadInput(), opts.Has("a", "append")
	if !opts.Only("a") || len(files) > 1 {
		p.Rare("this use of tee")
	}
	for _, f := range files {
		if !appends {
			p.WriteFile(f.Text, "")
		}
		p.AppendFile(f.Text, text)
	}
	p.Print(text)
}
