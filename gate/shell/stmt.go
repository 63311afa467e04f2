package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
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
		if w.flow == exiting && !in.hasTraps {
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
		return in.errexit(in.each(c, ws, func() worlds { return in.simple(c, s.Redirs) }))
	}
	if len(s.Redirs) == 0 {
		return in.compound(s.Cmd, ws)
	}
	return in.each(s, ws, func() worlds {
		return in.redirected(s.Redirs, func() worlds { return in.compound(s.Cmd, worlds{in.w}) })
	})
}

func (in *interp) compound(cmd syntax.Command, ws worlds) worlds {
	switch c := cmd.(type) {
	case *syntax.Block:
		return in.list(c.Stmts, ws)
	case *syntax.Subshell:
		return in.errexit(in.subshell(c, ws, func() worlds { return in.list(c.Stmts, worlds{in.w}) }))
	case *syntax.BinaryCmd:
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			return in.errexit(in.pipeline(c, ws))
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
	case *syntax.DeclClause:
		return in.each(c, ws, func() worlds { return in.declClause(c) })
	case *syntax.TestClause:
		return in.each(c, ws, func() worlds { return in.done(in.trust(in.testExpr(c.X))) })
	case *syntax.ArithmCmd:
		return in.each(c, ws, func() worlds { return in.done(in.trust(in.arith(c.X).truth())) })
	case *syntax.LetClause:
		return in.each(c, ws, func() worlds { return in.let(c.Exprs) })
	case *syntax.TimeClause:
		return in.timed(c, ws)
	case *syntax.CoprocClause:
		return in.background(c, ws, func(ws worlds) worlds { return in.stmt(c.Stmt, ws) })
	}
	return ws.ending(success)
}

// errexit ends the worlds in which a command failed under set -e.
func (in *interp) errexit(ws worlds) worlds {
	for i, w := range ws {
		option := w.shell.get(keyErrexit)
		if in.tested || w.flow != running || len(option) != 1 || option[0] == nil {
			continue
		}
		if w.status.not() == success {
			ws[i].flow = exiting
		} else if w.status == either && w.shell.get(keyExitTrap) != nil {
			w.flow = exiting
			ws = append(ws, w)
		}
	}
	return ws
}

// condition runs statements whose status is tested.
func (in *interp) condition(stmts []*syntax.Stmt, ws worlds) worlds {
	tested := in.tested
	in.tested = true
	ws = in.list(stmts, ws)
	in.tested = tested
	return ws
}

// chain returns the links of a flat chain of the given operators, first to last.
func chain(c *syntax.BinaryCmd, a, b syntax.BinCmdOperator) []*syntax.BinaryCmd {
	links := []*syntax.BinaryCmd{c}
	for {
		next, ok := c.X.Cmd.(*syntax.BinaryCmd)
		if !ok || next.Op != a && next.Op != b || c.X.Negated || len(c.X.Redirs) > 0 {
			slices.Reverse(links)
			return links
		}
		links, c = append(links, next), next
	}
}

func (in *interp) andOr(c *syntax.BinaryCmd, ws worlds) worlds {
	links := chain(c, syntax.AndStmt, syntax.OrStmt)
	tested, outer := in.tested, in.branch
	in.tested = true
	ws = in.stmt(links[0].X, ws)
	for i, link := range links {
		run, skip, gone := ws.branch()
		if link.Op == syntax.OrStmt {
			run, skip = skip, run
		}
		if i > 0 && link.Op != links[i-1].Op {
			in.branch = outer
		}
		if len(skip) > 0 {
			in.branch = &call.Branch{Outer: in.branch}
		}
		in.tested = tested || link != c
		ws = in.meet(in.meet(in.stmt(link.Y, run), skip), gone)
	}
	in.tested, in.branch = tested, outer
	return ws
}

// perhaps runs statements that other paths skip, unless there are none.
func (in *interp) perhaps(stmts []*syntax.Stmt, ws worlds, onlyPath bool) worlds {
	outer := in.branch
	if !onlyPath {
		in.branch = &call.Branch{Outer: outer}
	}
	ws = in.list(stmts, ws)
	in.branch = outer
	return ws
}

func (in *interp) ifClause(c *syntax.IfClause, ws worlds) (out worlds) {
	for ; c != nil; c = c.Else {
		if !c.ThenPos.IsValid() {
			return in.meet(out, in.perhaps(c.Then, ws, len(out) == 0))
		}
		yes, no, gone := in.condition(c.Cond, ws).branch()
		ran := in.perhaps(c.Then, yes, len(no)+len(out) == 0)
		out = in.meet(in.meet(out, gone), ran)
		ws = no
	}
	return in.meet(out, ws.ending(success))
}

func (in *interp) caseClause(c *syntax.CaseClause) (out worlds) {
	subject := in.text(c.Word)
	shaky := in.shaky
	untried, falling := worlds{in.w}, worlds(nil)
	for _, item := range c.Items {
		yes, no, gone := in.each(item, untried, func() worlds {
			found := failure
			in.shaky = shaky
			for _, p := range item.Patterns {
				if m := in.trust(in.matches(subject, in.pattern(p))); m != failure && found != success {
					found = m
				}
			}
			return in.done(found)
		}).branch()
		ran := in.perhaps(item.Stmts, in.meet(yes, falling), len(no)+len(out) == 0)
		out, untried, falling = in.meet(out, gone), no, nil
		if item.Op != syntax.Break {
			ran, out = in.setAside(ran, out)
		}
		switch item.Op {
		case syntax.Break:
			out = in.meet(out, ran)
		case syntax.Fallthrough:
			falling = ran
		default:
			untried = in.meet(untried, ran)
		}
	}
	return in.meet(in.meet(out, falling), untried.ending(success))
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
		cmd.Args = cmd.Args[1:]
	}
	return in.stmt(c.Stmt, ws)
}
