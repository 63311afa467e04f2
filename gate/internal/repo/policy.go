package repo

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/shgate/shgate/gate/config"
)

// Policy returns the policy in force in a repository, or if r is nil the one that
// holds outside any. It fails as [config.Load] does, so the policy is never nil.
func (f *Finder) Policy(r *Repo) (*config.Policy, error) {
	key := ""
	if r != nil {
		key = r.GitDir
	}
	return f.policies.get(key, func() (*config.Policy, error) {
		src := config.Source{Env: f.Env, UserMemory: policyMemory(f.UserState())}
		if r == nil {
			return config.Load(src)
		}
		return r.loadPolicy(src)
	})
}

// Policy is short for [Finder.Policy].
func (r *Repo) Policy() (*config.Policy, error) { return r.finder.Policy(r) }

func (r *Repo) loadPolicy(src config.Source) (*config.Policy, error) {
	src.RepoMemory = policyMemory(r.State())
	var gitDir string
	src.Shared, gitDir = r.policyFile(config.SharedFile)
	src.Local, _ = r.policyFile(config.LocalFile)
	held, err := r.heldPolicy(gitDir, src.Shared, src.Local)
	if err != nil {
		p, _ := config.Load(src)
		return p, fmt.Errorf("git cannot say which policy is in force: %w", err)
	}
	src.Shared = cmp.Or(held.Base.file(), src.Shared)
	p, fault := config.Load(src)
	r.finder.atRisk = r.finder.atRisk || held.AtRisk != nil
	for _, also := range append(held.Also, vanished(held.AtRisk)...) {
		other := config.Source{Env: src.Env, Shared: src.Shared, Local: src.Local}
		if strings.HasSuffix(also.Name, config.LocalFile) {
			other.Local = also.file()
		} else {
			other.Shared = also.file()
		}
		q, _ := config.Load(other) // nobody could mend a text in the stash, and its sound lines hold
		p = p.Tightened(q)
	}
	return p, fault
}

// policyFile returns one of the policy's files, or nil, and the git directory
// of the checkout that it is from. A linked worktree that lacks it uses the main
// checkout's: git does not copy untracked files, and a new worktree must not
// start unguarded.
func (r *Repo) policyFile(name string) (file *config.File, gitDir string) {
	if r.WorkTree != "" {
		file = config.ReadFile(child(r.WorkTree, name))
	}
	if main := r.MainTree(); file == nil && main != "" && main != r.WorkTree {
		return config.ReadFile(child(main, name)), r.CommonDir
	}
	return file, r.GitDir
}

// Around returns the repositories whose policies bind an agent that stands in
// dir: the one there, those that it is a submodule of, and the one at project,
// which the host names and may be "". Each is given once, by its first worktree.
func (f *Finder) Around(dir, project string) ([]*Repo, error) {
	var repos []*Repo
	for _, start := range [...]string{dir, project} {
		for start != "" {
			r, err := f.Find(start)
			if NotFound(err) {
				break
			}
			if err != nil {
				return repos, err
			}
			if !slices.ContainsFunc(repos, func(other *Repo) bool { return other.CommonDir == r.CommonDir }) {
				repos = append(repos, r)
			}
			start = r.superproject()
		}
	}
	return repos, nil
}

// Outermost returns the repository that r is a submodule of, however deep, or else r.
func (r *Repo) Outermost() *Repo {
	if dir := r.superproject(); dir != "" {
		if outer, err := r.finder.Find(dir); err == nil && strings.HasPrefix(r.CommonDir, outer.CommonDir+"/") {
			return outer.Outermost()
		}
	}
	return r
}

// superproject returns a directory of the repository that r is a submodule of,
// or "".
func (r *Repo) superproject() string {
	if r.WorkTree == "" || r.WorkTree == "/" || !strings.Contains(r.CommonDir, "/modules/") || strings.HasSuffix(r.CommonDir, "/.git") {
		return ""
	}
	return filepath.Dir(r.WorkTree)
}

// A policyMemory implements [config.Memory]. A store that fails must not fail
// the policy, so its errors are dropped.
type policyMemory Store

func keptName(file string) string { return "policy/" + FileName(file) + ".json" }

func (m policyMemory) Recall(file string) (string, bool) {
	kept, _ := Store(m).Text(keptName(file))
	return gjson.Get(kept, "text").Str, kept != ""
}

// Keep writes only a text that has changed, which it tells by its digest.
func (m policyMemory) Keep(file string, text []byte) {
	name := keptName(file)
	if len(text) == 0 {
		_ = Store(m).Remove(name)
		return
	}
	digest := Digest(text)
	if kept, _ := Store(m).Text(name); gjson.Get(kept, "digest").Str == digest {
		return
	}
	_ = Store(m).Write(name, struct {
		Digest string `json:"digest"`
		File   string `json:"file"`
		Text   string `json:"text"`
	}{digest, file, string(text)})
}
