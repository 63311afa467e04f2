package parse

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The parser misreads many forms of here-document, is slow on long ones, and
// rejects some text that shells run. So the text is repaired: a body is lifted
// out, a long list is divided. Each repair is only a guess, and leaves a mark. It
// stands if the parser then finds the mark in a redirection or comment;
// otherwise the text is parsed again without it.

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
	rare  bool // shells disagree on what it lifts
	edits []edit
}

// maxGuesses bounds how often one text is parsed.
const maxGuesses = 12

func (p *Parser) parseRepaired(text string) *Script {
	if len(text) > MaxText {
		return &Script{Err: errTooBig, dashStop: -1}
	}
	s := p.parseGuessing(text, p.guessHeredocs)
	for _, guess := range [...]func(string, guesses) []repair{guessLongLists, p.guessBackquotes} {
		if s.Err == nil || errors.Is(s.Err, errTooBig) || len(guess(s.Text, guesses{})) == 0 {
			continue
		}
		if again := p.parseGuessing(s.Text, guess); again.Err == nil {
			again.Misread = cmp.Or(s.Misread, again.Misread)
			return again
		}
	}
	return s
}

// guesses is what earlier parses of a text have shown.
type guesses struct {
	wrong map[int]bool // offsets
	// A here-document that never ends is more often a shift or prose, and is
	// guessed only once the parser has met one, or has failed.
	endless bool
}

// parseGuessing parses text with those of the guessed repairs that stand.
func (p *Parser) parseGuessing(text string, guess func(string, guesses) []repair) *Script {
	g := guesses{wrong: map[int]bool{}}
	for range maxGuesses {
		repairs := guess(text, g)
		var edits []edit
		for _, r := range repairs {
			edits = append(edits, r.edits...)
		}
		s := p.parseAs(syntax.LangBash, mask(applyEdits(text, edits)))
		if slices.ContainsFunc(repairs, func(r repair) bool { return r.rare }) {
			s.Rare = "a here-document that outlasts its parentheses"
		}
		failed := slices.DeleteFunc(repairs, func(r repair) bool {
			return !slices.ContainsFunc(r.marks, func(mark string) bool { return !s.marks[mark] })
		})
		switch {
		case errors.Is(s.Err, errTooBig):
			return s
		case len(failed) == 0 && (s.Err != nil || s.endless) && !g.endless && strings.Contains(text, "<<"):
			g.endless = true
		case len(failed) == 0:
			return s
		case s.Err != nil:
			failed = failed[:1] // nothing after an error is seen
		}
		for _, r := range failed {
			g.wrong[r.at] = true
		}
	}
	s := p.parseAs(syntax.LangBash, mask(text))
	s.Misread = "the parser may misread its here-documents"
	return s
}

// guessBackquotes lifts out what stands between backquotes. Shells parse it
// only when it runs, so Markdown such as `f(x)` in a message is no syntax error.
func (p *Parser) guessBackquotes(text string, g guesses) (repairs []repair) {
	for at := ClosingBackquote(text); at < len(text); at += 1 + ClosingBackquote(text[at+1:]) {
		size := ClosingBackquote(text[at+1:])
		if g.wrong[at] || at+1+size == len(text) {
			continue
		}
		mark := "<" + p.keep(&Heredoc{Body: text[at+1:][:size]})
		repairs = append(repairs, repair{at: at, marks: []string{"`" + mark[1:] + "`"}, edits: []edit{{at + 1, size, mark}}})
		at += 1 + size
	}
	return repairs
}

// maxLinks is the longest list of && and || that is parsed whole. The parser
// counts each link as a level of nesting, and stops at 10,000.
const maxLinks = 4096

// guessLongLists ends a list after so many links, and starts another with its status.
func guessLongLists(text string, g guesses) (repairs []repair) {
	links := 0
	for at := 0; at+2 <= len(text); at++ {
		if op := text[at : at+2]; op != "&&" && op != "||" || g.wrong[at] {
			continue
		}
		links++
		if links%maxLinks == 0 {
			mark := "#" + repairMark + "l" + strconv.Itoa(at)
			repairs = append(repairs, repair{at: at, marks: []string{mark}, edits: []edit{{at: at, text: "&& : " + mark + "\n(exit $?)"}}})
		}
	}
	return repairs
}

// guessHeredocs finds what looks like a here-document.
func (p *Parser) guessHeredocs(text string, g guesses) (repairs []repair) {
	if !strings.Contains(text, "<<") {
		return nil
	}
	var open []opener // waiting for the end of their line
	unended := map[string]bool{}
	for at := 0; at < len(text); {
		line, _, ended := strings.Cut(text[at:], "\n")
		end := at + len(line)
		open = append(open, openers(line, at, g.wrong)...)
		at = end + 1
		if ended && OddBackslashes(line) && at < len(text) {
			if mayHoldComment(line) {
				open = nil // only the parser can tell whether the line goes on
			}
			continue
		}
		for _, o := range open {
			from := min(at, len(text))
			if unended[o.delimiter] {
				continue
			}
			end, next := o.bodyEnd(text, from)
			p.Spend((next - from) / 64)
			if end == len(text) && !g.endless {
				unended[o.delimiter] = true
				continue
			}
			o.oddEnd = strings.HasPrefix(text[next:], ")") && text[next-1] != '\n' || strings.Contains(text[end:next], "\\\n")
			repairs, at = append(repairs, p.lift(o, text[from:end], from, next)), next
		}
		open = nil
	}
	return repairs
}

// OddBackslashes reports whether a line ends in a backslash that is not escaped.
func OddBackslashes(line string) bool {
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
