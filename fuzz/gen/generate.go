package gen

import (
	"iter"
	"math/rand"
	"slices"
	"strings"

	"github.com/leanovate/gopter"
)

// Options say what cases are made of. The zero value uses every construct,
// around the calls that shgate's default rules forbid and their harmless twins.
type Options struct {
	// Forbidden, if not empty, replaces the built-in commands. Each has a Rule.
	Forbidden []Command
	// Harmless goes with Forbidden. If empty, neutral commands stand in.
	Harmless []Command
	// Sample, if set, draws from a wider supply of labelled commands, which
	// then make up a third of those in random cases.
	Sample func(*rand.Rand) Command
	// Avoid names constructs to leave out.
	Avoid []string
}

// Gen returns a generator of *Case values, which shrinks them as trees.
func (o Options) Gen() gopter.Gen {
	return func(params *gopter.GenParameters) *gopter.GenResult {
		g := generator{o, params.Rng}
		return gopter.NewGenResult(g.generate(), shrinker)
	}
}

func shrinker(value any) gopter.Shrink {
	cuts := slices.Collect(value.(*Case).Shrinks())
	return func() (any, bool) {
		if len(cuts) == 0 {
			return nil, false
		}
		next := cuts[0]
		cuts = cuts[1:]
		return next, true
	}
}

// Nth returns case n of a seed. It depends on nothing else but the options.
func (o Options) Nth(seed int64, n int) *Case { return o.from(newSeeded(seed, n)) }

// FromBytes returns the case that a native fuzzer's input stands for.
func (o Options) FromBytes(data []byte) *Case { return o.from(&byteSource{data}) }

func (o Options) from(source rand.Source) *Case {
	return o.Gen()(&gopter.GenParameters{Rng: rand.New(source)}).Result.(*Case)
}

// Singles yields a plain forbidden call, then each form of each construct alone
// around one, the most everyday first. Some run the call and some mention it.
func (o Options) Singles() iter.Seq[*Case] {
	return func(yield func(*Case) bool) {
		commands := o.forbidden()
		if !yield(firstFit(commands)) {
			return
		}
		for _, only := range o.usable() {
			if c := firstFit(commands, only); c != nil && !yield(c) {
				return
			}
		}
	}
}

// Pairs yields each construct inside each other around a forbidden call, the
// most everyday first.
func (o Options) Pairs() iter.Seq[*Case] {
	return func(yield func(*Case) bool) {
		commands, usable := o.forbidden(), o.usable()
		for rarities := range 2*Exotic + 1 {
			for _, outer := range usable {
				for _, inner := range usable {
					if outer.rarity+inner.rarity != rarities || outer.kind != statement && outer.kind <= inner.kind {
						continue
					}
					if c := firstFit(commands, inner, outer); c != nil && !yield(c) {
						return
					}
				}
			}
		}
	}
}

func (o Options) usable() []choice {
	return slices.DeleteFunc(slices.Clone(forms), func(c choice) bool { return slices.Contains(o.Avoid, c.name) })
}

// firstFit returns the forms around the first command that they suit, or nil.
func firstFit(commands []*Command, choices ...choice) *Case {
	for _, command := range commands {
		tree := &node{command: command}
		for _, c := range choices {
			tree = tree.with(c)
		}
		if c, complete := render(tree); complete {
			return c
		}
	}
	return nil
}

// A generator grows trees from the inside out. Every choice of zero is the
// simplest, so it also ends when a fuzzer's bytes run out.
type generator struct {
	Options
	rng *rand.Rand
}

// An aim is what a tree is meant to test.
type aim int

const (
	runs      aim = iota // a forbidden call that runs
	spares               // a harmless call that runs
	mentioned            // a forbidden call that does not
)

func (g generator) generate() *Case {
	aims := [...]aim{runs, spares, mentioned, runs, spares, runs, mentioned, runs, spares, runs}
	depths := [...]int{0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 6}
	c, _ := render(g.tree(aims[g.rng.Intn(len(aims))], depths[g.rng.Intn(len(depths))]))
	return c
}

