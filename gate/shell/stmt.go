package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// list runs statements one after another.
func (in *interp) list(stmts []*syntax.Stmt, ws state.Worlds) state.Worlds {
	var gone state.Worlds
	for _, s := range stmts {
		ws, gone = in.separateJumps(ws, gone)
		if len(ws) == 0 {
			break
		}
		ws = in.stmt(s, ws)
	}
	return in.join(ws, gone)
}

// separateJumps moves the worlds that are jumping elsewhere to gone.
func (in *interp) separateJumps(ws, gone state.Worlds) (_, _ state.Worlds) {
	ws = slices.DeleteFunc(ws, func(w state.World) bool {
		if w.Flow == state.Exiting && !in.hasTraps {
			w.Shell = nil // nothing will read it, and so such worlds are one
		}
		if w.Flow != state.Running {
			gone = in.join(gone, state.Worlds{w})
		}
		return w.Flow != state.Running
	})
	return ws, gone
}

// stmt runs a statement in worlds that are all running.
func (in *interp) stmt(s *syntax.Stmt, ws state.Worlds) state.Worlds {
	if len(ws) == 0 {
		return nil
	}
	isLost := func(w state.World) bool { return w.Mode == state.Lost }
	if i := slices.IndexFunc(ws, isLost); i >= 0 {
		lost := state.Worlds{ws[i]}.WithStatus(status.Unknown) // one stands for all
		return in.join(in.stmt(s, slices.DeleteFunc(ws, isLost)), lost)
	}
	in.enter()
	tested := in.tested
	in.tested = tested || s.Negated
	if s.Background || s.Coprocess || s.Disown {
		ws = in.background(s, ws, func(ws state.Worlds) state.Worlds { return in.command(s, ws) })
	} else {
		ws = in.command(s, ws)
	}
	for i := range ws {
		if s.Negated && ws[i].Flow == state.Running {
			ws[i].Status = ws[i].Status.Not()
		}
	}
	in.tested = tested
	in.depth--
	return ws
}

func (in *interp) command(s *syntax.Stmt, ws state.Worlds) state.Worlds {
	if c, ok := s.Cmd.(*syntax.CallExpr); ok {
		outer := in.site
		in.site = c
		ws = in.each(c, ws, func() state.Worlds { return in.simple(c, s.Redirs) })
		in.site = outer
		return in.errexit(ws, true)
	}
	if len(s.Redirs) == 0 {
		return in.compound(s.Cmd, ws)
	}
	return in.errexit(in.each(s, ws, func() state.Worlds {
		if s.Cmd == nil && (in.w.Shell.Get(state.KeyStdin) != nil || in.w.Shell.Get(state.KeyStdout) != nil || s.Redirs[0].Op != syntax.RdrOut) {
			in.rareIn(dialect.Zsh, "a redirection without a command") // which copies its input
		}
		return in.redirected(s.Redirs, func() state.Worlds { return in.compound(s.Cmd, state.Worlds{in.w}) })
	}), false)
}

func (in *interp) compound(cmd syntax.Command, ws state.Worlds) state.Worlds {
	if !plainCommand(cmd) {
		ws = in.rareStep(ws, "this command")
	}
	switch c := cmd.(type) {
	case *syntax.Block:
		return in.list(c.Stmts, ws)
	case *syntax.Subshell:
		return in.errexit(in.subshell(c, ws, func() state.Worlds { return in.list(c.Stmts, state.Worlds{in.w}) }), true)
	case *syntax.BinaryCmd:
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			return in.errexit(in.pipeline(c, ws), true)
		}
		return in.andOr(c, ws)
	case *syntax.IfClause:
		return in.ifClause(c, ws)
	case *syntax.CaseClause:
		return in.each(c.Word, ws, func() state.Worlds { return in.caseClause(c) })
	case *syntax.WhileClause:
		return in.whileLoop(c, ws)
	case *syntax.ForClause:
		return in.forLoop(c, ws)
	case *syntax.FuncDecl:
		return in.each(c, ws, func() state.Worlds { return in.define(c) })
	case *syntax.DeclClause, *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
		return in.errexit(in.each(c, ws, func() state.Worlds { return in.clause(c) }), false)
	case *syntax.TimeClause:
		return in.timed(c, ws)
	case *syntax.CoprocClause:
		return in.background(c, ws, func(ws state.Worlds) state.Worlds { return in.stmt(c.Stmt, ws) })
	}
	return ws.WithStatus(status.Success)
}

// clause runs a builtin that has a syntax of its own.
func (in *interp) clause(cmd syntax.Command) state.Worlds {
	switch c := cmd.(type) {
	case *syntax.DeclClause:
		return in.declClause(c)
	case *syntax.TestClause:
		return in.done(in.unlessTainted(in.testExpr(c.X)))
	case *syntax.ArithmCmd:
		return in.done(in.unlessTainted(in.calculation(c.X).truth()))
	}
	return in.let(cmd.(*syntax.LetClause).Exprs)
}

// timed runs the statement after the time keyword, which may start with "--".
func (in *interp) timed(c *syntax.TimeClause, ws state.Worlds) state.Worlds {
	if c.Stmt == nil {
		return ws.WithStatus(status.Success)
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
