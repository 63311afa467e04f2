package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// condition runs statements whose status is tested.
func (in *interp) condition(stmts []*syntax.Stmt, ws state.Worlds) state.Worlds {
	tested := in.tested
	in.tested = true
	ws = in.list(stmts, ws)
	in.tested = tested
	return ws
}

// byStatus is [state.Worlds.Branch].
func (in *interp) byStatus(ws state.Worlds) (yes, no, gone state.Worlds) {
	yes, no, gone = ws.Branch()
	if len(yes) > 0 && len(no) > 0 {
		in.inexact("a condition is unknown")
	}
	return yes, no, gone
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

// A test is a part of the command whose status chooses what runs next.
type test struct {
	part    *call.Branch
	negated bool
	direct  bool // its status is that of one call, whose words make no other
}

// enterTest starts a test that ends in the given statements.
func (in *interp) enterTest(stmts ...*syntax.Stmt) test {
	in.branch = in.branch.Test()
	return test{in.branch, len(stmts) > 0 && stmts[len(stmts)-1].Negated, len(stmts) == 1 && in.isOneCall(stmts[0])}
}

// isOneCall reports whether a statement is a leaf program, with no call in its words.
func (in *interp) isOneCall(s *syntax.Stmt) bool {
	c, ok := s.Cmd.(*syntax.CallExpr)
	if !ok || len(c.Args) == 0 || s.Negated || s.Background {
		return false
	}
	name, text := c.Args[0].Lit(), in.src.TextOf(s)
	return in.isLeaf(name) && !in.hasAliases && in.keys.Find(state.Functions, name) == 0 && !strings.ContainsAny(text, "(`")
}

// outcome returns the part that runs if the test holds, or if it does not.
func (t test) outcome(holds, onlyPath bool) *call.Branch {
	switch {
	case onlyPath:
		return t.part.Outer()
	case holds == t.negated:
		return t.part.OnFailure()
	case t.direct && holds:
		return t.part.OnSuccess()
	}
	return t.part.Outer().Inner()
}

func (in *interp) andOr(c *syntax.BinaryCmd, ws state.Worlds) state.Worlds {
	links := chain(c, syntax.AndStmt, syntax.OrStmt)
	tested, outer := in.tested, in.branch
	in.tested = true
	first := in.enterTest(links[0].X)
	ws = in.stmt(links[0].X, ws)
	last := first
	for i, link := range links {
		run, skip, gone := in.byStatus(ws)
		if link.Op == syntax.OrStmt {
			run, skip = skip, run
		}
		if i > 0 && link.Op != links[i-1].Op {
			last = first // the only one that is sure to have run
			last.direct = false
		}
		in.branch = last.outcome(link.Op == syntax.AndStmt, len(skip) == 0)
		if link != c {
			last = in.enterTest(link.Y)
		}
		in.tested = tested || link != c
		ws = in.join(in.join(in.stmt(link.Y, run), skip), gone)
	}
	in.tested, in.branch = tested, outer
	return ws
}

// conditionally runs statements that other paths skip, unless there are none.
func (in *interp) conditionally(stmts []*syntax.Stmt, ws state.Worlds, onlyPath bool) state.Worlds {
	outer := in.branch
	if !onlyPath {
		in.branch = outer.Inner()
	}
	ws = in.list(stmts, ws)
	in.branch = outer
	return ws
}

func (in *interp) ifClause(c *syntax.IfClause, ws state.Worlds) (out state.Worlds) {
	outer := in.branch
	defer func() { in.branch = outer }()
	for ; c != nil; c = c.Else {
		if !c.ThenPos.IsValid() {
			return in.join(out, in.list(c.Then, ws))
		}
		t := in.enterTest(c.Cond...)
		yes, no, gone := in.byStatus(in.condition(c.Cond, ws))
		in.branch = t.outcome(true, len(no) == 0)
		other := t.outcome(false, len(yes) == 0)
		out = in.join(in.join(out, gone), in.list(c.Then, yes))
		ws, in.branch = no, other
	}
	return in.join(out, ws.WithStatus(status.Success))
}

func (in *interp) caseClause(c *syntax.CaseClause) (out state.Worlds) {
	in.substituted = status.Success
	subject := in.text(c.Word)
	if in.w.Flow != state.Running {
		return in.done(status.Nonzero)
	}
	tainted, before := in.tainted, in.w.Status
	untried, falling, unmatched := state.Worlds{in.w}, state.Worlds(nil), status.Success.Or(in.substituted)
	for _, item := range c.Items {
		tried := in.each(item, untried, func() state.Worlds {
			found := status.Failure
			in.tainted = tainted
			for _, p := range item.Patterns {
				if m := in.unlessTainted(in.matches(subject, in.pattern(p))); m != status.Failure && found != status.Success {
					found = m
				}
			}
			return in.done(found)
		})
		unmatched = unmatched.Or(in.substituted) // ksh keeps the status of a substitution
		yes, no, gone := in.byStatus(tried)
		if len(item.Stmts) > 0 {
			yes.WithStatus(before)
		}
		ran := in.conditionally(item.Stmts, in.join(yes, falling), len(no)+len(out) == 0)
		out, untried, falling, in.substituted = in.join(out, gone), no, nil, status.Success
		if item.Op != syntax.Break {
			ran, out = in.separateJumps(ran, out)
		}
		switch item.Op {
		case syntax.Break:
			out = in.join(out, ran)
		case syntax.Fallthrough:
			falling = ran
		default:
			untried, unmatched = in.join(untried, ran), status.Unknown
		}
	}
	return in.join(in.join(out, falling), untried.WithStatus(unmatched))
}
