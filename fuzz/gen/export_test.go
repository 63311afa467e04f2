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
