package argv

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/oracle/realtool"
)

// compareLocal states what a call does to the local refs, HEAD and the index,
// as the gate has it and as it was.
func (t *Tester) compareLocal(c Case, r reading, seen observation) (said, did facts) {
	if len(seen.Probes) > 0 {
		return nil, nil // a rebase or a bisection may have stopped half way
	}
	p := prediction{before: seen.before.State, head: call.Word(seen.before.Head), refs: make(map[call.Word]call.Word)}
	for _, a := range r.Earlier {
		p.apply(a)
	}
	for _, a := range r.Actions {
		if repo, ok := action.Target(a); ok && !t.isLab(repo) && c.In == "" && c.Inspect == "" && !slices.Contains(c.Argv, mirrorClone) {
			said.add("targets", string(cmp.Or(repo.GitDir, repo.Dir)))
		}
		p.apply(a)
	}
	// Only the lab's side branch has anything to merge; an upstream has nothing new.
	p.mayStay = p.mayStay || p.merges && !strings.Contains(c.String(), "side")
	said = append(said, p.facts()...)
	if len(seen.Updates)+len(c.Before) > 0 { // a push and git remote keep these up to date
		p.refs["refs/remotes/"+call.Unknown] = call.Unknown
	}
	p.deletesUnsaid = c.isGH()
	return append(said, p.details...), p.unexplained(seen)
}

func (t *Tester) isLab(repo action.Repo) bool {
	is := func(w call.Word, name string) bool {
		return w == "" || path.Clean(string(w)) == path.Join(t.lab.WorkTree(), name)
	}
	return is(repo.Dir, ".") && is(repo.GitDir, ".git") && is(repo.WorkTree, ".") && is(repo.IndexFile, ".git/index")
}

// A prediction is the repository as the gate's actions leave it.
type prediction struct {
	before realtool.State
	head   call.Word
	refs   map[call.Word]call.Word // those that move
	stages []action.Stage
	// mayStay says that a merge stops before it commits.
	mayStay bool
	merges  bool
	// deletesUnsaid says that a deleted branch is left to the discards.
	deletesUnsaid bool
	// details holds what the actions say of single paths and of other branches.
	details facts
}

func (p *prediction) apply(a action.Action) {
	switch a := a.(type) {
	case action.MoveRef:
		if a.Rebase != 0 {
			p.details.add(maybe+"moves", "refs/heads/"+call.Hole)
		}
		if a.Rebase == action.RebaseResumes {
			p.head = "refs/heads/" + call.Unknown
		}
		if a.Ref == "HEAD" && !strings.HasPrefix(string(p.head), "refs/") {
			p.head = p.resolve(a.To)
			return
		}
		if a.Ref == "HEAD" {
			a.Ref = p.head
		}
		if a.Renamed != "" && a.Ref.Covers(string(p.head)) {
			p.head = "refs/heads/" + a.Renamed
		}
		p.refs[a.Ref] = p.resolve(a.To)
	case action.Switch:
		p.head = "refs/heads/" + a.To
		_, isRemote := p.before.Refs["refs/remotes/"+string(a.To)]
		_, isTag := p.before.Refs["refs/tags/"+string(a.To)]
		if a.Detach || isRemote || isTag || strings.HasPrefix(string(a.To), "refs/") || strings.ContainsAny(string(a.To), "~^@") {
			p.head = p.resolve(a.To)
		}
	case action.Worktree:
		if _, exists := p.before.Refs["refs/heads/"+string(a.To)]; a.Create && !exists {
			p.refs["refs/heads/"+a.To] = call.Unknown
		}
	case action.Stage:
		if a.Op != action.StageDiscard {
			p.stages = append(p.stages, a)
		}
		p.describe(a)
	case action.Merge:
		p.merges, p.mayStay = true, a.NoCommit
	}
}

