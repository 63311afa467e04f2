package rules

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/repo"
)

// huskyDir holds a stub for every hook, which runs the script of that name in
// the directory above. Husky points git to it before it writes the stubs.
const huskyDir = "/.husky/_"

// moveHooks finds fault with a change of core.hooksPath that stops existing hooks.
func (j *Judge) moveHooks(p *config.Policy, c call.Call, m action.MoveHooks) {
	if p.Mode(config.RuleNoVerify) == config.Off || c.File == nil {
		return
	}
	from, err := j.hooksDir(m.Repo, m.From)
	if err != nil {
		j.failed(p, config.RuleNoVerify, err)
		return
	}
	to, _ := j.hooksDir(m.Repo, m.To) // the same lookup
	running := slices.DeleteFunc(j.hooksIn(c, from), func(name string) bool {
		info, err := os.Stat(string(from) + "/" + name)
		return j.Finder != nil && err == nil && info.Mode()&0o100 == 0
	})
	if len(running) == 0 && m.From != "" {
		running = j.hooksOnBase(p, m)
	}
	kept := j.hooksIn(c, to)
	installs := m.From == "" && len(kept) > 0 || strings.HasSuffix(string(to), huskyDir)
	switch lost := slices.DeleteFunc(running, func(name string) bool { return slices.Contains(kept, name) }); {
	case len(lost) == 0 || installs:
	case !to.Known():
		j.needs(p, config.RuleNoVerify, "the new core.hooksPath")
	default:
		j.breaks(p, config.RuleNoVerify, "This changes core.hooksPath, so that git no longer runs these hooks: "+strings.Join(lost, ", ")+".",
			"Leave the setting as it is, and fix what the hooks report. To install other hooks, put them in place first.")
	}
}

// hooksOnBase returns the hooks that the base branch tracks in a directory which this
// checkout lacks, as an orphan branch does. The setting holds for every branch.
func (s *Scene) hooksOnBase(p *config.Policy, m action.MoveHooks) (names []string) {
	if s.Finder == nil || !filepath.IsLocal(string(m.From)) || !m.From.Known() || strings.Contains(string(m.From), "\n") {
		return nil
	}
	r, err := s.Finder.For(m.Repo.Shared())
	if err != nil || r.Missing != "" || disk.Exists(r.HooksDir(string(m.From))) {
		return nil
	}
	base, err := r.Base(p.BaseBranch, "origin")
	if err != nil { // without a base no hook is known to run anywhere
		return nil
	}
	listed, _ := r.Query(repo.Command{Args: []string{"ls-tree", "-z", "--name-only", base.Commit + ":" + filepath.Clean(string(m.From))}, AtTop: true}) // it may lack them too
	return slices.DeleteFunc(repo.Fields(listed), func(name string) bool { return !call.OneOf(name, action.GuardHooks) })
}

// hooksDir returns the directory that a value of core.hooksPath stands for.
func (s *Scene) hooksDir(target action.Repo, value call.Word) (call.Word, error) {
	if s.Finder != nil {
		r, err := s.Finder.For(target.Shared())
		if err != nil && !repo.NotFound(err) {
			return "", err
		}
		if err == nil && r.Missing == "" && value.Known() {
			return call.Word(r.HooksDir(string(value))), nil
		}
	}
	return files.Abs(target.Dir, cmp.Or(value, ".git/hooks")), nil
}

// hooksIn returns the hooks in a directory that can stop a call, those that the
// command itself writes included.
func (s *Scene) hooksIn(c call.Call, dir call.Word) []string {
	if !dir.Known() {
		return nil
	}
	if strings.HasSuffix(string(dir), huskyDir) {
		dir = dir[:len(dir)-len("/_")]
	}
	return slices.DeleteFunc(strings.Fields(action.GuardHooks), func(name string) bool {
		file := dir + "/" + call.Word(name)
		if s.Finder != nil {
			if info, err := os.Stat(string(file)); err == nil { // it may be too large to read
				return info.Size() == 0
			}
		}
		return c.File(file).Bare() == ""
	})
}

// skippedBy returns the option, variable or setting by which an action skips hooks.
func skippedBy(a action.Action) string {
	switch a := a.(type) {
	case action.Push:
		return a.SkippedBy
	case action.Commit:
		return a.SkippedBy
	case action.Merge:
		return a.SkippedBy
	case action.DropHook:
		return a.By
	}
	return ""
}
