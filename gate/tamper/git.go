package tamper

import (
	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/files"
	"github.com/shgate/shgate/gate/rules"
)

// git returns the rules that a git call breaks by changing files.
func (g *Guard) git(_ call.Call, actions []action.Action) (found []rules.Finding) {
	for _, a := range actions {
		s, ok := a.(action.Stage)
		if !ok || s.Op != action.StageMove && (s.Op != action.StageRemove || !s.Worktree) {
			continue
		}
		for _, path := range s.Paths {
			found = append(found, g.Change(files.Change{Op: files.Remove, Path: files.Abs(s.Repo.Dir, path), Recursive: true})...)
		}
	}
	return found
}
