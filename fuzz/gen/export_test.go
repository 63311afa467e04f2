package gen

// EveryAlternative returns each alternative of each form, around a forbidden
// command and around a harmless one, and the forms that suit no command.
func EveryAlternative() (cases []*Case, unused []string) {
	for _, c := range forms {
		for _, c.dice = range c.coveringDice() {
			bad, good := firstFit(builtIn.forbidden, c), firstFit(builtIn.harmless, c)
			if bad == nil && good == nil {
				unused = append(unused, c.text)
			}
			for _, fit := range []*Case{bad, good} {
				if fit != nil {
					cases = append(cases, fit)
				}
			}
		}
	}
	return cases, unused
}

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
