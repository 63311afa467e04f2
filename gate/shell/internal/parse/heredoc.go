package parse

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/printer"
)

// A Heredoc is the body of a here-document, lifted out of the text.
type Heredoc struct {
	Body   string
	Quoted bool
	// Ambiguous marks a body on whose extent the shells disagree.
	Ambiguous bool
	// Odd marks a body that has no proper last line, or has a continued one.
	Odd bool
}

// An opener is what looks like a here-document's operator and delimiter.
type opener struct {
	at, size  int
	delimiter string
	quoted    bool
	stripTabs bool
	oddEnd    bool // the last line is continued, or a parenthesis closes on it
	enclosed  bool // a parenthesis closes after it on the line
}

// openers finds the likely openers in a line that starts at an offset.
func openers(line string, offset int, wrong map[int]bool) (found []opener) {
	for at := 0; ; {
		i := strings.Index(line[at:], "<<")
		if i < 0 {
			return found
		}
		start := at + i
		rest := strings.TrimLeft(line[start:], "<")
		at = len(line) - len(rest)
		if at-start != len("<<") || wrong[offset+start] {
			continue
		}
		o := opener{at: offset + start}
		rest, o.stripTabs = strings.CutPrefix(rest, "-")
		rest = strings.TrimLeft(rest, " \t")
		word := delimiterWord(rest)
		if word == "" {
			continue
		}
		at = len(line) - len(rest) + len(word)
		o.size = at - start
		o.delimiter, o.quoted = UnquoteDelimiter(word)
		o.enclosed = strings.HasPrefix(strings.TrimLeft(line[at:], " \t"), ")")
		found = append(found, o)
	}
}

// maxDelimiter keeps the search for a delimiter's end short.
const maxDelimiter = 256

// delimiterWord returns the word that s starts with.
func delimiterWord(s string) string {
	s = s[:min(len(s), maxDelimiter)]
	var quote byte
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\' && quote != '\'':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case strings.IndexByte(" \t;&|<>()`", c) >= 0:
			return s[:i]
		}
	}
	if quote != 0 || OddBackslashes(s) {
		return ""
	}
	return s
}

// UnquoteDelimiter returns the line that ends a here-document, given the word after <<.
func UnquoteDelimiter(word string) (text string, quoted bool) {
	if !strings.ContainsAny(word, `'"\`) {
		return word, false
	}
	if inner := strings.Trim(word, `'`); syntax.ValidName(inner) {
		return inner, true
	}
	for w, err := range syntax.NewParser().WordsSeq(strings.NewReader(word)) {
		if err != nil {
			break
		}
		src := Script{Text: word}
		for _, part := range w.Parts {
			switch q := part.(type) {
			case *syntax.SglQuoted:
				if q.Dollar {
					text += printer.Printer(dialect.Bash.In).ANSIC(q.Value)
				} else {
					text += q.Value
				}
			case *syntax.DblQuoted:
				text += Unescape(strings.TrimPrefix(src.Between(q.Left, q.Right), "$")[1:], InDoubleQuotes)
			default:
				text += Unescape(src.TextOf(q), "")
			}
		}
	}
	return text, true
}

// lift takes out a body and its last line, which stand between two offsets.
// The operator becomes a redirection from a marked name.
func (p *Parser) lift(o opener, body string, from, next int) repair {
	doc := &Heredoc{Body: body, Quoted: o.quoted, Ambiguous: o.enclosed}
	doc.Odd = o.oddEnd || from+len(body) == next || !o.quoted && strings.Contains(body, "\\\n") && (o.stripTabs || strings.HasSuffix(body, "\\\n"))
	if o.stripTabs {
		doc.Body = StripTabs(doc.Body)
	}
	mark := p.keep(doc)
	r := repair{at: o.at, rare: o.enclosed, marks: []string{"<" + mark}}
	r.edits = []edit{{at: o.at, cut: o.size, text: "<" + mark}}
	if next > from {
		// The comment proves that the body began outside any word.
		r.marks = append(r.marks, "#"+mark+"b")
		r.edits = append(r.edits, edit{at: from, cut: next - from, text: "#" + mark + "b\n"})
	}
	return r
}

// keep returns the mark by which lifted text is found again.
func (p *Parser) keep(doc *Heredoc) string {
	p.Spend(30 + len(doc.Body)/256)
	p.docs = append(p.docs, doc)
	return repairMark + strconv.Itoa(len(p.docs)-1)
}

// StripTabs removes the tabs that begin each line, as <<- does.
func StripTabs(body string) string {
	var b strings.Builder
	for line := range strings.Lines(body) {
		b.WriteString(strings.TrimLeft(line, "\t"))
	}
	return b.String()
}

// bodyEnd returns where the body ends and where the text after it starts.
func (o opener) bodyEnd(text string, from int) (end, next int) {
	substituted := strings.Contains(text[max(o.at-maxDelimiter, 0):o.at], "$(")
	for at := from; at < len(text); {
		line, after := o.line(text, at)
		if rest, ok := strings.CutPrefix(line, o.delimiter); ok {
			if rest == "" {
				return at, after
			}
			// Inside $( ), bash also takes a line of the form EOF).
			if substituted && strings.HasPrefix(strings.TrimLeft(rest, " \t"), ")") {
				return at, at + strings.IndexByte(text[at:], ')')
			}
		}
		at = after
	}
	return len(text), len(text)
}

// line returns the line at an offset as it is compared with the delimiter.
func (o opener) line(text string, at int) (line string, next int) {
	for next = at; ; {
		part, _, ended := strings.Cut(text[next:], "\n")
		next = min(next+len(part)+1, len(text))
		if o.quoted || !ended || !OddBackslashes(part) {
			break
		}
	}
	line = strings.TrimSuffix(text[at:next], "\n")
	if !o.quoted {
		line = strings.ReplaceAll(line, "\\\n", "")
	}
	if o.stripTabs {
		line = strings.TrimLeft(line, "\t")
	}
	return line, next
}

// Lifted returns the here-document that a redirection's target stands for.
func (p *Parser) Lifted(target string) *Heredoc {
	if number, ok := strings.CutPrefix(target, repairMark); ok {
		if n, err := strconv.Atoi(number); err == nil && n >= 0 && n < len(p.docs) {
			return p.docs[n]
		}
	}
	return nil
}

// WithHeredocs returns repaired text together with the bodies lifted out of it.
func (p *Parser) WithHeredocs(text string) string {
	parts := strings.Split(text, "<"+repairMark)
	for _, part := range parts[1:] {
		digits := part[:len(part)-len(strings.TrimLeft(part, "0123456789"))]
		if doc := p.Lifted(repairMark + digits); doc != nil {
			parts = append(parts, "\n"+doc.Body)
		}
	}
	return strings.Join(parts, " ")
}
