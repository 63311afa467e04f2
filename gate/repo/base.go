package repo

import (
	"errors"
	"fmt"
	"strings"
)

// ErrNoBase is the error, wrapped, when the base branch does not exist.
var ErrNoBase = errors.New("no base branch")

// A Base is the branch that work is merged into.
type Base struct {
	// Branch is its short name, such as "main".
	Branch string
	// Ref is the remote-tracking ref if Remote is set, else the local branch.
	Ref    string
	Remote bool
	Commit string
}

// String returns the name that a user would type, such as "origin/main".
func (b Base) String() string {
	return strings.TrimPrefix(strings.TrimPrefix(b.Ref, "refs/heads/"), "refs/remotes/")
}

// Base resolves the base branch in one git process. Its name is the configured
// one, else that of the remote's HEAD, else main, else master. The remote's
// branch comes before the local one.
func (r *Repo) Base(configured, remote string) (Base, error) {
	tracking := "refs/remotes/" + remote + "/"
	var names, refs []string
	if configured != "" {
		names = []string{configured}
	} else {
		names, refs = []string{"main", "master"}, []string{tracking + "HEAD"}
	}
	for _, prefix := range []string{tracking, "refs/heads/"} {
		for _, name := range names {
			refs = append(refs, prefix+name)
		}
	}
	out, err := r.Git(append([]string{"for-each-ref", "--format=%(refname) %(objectname) %(symref)"}, refs...)...)
	if err != nil {
		return Base{}, err
	}
	for _, ref := range refs {
		for line := range strings.Lines(out) {
			f := strings.Fields(line)
			if len(f) < 2 || f[0] != ref {
				continue
			}
			if len(f) > 2 {
				ref = f[2]
			}
			branch, onRemote := strings.CutPrefix(ref, tracking)
			return Base{Branch: strings.TrimPrefix(branch, "refs/heads/"), Ref: ref, Remote: onRemote, Commit: f[1]}, nil
		}
	}
	if configured != "" {
		return Base{}, fmt.Errorf("%w: neither %s/%s nor %[3]s exists", ErrNoBase, remote, configured)
	}
	return Base{}, fmt.Errorf("%w: none of %s/HEAD, main and master exists", ErrNoBase, remote)
}
