package review

import (
	"errors"
	"fmt"
	"strings"

	"github.com/shgate/shgate/gate/secret"
)

const (
	reviewedLabel = "REVIEWED:"
	verdictLabel  = "VERDICT:"
	approval      = "ship_it"
)

// A report is what a reviewer's text says in its closing lines.
type report struct {
	commit  string // an id or its prefix, as written
	several bool   // it names more than one commit
	verdict string // the last one
}

func parseReport(text string) (r report) {
	// Markdown emphasis and code spans do not make a line a sentence.
	for line := range strings.Lines(strings.NewReplacer("**", "", "`", "").Replace(text)) {
		line = strings.TrimSpace(line)
		if value, ok := strings.CutPrefix(line, reviewedLabel); ok {
			value = strings.ToLower(strings.TrimSpace(value))
			r.several = r.several || !strings.HasPrefix(value, r.commit) && !strings.HasPrefix(r.commit, value)
			r.commit = max(r.commit, value)
		}
		if value, ok := strings.CutPrefix(line, verdictLabel); ok {
			r.verdict = strings.TrimSpace(value)
			continue
		}
		// Mid-sentence, a verdict cannot approve, but it can take one back.
		_, value, found := strings.Cut(strings.ToLower(line), "verdict:")
		value = strings.TrimSpace(value)
		if found && r.verdict != "" && !strings.HasPrefix(value, approval) {
			r.verdict = value
		}
	}
	return r
}

// rejects reports whether the verdict is against the commit. An approval that is
// only badly written is not.
func (r report) rejects() bool {
	return r.verdict != "" && !strings.HasPrefix(strings.ToLower(r.verdict), approval)
}

// namesCommit reports whether r names one commit, by its id.
func (r report) namesCommit() bool {
	return !r.several && len(r.commit) >= 4 && strings.Trim(r.commit, "0123456789abcdef") == ""
}

// check says why r approves no commit, or returns nil.
func (r report) check() error {
	switch {
	case r.verdict == "":
		return errors.New("the report has no line of its own that reads VERDICT: " + approval)
	case r.verdict != approval:
		return fmt.Errorf("the report's last verdict is %.40q, not %s", secret.Mask(r.verdict), approval)
	case r.several:
		return errors.New("the report names more than one commit as REVIEWED")
	case r.commit == "":
		return errors.New("the report has no line of its own that reads REVIEWED: <sha>")
	case !r.namesCommit():
		return fmt.Errorf("REVIEWED: %.70q is not a commit id", r.commit)
	}
	return nil
}

// finalReport returns the report of a reviewer with the given last message and
// hand-back. The last message counts if it is a whole report or rejects.
func finalReport(lastMessage, handback string) report {
	last, handed := parseReport(lastMessage), parseReport(handback)
	switch {
	case handback == "", last.verdict != "" && last.commit != "":
		return last
	case last.rejects(), handed.verdict == "":
		handed.verdict = last.verdict
	}
	return handed
}
