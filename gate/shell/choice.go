package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// Expansions and builtins are written as if there were one world, in.w. Where
// they meet alternatives they call Choose, and [interp.each] runs them again
// until every combination of choices has had its turn.

// decisions are the choices of one run.
type decisions struct {
	choices []choice
	next    int
	// Once the combinations are too many, every choice takes its turn'th
	// alternative, which still shows each alternative once.
	roundRobin bool
	turn       int
}

type choice struct {
	taken, of int
	outcomes  []outcome // of a substitution, so that later runs need not repeat it
}

// maxCombinations bounds the runs of one command in one world.
const maxCombinations = 512

// each runs a node in every world, with every combination of choices.
// The node is nil for a step that no part of the text stands for.
func (in *interp) each(node syntax.Node, ws state.Worlds, run func() state.Worlds) (out state.Worlds) {
	outer := in.step
	calls, unchanged := in.alternativeCalls(), true
	_, mayMerge := node.(*syntax.WordIter)
	for ; len(ws) > 0; ws = ws[1:] {
		if mayMerge && len(ws) > 1 && in.overSoftBudget() { // each world would run the whole for loop
			ws, mayMerge, unchanged = in.joiner().Merge(ws, true), false, false
		}
		w := ws[0]
		in.decisions = decisions{roundRobin: !in.bounds.enumerate}
		for runs, more := 1, true; more; runs++ {
			in.Spend(1)
			in.step = step{w: w, decisions: in.decisions}
			in.decisions.next = 0
			next := run()
			if in.rareForms > 0 && in.w.Mode == state.Guessing {
				next = in.afterGuess(next)
			}
			for i := range next {
				if next[i].Mode >= state.Blind {
					next[i].Status, next[i].Flow = status.Unknown, state.Running
				}
			}
			// Until a step changes a world, the worlds differ as they did before.
			unchanged = unchanged && runs == 1 && len(next) == 1 && next[0].Shell == w.Shell && next[0].Files == w.Files && next[0].Mode == w.Mode
			if unchanged && len(out) > 0 {
				out = append(out, next[0])
			} else {
				out = in.join(out, next)
			}
			calls.next()
			more = in.decisions.advance()
			if more && runs == maxCombinations {
				in.stopEnumerating(node)
			}
		}
	}
	in.step = outer
	return out
}

// stopEnumerating gives up on following every combination of a node's choices.
func (in *interp) stopEnumerating(node syntax.Node) {
	const why = "it has too many alternatives"
	if node == nil {
		panic(limitExceeded(why))
	}
	in.unread(in.src.TextOf(node), why)
	in.decisions = decisions{roundRobin: true}
}

// advance moves to the next combination, if there is one.
func (t *decisions) advance() bool {
	if t.roundRobin {
		t.turn++
		more := slices.ContainsFunc(t.choices, func(c choice) bool { return c.of > t.turn })
		t.choices = nil
		return more
	}
	for ; len(t.choices) > 0; t.choices = t.choices[:len(t.choices)-1] {
		last := &t.choices[len(t.choices)-1]
		last.taken++
		if last.taken < last.of {
			return true
		}
	}
	return false
}

// take returns the next choice, calling open if no earlier run got this far.
func (in *interp) take(open func() choice) choice {
	if in.decisions.next == len(in.decisions.choices) {
		c := open()
		c.taken = in.decisions.turn % c.of
		in.decisions.choices = append(in.decisions.choices, c)
	}
	in.decisions.next++
	return in.decisions.choices[in.decisions.next-1]
}

// Choose returns a number below n.
func (in *interp) Choose(n int) int {
	if n == 1 {
		return 0
	}
	in.inexact("a command has alternatives")
	return in.take(func() choice { return choice{of: n} }).taken
}

// holds reports whether a condition is met, going both ways if it is unknown.
func (in *interp) holds(s status.Code) bool {
	return s == status.Success || s == status.Unknown && in.Choose(2) == 0
}

// pick returns one of the values under a key, and keeps to it from then on.
func (in *interp) pick(from **state.Store, k state.Key) state.Value {
	s := (*from).Get(k)
	if len(s) == 0 {
		return nil
	}
	v := s[in.Choose(len(s))]
	if len(s) > 1 {
		*from = (*from).With(k, state.Slot{v})
	}
	return v
}

func (in *interp) get(k state.Key) state.Value { return in.pick(&in.w.Shell, k) }

func (in *interp) set(k state.Key, v state.Value) {
	var s state.Slot
	if v != nil {
		s = state.Slot{v}
	}
	if in.blind() {
		switch v.(type) {
		case nil, state.Descriptor:
		case state.WorkDir:
			s = state.Slot{state.WorkDir(hole.Unknown)}
		case *state.Variable:
			s = in.optionsIn(in.w.Shell.Get(k).Union(s))
		case state.Function, *state.Traps: // the command may not have been reached
			s = in.w.Shell.Get(k).Union(s)
		default:
			return
		}
	}
	in.strayed = in.strayed || k == state.KeyDir && in.w.Mode != state.Exact
	in.Spend(1)
	in.w.Shell = in.w.Shell.With(k, s)
}

// flag reports whether an option is set.
func (in *interp) flag(k state.Key) bool { return in.get(k) != nil }

func (in *interp) setFlag(k state.Key, on bool) {
	if on {
		in.set(k, state.Flag{})
	} else {
		in.set(k, nil)
	}
}

// save notes a slot for [state.Worlds.Restore].
func (in *interp) save(k state.Key) state.Binding {
	return state.Binding{Key: k, Slot: in.w.Shell.Get(k)}
}

// done ends a command in the current world.
func (in *interp) done(s status.Code) state.Worlds {
	in.w.Status = s
	if in.w.Flow == state.Exiting {
		in.w.Status = status.Nonzero // an error ended it
	}
	return state.Worlds{in.w}
}
