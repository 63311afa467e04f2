package argv

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed testdata/forms.txt
var formsText string

// Forms returns the written cases. A caller must not change their lists in place.
var Forms = sync.OnceValue(func() (forms []Case) {
	var start string
	for line := range strings.Lines(formsText) {
		text := strings.TrimSpace(line)
		switch {
		case text == "" || text[0] == '#':
			continue
		case strings.HasSuffix(text, " "+partSeparator):
			start = text
			continue
		case line[0] == '\t':
			text = start + " " + text
		}
		for _, one := range expand(text) {
			forms = append(forms, mustParse(one))
		}
	}
	return forms
})

var alternatives = regexp.MustCompile(`<([^<>]*\|[^<>]*)>`)

// expand returns the line with each choice of its alternatives.
func expand(line string) (lines []string) {
	at := alternatives.FindStringSubmatchIndex(line)
	if at == nil {
		return []string{line}
	}
	for choice := range strings.SplitSeq(line[at[2]:at[3]], "|") {
		lines = append(lines, expand(line[:at[0]]+choice+line[at[1]:])...)
	}
	return lines
}

// form takes a written case. A call to git may get flags from the manual, an alias
// and global options.
func (b *builder) form() {
	b.Case = pick(b, Forms()...)
	for b.Loose { // it is judged only as an input
		b.Case = pick(b, Forms()...)
	}
	b.Stored, b.Before, b.Env = slices.Clip(b.Stored), slices.Clip(b.Before), slices.Clip(b.Env)
	if b.In == "" || b.Argv[0] != "git" || b.Argv[1][0] == '-' || b.Twin != nil || b.Failing != "" || b.has(marks) {
		return
	}
	if b.oneIn(3) {
		b.addFlag()
	}
	b.git(b.Argv[1], b.Argv[2:])
}

// addFlag puts a flag from the manual after the subcommand.
func (b *builder) addFlag() {
	at, command := b.manual.commandOf(b.Argv)
	l := b.line(command)
	l.draw(1)
	b.Argv = slices.Concat(b.Argv[:at], l.spell(), b.Argv[at:])
}
