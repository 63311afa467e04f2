package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// list runs statements one after another.
func (in *interp) list(stmts []*syntax.Stmt, ws worlds) worlds {
	var gone worlds
	for _, s := range stmts {
		if ws, gone = in.setAside(ws, gone); len(ws) == 0 {
			break
		}
		ws = in.stmt(s, ws)
	}
	return in.meet(ws, gone)
}

// setAside moves the worlds that are jumping elsewhere to gone.
func (in *interp) setAside(ws, gone worlds) (_, _ worlds) {
	ws = slices.DeleteFunc(ws, func(w world) bool {
		if w.flow >= exiting && !in.hasTraps {
			w.shell = nil // nothing will read it, and so such worlds are one
		}
		if w.flow != running {
			gone = in.meet(gone, worlds{w})
		}
		return w.flow != running
	})
	return ws, gone
}

// stmt runs a statement in worlds that are all running.
func (in *interp) stmt(s *syntax.Stmt, ws worlds) worlds {
	if len(ws) == 0 {
		return nil
	}
	in.enter()
	tested := in.tested
	in.tested = tested || s.Negated
	if s.Background || s.Coprocess || s.Disown {
		ws = in.background(s, ws, func(ws worlds) worlds { return in.command(s, ws) })
	} else {
		ws = in.command(s, ws)
	}
	for i := range ws {
		if s.Negated && ws[i].flow == running {
			ws[i].status = ws[i].status.not()
		}
	}
	in.tested = tested
	in.depth--
	return ws
}

func (in *interp) command(s *syntax.Stmt, ws worlds) worlds {
	if c, ok := s.Cmd.(*syntax.CallExpr); ok {
		return in.errexit(in.each(c, ws, func() worlds { return in.simple(c, s.Redirs) }), true)
	}
	if len(s.Redirs) == 0 {
		return in.compound(s.Cmd, ws)
	}
	return in.errexit(in.each(s, ws, func() worlds {
		return in.redirected(s.Redirs, func() worlds { return in.compound(s.Cmd, worlds{in.w}) })
	}), false)
}

func (in *interp) compound(cmd syntax.Command, ws worlds) worlds {
	switch c := cmd.(type) {
	case *syntax.Block:
		return in.list(c.Stmts, ws)
	case *syntax.Subshell:
		return in.errexit(in.subshell(c, ws, func() worlds { return in.list(c.Stmts, worlds{in.w}) }), true)
	case *syntax.BinaryCmd:
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			return in.errexit(in.pipeline(c, ws), true)
		}
		return in.andOr(c, ws)
	case *syntax.IfClause:
		return in.ifClause(c, ws)
	case *syntax.CaseClause:
		return in.each(c.Word, ws, func() worlds { return in.caseClause(c) })
	case *syntax.WhileClause:
		return in.whileLoop(c, ws)
	case *syntax.ForClause:
		return in.forLoop(c, ws)
	case *syntax.FuncDecl:
		return in.each(c, ws, func() worlds { return in.define(c) })
	case *syntax.DeclClause, *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
		return in.errexit(in.each(c, ws, func() worlds { return in.clause(c) }), false)
	case *syntax.TimeClause:
		return in.timed(c, ws)
	case *syntax.CoprocClause:
		return in.background(c, ws, func(ws worlds) worlds { return in.stmt(c.Stmt, ws) })
	}
	return ws.ending(success)
}

// clause runs a builtin that has a syntax of its own.
func (in *interp) clause(cmd syntax.Command) worlds {
	switch c := cmd.(type) {
	case *syntax.DeclClause:
		return in.declClause(c)
	case *syntax.TestClause:
		return in.done(in.trust(in.testExpr(c.X)))
	case *syntax.ArithmCmd:
		return in.done(in.trust(in.arith(c.X).truth()))
	}
	return in.let(cmd.(*syntax.LetClause).Exprs)
}

// timed runs the statement after the time keyword, which may start with "--".
func (in *interp) timed(c *syntax.TimeClause, ws worlds) worlds {
	if c.Stmt == nil {
		return ws.ending(success)
	}
	first := c.Stmt
	for link, ok := first.Cmd.(*syntax.BinaryCmd); ok; link, ok = first.Cmd.(*syntax.BinaryCmd) {
		first = link.X
	}
	if cmd, ok := first.Cmd.(*syntax.CallExpr); ok && len(cmd.Args) > 1 && cmd.Args[0].Lit() == "--" {
		args := cmd.Args
		cmd.Args = args[1:]
		defer func() { cmd.Args = args }() // other readings share the tree
	}
	return in.stmt(c.Stmt, ws)
}
