package push

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// A log is a branch's commits: those of a revision on disk, then new ones. The
// zero value is a log that is not known.
type log struct {
	start    string
	subjects []call.Word
}

func (v *view) logOf(name call.Word) log {
	if l, moved := v.logs[name]; moved {
		return l
	}
	return log{start: v.refTip(string(name)).revision}
}

// logMove follows a move that starts a branch or commits to it. After any other
// the branch's log is not known.
func (f *follower) logMove(h head, name call.Word, m action.MoveRef) {
	var l log
	switch {
	case !name.Known():
		for other := range f.logs {
			if name.Covers(string(other)) {
				f.logs[other] = log{}
			}
		}
	case m.Command == "commit":
		l = f.logOf(name).with(f.commit)
	case m.To == "HEAD" && h.branch != "":
		l = f.logOf(heads + h.branch)
	case m.To != "":
		l.start = f.resolve(h, m.To).revision
	}
	f.logs[name] = l
}

// with returns the log after a commit. The zero Commit is one that may not be made.
func (l log) with(c action.Commit) log {
	switch n := len(l.subjects); {
	case l.start == "" || c.Subject == "" && !c.Amend:
		return log{}
	case c.Subject == "":
		return l
	case c.Amend && n == 0:
		l.start += "~1"
	case c.Amend:
		l.subjects = l.subjects[:n-1]
	}
	l.subjects = append(slices.Clip(l.subjects), c.Subject)
	return l
}

// Title returns the title that gh fills in after the actions noted so far, which
// may be unknown. Base is the policy's base branch, or "".
func (t *Tracker) Title(fill action.Fill, base string) (call.Word, error) {
	config, err := t.Reader.Config(fill.Repo)
	if err != nil {
		return "", err
	}
	views, err := t.alternatives(fill.Repo, config)
	if err != nil || len(views) > 1 || views[0].repo == nil || !fill.Base.Known() {
		return call.Unknown, err
	}
	v := views[0]
	branch := cmp.Or(fill.Head[strings.IndexByte(string(fill.Head), ':')+1:], v.head.branch) // OWNER:BRANCH
	remote := "origin"
	if v.setting("remote.upstream.url") != "" { // gh prefers it
		remote = "upstream"
	}
	_, baseTip := v.base(remote, string(cmp.Or(fill.Base, v.setting("branch."+string(branch)+".gh-merge-base"), call.Word(base))))
	l := v.logOf(heads + branch)
	if baseTip == "" || l.start == "" {
		return call.Unknown, nil
	}
	ids, err := v.repo.objects([]string{l.start})
	if err != nil || ids[0] == "" {
		return call.Unknown, err
	}
	stored, err := v.repo.subjects(baseTip, ids[0])
	switch count := len(stored) + len(l.subjects); {
	case err != nil || count == 0: // gh then fails
		return call.Unknown, err
	case count > 1 && !fill.First:
		return call.Word(strings.NewReplacer("-", " ", "_", " ").Replace(string(branch))), nil
	case len(stored) > 0:
		return call.Word(stored[0]), nil
	}
	return l.subjects[0], nil
}
