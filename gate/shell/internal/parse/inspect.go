package parse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// findings are what one walk over a fresh tree notes.
type findings struct {
	marks     map[string]bool // the repairs that landed where they were meant to
	Misread   string          // why the tree cannot be trusted
	endless   bool            // the text ends inside a here-document
	Rare      string          // a form that some shell parses otherwise
	dashEdits []edit          // turn the text into what it means to dash
	dashStop  int             // the offset of the first thing dash rejects, or -1
}

// maxTreeDepth bounds the recursion of all that walks a tree later.
const maxTreeDepth = 20 * MaxNesting

// inspect fills in the findings, and reports whether the tree is shallow
// enough to be followed.
func (s *Script) inspect(root syntax.Node) bool {
	depth, shallow := 0, true
	var visit func(syntax.Node) bool
	visit = func(n syntax.Node) bool {
		if n == nil {
			depth--
			return true
		}
		shallow = shallow && depth < maxTreeDepth
		if !shallow {
			return false
		}
		if sub, ok := n.(*syntax.CmdSubst); ok && s.Reparses(sub) {
			s.note(n)
			return false
		}
		depth++
		chain, isChain := n.(*syntax.BinaryCmd)
		if !isChain {
			s.note(n)
			return true
		}
		// A flat chain is a tree as deep as it is long.
		for {
			if chain.Op == syntax.PipeAll {
				s.dashRejects(chain.OpPos)
				s.Rare = "|&" // which in ksh ends all of a list
			}
			syntax.Walk(chain.Y, visit)
			next, ok := chain.X.Cmd.(*syntax.BinaryCmd)
			if !ok || len(chain.X.Redirs) > 0 {
				break
			}
			for i := range chain.X.Comments {
				s.note(&chain.X.Comments[i])
			}
			chain = next
		}
		syntax.Walk(chain.X, visit)
		depth--
		return false
	}
	if s.Err == nil {
		syntax.Walk(root, visit)
		return shallow
	}
	// The statement that holds the error is incomplete.
	if n := len(s.Stmts); n > 0 && !s.whole(s.Stmts[n-1]) {
		s.Stmts = s.Stmts[:n-1]
	}
	for _, stmt := range s.Stmts {
		syntax.Walk(stmt, visit)
	}
	return shallow
}