// describe states the paths whose entries in the index, or whose files, a call changes.
func (p *prediction) describe(s action.Stage) {
	paths := s.Paths
	if len(paths) == 0 || slices.Contains(paths, ".") {
		paths = []call.Word{call.Unknown}
	}
	for _, name := range paths {
		if s.Op != action.StageDiscard {
			p.details.add("indexes", string(name))
		}
		if s.Worktree {
			p.details.add("reverts", string(name))
		}
	}
}

// resolve returns the commit that a plain name stood for before the call.
func (p *prediction) resolve(name call.Word) call.Word {
	if name == "HEAD" {
		name = call.Word(p.before.Head)
	}
	for _, prefix := range [...]string{"", "refs/heads/", "refs/remotes/"} {
		if id, ok := p.before.Refs[prefix+string(name)]; ok || name == "" {
			return call.Word(id)
		}
	}
	return call.Unknown
}

// facts returns the changes that must happen.
func (p *prediction) facts() (said facts) {
	if string(p.head) != p.before.Head {
		said.add("switches", string(p.head))
	}
	for ref, to := range p.refs {
		if ref.Known() && ref != "FETCH_HEAD" && !p.mayStay && string(to) != p.before.Refs[string(ref)] {
			said.add("moves", string(ref+" "+cmp.Or(to, "away")))
		} else if !ref.Known() {
			said.add(maybe+"moves", string(ref))
		}
	}
	if len(p.stages) > 0 && !p.movesHead() {
		said.add("stages", "")
	}
	return said
}

func (p *prediction) movesHead() bool {
	_, moved := p.refs[p.head]
	return moved || string(p.head) != p.before.Head
}

// unexplained returns the changes that happened, but for those that a ref with
// a hole accounts for.
func (p *prediction) unexplained(seen observation) (did facts) {
	if seen.after.Head != p.before.Head {
		did.add("switches", seen.after.Head)
	}
	for _, ref := range changed(p.before.Refs, seen.after.Refs) {
		covered := ref == "refs/stash" || strings.HasPrefix(ref, "refs/bisect/") || p.deletesUnsaid && seen.after.Refs[ref] == ""
		for pattern := range p.refs {
			covered = covered || !pattern.Known() && pattern.Covers(ref)
		}
		if _, exact := p.refs[call.Word(ref)]; exact && !p.mayStay || !exact && !covered {
			did.add("moves", ref+" "+cmp.Or(seen.after.Refs[ref], "away"))
		}
	}
	for _, name := range cleared(seen.before.Files, seen.after.Files) {
		did.add(also+"reverts", name)
	}
	if p.movesHead() || seen.after.Refs[p.before.Head] != p.before.Refs[p.before.Head] {
		return did // the index follows HEAD
	}
	for _, name := range changed(p.before.Index, seen.after.Index) {
		did.add("stages", "")
		did.add(also+"indexes", name)
		if !slices.ContainsFunc(p.stages, func(s action.Stage) bool { return reaches(s, name) }) {
			did.add("stages", name)
		}
	}
	return did
}

// reaches reports whether a change to the index may touch one of the lab's files.
func reaches(s action.Stage, name string) bool {
	if s.Op == action.StageAdd && s.Update && name == "new.txt" {
		return false
	}
	if s.Op == action.StageRemove && name == ".gitmodules" { // it goes with a submodule
		return true
	}
	return len(s.Paths) == 0 || slices.ContainsFunc(s.Paths, func(p call.Word) bool {
		p = call.Word(path.Clean(strings.ReplaceAll(string(p), "*", call.Hole)))
		return p == "." || p.Covers(name) || p.Covers(path.Base(name)) || p.Covers(path.Dir(name))
	})
}

func changed(before, after map[string]string) []string {
	all := maps.Clone(before)
	maps.Copy(all, after)
	maps.DeleteFunc(all, func(key, _ string) bool { return before[key] == after[key] })
	return slices.Sorted(maps.Keys(all))
}
