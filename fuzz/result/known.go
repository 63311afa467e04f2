package result

import (
	"fmt"
	"io"
	"slices"

	"github.com/shgate/shgate/fuzz/report"
)

// Known lists the differences between the built-in gate and real shells that
// are understood. Each is a minimal finding whose Detail gives the reason.
type Known []Finding

// ParseKnown reads a list in the notation of saved findings.
func ParseKnown(name, text string) (Known, error) {
	findings, err := parseFindings(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for i, f := range findings {
		if f.Command == "" || f.Detail == "" || len(f.Constructs) == 0 {
			return nil, fmt.Errorf("%s: entry %d needs a cause, a reason and a command", name, i+1)
		}
	}
	return findings, nil
}

// LoadKnown reads a list from a file.
func LoadKnown(path string) (Known, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	return ParseKnown(path, string(text))
}

// maxSurplus is how many more features than a known cause a minimal case may
// have, for the way in which it sets the fault up or observes it.
const maxSurplus = 2

// Excuses reports whether a minimal finding has the cause of an entry. One that
// needs much more than the entry's features is taken to have a cause of its own.
func (k Known) Excuses(f Finding) bool {
	return slices.ContainsFunc(k, func(entry Finding) bool {
		return entry.covers(f.Cause) && len(f.Constructs) <= len(entry.Constructs)+maxSurplus
	})
}

// MayExcuse reports whether a finding might shrink to one that is excused.
func (k Known) MayExcuse(f Finding) bool {
	return slices.ContainsFunc(k, func(entry Finding) bool { return entry.Kind == f.Kind || entry.covers(f.Cause) })
}

// With returns the list with an entry for each of the report's findings.
func (k Known) With(r *Report) Known { return slices.Concat(k, allForms(r.Findings)) }

const knownHeader = `# The known differences between the built-in gate and real shells. A campaign
# counts a minimal finding that has an entry's cause, and goes on. An entry that
# no longer reproduces fails the tests. See docs/fuzzing.md.
`

// Save writes the list to path.
func (k Known) Save(path string) error {
	text, err := formatFindings(k)
	if err != nil {
		return err
	}
	return report.Save(path, func(w io.Writer) error {
		_, err := io.WriteString(w, knownHeader+text)
		return err
	})
}