// Reparses reports whether a substitution's text is parsed again when it runs.
// Between backquotes, shells remove backslashes before they read anything else.
func (s *Script) Reparses(c *syntax.CmdSubst) bool {
	text := s.backquoted(c)
	return len(text) > 2 && (strings.Contains(text, `\`) || strings.Contains(text, "<<") || strings.Contains(text, repairMark))
}

// backquoted returns the text of a substitution, if it is of that form.
func (s *Script) backquoted(c *syntax.CmdSubst) string {
	if !c.Backquotes {
		return ""
	}
	return s.TextOf(c)
}

// whole reports whether the last statement of rejected text parses alone.
func (s *Script) whole(last *syntax.Stmt) bool {
	from := min(int(last.Position.Offset()), len(s.Text))
	to := min(errorOffset(s.Err), len(s.Text))
	if last.Semicolon.IsValid() {
		return int(last.Semicolon.Offset()) < to
	}
	if to <= from {
		return false
	}
	to = from + strings.LastIndexByte(s.Text[from:to], '\n') + 1
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(s.Text[from:to])) {
		return stmt != nil && err == nil
	}
	return false
}

func (s *Script) note(n syntax.Node) {
	if !followed(n) {
		s.Misread = "it has syntax that the analysis does not follow"
	}
	switch n := n.(type) {
	case *syntax.Lit:
		if strings.HasSuffix(n.Value, "$") && strings.Contains(s.Between(n.Pos(), n.End())+s.after(n.End(), 2), "$\\\n") {
			s.Misread = "the parser misreads a line continued after $"
		}
	case *syntax.ProcSubst:
		s.dashRejects(n.Pos())
		if strings.Trim(s.after(n.End(), 1), " \t\n;&|)") != "" {
			s.Rare = "text joined to a process substitution"
		}
	case *syntax.ParamExp:
		// ksh counts the braces in a pattern.
		if n.Repl != nil && n.Repl.Orig != nil && strings.Count(s.TextOf(n), "{") > strings.Count(s.TextOf(n), "}") {
			s.Misread = "shells disagree on where ${ } ends"
		}
	case *syntax.Stmt:
		mendFunction(n)
		mendZsh(n)
	case *syntax.Comment:
		s.noteMark("#", n.Text)
	case *syntax.Redirect:
		s.noteRedirect(n)
	case *syntax.CmdSubst:
		if n.TempFile || n.ReplyVar {
			s.Rare = "${ command; }"
		}
		// bash 5.2 garbles the commands that follow a here-document here.
		if len(n.Stmts) > 0 && (len(n.Stmts) > 1 || !isSimple(n.Stmts[0])) && strings.Contains(s.TextOf(n), "<"+repairMark) {
			s.Rare = "a here-document among other commands in a substitution"
		}
		// Shells parse this text at different times, and unquote it in different ways.
		if strings.ContainsAny(s.backquoted(n), "\\(<#\n"+repairMark) {
			s.Rare = "this text between backquotes"
		}
		if text := s.backquoted(n); strings.HasPrefix(text, "`<"+repairMark) {
			s.noteMark("`", text)
		}
		if text := s.backquoted(n); text != "" && ClosingBackquote(text[1:]) < len(text)-2 {
			s.Misread = "the parser misreads a quote that spans backquotes"
		}
	case *syntax.CoprocClause:
		mendCoproc(n)
		s.Rare = "coproc"
		s.dashReads(n.Coproc, `\`)
	case *syntax.TimeClause:
		s.dashReads(n.Time, `\`)
	default:
		s.noteBashism(n)
	}
}

func (s *Script) after(p syntax.Pos, n int) string {
	from := min(int(p.Offset()), len(s.Text))
	return s.Text[from:min(from+n, len(s.Text))]
}

// noteMark notes a repair's mark at the end of a comment or a redirection.
func (s *Script) noteMark(operator, text string) {
	if i := strings.LastIndex(text, repairMark); i >= 0 {
		if s.marks == nil {
			s.marks = map[string]bool{}
		}
		s.marks[operator+text[i:]] = true
	}
}

func (s *Script) noteRedirect(r *syntax.Redirect) {
	if r.N != nil && len(r.N.Value) > 1 { // to dash it is a word
		s.dashReads(r.OpPos, " ")
	}
	switch r.Op {
	case syntax.RdrIn:
		s.noteMark("<", r.Word.Lit())
	case syntax.Hdoc, syntax.DashHdoc:
		s.endless = s.endless || !r.ClosePos.IsValid()
		if !syntax.ValidName(strings.Trim(s.TextOf(r.Word), `'"\`)) {
			s.Misread = "the parser may misread where a here-document ends"
		}
	case syntax.WordHdoc:
		s.dashRejects(r.OpPos)
	case syntax.RdrAll, syntax.AppAll:
		s.dashEdits = append(s.dashEdits, edit{at: int(r.OpPos.Offset()) + 1, text: " "})
	}
}

// noteBashism notes the syntax that dash reads otherwise, or not at all.
func (s *Script) noteBashism(n syntax.Node) {
	switch n := n.(type) {
	case *syntax.SglQuoted:
		if n.Dollar {
			s.dashReads(n.Left, `\`)
		}
	case *syntax.DblQuoted:
		if n.Dollar {
			s.dashReads(n.Left, `\`)
		}
	case *syntax.ArithmExp:
		if n.Bracket {
			s.dashReads(n.Left, `\`)
		}
	case *syntax.TestClause:
		s.dashReads(n.Left, `\`)
	case *syntax.ArithmCmd:
		s.dashEdits = append(s.dashEdits, edit{at: int(n.Left.Offset()) + 1, text: " "})
	case *syntax.Assign:
		if n.Name != nil && n.Array == nil && (n.Append || n.Index != nil) {
			s.dashReads(n.Name.Pos(), `\`)
		}
	case *syntax.ArrayExpr, *syntax.CStyleLoop:
		s.dashRejects(n.Pos())
	case *syntax.FuncDecl:
		if n.RsrvWord {
			s.dashReads(n.Position, `\`) // and runs the lines of the body
		}
	case *syntax.ForClause:
		if n.Select || n.Braces {
			s.dashRejects(n.ForPos)
		}
	case *syntax.CaseItem:
		if n.Op != syntax.Break {
			s.dashRejects(n.OpPos)
		}
	}
}

func (s *Script) dashReads(at syntax.Pos, insert string) {
	s.dashEdits = append(s.dashEdits, edit{at: int(at.Offset()), text: insert})
}

func (s *Script) dashRejects(at syntax.Pos) {
	if offset := int(at.Offset()); s.dashStop < 0 || offset < s.dashStop {
		s.dashStop = offset
	}
}

// ClosingBackquote returns the offset of the first backquote that is not
// escaped, or len(s).
func ClosingBackquote(s string) int {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '`':
			return i
		}
	}
	return len(s)
}

func isSimple(s *syntax.Stmt) bool {
	_, ok := s.Cmd.(*syntax.CallExpr)
	return ok
}
