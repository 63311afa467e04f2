package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// Expansions and builtins are written as if there were one world, in.w. Where
// they meet alternatives they call choose, and [interp.each] runs them again
// until every combination of choices has had its turn.

// A trail is the choices of one run.
type trail struct {
	choices []choice
	next    int
	// Once the combinations are too many, every choice takes its turn'th
	// alternative, which still shows each alternative once.
	abreast bool
	turn    int
}

type choice struct {
	taken, of int
	outcomes  []outcome // of a substitution, so that later runs need not repeat it
}

// maxCombinations bounds the runs of one command in one world.
const maxCombinations = 512

// each runs a node's step in every world, with every combination of choices.
// The node is nil for a step that no part of the text stands for.
func (in *interp) each(node syntax.Node, ws worlds, step func() worlds) (out worlds) {
	outerWorld, outerTrail, shaky := in.w, in.trail, in.shaky
	calls, unchanged := in.alternativeCalls(), true
	_, mayMerge := node.(*syntax.WordIter)
	for ; len(ws) > 0; ws = ws[1:] {
		if mayMerge && len(ws) > 1 && in.thrifty() { // each world would run the whole for loop
			ws, mayMerge, unchanged = in.merge(ws, true), false, false
		}
		w := ws[0]
		in.trail = trail{abreast: in.hasty}
		for runs, more := 1, true; more; runs++ {
			in.spend(1)
			in.w, in.trail.next, in.shaky = w, 0, false
			next := step()
			// Until a step changes a world, the worlds differ as they did before.
			if unchanged = unchanged && runs == 1 && len(next) == 1 && next[0].shell == w.shell && next[0].files == w.files; unchanged && len(out) > 0 {
				out = append(out, next[0])
			} else {
				out = in.meet(out, next)
			}
			calls.next()
			if more = in.trail.advance(); more && runs == maxCombinations {
				in.goAbreast(node)
			}
		}
	}
	in.w, in.trail, in.shaky = outerWorld, outerTrail, shaky
	return out
}

// goAbreast gives up on following every combination of a node's choices.
func (in *interp) goAbreast(node syntax.Node) {
	const why = "it has too many alternatives"
	if node == nil {
		panic(limit(why))
	}
	in.unread(in.src.textOf(node), why)
	in.trail = trail{abreast: true}
}

// advance moves to the next combination, if there is one.
func (t *trail) advance() bool {
	if t.abreast {
		t.turn++
		more := slices.ContainsFunc(t.choices, func(c choice) bool { return c.of > t.turn })
		t.choices = nil
		return more
	}
	for ; len(t.choices) > 0; t.choices = t.choices[:len(t.choices)-1] {
		last := &t.choices[len(t.choices)-1]
		if last.taken++; last.taken < last.of {
			return true
		}
	}
	return false
}

// take returns the next choice, calling open if no earlier run got this far.
func (in *interp) take(open func() choice) choice {
	if in.trail.next == len(in.trail.choices) {
		c := open()
		c.taken = in.trail.turn % c.of
		in.trail.choices = append(in.trail.choices, c)
	}
	in.trail.next++
	return in.trail.choices[in.trail.next-1]
}

// choose returns a number below n.
func (in *interp) choose(n int) int {
	if n == 1 {
		return 0
	}
	return in.take(func() choice { return choice{of: n} }).taken
}

// holds reports whether a condition is met, going both ways if it is unknown.
func (in *interp) holds(s status) bool {
	return s == success || s == either && in.choose(2) == 0
}

// pick returns one of the values under a key, and keeps to it from then on.
func (in *interp) pick(from **store, k key) *value {
	s := (*from).get(k)
	if len(s) == 0 {
		return nil
	}
	v := s[in.choose(len(s))]
	if len(s) > 1 {
		*from = (*from).with(k, slot{v})
	}
	return v
}

func (in *interp) get(k key) *value { return in.pick(&in.w.shell, k) }

func (in *interp) set(k key, v *value) {
	var s slot
	if v != nil {
		in.spend(2 * len(v.items))
		s = slot{v}
	}
	in.spend(1)
	in.w.shell = in.w.shell.with(k, s)
}

// on reports whether an option is set.
func (in *interp) on(k key) bool { return in.get(k) != nil }

func (in *interp) turn(k key, on bool) {
	if on {
		in.set(k, emptyValue)
	} else {
		in.set(k, nil)
	}
}

// save notes a slot for [worlds.restore].
func (in *interp) save(k key) binding { return binding{key: k, slot: in.w.shell.get(k)} }

// done ends a command in the current world.
func (in *interp) done(s status) worlds {
	if in.w.status = s; in.w.flow >= exiting {
		in.w.status = nonzero // an error ended it
	}
	return worlds{in.w}
}
