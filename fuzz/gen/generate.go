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

// Gen returns a generator of *Case values that are composed of templates.
func (o Options) Gen() gopter.Gen {
	return func(params *gopter.GenParameters) *gopter.GenResult {
		g := generator{o, params.Rng}
		return gopter.NewGenResult(g.generate(), shrinker)
	}
}

// Nth returns case n of a seed from [Options.Gen].
func (o Options) Nth(seed int64, n int) *Case { return Draw(o.Gen(), seed, n) }

// Draw returns case n of a seed from a generator. It depends on nothing else.
func Draw(g gopter.Gen, seed int64, n int) *Case { return draw(g, newSeeded(seed, n)) }

// FromBytes returns the generator's case that a native fuzzer's input stands for.
func FromBytes(g gopter.Gen, data []byte) *Case { return draw(g, &byteSource{data}) }

func draw(g gopter.Gen, source rand.Source) *Case {
	return g(&gopter.GenParameters{Rng: rand.New(source)}).Result.(*Case)
}

// Singles yields a plain forbidden call, then each template alone
// around one, the most everyday first. Some run the call and some mention it.
func (o Options) Singles() iter.Seq[*Case] {
	return func(yield func(*Case) bool) {
		commands := o.forbidden()
		if !yield(firstFit(commands)) {
			return
		}
		for _, only := range o.usable() {
			c := firstFit(commands, only)
			if c != nil && !yield(c) {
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
					if outer.Rarity+inner.Rarity != rarities || outer.kind != statement && outer.kind <= inner.kind {
						continue
					}
					c := firstFit(commands, inner, outer)
					if c != nil && !yield(c) {
						return
					}
				}
			}
		}
	}
}

func (o Options) usable() (choices []choice) {
	for _, t := range templates {
		if !slices.Contains(o.Avoid, t.Name) {
			choices = append(choices, choice{template: t})
		}
	}
	return choices
}

// firstFit returns the templates around the first command that they suit, or nil.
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
	supply := tree.command.supply()
	if supply != nil {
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

// grow adds a template from the pool, if it soon finds one that suits the tree.
func (g generator) grow(tree *node, pool []*template, depth int) *node {
	for range 6 {
		c := choice{pick(g.rng, pool), dice(g.rng.Int63())}
		if slices.Contains(g.Avoid, c.Name) {
			continue
		}
		var sides []*node
		for _, h := range c.layOut(c.dice, 0).holes {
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
	case h.simple:
		return &node{command: g.command(false)}
	case n == 4:
		return g.tree(spares, depth)
	case n == 5:
		return g.tree(mentioned, depth)
	}
	return &node{choice: choice{pick(g.rng, fillers), dice(g.rng.Int63())}}
}

// The pools that templates are drawn from. An everyday one is in its pool more
// than once.
var byKind, running, silencing = func() (byKind [statement][]*template, running, silencing []*template) {
	for _, t := range templates {
		pool := &running
		switch {
		case t.kind != statement:
			pool = &byKind[t.kind]
		case slices.ContainsFunc(t.layOut(0, 0).holes, func(h hole) bool { return !h.side && h.fate >= Never }):
			pool = &silencing
		}
		*pool = append(*pool, slices.Repeat([]*template{t}, [...]int{6, 3, 2, 1}[t.Rarity])...)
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
				c.simpler = commands[:min(3, len(commands))]
				if c.Stdin != "" {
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
