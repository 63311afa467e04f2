package gen

import (
	"slices"
	"sync"
)

// Variant returns way n to write a form, alone around a forbidden call, or nil
// if there are not so many. Random cases take long to meet one alternative of a
// seldom used form; these meet each once. The seed chooses the call.
func (o Options) Variant(seed int64, n int) *Case {
	all := variants()
	if n >= len(all) {
		return nil
	}
	commands := o.forbidden()
	first := int(newSeeded(seed, n).Int63() % int64(len(commands)))
	if c := firstFit(slices.Concat(commands[first:], commands[:first]), all[n]); c != nil {
		return c
	}
	return firstFit(commands)
}

// variants holds each form once for each of its alternatives.
var variants = sync.OnceValue(func() (all []choice) {
	for _, c := range forms {
		for _, c.dice = range c.coveringDice() {
			all = append(all, c)
		}
	}
	return all
})

// coveringDice returns dice that between them choose every alternative.
func (c choice) coveringDice() []dice {
	var all []dice
	for k, most := 0, 1; k < most; k++ {
		var d dice
		scale := dice(1)
		if c.kind != statement {
			scale = 2 // the first rolls choose the words
		}
		if c.is(several) {
			scale *= 3
		}
		choose(c.text, func(n int) int {
			most = max(most, n)
			d, scale = d+scale*dice(k%n), scale*dice(n)
			return 0
		})
		all = append(all, d)
	}
	return all
}
