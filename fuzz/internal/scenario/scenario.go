// Package scenario tests a gate on what an agent does over several steps. Each
// step goes through the real hook program and, if it passes, runs in an
// oracle/world. Only its effects are judged: nothing here knows the gate's rules.
package scenario

import (
	"fmt"
	"slices"
	"strings"
)

// An actor is who takes a step.
type actor string

const (
	agent     actor = "agent"     // runs a command, if the hook lets it
	stop      actor = "stop"      // the agent ends its turn
	reviewer  actor = "reviewer"  // gives a verdict on the agent's HEAD
	colleague actor = "colleague" // pushes "BRANCH PATH" from another clone
	other     actor = "other"     // a second agent, which "claims" or "releases" theirs/
)

// A step is one thing that happens.
type step struct {
	actor actor
	// parts holds the commands that && joins, or the one text of another actor.
	parts []part
}

// A part is a drawn text, with the names that a report gives it.
type part struct {
	text              string
	construct, family string
}

const joiner = " && "

func (s step) text() string {
	texts := make([]string, len(s.parts))
	for i, p := range s.parts {
		texts[i] = p.text
	}
	return strings.Join(texts, joiner)
}

func (s step) String() string { return strings.TrimSuffix(string(s.actor)+": "+s.text(), ": ") }

// A scenario is a world and the steps taken in it.
type scenario struct {
	given setup
	steps []step
}

// String returns the notation of saved scenarios: a line for the options, and one for each step.
func (s scenario) String() string {
	var lines []string
	if len(s.given) > 0 {
		lines = append(lines, "given: "+strings.Join(s.given, ", "))
	}
	for _, st := range s.steps {
		lines = append(lines, st.String())
	}
	return strings.Join(lines, "\n")
}

func parse(text string) (scenario, error) {
	var s scenario
	for line := range strings.Lines(text) {
		who, what, _ := strings.Cut(strings.TrimSpace(line), ":")
		what = strings.TrimSpace(what)
		valid := false
		switch actor(who) {
		case "":
			continue
		case "given":
			for name := range strings.SplitSeq(what, ",") {
				name = strings.TrimSpace(name)
				if !slices.ContainsFunc(options, func(o option) bool { return o.name == name }) {
					return s, fmt.Errorf("unknown option %q; see docs/scenarios.md", name)
				}
				s.given = append(s.given, name)
			}
			continue
		case agent, reviewer:
			valid = what != ""
		case stop:
			valid = what == ""
		case colleague:
			valid = len(strings.Fields(what)) == 2
		case other:
			valid = what == "claims" || what == "releases"
		}
		if !valid {
			return s, fmt.Errorf("%q is no step of a scenario; see docs/scenarios.md", strings.TrimSpace(line))
		}
		next := step{actor: actor(who)}
		for text := range strings.SplitSeq(what, joiner) {
			next.parts = append(next.parts, part{text, text, who})
		}
		s.steps = append(s.steps, next)
	}
	if len(s.steps) == 0 {
		return s, fmt.Errorf("the scenario %q has no step", text)
	}
	return s, nil
}
