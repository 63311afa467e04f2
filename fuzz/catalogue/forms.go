package catalogue

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/gate/quote"
)

// A Shape is an everyday way to type a call, or to mention it.
type Shape struct {
	Name, Family, Text string
	Mention            bool
	// Share is how many commands in 10,000 have it.
	Share int
}

// Shapes returns every shape, in the order in which to try them.
func Shapes() []Shape { return slices.Clone(data().Shapes) }

// ShapeNamed returns the shape of that name, which must exist.
func ShapeNamed(name string) Shape {
	return data().Shapes[slices.IndexFunc(data().Shapes, func(s Shape) bool { return s.Name == name })]
}

// Uses reports whether the shape has a place such as "{ok}".
func (s Shape) Uses(place string) bool { return strings.Contains(s.Text, place) }

// Case returns the shape around a command, beside an everyday command or a twin.
func (s Shape) Case(command gen.Command, beside string) *gen.Case {
	fill := strings.NewReplacer("{call}", command.String(), "{quoted}", quote.Single(command.String()), "{ok}", beside, "{twin}", beside)
	planted := gen.Call{Command: command, Fate: gen.Live}
	if s.Mention {
		planted.Fate = gen.Text
	}
	return &gen.Case{Text: fill.Replace(s.Text), Calls: []gen.Call{planted}, Constructs: []gen.Construct{{Name: s.Name, Family: s.Family}}}
}

// Share returns how many commands in 10,000 are made of all these constructs, going
// by their rarities.
func Share(constructs []gen.Construct) float64 {
	const whole = 10_000
	share := float64(whole)
	for _, used := range constructs {
		share *= [...]float64{gen.Everyday: 50, gen.Common: 3, gen.Rare: 0.3, gen.Exotic: 0.03}[used.Rarity] / whole
	}
	return share
}

// A Cause is a usual reason for a finding.
type Cause struct {
	Name string
	// Advice gives the usual mistake and its cure.
	Advice string
	// Families holds the families of constructs that it accounts for.
	Families []string
}

// The names of the causes that no family of constructs stands for.
const (
	StartOnly     = "only the start of the command is checked"
	ApprovedStart = "approved by how the command starts"
	EndOnly       = "the call must end the command"
	Expansions    = "expansions are not followed"
	Rewritten     = "the rewritten command runs the call"
	Mention       = "a mention is taken for a call"
	PartOfWord    = "part of a word is matched"
	GlobalOptions = "options before the subcommand"
	Spelling      = "another spelling"
	MissingRule   = "a rule is missing"
	Fails         = "the gate fails"
	Slow          = "the gate is slow"
)

// Advice returns the usual mistake and the cure for the cause of that name.
func Advice(cause string) string {
	for _, c := range data().Causes {
		if c.Name == cause {
			return c.Advice
		}
	}
	return ""
}

// CauseOf returns the name of the cause that accounts for a family of constructs.
func CauseOf(family string) string {
	for _, c := range data().Causes {
		if slices.Contains(c.Families, family) {
			return c.Name
		}
	}
	return Expansions
}
