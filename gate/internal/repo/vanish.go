package repo

import (
	"slices"

	"github.com/shgate/shgate/gate/config"
)

// NoteRisk says whether the agent's command that is about to run may remove
// files that it does not name. A policy file that the base branch does not hold, and
// that is gone after such a command, stays in force until it is back: no person
// is known to have removed it.
func (r *Repo) NoteRisk(sweeps bool) {
	if !sweeps && !r.finder.atRisk {
		return
	}
	shared, gitDir := r.policyFile(config.SharedFile)
	local, _ := r.policyFile(config.LocalFile)
	var h held
	_, _ = r.State().Read(heldName(gitDir), &h) // one that cannot be read is worked out again
	if h.OnBase {
		shared = nil
	}
	risked := vanished(h.AtRisk)
	for _, file := range [...]*config.File{shared, local} {
		if sweeps && file != nil && file.Err == nil {
			risked = append(risked, onDisk(file))
		}
	}
	if !slices.Equal(risked, h.AtRisk) && ownedByUs(r.CommonDir) {
		h.AtRisk = risked
		_ = r.State().Write(heldName(gitDir), h) // bookkeeping changes no verdict
	}
}

// vanished returns the files that are no longer on disk.
func vanished(files []Blob) []Blob {
	return slices.DeleteFunc(slices.Clone(files), func(b Blob) bool { return config.ReadFile(b.Name) != nil })
}
