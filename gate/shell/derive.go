package shell

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

// What is not modelled exactly is a hole that remembers its source: the input of
// a filter, or the value to which a rare operator was applied. A call that holds
// such a hole is noted once more for each likely part of the source, as a guess.

// Derive returns the hole for what some arguments make of a source.
func (in *interp) Derive(source string, args []hole.Field) string {
	if source == hole.Unknown { // as in most pipelines
		return hole.Unknown
	}
	source = hole.KeepOptional(in.holes.WithSources(source))
	in.spendText(source)
	onDisk := func(h string) bool { return in.holes.Origin(h).File != "" }
	if strings.TrimSpace(hole.Strip(source)) == "" && !slices.ContainsFunc(slices.Collect(hole.All(source)), onDisk) {
		return hole.Unknown
	}
	h := in.holes.For([2]string{source, hole.Join(args, nul)})
	in.holes.SetOrigin(h, hole.Origin{Source: source})
	return h
}

// maxSourceFile is the size of the longest file on disk that counts as a source.
const maxSourceFile = 1024

// sourceOf returns the text that a hole may come from. A file on disk is read only
// now, and counts if it is short and matters by some test.
func (in *interp) sourceOf(h string, matters func(string) bool) string {
	source := in.holes.Origin(h).Source
	if in.holes.Origin(h).File != "" {
		source = h
	}
	return hole.Map(source, func(h string) string {
		file := in.holes.Origin(h).File
		if file == "" {
			return h
		}
		if text, _ := in.readStart(file, maxSourceFile+1); len(text) <= maxSourceFile && hole.Known(text) && matters(text) {
			return strings.ReplaceAll(text, nul, "\n")
		}
		return hole.Unknown
	})
}

// unmodelled returns the hole for what a construct makes of some texts.
func (in *interp) unmodelled(construct string, sources ...string) string {
	in.inexact(construct + " is not modelled")
	return in.Derive(strings.Join(sources, "\n"), nil)
}

// someOf is [interp.unmodelled] for a construct that yields any number of words.
func (in *interp) someOf(construct string, sources ...hole.Field) []hole.Field {
	return []hole.Field{{Text: in.unmodelled(construct, strings.Join(hole.Texts(sources), " ")), Spread: true}}
}

// appendDerived appends the holes in text that have a source or are optional, unless they are listed.
func (in *interp) appendDerived(holes []string, text string) []string {
	for h := range hole.All(text) {
		if (trimSource(in.sourceOf(h, suggestive)) != "" || in.holes.Optional(h)) && len(holes) < maxDerivedHoles && !slices.Contains(holes, h) {
			holes = append(holes, h)
		}
	}
	return holes
}

// Bounds on the guesses for one call.
const maxDerivedHoles, maxParts = 8, 24

// recordDerived notes a call with each hole replaced by its whole source, and
// then with one hole at a time replaced by each part.
func (in *interp) recordDerived(argv []hole.Field, holes []string) {
	guess := func(h, part string) {
		fill := func(text string) string {
			return in.withoutOptional(hole.Map(text, func(other string) string {
				if other == h {
					return part
				}
				return cmp.Or(trimSource(in.sourceOf(other, suggestive)), other)
			}))
		}
		c := in.describe(argv, fill)
		c.Guess, c.Derived, c.File = true, true, in.fileReader(argv, fill)
		if len(c.Args) > 0 && (c.Program() == "" || in.watches(c.Program(), true)) {
			in.add(c)
		}
	}
	guess("", "")
	for _, h := range holes {
		// A blind world remembers options without their order, so a part of them says little.
		if in.blind() || !slices.ContainsFunc(argv[1:], func(f hole.Field) bool { return strings.Contains(f.Text, h) }) {
			continue
		}
		source := in.sourceOf(h, suggestive)
		in.Spend(len(source))
		for _, part := range likelyParts(source) {
			guess(h, part)
		}
	}
}

