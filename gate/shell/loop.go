package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// A loop is followed round by round while its state keeps changing. After so
// many rounds, what still changes is taken as unknown for two last ones.
const (
	maxSureRounds   = 64 // when the condition is known to hold
	maxUnsureRounds = 3
)

// lastRounds returns how often a loop runs once its state is widened.
func (in *interp) lastRounds() int {
	if in.loops >= in.bounds.widenedNesting {
		return 0
	}
	return in.bounds.widenedRounds
}

// round runs a loop's body, and sorts the worlds that go round again from
// those that leave.
func (in *interp) round(body []*syntax.Stmt, ws state.Worlds) (again, left state.Worlds) {
	return in.resolveJumps(in.inLoop(func() state.Worlds { return in.conditionally(body, ws, false) }))
}

func (in *interp) inLoop(run func() state.Worlds) state.Worlds {
	outer := in.loop
	in.loops, in.loop = in.loops+1, ownLoop
	ws := run()
	in.loops, in.loop = in.loops-1, outer
	return ws
}

func (in *interp) resolveJumps(ws state.Worlds) (again, left state.Worlds) {
	for _, w := range ws {
		leaves := w.Flow != state.Running
		if w.Flow == state.Breaking || w.Flow == state.Continuing {
			w.Loops--
			if w.Loops == 0 {
				leaves, w.Flow = w.Flow == state.Breaking, state.Running
			}
		}
		if leaves {
			left = in.join(left, state.Worlds{w})
		} else {
			again = in.join(again, state.Worlds{w})
		}
	}
	return again, left
}

// repeat runs body for as long as test may succeed.
func (in *interp) repeat(ws state.Worlds, test func(state.Worlds) state.Worlds, body func(state.Worlds) (again, left state.Worlds)) (out state.Worlds) {
	var previous state.Worlds
	firstCall := len(in.calls)
	rounds, sure, unsure, last := 0, 0, 0, 0
	for ; len(ws) > 0 && last <= in.lastRounds(); rounds++ {
		previous = slices.Clone(ws)
		tested := test(ws)
		switch {
		case slices.ContainsFunc(tested, func(w state.World) bool { return w.Status == status.Unknown }):
			unsure++
		case len(tested) == 0 || tested[0].Files.Equal(previous[0].Files, in):
			sure++ // a test that uses up known input will end by itself
		}
		yes, no, gone := in.byStatus(tested)
		again, left := in.resolveJumps(gone)
		out = in.join(in.join(out, no.WithStatus(status.Unknown)), left)
		ws, left = body(yes)
		out = in.join(out, left)
		ws = slices.DeleteFunc(in.join(ws, again), func(w state.World) bool {
			return slices.ContainsFunc(previous, func(p state.World) bool { return in.joiner().Same(p, w) })
		})
		if len(ws) > 0 && (unsure >= maxUnsureRounds || sure >= maxSureRounds || in.overSoftBudget() && sure+unsure > 0) {
			ws = in.joiner().Widen(previous, ws)
			last++
		}
	}
	if rounds == 1 && in.loops == 0 {
		in.repeatCalls(firstCall)
	}
	if len(out) == 0 {
		in.inexact("a loop does not end")
		// Something not followed here, such as a signal, ends the loop.
		ws = previous
	}
	return in.join(out, ws.WithStatus(status.Unknown))
}

func (in *interp) whileLoop(c *syntax.WhileClause, ws state.Worlds) state.Worlds {
	test := func(ws state.Worlds) state.Worlds {
		ws = in.inLoop(func() state.Worlds { return in.condition(c.Cond, ws) })
		for i := range ws {
			if c.Until {
				ws[i].Status = ws[i].Status.Not()
			}
		}
		return ws
	}
	return in.repeat(ws, test, func(ws state.Worlds) (_, _ state.Worlds) {
		if c.Until {
			ws.WithStatus(status.Nonzero)
		}
		return in.round(c.Do, ws)
	})
}

func (in *interp) forLoop(c *syntax.ForClause, ws state.Worlds) state.Worlds {
	if loop, ok := c.Loop.(*syntax.CStyleLoop); ok {
		return in.countedLoop(loop, c.Do, ws)
	}
	iter := c.Loop.(*syntax.WordIter)
	names := iter.Names
	if iter.Name != nil {
		names = []*syntax.Lit{iter.Name}
	}
	return in.each(iter, ws, func() (out state.Worlds) {
		items := in.params()
		in.substituted = status.Success
		if iter.InPos.IsValid() || iter.Lparen.IsValid() {
			items = in.fields(iter.Items)
		}
		if in.w.Flow != state.Running || len(items) == 0 {
			return in.done(status.Success.Or(in.substituted)) // ksh keeps the status of a substitution
		}
		ws, tainted := state.Worlds{in.w}, in.tainted
		round := func(ws state.Worlds, from ...hole.Field) (_, _ state.Worlds) {
			return in.round(c.Do, in.each(iter, ws, func() state.Worlds {
				in.tainted = tainted
				name, text := names[in.Choose(len(names))].Value, from[in.Choose(len(from))].Text
				if in.attrsOf(name)&state.Nameref != 0 {
					in.declareReference(name, &update{text: text})
				} else {
					in.assign(name, text)
				}
				return state.Worlds{in.w}
			}))
		}
		if c.Select {
			in.write(hole.Unknown)
			in.assign("REPLY", in.Derive(in.peek("0"), nil))
			ws = state.Worlds{in.w}
			items = append(slices.Clip(items), hole.Field{})
			return in.join(in.anyRounds(ws, func(ws state.Worlds) (_, _ state.Worlds) { return round(ws, items...) }))
		}
		for _, item := range items {
			var left state.Worlds
			if item.Spread {
				ws, left = in.anyRounds(ws, func(ws state.Worlds) (_, _ state.Worlds) { return round(ws, item) })
			} else {
				ws, left = round(ws, item)
			}
			out = in.join(out, left)
		}
		return in.join(out, ws)
	})
}

// anyRounds runs body any number of times, none included.
func (in *interp) anyRounds(ws state.Worlds, body func(state.Worlds) (_, _ state.Worlds)) (again, left state.Worlds) {
	again = in.repeat(ws, func(ws state.Worlds) state.Worlds { return ws.WithStatus(status.Unknown) }, func(ws state.Worlds) (_, _ state.Worlds) {
		ws, gone := body(ws.WithStatus(status.Unknown))
		left = in.join(left, gone)
		return ws, nil
	})
	return again, left
}

func (in *interp) countedLoop(loop *syntax.CStyleLoop, body []*syntax.Stmt, ws state.Worlds) state.Worlds {
	evaluate := func(x syntax.ArithmExpr, ws state.Worlds) state.Worlds {
		if x == nil {
			return ws.WithStatus(status.Success)
		}
		return in.each(x, ws, func() state.Worlds { return in.done(in.unlessTainted(in.calculation(x).truth())) })
	}
	test := func(ws state.Worlds) state.Worlds { return evaluate(loop.Cond, ws) }
	return in.repeat(evaluate(loop.Init, ws), test, func(ws state.Worlds) (_, _ state.Worlds) {
		again, left := in.round(body, ws.WithStatus(status.Unknown))
		return evaluate(loop.Post, again), left
	})
}
