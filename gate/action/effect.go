package action

import "strings"

// An Effect is a set of the things that rules care about.
type Effect uint16

// The effects.
const (
	Publish    Effect = 1 << iota // creates, moves or deletes a remote's refs
	Force                         // may overwrite a remote's commits
	Lease                         // the same, but only commits that were fetched
	Record                        // makes a commit from the index
	SkipHooks                     // commits, pushes or merges with hooks skipped
	OpenDraft                     // opens a draft pull request
	OpenReady                     // opens one that is not a draft
	MarkReady                     // marks one ready for review
	MergePR                       // merges one, queues it or enables auto-merge
	JudgePR                       // approves one or requests changes
	SetPeople                     // sets, adds or removes its reviewers or assignees
	SetTitle                      // gives it a title
	Administer                    // creates, renames or unprotects a remote's branch, with no new commit
)

var effectNames = [...]string{
	"publish", "force", "lease", "record", "skip-hooks", "open-draft",
	"open-ready", "mark-ready", "merge-pr", "judge-pr", "set-people", "set-title", "administer",
}

// Has reports whether e has any of the given effects.
func (e Effect) Has(effects Effect) bool { return e&effects != 0 }

// String lists the effects, or says "nothing".
func (e Effect) String() string {
	if e == 0 {
		return "nothing"
	}
	var names []string
	for i, name := range effectNames {
		if e.Has(1 << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

func when(cond bool, e Effect) Effect {
	if cond {
		return e
	}
	return 0
}
