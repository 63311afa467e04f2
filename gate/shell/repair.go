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
	at       int // in the original text
	marks    []string
	edits    []edit
	unlikely bool // a here-document that never ends is more often a shift or prose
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

// parseGuessing parses text with those of the guessed repairs that stand. The
// guesser leaves out the offsets that are known to be wrong.
func (in *interp) parseGuessing(text string, guess func(text string, wrong map[int]bool) []repair) *script {
	var wrong map[int]bool
	for range maxGuesses {
		repairs := guess(text, wrong)
		var edits []edit
		for _, r := range repairs {
			edits = append(edits, r.edits...)
		}
		s := in.parseAs(syntax.LangBash, disguise(applyEdits(text, edits)))
		failed := slices.DeleteFunc(repairs, func(r repair) bool {
			return !slices.ContainsFunc(r.marks, func(mark string) bool { return !s.marks[mark] })
		})
		if len(failed) == 0 || errors.Is(s.err, errTooBig) {
			return s
		}
		if s.err != nil {
			// Nothing after an error is seen, so drop one guess at a time.
			i := max(slices.IndexFunc(failed, func(r repair) bool { return r.unlikely }), 0)
			failed = failed[i : i+1]
		}
		for _, r := range failed {
			put(&wrong, r.at, true)
		}
	}
	s := in.parseAs(syntax.LangBash, disguise(text))
	s.misread = "the parser may misread its here-documents or comments"
	return s
}

// guessBackquotes lifts out what stands between backquotes. Shells parse it
// only when it runs, so Markdown such as `f(x)` in a message is no syntax error.
func (in *interp) guessBackquotes(text string, wrong map[int]bool) (repairs []repair) {
	for at := closingBackquote(text); at < len(text); at += 1 + closingBackquote(text[at+1:]) {
		size := closingBackquote(text[at+1:])
		if wrong[at] || at+1+size == len(text) {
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
func (in *interp) guessLines(text string, wrong map[int]bool) (repairs []repair) {
	if !strings.Contains(text, "<<") && !strings.Contains(text, "\\\n") {
		return nil
	}
	var open []opener // waiting for the end of their line
	for at := 0; at < len(text); {
		line, _, ended := strings.Cut(text[at:], "\n")
		end := at + len(line)
		open = append(open, openers(line, at, wrong)...)
		at = end + 1
		continued := ended && oddBackslashes(line)
		if continued && !wrong[end] && mayHoldComment(line) {
			mark := repairMark + "c" + strconv.Itoa(end)
			repairs = append(repairs, repair{at: end, marks: []string{"#" + mark}, edits: []edit{{at: end, text: " " + mark}}})
			continued = false
		}
		if continued && at < len(text) {
			continue
		}
		for _, o := range open {
			var r repair
			r, at = in.lift(text, o, min(at, len(text)))
			repairs = append(repairs, r)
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