// trimSource removes the blanks around a source, and the words there that are wholly unknown.
func trimSource(source string) string {
	isKnown := func(r rune) bool { return !hole.Is(r) && !strings.ContainsRune(blanks, r) }
	first := strings.IndexFunc(source, isKnown)
	if first < 0 {
		return ""
	}
	last := strings.LastIndexFunc(source, isKnown)
	if end := strings.IndexAny(source[last:], blanks); end >= 0 {
		source = source[:last+end]
	}
	return source[strings.LastIndexAny(source[:first], blanks)+1:]
}

// withoutOptional returns text as it is if each unknown word or line that has
// been joined to it is absent.
func (in *interp) withoutOptional(text string) string {
	var b strings.Builder
	for !hole.Known(text) {
		start := strings.IndexByte(text, hole.LeadByte)
		rest := strings.TrimLeftFunc(text[start+1:], func(r rune) bool { return r == utf8.RuneError || hole.Is(r) })
		run := text[start : len(text)-len(rest)]
		b.WriteString(text[:start])
		if !slices.ContainsFunc(slices.Collect(hole.All(run)), in.holes.Optional) {
			b.WriteString(run)
		}
		text = rest
	}
	return b.String() + text
}

// likelyParts returns the parts that a filter may pick from a source: the words
// that look like options, all fields, what follows the first words, lines, and then
// other words and the fields in them.
func likelyParts(source string) (parts []string) {
	whole := trimSource(source)
	add := func(part string) {
		part = trimSource(part)
		if len(parts) < maxParts && part != "" && part != whole && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	fields := strings.FieldsFuncSeq(source, func(r rune) bool { return strings.ContainsRune(" \t\n\x00,:;=|\"'()[]{}", r) })
	for field := range fields {
		if field[0] == '-' || field[0] == '+' {
			add(field)
		}
	}
	add(strings.Join(slices.Collect(fields), " "))
	for i, rest := 0, whole; i < 2; i++ {
		_, rest, _ = strings.Cut(rest, " ")
		add(rest)
	}
	for _, more := range []iter.Seq[string]{strings.Lines(source), strings.FieldsSeq(source), fields} {
		for part := range more {
			add(part)
		}
	}
	return parts
}

// guessSource follows what a command's name was made from, if that is known.
func (in *interp) guessSource(argv []hole.Field) {
	source := hole.Map(argv[0].Text, func(h string) string { return cmp.Or(in.sourceOf(h, in.namesWatched), h) })
	switch {
	case source == argv[0].Text:
	case len(argv) == 1 && argv[0].Spread:
		if in.namesWatched(source) {
			if in.file != "" { // where a mere guess decides nothing
				in.unread(source, "a program computes it")
			}
			in.guessing(func() state.Worlds { return in.runText(source, state.Worlds{in.w}) })
		}
	default:
		in.guessing(func() state.Worlds {
			return in.run(slices.Concat(hole.Words(strings.Fields(trimSource(source))...), argv[1:]), anyCommand)
		})
	}
}

// guessWithSources runs a shell or a wrapper once more if it has an argument that
// may be an option, once its holes are replaced by their sources.
func (in *interp) guessWithSources(argv []hole.Field) {
	var filled []hole.Field
	found := false
	for _, f := range argv {
		if text := hole.Strip(trimSource(in.holes.WithSources(f.Text))); !hole.Known(f.Text) && !strings.Contains(text, "=") && strings.HasPrefix(text, "-") {
			filled, found = append(filled, hole.Words(strings.Fields(text)...)...), true
		} else {
			filled = append(filled, f)
		}
	}
	if found {
		in.guessing(func() state.Worlds { return in.program(filled) })
	}
}

// namesWatched reports whether a watched program stands in text.
func (in *interp) namesWatched(text string) bool {
	in.spendText(text)
	apart := func(r rune) bool { return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text, apart) {
		if in.watches(word, false) {
			return true
		}
	}
	return false
}

// suggestive reports whether text has a word that may be an option or a forced refspec.
func suggestive(text string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool { return word[0] == '-' || word[0] == '+' })
}
