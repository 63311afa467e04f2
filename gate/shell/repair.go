package shell

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The parser misreads comments that end in a backslash and many forms of
// here-document, and is slow on long ones. So the text is repaired first: a
// body is lifted out, a comment is ended. Each repair is only a guess, and
// leaves a mark. It stands if the parser then finds the mark in a redirection
// or comment; otherwise the text is parsed again without it.

const repairMark = "\U000FFEFF"

// An edit replaces cut bytes at an offset.
type edit struct {
	at, cut int
	text    string
}

func applyEdits(text string, edits []edit) string {
	if len(edits) == 0 {
		return text
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.at, b.at) })
	var b strings.Builder
	from := 0
	for _, e := range edits {
		if e.at >= from && e.at+e.cut <= len(text) {
			b.WriteString(text[from:e.at])
			b.WriteString(e.text)
			from = e.at + e.cut
		}
	}
	b.WriteString(text[from:])
	return b.String()
}

type repair struct {
	at    int // in the original text
	marks []string
	edits []edit
}

// maxGuesses bounds how often one text is parsed.
const maxGuesses = 12

func (in *interp) parseRepaired(text string) *script {
	if len(text) > MaxText {
		return &script{err: errTooBig, findings: findings{dashStop: -1}}
	}
	s := in.parseGuessing(text, in.guessLines)
	if s.err != nil && !errors.Is(s.err, errTooBig) && strings.Contains(s.text, "`") {
		if again := in.parseGuessing(s.text, in.guessBackquotes); again.err == nil {
			again.misread = cmp.Or(s.misread, again.misread)
			return again
		}
	}
	return s
}

// guesses is what earlier parses of a text have shown.
type guesses struct {
	wrong map[int]bool // offsets
	// A here-document that never ends is more often a shift or prose, and is
	// guessed only once the text has failed to parse without.
	endless bool
}

// parseGuessing parses text with those of the guessed repairs that stand.
func (in *interp) parseGuessing(text string, guess func(string, guesses) []repair) *script {
	var g guesses
	for range maxGuesses {
		repairs := guess(text, g)
		var edits []edit
		for _, r := range repairs {
			edits = append(edits, r.edits...)
		}
		s := in.parseAs(syntax.LangBash, disguise(applyEdits(text, edits)))
		failed := slices.DeleteFunc(repairs, func(r repair) bool {
			return !slices.ContainsFunc(r.marks, func(mark string) bool { return !s.marks[mark] })
		})
		switch {
		case errors.Is(s.err, errTooBig):
			return s
		case len(failed) == 0 && s.err != nil && !g.endless && strings.Contains(text, "<<"):
			g.endless = true
		case len(failed) == 0:
			return s
		case s.err != nil:
			failed = failed[:1] // nothing after an error is seen
		}
		for _, r := range failed {
			put(&g.wrong, r.at, true)
		}
	}
	s := in.parseAs(syntax.LangBash, disguise(text))
	s.misread = "the parser may misread its here-documents or comments"
	return s
}

// guessBackquotes lifts out what stands between backquotes. Shells parse it
// only when it runs, so Markdown such as `f(x)` in a message is no syntax error.
func (in *interp) guessBackquotes(text string, g guesses) (repairs []repair) {
	for at := closingBackquote(text); at < len(text); at += 1 + closingBackquote(text[at+1:]) {
		size := closingBackquote(text[at+1:])
		if g.wrong[at] || at+1+size == len(text) {
			continue
		}
		mark := "<" + in.keep(&heredoc{body: text[at+1:][:size]})
		repairs = append(repairs, repair{at: at, marks: []string{"`" + mark[1:] + "`"}, edits: []edit{{at + 1, size, mark}}})
		at += 1 + size
	}
	return repairs
}

// guessLines finds what looks like a here-document or like a comment that ends
// in a backslash.
func (in *interp) guessLines(text string, g guesses) (repairs []repair) {
	if !strings.Contains(text, "<<") && !strings.Contains(text, "\\\n") {
		return nil
	}
	var open []opener // waiting for the end of their line
	var unended map[string]bool
	for at := 0; at < len(text); {
		line, _, ended := strings.Cut(text[at:], "\n")
		end := at + len(line)
		open = append(open, openers(line, at, g.wrong)...)
		at = end + 1
		continued := ended && oddBackslashes(line)
		if continued && !g.wrong[end] && mayHoldComment(line) {
			mark := repairMark + "c" + strconv.Itoa(end)
			repairs = append(repairs, repair{at: end, marks: []string{"#" + mark}, edits: []edit{{at: end, text: " " + mark}}})
			continued = false
		}
		if continued && at < len(text) {
			continue
		}
		for _, o := range open {
			from := min(at, len(text))
			if unended[o.delimiter] {
				continue
			}
			end, next := o.bodyEnd(text, from)
			in.spendOnce((next - from) / 64)
			if end == len(text) && !g.endless {
				put(&unended, o.delimiter, true)
				continue
			}
			repairs, at = append(repairs, in.lift(o, text[from:end], from, next)), next
		}
		open = nil
	}
	return repairs
}

func oddBackslashes(line string) bool {
	return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1
}

func mayHoldComment(line string) bool {
	for i := range len(line) {
		if line[i] == '#' && (i == 0 || strings.IndexByte(" \t;&|()", line[i-1]) >= 0) {
			return true
		}
	}
	return false
}

// errorOffset returns where the parser gave up.
func errorOffset(err error) int {
	if e, ok := errors.AsType[syntax.ParseError](err); ok {
		return int(e.Pos.Offset())
	}
	if e, ok := errors.AsType[syntax.LangError](err); ok {
		return int(e.Pos.Offset())
	}
	return 0
}
