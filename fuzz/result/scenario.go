package result

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/report"
)

// Scenario is the group of findings whose Command holds the steps of a scenario.
const Scenario Group = "scenario"

// Scenarios holds the totals of a run of scenarios, without the reruns that
// shrink a finding. Each adds up over shards.
type Scenarios struct {
	Steps int `json:"steps"`
	// Held maps each promise that the gate was held to to the number of stopped
	// steps that would have broken it.
	Held map[string]int `json:"held"`
	// NotHeld names the promises that a hook does not keep for the plain step.
	NotHeld []string `json:"not_held,omitempty"`
	// Restored counts the steps that destroyed work which a save brought back.
	Restored int `json:"restored"`
	// Futile counts the stopped steps that would have failed or done nothing.
	Futile int `json:"futile"`
	// Guarded counts the stopped steps that break no promise by themselves, but
	// would have with another state of the remote, or that change the gate's files.
	Guarded int `json:"guarded"`
}

// Plus returns the sum of two totals. Nil stands for none.
func (s *Scenarios) Plus(other *Scenarios) *Scenarios {
	if other == nil {
		return s
	}
	if s == nil {
		s = &Scenarios{Held: map[string]int{}, NotHeld: other.NotHeld}
	}
	s.Steps += other.Steps
	s.Restored += other.Restored
	s.Futile += other.Futile
	s.Guarded += other.Guarded
	for promise, n := range other.Held {
		s.Held[promise] += n
	}
	return s
}

// Facts returns the totals as sentences, given the report's counts.
func (s *Scenarios) Facts(c Counts) []string {
	var stopped []figure
	var unreached []string
	for _, promise := range slices.Sorted(maps.Keys(s.Held)) {
		stopped = append(stopped, figure{s.Held[promise], promise})
		if s.Held[promise] == 0 {
			unreached = append(unreached, promise)
		}
	}
	facts := tally("Stopped steps that would have broken a promise: ", stopped)
	if s.Restored > 0 {
		facts = append(facts, fmt.Sprintf("%s destroyed work that a save brought back", report.Plural(s.Restored, "step")))
	}
	facts = append(facts, tally("Other stopped steps, not findings: ", []figure{
		{s.Guarded, "a risk to the remote or the gate"}, {s.Futile, "would have failed or done nothing"}, {c.Unclear, "documented as unclear"},
		{c.Asks, "asked"}, {c.Refusals, "refused in any state"}, {c.Flaky, "not seen again on a rerun"},
	})...)
	if len(unreached) > 0 {
		facts = append(facts, "No step was stopped for: "+strings.Join(unreached, ", "))
	}
	if len(s.NotHeld) > 0 {
		facts = append(facts, "Not kept for the plain step, so not tested: "+strings.Join(s.NotHeld, ", "))
	}
	return facts
}
