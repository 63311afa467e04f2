package saved

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/repo"
)

// DropRemoteRef adds the commits that only a ref of a remote leads to. A remote on
// this disk is looked at. Of any other, only what was last fetched is known.
func (k Look) DropRemoteRef(remote string, d Drop) {
	branch, isBranch := strings.CutPrefix(string(d.Ref), "refs/heads/")
	prefix := "refs/remotes/" + remote + "/"
	h := k.history()
	if theirs := k.borrow(remote); theirs != nil {
		var tips []ref
		var kept []string
		for _, r := range theirs.refs {
			if d.covers(r.name) {
				theirs.dropped[r.name] = true
				tips = append(tips, ref{prefix + shortRef(r.name), r.object, r.commit})
			} else if !theirs.dropped[r.name] {
				kept = append(kept, r.object)
			}
		}
		k.Maybe(!d.Ref.Known()).drop(tips, d, kept)
		return
	}
	if !isBranch {
		return
	}
	d.Ref, d.Except = call.Word(prefix+branch), slices.Clone(d.Except)
	for i, name := range d.Except {
		d.Except[i] = prefix + shortRef(name)
	}
	has := func(name call.Word) bool {
		return slices.ContainsFunc(h.refs, func(r ref) bool { return name.Covers(r.name) })
	}
	deleted := len(d.Keeps) == 0
	if deleted && d.Ref.Known() && !has(d.Ref) && !has(call.Word("refs/heads/"+branch)) && has(call.Word(prefix)+call.Unknown) {
		k.fail(fmt.Errorf("the branch %s of %s %w, so its commits are not here", branch, remote, ErrNotFetched))
	}
	k.DropRef(d)
}

// DropTracking adds the commits of the remote-tracking refs with a name, where the
// remote is on this disk and no longer has them.
func (k Look) DropTracking(name call.Word, gone []call.Word) {
	var tips []ref
	var kept []string
	for _, r := range k.history().refs {
		short, tracks := strings.CutPrefix(r.name, "refs/remotes/")
		if !tracks || !name.Covers(short) {
			continue
		}
		remote, branch, _ := strings.Cut(short, "/")
		theirs := k.borrow(remote)
		if theirs == nil || theirs.tip("refs/heads/"+branch) != "" {
			continue
		}
		tips = append(tips, r)
		for _, their := range theirs.refs {
			kept = append(kept, their.object)
		}
	}
	k.drop(tips, Drop{Gone: gone}, kept)
}

// upstreamTip returns what a remote-tracking branch names after a fetch, if its
// remote is on this disk. Unseen says that it may name commits which are not here.
func (k Look) upstreamTip(revision call.Word) (tip string, unseen bool) {
	name := string(revision)
	if !revision.Known() || name == "FETCH_HEAD" {
		return "", name == "FETCH_HEAD"
	}
	if strings.Contains(name, "@{u") {
		full, _ := k.ask(repo.Command{Args: []string{"rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name}}) // there may be none
		name = strings.TrimSpace(full)
	}
	remote, branch, ok := strings.Cut(strings.TrimPrefix(name, "refs/remotes/"), "/")
	if !ok || k.history().tip("refs/heads/"+name) != "" {
		return "", false
	}
	if theirs := k.borrow(remote); theirs != nil {
		return theirs.tip("refs/heads/" + branch), false
	}
	return "", true
}

// tip returns the commit of a ref, or "".
func (h *history) tip(name string) string {
	if i := slices.IndexFunc(h.refs, func(r ref) bool { return r.name == name }); i >= 0 {
		return h.refs[i].commit
	}
	return ""
}

// borrow returns the refs of a remote that is on this disk, and lets later queries
// read its objects. For any other it returns nil.
func (k Look) borrow(remote string) *history {
	there := k.onDisk(remote)
	if there == nil {
		return nil
	}
	h := k.history()
	if objects := filepath.Join(there.CommonDir, "objects"); !slices.Contains(h.borrowed, objects) {
		h.borrowed = append(h.borrowed, objects)
	}
	return k.within(there).history()
}

// onDisk returns the repository of a remote whose URL is a path, or nil.
func (k Look) onDisk(remote string) *repo.Repo {
	if !call.Word(remote).Known() {
		return nil
	}
	url, err := k.ask(repo.Command{Args: []string{"remote", "get-url", "--push", "--", remote}})
	if err != nil { // it has no name, and is the URL itself
		url = remote
	}
	url = strings.TrimPrefix(strings.TrimSuffix(url, "\n"), "file://")
	if url == "" || strings.Contains(url, ":") {
		return nil
	}
	dir := string(files.Abs(call.Word(k.repo.Top()), call.Word(url)))
	for _, dir := range []string{dir, dir + ".git"} {
		r, err := k.survey.finder.Find(dir)
		if err == nil && r.Missing == "" && r.CommonDir != k.repo.CommonDir && (r.Dir == r.WorkTree || r.Dir == r.GitDir) {
			return r
		}
	}
	return nil
}
