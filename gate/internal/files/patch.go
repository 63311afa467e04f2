package files

import (
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// Applied returns the changes of a call of git apply, whose own arguments are
// args. Top is the directory that the patch's paths start from.
func Applied(c call.Call, args []call.Arg, top call.Word) []Change {
	line := parse(args, "p C directory exclude include whitespace")
	if line.has("check stat numstat summary cached") && !line.has("apply") {
		return nil
	}
	text := c.Stdin
	for _, name := range line.operands {
		if name.Word != "-" {
			text += "\n" + c.File(name.Word)
		}
	}
	return patched(string(text), top, stripped(line, 1))
}

func (t tool) patch() []Change {
	line := parse(t.args, "p i d o F strip input directory output")
	if line.has("dry-run o output") {
		return nil
	}
	if len(line.operands) > 0 {
		return t.each(Edit, line.operands[:1], false)
	}
	text, dir := t.Stdin, t.Dir
	if name, given := line.value("d directory"); given {
		dir = Abs(dir, name)
	}
	if name, given := line.value("i input"); given {
		text = t.File(Abs(dir, name))
	}
	return patched(string(text), dir, stripped(line, 0))
}

// stripped returns how many leading directories are taken off a patch's paths.
func stripped(line commandLine, usual int) int {
	value, _ := line.value("p strip")
	n, err := strconv.Atoi(string(value))
	if err != nil {
		return usual
	}
	return n
}

// patched returns a change for each file that a unified diff names.
func patched(diff string, dir call.Word, strip int) []Change {
	var changes []Change
	var before string
	for line := range strings.Lines(strings.ReplaceAll(diff, call.Hole, "")) {
		after, isHeader := strings.CutPrefix(line, "+++ ")
		old, followsOld := strings.CutPrefix(before, "--- ")
		before = line
		if !isHeader || !followsOld {
			continue
		}
		c := Change{Op: Write, Text: call.Unknown}
		if strings.HasPrefix(after, "/dev/null") {
			c.Op, after = Remove, old
		}
		name, _, _ := strings.Cut(strings.TrimRight(after, "\r\n"), "\t")
		parts := strings.SplitN(name, "/", max(strip, 0)+1)
		c.Path = Abs(dir, call.Word(parts[len(parts)-1]))
		changes = append(changes, c)
	}
	return changes
}
