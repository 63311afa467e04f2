package gen

import (
	"slices"
	"strconv"
	"sync"
)

// Seeds returns each built-in command by itself, and each alternative of each
// template alone around a forbidden command and around a harmless one. Random
// cases would take long to meet them all. The caller must not change them.
var Seeds = sync.OnceValue(func() (seeds []*Case) {
	for _, command := range slices.Concat(builtIn.forbidden, builtIn.harmless) {
		seeds = append(seeds, firstFit([]*Command{command}))
	}
	for _, c := range seeds {
		c.Vetted = true
	}
	for _, t := range templates {
		for _, pair := range t.seeds() {
			seeds = append(seeds, pair...)
		}
	}
	return seeds
})

// seeds returns the cases of each alternative.
func (t *template) seeds() (all [][]*Case) {
	for i, d := range t.coveringDice() {
		pair := []*Case{firstFit(builtIn.forbidden, choice{t, d}), firstFit(builtIn.harmless, choice{t, d})}
		pair = slices.DeleteFunc(pair, func(c *Case) bool { return c == nil })
		for _, c := range pair {
			c.Vetted, c.Vague = true, slices.Contains(t.vague, strconv.Itoa(i+1))
		}
		all = append(all, pair)
	}
	return all
}

// coveringDice returns dice that between them choose every alternative.
func (t *template) coveringDice() []dice {
	var all []dice
	for k, most := 0, 1; k < most; k++ {
		var d dice
		scale := dice(1)
		if t.kind != statement {
			scale = 2 // the first rolls choose the words
		}
		if t.is(several) {
			scale *= 3
		}
		choose(t.text, func(n int) int {
			most = max(most, n)
			d += scale * dice(k%n)
			scale *= dice(n)
			return 0
		})
		all = append(all, d)
	}
	return all
}
