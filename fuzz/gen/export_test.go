package gen

// A Template is what the tests outside the package see of one.
type Template struct {
	Construct
	Text string
	// Seeds holds the cases of each alternative.
	Seeds [][]*Case
}

// Templates returns every template but the fillers.
func Templates() (all []Template) {
	for _, t := range templates {
		all = append(all, Template{t.Construct, t.text, t.seeds()})
	}
	return all
}
