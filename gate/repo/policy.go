package repo

import (
	"github.com/tidwall/gjson"

	"github.com/shgate/shgate/gate/config"
)

// Policy returns the policy of a repository, or if r is nil the one that holds
// outside any. It fails as [config.Load] does, so the policy is never nil.
//
// A linked worktree that lacks a policy file uses the main checkout's: git
// does not copy untracked files, and a new worktree must not start unguarded.
func (f *Finder) Policy(r *Repo) (*config.Policy, error) {
	key := ""
	if r != nil {
		key = r.GitDir
	}
	return f.policies.get(key, func() (*config.Policy, error) { return config.Load(f.source(r)) })
}

func (f *Finder) source(r *Repo) config.Source {
	src := config.Source{Env: f.Env, UserMemory: policyMemory(f.UserState())}
	if r == nil {
		return src
	}
	src.RepoMemory = policyMemory(r.State())
	if r.WorkTree != "" {
		src.Roots = append(src.Roots, r.WorkTree)
	}
	if main := r.MainTree(); main != "" && main != r.WorkTree {
		src.Roots = append(src.Roots, main)
	}
	return src
}

// Policy is short for [Finder.Policy].
func (r *Repo) Policy() (*config.Policy, error) { return r.finder.Policy(r) }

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
