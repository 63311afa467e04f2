package fuzz

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/shgate/shgate/fuzz/gen"
)

// The file of inputs holds each text on a line of its own. The lines below it
// start with a tab, and hold its surroundings, then the work and the claims of
// the answer that real shells bore out:
//
//	`. ./lib.sh`
//		file lib.sh `git log`
//		work 312
//		call . git log
//
//go:embed testdata/inputs.txt
var inputsText string

// Inputs returns the cases that were kept because they take branches of
// gate/shell that few others take, or once showed a fault. Each has a Record.
// "make inputs" renews them.
func Inputs() []*gen.Case { return parseInputs(inputsText) }

func parseInputs(text string) (inputs []*gen.Case) {
	var c *gen.Case
	for line := range strings.Lines(text) {
		line, below := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "\t")
		key, value, _ := strings.Cut(line, " ")
		var err error
		switch {
		case key == "#":
		case !below:
			c = &gen.Case{Replies: gen.UsualReplies, Record: new(gen.Record)}
			c.Text, err = strconv.Unquote(line)
			inputs = append(inputs, c)
		case key == "dir":
			c.Dirs = append(c.Dirs, value)
		case key == "file", key == "program":
			f := gen.File{Exec: key == "program"}
			f.Path, value, _ = strings.Cut(value, " ")
			f.Text, err = strconv.Unquote(value)
			c.Files = append(c.Files, f)
		case key == "work":
			c.Record.Work, err = strconv.Atoi(value)
		default:
			c.Record.Claims = append(c.Record.Claims, line)
		}
		if err != nil {
			panic("fuzz: a line of inputs.txt is not as make inputs writes it: " + line)
		}
	}
	return inputs
}

// FormatInputs returns the file that holds some inputs. No path may have white space.
func FormatInputs(inputs []*gen.Case) string {
	var text strings.Builder
	text.WriteString("# Written by make inputs: each text, with the answer that real shells bore out. See docs/fuzzing.md.\n")
	for _, c := range inputs {
		text.WriteString(quoteInput(c.Text) + "\n")
		for _, dir := range c.Dirs {
			fmt.Fprintf(&text, "\tdir %s\n", dir)
		}
		for _, f := range c.Files {
			key := "file"
			if f.Exec {
				key = "program"
			}
			fmt.Fprintf(&text, "\t%s %s %s\n", key, f.Path, quoteInput(f.Text))
		}
		fmt.Fprintf(&text, "\twork %d\n", c.Record.Work)
		for _, claim := range c.Record.Claims {
			text.WriteString("\t" + claim + "\n")
		}
	}
	return text.String()
}

func quoteInput(text string) string {
	if strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}
