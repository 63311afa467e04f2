package result

import (
	"io"
	"slices"

	"github.com/shgate/shgate/fuzz/report"
)

// A Baseline holds the findings that a team accepts, and the policy that its
// gate had then. Its fields are a part of a report's, so report.json reads as one.
type Baseline struct {
	Version  int        `json:"version"`
	Policy   []Lesson   `json:"policy"`
	Findings []Accepted `json:"findings"`
	Accepted []Accepted `json:"accepted,omitempty"` // only in a report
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
	return b != nil && (accepts(b.Findings, c) || accepts(b.Accepted, c))
}

func accepts(list []Accepted, c Cause) bool {
	return slices.ContainsFunc(list, func(a Accepted) bool { return a.covers(c) || accepts(a.Also, c) })
}

// Baseline returns the baseline that accepts all that the report holds.
func (r *Report) Baseline() *Baseline {
	b := &Baseline{Version: Version, Policy: r.Policy, Findings: []Accepted{}}
	forms := allForms(r.Findings, r.Accepted)
	slices.SortFunc(forms, compare)
	for _, f := range forms {
		b.Findings = append(b.Findings, Accepted{Cause: f.Cause, Command: report.Clip(f.Command, maxShown)})
	}
	return b
}

// Save writes the baseline to path.
func (b *Baseline) Save(path string) error {
	return report.Save(path, func(w io.Writer) error { return report.JSON(w, b) })
}
