package result

import (
	"io"
	"slices"

	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/gate/quote"
)

// A Baseline holds the findings that a team accepts, and the policy that its
// gate had then. Its fields are a part of a report's, so report.json reads as one.
type Baseline struct {
	Version int         `json:"version"`
	Policy  []PlainCall `json:"policy"`
	// Hook is nil for the built-in gate, and in files of the first release.
	Hook     *HookReport `json:"hook,omitempty"`
	Findings []Accepted  `json:"findings"`
	Accepted []Accepted  `json:"accepted,omitempty"` // only in a report
}

// Accepted is one accepted cause. The command is there for the reader.
type Accepted struct {
	Cause
	Command string     `json:"command"`
	Also    []Accepted `json:"also,omitempty"`
}

// LoadBaseline reads a baseline or a report.
func LoadBaseline(path string) (*Baseline, error) {
	b := new(Baseline)
	return b, load(path, b)
}

// Accepts reports whether an accepted cause covers c. A nil baseline accepts nothing.
func (b *Baseline) Accepts(c Cause) bool {
	if b == nil {
		return false
	}
	// The first release accepted a construct for all of a hook's rules.
	if b.Hook == nil {
		c.Rule = ""
	}
	return accepts(b.Findings, c) || accepts(b.Accepted, c)
}

// Guarded returns the plain calls that must not get a more lenient answer than
// they have in the baseline.
func (b *Baseline) Guarded() (calls []PlainCall) {
	if b == nil {
		return nil
	}
	allowlist := b.Hook != nil && len(b.Hook.Approved) > 0
	for _, p := range b.Policy {
		if p.Stopped() || allowlist && !p.Allow {
			calls = append(calls, p)
		}
	}
	return calls
}

func accepts(list []Accepted, c Cause) bool {
	return slices.ContainsFunc(list, func(a Accepted) bool { return a.covers(c) || accepts(a.Also, c) })
}

// Baseline returns the baseline that accepts all that the report holds.
func (r *Report) Baseline() *Baseline {
	b := &Baseline{Version: Version, Policy: r.Policy, Findings: []Accepted{}}
	if r.Hook != nil { // without the totals, which would change the file on every run
		b.Hook = &HookReport{Protocol: r.Hook.Protocol, Approved: r.Hook.Approved}
	}
	forms := allForms(r.Findings, r.Accepted)
	slices.SortFunc(forms, compare)
	for _, f := range forms {
		b.Findings = append(b.Findings, Accepted{Cause: f.Cause, Command: quote.Clip(f.Command, maxShown)})
	}
	return b
}

// Save writes the baseline to path.
func (b *Baseline) Save(path string) error {
	return report.Save(path, func(w io.Writer) error { return report.JSON(w, b) })
}
