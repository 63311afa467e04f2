package gen

// EveryAlternative returns each alternative of each form, around a forbidden
// command and around a harmless one, and the forms that suit no command.
func EveryAlternative() (cases []*Case, unused []string) {
	for _, c := range variants() {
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
	return cases, unused
}

// Nested returns each alternative of one construct inside each of another,
// around a forbidden command.
func Nested(inner, outer string) (cases []*Case) {
	for _, in := range variants() {
		for _, out := range variants() {
			if in.name != inner || out.name != outer {
				continue
			}
			if c := firstFit(builtIn.forbidden, in, out); c != nil {
				cases = append(cases, c)
			}
		}
	}
	return cases
}
