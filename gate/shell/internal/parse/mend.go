package parse

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// followed reports whether the evaluator follows all of a node. Text with any
// other node counts as unread. TestEveryFieldIsKnown holds the fields.
func followed(n syntax.Node) bool {
	switch n := n.(type) {
	case *syntax.Lit, *syntax.Word, *syntax.Stmt, *syntax.CallExpr, *syntax.File, *syntax.Comment, *syntax.Assign, *syntax.Redirect,
		*syntax.Subshell, *syntax.Block, *syntax.BinaryCmd, *syntax.IfClause, *syntax.WhileClause, *syntax.ForClause, *syntax.CStyleLoop,
		*syntax.CaseClause, *syntax.CaseItem, *syntax.FuncDecl, *syntax.DeclClause, *syntax.LetClause, *syntax.TimeClause, *syntax.CoprocClause,
		*syntax.SglQuoted, *syntax.DblQuoted, *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ExtGlob, *syntax.ArrayExpr, *syntax.ArrayElem,
		*syntax.ArithmExp, *syntax.ArithmCmd, *syntax.BinaryArithm, *syntax.UnaryArithm, *syntax.ParenArithm,
		*syntax.TestClause, *syntax.BinaryTest, *syntax.UnaryTest, *syntax.ParenTest:
		return true
	case *syntax.WordIter:
		return len(n.Names) == 0
	case *syntax.ParamExp:
		return len(n.Subscripts) == 0
	}
	return false
}

// mendZsh turns two commands of zsh into common ones that serve as a guess
// at their calls. Text that only zsh parses counts as unread in any case.
func mendZsh(s *syntax.Stmt) {
	switch c := s.Cmd.(type) {
	case *syntax.TryClause:
		s.Cmd = &syntax.Block{Lbrace: c.Pos(), Rbrace: c.Always.Rbrace, Stmts: slices.Concat(c.Try.Stmts, c.Always.Stmts)}
	case *syntax.RepeatClause:
		test := &syntax.Stmt{Position: c.Pos(), Cmd: &syntax.CallExpr{Args: []*syntax.Word{{Parts: []syntax.WordPart{&syntax.Lit{Value: "repeat"}}}, c.Count}}}
		s.Cmd = &syntax.WhileClause{WhilePos: c.Pos(), DonePos: c.End(), Cond: []*syntax.Stmt{test}, Do: c.Do}
	}
}

// mendFunction ends a function's body before && or |, where the shells do. The
// parser takes all of the list for the body.
func mendFunction(s *syntax.Stmt) {
	decl, ok := s.Cmd.(*syntax.FuncDecl)
	if !ok || decl.Body == nil {
		return
	}
	list, ok := decl.Body.Cmd.(*syntax.BinaryCmd)
	if !ok {
		return
	}
	first := list
	for next, ok := first.X.Cmd.(*syntax.BinaryCmd); ok; next, ok = first.X.Cmd.(*syntax.BinaryCmd) {
		first = next
	}
	decl.Body = first.X
	first.X, s.Cmd = &syntax.Stmt{Position: s.Position, Cmd: decl}, list
}

// mendCoproc gives a simple command back the first word that the parser took
// for the name of the coprocess.
func mendCoproc(c *syntax.CoprocClause) {
	for first := c.Stmt; c.Name != nil; {
		switch cmd := first.Cmd.(type) {
		case *syntax.BinaryCmd:
			first = cmd.X
		case *syntax.CallExpr:
			cmd.Args = append([]*syntax.Word{c.Name}, cmd.Args...)
			c.Name = nil
		default:
			return
		}
	}
}
