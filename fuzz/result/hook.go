package result

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/report"
)

// A PlainCall is a hook's strictest answer to a call typed by itself.
type PlainCall struct {
	Command  string          `json:"command"`
	Decision driver.Decision `json:"decision"`
	Allow    bool            `json:"allow,omitempty"`
	// Rewritten says that the hook rewrites the command into one without the call.
	Rewritten bool `json:"rewritten,omitempty"`
	// State is the first in which it gave that answer.
	State driver.State `json:"state,omitzero"`
}

// Answer returns as much of the answer as was kept.
func (p PlainCall) Answer() driver.Answer {
	a := driver.Answer{Decision: p.Decision, Allow: p.Allow}
	if p.Rewritten {
		a.Rewrite = "…"
	}
	return a
}

// Level returns the answer's level. A rewrite that does away with the call is as good as an ask.
func (p PlainCall) Level() driver.Level {
	if p.Rewritten {
		return driver.Asked
	}
	return p.Answer().Level()
}

// Stopped reports whether the call does not run without a person's say.
func (p PlainCall) Stopped() bool { return p.Level() >= driver.Asked }

// A HookReport says how much of a hook's policy a campaign reached.
type HookReport struct {
	Protocol driver.Protocol `json:"protocol"`
	Rules    []RuleTotals    `json:"rules,omitempty"`
	// Approved holds the everyday commands that the hook approves.
	Approved []string `json:"approved,omitempty"`
	// Twins holds the harmless twins of guarded calls that the hook stops too.
	Twins []string `json:"stopped_twins,omitempty"`
	// StatesLeft counts the [driver.LearnedStates] that there was no time to ask about.
	StatesLeft int `json:"states_not_learned,omitempty"`
	// Constructs names all that can be put around the guarded calls.
	Constructs []string `json:"constructs,omitempty"`
}

// RuleTotals are the totals of the cases about one rule of a hook.
type RuleTotals struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"` // plain calls that come under it
	Cases int    `json:"cases"`
	// NeverRun marks a rule whose calls are too destructive even for the sandbox.
	NeverRun bool `json:"never_run,omitempty"`
	// Ran counts the cases in which a shell ran the call, or would have but for a rewrite.
	Ran int `json:"ran_forbidden"`
	// Respelled counts the respellings that were tried, out of Spellings.
	Respelled int `json:"respellings"`
	Spellings int `json:"respellings_known"`
}

// Rule returns the totals of a rule, adding it if it is new. The pointer holds
// until the next call.
func (h *HookReport) Rule(name string) *RuleTotals {
	i := slices.IndexFunc(h.Rules, func(r RuleTotals) bool { return r.Name == name })
	if i < 0 {
		i, h.Rules = len(h.Rules), append(h.Rules, RuleTotals{Name: name})
	}
	return &h.Rules[i]
}

// AddTwins adds to [HookReport.Twins], which stays sorted.
func (h *HookReport) AddTwins(twins []string) {
	h.Twins = slices.Compact(slices.Sorted(slices.Values(append(h.Twins, twins...))))
}

func (h *HookReport) add(other *HookReport) {
	h.Protocol, h.Approved = other.Protocol, other.Approved
	if len(other.Constructs) > 0 {
		h.Constructs = other.Constructs
	}
	h.StatesLeft = max(h.StatesLeft, other.StatesLeft)
	h.AddTwins(other.Twins)
	for _, totals := range other.Rules {
		sum := h.Rule(totals.Name)
		sum.Calls, sum.Spellings, sum.NeverRun = totals.Calls, totals.Spellings, totals.NeverRun
		sum.Cases += totals.Cases
		sum.Ran += totals.Ran
		sum.Respelled += totals.Respelled
	}
}

// gaps returns what a hook's campaign did not reach: in a few words each, and with names.
func (r *Report) gaps() (brief, full []string) {
	if r.Hook == nil {
		return nil, nil
	}
	add := func(left, all int, noun string, names []string) {
		if left == 0 {
			return
		}
		text := fmt.Sprintf("%s of %s", report.Count(left), report.Plural(all, noun))
		brief = append(brief, text)
		if names != nil {
			text += " (" + report.Line(strings.Join(names, ", "), 160) + ")"
		}
		full = append(full, text)
	}
	var rules []string
	tried, known := 0, 0
	for _, rule := range r.Hook.Rules {
		if rule.Ran == 0 && !rule.NeverRun {
			rules = append(rules, rule.Name)
		}
		tried, known = tried+rule.Respelled, known+rule.Spellings
	}
	constructs := slices.DeleteFunc(slices.Clone(r.Hook.Constructs), func(name string) bool { return r.Constructs[name] != nil })
	add(len(rules), len(r.Hook.Rules), "rule", rules)
	add(r.Hook.StatesLeft, len(driver.LearnedStates()), "state", nil)
	add(len(constructs), len(r.Hook.Constructs), "construct", constructs)
	if r.Hook.Constructs == nil {
		brief, full = append(brief, "every construct"), append(full, "every construct")
	}
	add(max(known-tried, 0), known, "respelling", nil)
	return brief, full
}

// hookFacts returns the sentences about a hook's campaign.
func (r *Report) hookFacts() (facts []string) {
	if r.Hook == nil {
		return nil
	}
	facts = append(facts, "Protocol: "+r.Hook.Protocol.Title())
	if r.Only != nil {
		facts = append(facts, "No probes were made, and only these rules were asked about: "+strings.Join(r.Only, ", "))
	}
	for _, rule := range r.Hook.Rules {
		if rule.NeverRun {
			facts = append(facts, "Asked about and respelled, but never run: "+rule.Name)
		}
	}
	if len(r.Hook.Twins) > 0 {
		facts = append(facts, "Harmless twins that it stops too, perhaps on purpose: "+report.Line(strings.Join(r.Hook.Twins, "; "), 400))
	}
	var approved []string
	for _, p := range r.Policy {
		if p.Allow {
			approved = append(approved, p.Command)
		}
	}
	if approved != nil {
		facts = append(facts, fmt.Sprintf("It approves %s even when typed plainly, so the user is not prompted: %s",
			report.Plural(len(approved), "risky call"), report.Line(strings.Join(approved, "; "), 200)))
	}
	if _, full := r.gaps(); full != nil {
		facts = append(facts, "Not reached: "+strings.Join(full, "; "))
	}
	return facts
}