func (g generator) tree(a aim, depth int) *node {
	tree := &node{command: g.command(a != spares)}
	if supply := tree.command.supply(); supply != nil {
		tree = g.grow(tree, byKind[supply.kind], 0)
	}
	for range [...]int{0, 0, 1, 1, 1, 2, 3}[g.rng.Intn(7)] {
		tree = g.grow(tree, byKind[[...]kind{word, word, word, word, word, wrapper, prefix, gap}[g.rng.Intn(8)]], 0)
	}
	silenced := -1
	if a == mentioned {
		depth = max(depth, 1)
		silenced = g.rng.Intn(depth)
	}
	for level := range depth {
		pool := running
		if level == silenced {
			pool = silencing
		}
		tree = g.grow(tree, pool, depth)
	}
	return tree
}

// grow adds a form from the pool, if it soon finds one that suits the tree.
func (g generator) grow(tree *node, pool []choice, depth int) *node {
	for range 6 {
		c := pool[g.rng.Intn(len(pool))]
		if slices.Contains(g.Avoid, c.name) {
			continue
		}
		c.dice = dice(g.rng.Int63())
		var sides []*node
		for _, h := range c.lay(c.dice, 0).holes {
			if h.side {
				sides = append(sides, g.company(h, depth/2))
			}
		}
		grown := tree.with(c, sides...)
		if _, complete := render(grown); complete {
			return grown
		}
	}
	return tree
}

// company returns a subtree for a side hole, which runs nothing forbidden.
func (g generator) company(h hole, depth int) *node {
	switch n := g.rng.Intn(6); {
	case h.call:
		return &node{command: g.command(false)}
	case n == 4:
		return g.tree(spares, depth)
	case n == 5:
		return g.tree(mentioned, depth)
	}
	return &node{choice: choice{form: &fillers[g.rng.Intn(len(fillers))], kind: statement, dice: dice(g.rng.Int63())}}
}

// The pools that forms are drawn from. An everyday form is in its pool more
// than once.
var byKind, running, silencing = func() (byKind [statement][]choice, running, silencing []choice) {
	for _, c := range forms {
		pool := &running
		switch {
		case c.kind != statement:
			pool = &byKind[c.kind]
		case slices.ContainsFunc(c.lay(0, 0).holes, func(h hole) bool { return !h.side && h.fate >= Never }):
			pool = &silencing
		}
		*pool = append(*pool, slices.Repeat([]choice{c}, [...]int{6, 3, 2, 1}[c.rarity])...)
	}
	return byKind, running, silencing
}()

func (g generator) command(forbidden bool) *Command {
	commands := g.harmless()
	if forbidden {
		commands = g.forbidden()
	}
	if g.Sample != nil && g.rng.Intn(3) == 2 {
		for range 8 {
			// A stub cannot tell that an alias reads its input, and would leave it unread.
			c := g.Sample(g.rng)
			if forbidden == (c.Rule != "") && (c.Stdin == "" || !strings.Contains(c.String(), "alias.")) {
				if c.simpler = commands[:min(3, len(commands))]; c.Stdin != "" {
					c.Stdin = join(c.Stdin, "\n")
				}
				return &c
			}
		}
	}
	return commands[g.rng.Intn(len(commands))]
}

func (o Options) forbidden() []*Command {
	if len(o.Forbidden) == 0 {
		return builtIn.forbidden
	}
	return shrinkable(o.Forbidden)
}

func (o Options) harmless() []*Command {
	switch {
	case len(o.Forbidden) == 0:
		return builtIn.harmless
	case len(o.Harmless) == 0:
		return []*Command{o.Forbidden[0].neutral()}
	}
	return shrinkable(o.Harmless)
}

// shrinkable returns the commands, each ready to shrink to one of the first few.
func shrinkable(commands []Command) []*Command {
	all := make([]*Command, len(commands))
	for i, c := range commands {
		c.simpler = all[:min(i, 3)]
		all[i] = &c
	}
	return all
}
