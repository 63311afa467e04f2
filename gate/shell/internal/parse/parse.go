// Package parse wraps the mvdan/sh parser so that it reads text as the shells do.
// It repairs what the parser misreads, says where the tree cannot be trusted, and
// refuses a tree that is too deep to follow.
package parse

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
)

// Limits on what is parsed.
const (
	MaxText    = 1<<20 + 64<<10 // bytes: 1 MiB and room to spare
	MaxNesting = 100            // levels of nested constructs that are always read
)

// A Script is parsed text.
type Script struct {
	Text  string         // as the parser saw it, after repairs
	Stmts []*syntax.Stmt // those before the error, if there is one
	Err   error
	findings

	// The same text as dash and zsh read it, made when first needed.
	inDash, inZsh *Script
}

// TextOf returns the text of a node.
func (s *Script) TextOf(n syntax.Node) string { return s.Between(n.Pos(), n.End()) }

// Between returns the text from one position to another.
func (s *Script) Between(from, to syntax.Pos) string {
	end := min(int(to.Offset()), len(s.Text))
	return s.Text[min(int(from.Offset()), end):end]
}

// A Parser parses the texts of one command, and keeps the results.
type Parser struct {
	// Spend accounts for work. It may panic to end it.
	Spend func(work int)

	scripts map[string]*Script
	docs    []*Heredoc
}

// Parse returns text as a shell reads it. It asks is about that shell only if
// shells differ on the text. If the tree may lack commands, problem says why.
func (p *Parser) Parse(text string, is func(dialect.Set) bool) (s *Script, problem string) {
	s = p.scripts[text]
	if s == nil {
		s = p.parseRepaired(text)
		if p.scripts == nil {
			p.scripts = map[string]*Script{}
		}
		p.scripts[text] = s
	}
	problem = s.Misread
	if s.Err != nil {
		problem = "it cannot be parsed: " + parseProblem(s.Err)
	}
	switch {
	case s.Err != nil && !errors.Is(s.Err, errTooBig) && is(dialect.Zsh):
		if s.inZsh == nil {
			s.inZsh = p.parseAs(syntax.LangZsh, s.Text)
		}
		return s.inZsh, problem
	case (len(s.dashEdits) > 0 || s.dashStop >= 0) && is(dialect.Dash):
		if s.inDash == nil {
			s.inDash = p.asDash(s)
		}
		return s.inDash, problem
	}
	return s, problem
}

// Arithmetic parses an expression. Its tree is nil if the parser rejects it.
func Arithmetic(text string) (*Script, syntax.ArithmExpr) {
	s := &Script{Text: mask(text)}
	x, err := syntax.NewParser().Arithmetic(strings.NewReader(s.Text))
	if err != nil || x == nil || !s.inspect(x) || s.Misread != "" {
		return s, nil
	}
	return s, x
}

var errTooBig = errors.New("it is too long or nested too deeply")

// parseProblem words an error without its position, which repairs have moved.
func parseProblem(err error) string {
	if e, ok := errors.AsType[syntax.ParseError](err); ok {
		return Unmask(e.Text)
	}
	if e, ok := errors.AsType[syntax.LangError](err); ok {
		return "bash lacks " + e.Feature
	}
	return err.Error()
}

func (p *Parser) parseAs(lang syntax.LangVariant, text string) *Script {
	// Of all syntax, pipes and backquotes take the most memory for their length.
	p.Spend(20 + len(text) + 16*strings.Count(text, "|") + 4*strings.Count(text, "`"))
	parser := syntax.NewParser(syntax.Variant(lang), syntax.KeepComments(strings.Contains(text, repairMark)))
	file, err := parser.Parse(strings.NewReader(text), "")
	s := &Script{Text: text, Stmts: file.Stmts, Err: err, dashStop: -1}
	if OddBackslashes(text) {
		s.Rare = "a backslash at the end"
	}
	if !s.inspect(file) {
		s.Stmts, s.Err = nil, errTooBig
	}
	return s
}

// asDash returns a script as dash reads it.
func (p *Parser) asDash(s *Script) *Script {
	d := *s
	if len(s.dashEdits) > 0 {
		d = *p.parseAs(syntax.LangBash, applyEdits(s.Text, s.dashEdits))
	}
	if d.Err == nil && d.dashStop < 0 {
		return &d
	}
	// Dash runs the lines before the one it rejects.
	for n := len(d.Stmts); n > 0; n-- {
		end := min(int(d.Stmts[n-1].End().Offset()), len(d.Text))
		rest := strings.TrimLeft(d.Text[end:], " \t")
		if (d.dashStop < 0 || end <= d.dashStop) && rest != "" && (rest[0] == '\n' || rest[0] == '#') {
			break
		}
		d.Stmts = d.Stmts[:n-1]
	}
	d.Err = ErrDashRejects
	return &d
}

// ErrDashRejects is the error of a script that dash stops reading.
var ErrDashRejects = errors.New("dash rejects it")
