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

// RemoteName returns the remote that has the branch, or "" if it is local.
func (b Base) RemoteName() string {
	if !b.Remote {
		return ""
	}
	return strings.TrimSuffix(b.String(), "/"+b.Branch)
}

// Base resolves the base branch in one git process. Its name is the configured
// one, else that of the remote's HEAD, else main, else master. The remote's
// branch comes before the local one. A configured name may start with another
// remote, as in upstream/main.
func (r *Repo) Base(configured, remote string) (Base, error) {
	tracking := "refs/remotes/" + remote + "/"
	refs := []string{tracking + "HEAD", tracking + "main", tracking + "master", "refs/heads/main", "refs/heads/master"}
	missing := fmt.Sprintf("none of %s/HEAD, main and master exists", remote)
	if configured != "" {
		name := strings.TrimPrefix(configured, "refs/remotes/")
		refs = []string{tracking + name, "refs/remotes/" + name, "refs/heads/" + name}
		missing = fmt.Sprintf("neither %s/%s nor %[2]s exists", remote, name)
	}
	out, err := r.Git(append([]string{"for-each-ref", "--format=%(refname) %(objectname) %(symref)"}, refs...)...)
	if err != nil {
		return Base{}, err
	}
	for _, ref := range refs {
		for line := range strings.Lines(out) {
			fields := strings.Fields(line)
			if len(fields) < 2 || fields[0] != ref {
				continue
			}
			if len(fields) > 2 {
				ref = fields[2]
			}
			return newBase(ref, fields[1]), nil
		}
	}
	return Base{}, fmt.Errorf("%w: %s", ErrNoBase, missing)
}

func newBase(ref, commit string) Base {
	b := Base{Branch: strings.TrimPrefix(ref, "refs/heads/"), Ref: ref, Commit: commit}
	if name, tracks := strings.CutPrefix(ref, "refs/remotes/"); tracks {
		_, b.Branch, b.Remote = strings.Cut(name, "/")
	}
	return b
}
