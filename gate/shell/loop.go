package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// A loop is followed round by round while its state keeps changing. After so
// many rounds, what still changes is taken as unknown for two last ones.
const (
	maxSureRounds   = 64 // when the condition is known to hold
	maxUnsureRounds = 3
)

// lastRounds returns how often a loop runs once its state is widened.
func (in *interp) lastRounds() int {
	if in.hasty {
		return max(1-in.loops, 0)
	}
	return 2
}

// round runs a loop's body, and sorts the worlds that go round again from
// those that leave.
func (in *interp) round(body []*syntax.Stmt, ws worlds) (again, left worlds) {
	return in.land(in.inLoop(func() worlds { return in.perhaps(body, ws, false) }))
}

func (in *interp) inLoop(run func() worlds) worlds {
	outer := in.loop
	in.loops, in.loop = in.loops+1, ownLoop
	ws := run()
	in.loops, in.loop = in.loops-1, outer
	return ws
}

func (in *interp) land(ws worlds) (again, left worlds) {
	for _, w := range ws {
		leaves := w.flow != running
		if w.flow == breaking || w.flow == continuing {
			if w.loops--; w.loops == 0 {
				leaves, w.flow = w.flow == breaking, running
			}
		}
		if leaves {
			left = in.meet(left, worlds{w})
		} else {
			again = in.meet(again, worlds{w})
		}
	}
	return again, left
}

// repeat runs body for as long as test may succeed.
func (in *interp) repeat(ws worlds, test func(worlds) worlds, body func(worlds) (again, left worlds)) (out worlds) {
	var previous worlds
	firstCall := len(in.calls)
	rounds, sure, unsure, last := 0, 0, 0, 0
	for ; len(ws) > 0 && last <= in.lastRounds(); rounds++ {
		previous = slices.Clone(ws)
		tested := test(ws)
		switch {
		case slices.ContainsFunc(tested, func(w world) bool { return w.status == either }):
			unsure++
		case len(tested) == 0 || in.sameStore(tested[0].files, previous[0].files):
			sure++ // a test that uses up known input will end by itself
		}
		yes, no, gone := tested.branch()
		again, left := in.land(gone)
		out = in.meet(in.meet(out, no.ending(either)), left)
		ws, left = body(yes)
		out = in.meet(out, left)
		ws = slices.DeleteFunc(in.meet(ws, again), func(w world) bool {
			return slices.ContainsFunc(previous, func(p world) bool { return in.same(p, w) })
		})
		if len(ws) > 0 && (unsure >= maxUnsureRounds || sure >= maxSureRounds || in.thrifty() && sure+unsure > 0) {
			ws = in.widen(previous, ws)
			last++
		}
	}
	if rounds == 1 && in.loops == 0 {
		in.repeatCalls(firstCall)
	}
	if len(out) == 0 {
		// Something not followed here, such as a signal, ends the loop.
		ws = previous
	}
	return in.meet(out, ws.ending(either))
}

// widen merges worlds so that they cover whatever later rounds may change.
// Directories stay apart unless the loop reaches new ones.
func (in *interp) widen(previous, ws worlds) worlds {
	settled := !slices.ContainsFunc(ws, func(w world) bool { return !slices.ContainsFunc(previous, w.inSameDir) })
	ws = in.merge(ws.ending(either), settled)
	for i := range ws {
		for _, p := range previous {
			if !settled || p.inSameDir(ws[i]) {
				ws[i] = in.combine(ws[i], p, func(now, _ slot) slot { return now.blurred() })
			}
		}
	}
	return ws
}

func (in *interp) whileLoop(c *syntax.WhileClause, ws worlds) worlds {
	test := func(ws worlds) worlds {
		ws = in.inLoop(func() worlds { return in.condition(c.Cond, ws) })
		for i := range ws {
			if c.Until {
				ws[i].status = ws[i].status.not()
			}
		}
		return ws
	}
	return in.repeat(ws, test, func(ws worlds) (_, _ worlds) {
		if c.Until {
			ws.ending(nonzero)
		}
		return in.round(c.Do, ws)
	})
}

func (in *interp) forLoop(c *syntax.ForClause, ws worlds) worlds {
	if loop, ok := c.Loop.(*syntax.CStyleLoop); ok {
		return in.countedLoop(loop, c.Do, ws)
	}
	iter := c.Loop.(*syntax.WordIter)
	return in.each(iter, ws, func() (out worlds) {
		items := in.params()
		if iter.InPos.IsValid() {
			items = in.fields(iter.Items)
		}
		if in.w.flow != running || len(items) == 0 {
			return in.done(success)
		}
		ws, shaky := worlds{in.w}, in.shaky
		round := func(ws worlds, from ...field) (_, _ worlds) {
			return in.round(c.Do, in.each(iter, ws, func() worlds {
				in.shaky = shaky
				in.assign(iter.Name.Value, from[in.choose(len(from))].text)
				return worlds{in.w}
			}))
		}
		if c.Select {
			items = append(slices.Clip(items), field{})
			return in.meet(in.anyRounds(ws, func(ws worlds) (_, _ worlds) { return round(ws, items...) }))
		}
		for _, item := range items {
			var left worlds
			if item.spread {
				ws, left = in.anyRounds(ws, func(ws worlds) (_, _ worlds) { return round(ws, item) })
			} else {
				ws, left = round(ws, item)
			}
			out = in.meet(out, left)
		}
		return in.meet(out, ws)
	})
}

// anyRounds runs body any number of times, none included.
func (in *interp) anyRounds(ws worlds, body func(worlds) (_, _ worlds)) (again, left worlds) {
	again = in.repeat(ws, func(ws worlds) worlds { return ws.ending(either) }, func(ws worlds) (_, _ worlds) {
		ws, gone := body(ws.ending(either))
		left = in.meet(left, gone)
		return ws, nil
	})
	return again, left
}

func (in *interp) countedLoop(loop *syntax.CStyleLoop, body []*syntax.Stmt, ws worlds) worlds {
	evaluate := func(x syntax.ArithmExpr, ws worlds) worlds {
		if x == nil {
			return ws.ending(success)
		}
		return in.each(x, ws, func() worlds { return in.done(in.trust(in.arith(x).truth())) })
	}
	test := func(ws worlds) worlds { return evaluate(loop.Cond, ws) }
	return in.repeat(evaluate(loop.Init, ws), test, func(ws worlds) (_, _ worlds) {
		again, left := in.round(body, ws.ending(either))
		return evaluate(loop.Post, again), left
	})
}
