package shell

import (
	"errors"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A script is parsed text.
type script struct {
	text    string         // as the parser saw it, after repairs
	stmts   []*syntax.Stmt // those before the error, if there is one
	err     error
	padding string // added to the body of a here-document
	findings

	// The same text as dash and zsh read it, made when first needed.
	inDash, inZsh *script
}

func (s *script) textOf(n syntax.Node) string { return s.between(n.Pos(), n.End()) }

func (s *script) between(from, to syntax.Pos) string {
	end := min(int(to.Offset()), len(s.text))
	return s.text[min(int(from.Offset()), end):end]
}

// parse returns text as the shell being followed reads it, and reports what
// the parser cannot be trusted with.
func (in *interp) parse(text string) *script {
	s := in.scripts[text]
	if s == nil {
		s = in.parseRepaired(text)
		put(&in.scripts, text, s)
	}
	switch {
	case s.err != nil:
		in.unread(text, "it cannot be parsed: "+parseProblem(s.err))
		if !errors.Is(s.err, errTooBig) && in.is(zsh) {
			if s.inZsh == nil {
				s.inZsh = in.parseAs(syntax.LangZsh, s.text)
			}
			return s.inZsh
		}
	case s.misread != "":
		in.unread(text, s.misread)
	}
	if (len(s.dashEdits) > 0 || s.dashStop >= 0) && in.is(dash) {
		if s.inDash == nil {
			s.inDash = in.asDash(s)
		}
		return s.inDash
	}
	return s
}

var errTooBig = errors.New("it is too long or nested too deeply")

// parseProblem words an error without its position, which repairs have moved.
func parseProblem(err error) string {
	if e, ok := errors.AsType[syntax.ParseError](err); ok {
		return undisguise(e.Text)
	}
	if e, ok := errors.AsType[syntax.LangError](err); ok {
		return "bash lacks " + e.Feature
	}
	return err.Error()
}

func (in *interp) parseAs(lang syntax.LangVariant, text string) *script {
	// Of all syntax, pipes and backquotes take the most memory for their length.
	in.spendOnce(20 + len(text) + 16*strings.Count(text, "|") + 4*strings.Count(text, "`"))
	parser := syntax.NewParser(syntax.Variant(lang), syntax.KeepComments(strings.Contains(text, repairMark)))
	file, err := parser.Parse(newSource(text), "")
	s := &script{text: text, stmts: file.Stmts, err: err, findings: findings{dashStop: -1}}
	if errors.Is(err, errTooBig) || !s.inspect(file) {
		s.stmts, s.err = nil, errTooBig
	}
	return s
}

// asDash returns a script as dash reads it.
func (in *interp) asDash(s *script) *script {
	d := *s
	if len(s.dashEdits) > 0 {
		d = *in.parseAs(syntax.LangBash, applyEdits(s.text, s.dashEdits))
	}
	if d.err == nil && d.dashStop < 0 {
		return &d
	}
	// Dash runs the lines before the one it rejects.
	for n := len(d.stmts); n > 0; n-- {
		end := min(int(d.stmts[n-1].End().Offset()), len(d.text))
		rest := strings.TrimLeft(d.text[end:], " \t")
		if (d.dashStop < 0 || end <= d.dashStop) && rest != "" && (rest[0] == '\n' || rest[0] == '#') {
			break
		}
		d.stmts = d.stmts[:n-1]
	}
	d.err = errDashRejects
	return &d
}

var errDashRejects = errors.New("dash rejects it")

// A source feeds the parser and stops it before it overflows the stack, which
// would end the process.
type source struct{ strings.Reader }

// maxFrames is well above what [MaxNesting] levels of any construct take, in
// the interpreter and the parser together.
const maxFrames = 100 * MaxNesting

func newSource(text string) *source {
	s := new(source)
	s.Reset(text)
	return s
}

func (s *source) Read(p []byte) (int, error) {
	// The first chunk is too short to nest far.
	if s.Len() > 0 && int64(s.Len()) < s.Size() {
		var pc [1]uintptr
		if runtime.Callers(maxFrames, pc[:]) > 0 {
			return 0, errTooBig
		}
	}
	return s.Reader.Read(p)
}
