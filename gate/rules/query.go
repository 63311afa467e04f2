package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/repo"
)

// A Query is a git call whose output the gate can tell without running it.
type Query struct {
	asker    call.Call
	target   action.Repo
	kind     queryKind
	revision string
	options  []string // of rev-parse
}

type queryKind int

const (
	askTop       queryKind = iota
	askBranch              // "" if HEAD is detached
	askAbbrevRef           // "HEAD" if it is
	askShortRef            // fails if it is
	askRef                 // the branch's full name
	askPath                // another of the repository's paths
	askRevision
)

// ParseQuery recognises the usual substitutions, such as git rev-parse HEAD.
func ParseQuery(c call.Call) (q Query, ok bool) {
	if c.Program() != "git" || slices.ContainsFunc(c.Env, func(v call.Var) bool { return strings.HasPrefix(v.Name, "GIT_") }) {
		return q, false
	}
	var args []string
	for _, a := range c.Args[1:] {
		if !a.Known() {
			return q, false
		}
		if a.Word != "-q" && a.Word != "--quiet" && a.Word != "--verify" && a.Word != "--no-pager" {
			args = append(args, string(a.Word))
		}
	}
	q.asker, q.target.Dir = c, c.Dir
	for ; len(args) > 2 && args[0] == "-C"; args = args[2:] {
		if filepath.IsAbs(args[1]) {
			q.target.Dir = call.Word(args[1])
		} else {
			q.target.Dir += call.Word("/" + args[1])
		}
	}
	switch strings.Join(args, " ") {
	case "rev-parse --show-toplevel":
		q.kind = askTop
	case "branch --show-current":
		q.kind = askBranch
	case "symbolic-ref --short HEAD", "symbolic-ref HEAD --short":
		q.kind = askShortRef
	case "rev-parse --abbrev-ref HEAD", "rev-parse --abbrev-ref @":
		q.kind = askAbbrevRef
	case "symbolic-ref HEAD", "rev-parse --symbolic-full-name HEAD":
		q.kind = askRef
	default:
		if len(args) < 2 || args[0] != "rev-parse" {
			return q, false
		}
		q.kind, q.options = askPath, args[1:]
		if last := args[len(args)-1]; !strings.HasPrefix(last, "-") {
			q.kind, q.options, q.revision = askRevision, args[1:len(args)-1], last
		}
	}
	return q, !slices.ContainsFunc(q.options, unlistedOption)
}

// unlistedOption keeps all but a few options of the command from the real git.
func unlistedOption(option string) bool {
	switch name, _, _ := strings.Cut(option, "="); name {
	case "--short", "--abbrev-ref", "--symbolic-full-name",
		"--git-dir", "--git-common-dir", "--absolute-git-dir", "--show-cdup", "--show-prefix", "--path-format":
		return false
	}
	return true
}

// Answer returns what a query would print after the earlier calls, without the
// newline, if it would succeed. It runs git only if a rule looks at what a push
// publishes.
func (s *Scene) Answer(q Query, lookup action.Lookup, earlier []call.Call) (text string, ok bool) {
	r, err := s.Finder.For(q.target)
	exists := err == nil && r.Missing == ""
	switch {
	case q.kind == askTop && exists:
		return r.WorkTree, r.WorkTree != ""
	case q.kind == askPath || q.kind == askRevision || q.kind == askTop:
		if !exists || !s.mayRunGit(q.target) {
			return "", false
		}
	}
	if q.kind == askPath {
		text, err := r.Git(append([]string{"rev-parse"}, q.options...)...)
		return text, err == nil
	}
	j, ok := s.after(lookup, earlier)
	if !ok {
		return "", false
	}
	j.pushes.Enter(q.asker)
	if q.kind == askRevision {
		return j.revision(r, q)
	}
	q.target = j.reader.Locate(q.target)
	if j.pushes.Switches() && !j.pushes.Deleted() && !s.mayRunGit(q.target) {
		return "", false
	}
	branch, err := j.pushes.Branch(q.target)
	switch {
	case err != nil || !branch.Known():
		return "", false
	case branch == "" && q.kind != askBranch:
		return "HEAD", q.kind == askAbbrevRef
	case q.kind == askRef:
		return "refs/heads/" + string(branch), true
	}
	return string(branch), true
}

// mayRunGit reports whether a rule that is on could use the answer to a query.
func (s *Scene) mayRunGit(target action.Repo) bool {
	p, _ := s.policy(target)
	r, err := s.Finder.For(target.Shared())
	return readsRefs(p) || err == nil && s.claimed(r, p)
}

// after returns a judge that has followed some calls, unless they hide others.
func (s *Scene) after(lookup action.Lookup, calls []call.Call) (*Judge, bool) {
	j := s.NewJudge(lookup)
	for _, c := range calls {
		if c.Derived {
			continue
		}
		j.pushes.Enter(c)
		actions, err := j.reader.Read(c)
		if err != nil {
			return nil, false
		}
		for _, a := range actions {
			if _, hides := a.(action.Shell); hides {
				return nil, false
			}
			j.pushes.Note(a)
		}
	}
	return j, true
}

func (j *Judge) revision(r *repo.Repo, q Query) (string, bool) {
	if moved, err := j.pushes.Moved(q.target, q.revision); moved || err != nil {
		return "", false
	}
	text, err := r.Git(slices.Concat([]string{"rev-parse", "--verify", "--quiet"}, q.options, []string{"--end-of-options", q.revision})...)
	return text, err == nil
}
