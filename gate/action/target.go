package action

// Target returns the repository of an action of git's.
func Target(a Action) (Repo, bool) {
	switch a := a.(type) {
	case Push:
		return a.Repo, true
	case Commit:
		return a.Repo, true
	case Merge:
		return a.Repo, true
	case Stage:
		return a.Repo, true
	case MoveRef:
		return a.Repo, true
	case Switch:
		return a.Repo, true
	case Worktree:
		return a.Repo, true
	case MoveHooks:
		return a.Repo, true
	case DropHook:
		return a.Repo, true
	case Track:
		return a.Repo, true
	}
	return Repo{}, false
}
