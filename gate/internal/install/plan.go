package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/repo"
)

// A Setup is one run of init.
type Setup struct {
	Finder *repo.Finder
	Repo   *repo.Repo // may be nil for the user's scope
	Hosts  []host.Name
	Scope  host.Scope
	Remove bool
	// Program is the path of shgate.
	Program string
	// MCPProgram is the path of shgate-mcp, if it is to be registered.
	MCPProgram string
	// Reviewers names the reviewer subagents to define.
	Reviewers []string
	// Policy is the text for a repository that has no policy file.
	Policy string
}

// A Plan is what a [Setup] changes, and what the user should know of it.
type Plan struct {
	Edits []Edit
	Notes []string
}

// A planner builds a plan. Its methods do nothing after the first error.
type planner struct {
	Setup
	plan Plan
	err  error
}

// Plan reads every file, and writes none. So one bad file changes nothing.
func (s Setup) Plan() (Plan, error) {
	p := &planner{Setup: s}
	if !s.Remove && s.Scope != host.User {
		p.policy()
	}
	for _, h := range s.Hosts {
		if s.Remove {
			p.remove(h)
		} else {
			p.install(h)
		}
		p.mcp(h)
		p.reviewers(h)
	}
	p.plan.Edits = slices.DeleteFunc(p.plan.Edits, func(e Edit) bool { return e.Before == e.After })
	return p.plan, p.err
}

// Apply makes the changes, and returns those that it made. Other runs are kept
// out from before the files are read until they are written.
func (s Setup) Apply() (Plan, error) {
	plan, err := s.Plan()
	if err != nil || len(plan.Edits) == 0 {
		return plan, err
	}
	var stores []repo.Store
	if s.Repo != nil && s.Scope != host.User {
		stores = append(stores, s.Repo.State())
	}
	if slices.ContainsFunc(plan.Edits, func(e Edit) bool { return s.Scope == host.User || !s.inRepo(e.Path) }) {
		stores = append(stores, s.Finder.UserState())
	}
	for _, store := range stores {
		unlock, err := store.Lock("init")
		if err != nil {
			return Plan{}, err
		}
		defer unlock()
	}
	plan, err = s.Plan()
	if err != nil {
		return Plan{}, err
	}
	for i, e := range plan.Edits {
		if err := e.write(); err != nil {
			return Plan{Edits: plan.Edits[:i]}, err
		}
	}
	return plan, nil
}

func (s Setup) inRepo(path string) bool {
	return slices.ContainsFunc([]string{s.Repo.WorkTree, s.Repo.MainTree(), s.Repo.CommonDir}, func(dir string) bool {
		return dir != "" && dir != s.getenv("HOME") && strings.HasPrefix(path, dir+"/")
	})
}

func (s Setup) getenv(name string) string { return s.Finder.Env.Get(name) }

func (s Setup) site() host.Site {
	if s.Repo == nil {
		return host.Site{Getenv: s.getenv}
	}
	return host.Site{Dir: s.Repo.WorkTree, Root: s.Repo.WorkTree, Main: s.Repo.MainTree(), Getenv: s.getenv}
}

func (p *planner) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.plan.Notes, note) {
		p.plan.Notes = append(p.plan.Notes, note)
	}
}

// edit plans a change of a file's text, on top of those planned before.
func (p *planner) edit(path string, change func(string) (string, error)) {
	if p.err == nil && !filepath.IsAbs(path) {
		p.err = errors.New("HOME is not set, so your own settings cannot be found")
	}
	if p.err != nil {
		return
	}
	i := slices.IndexFunc(p.plan.Edits, func(e Edit) bool { return e.Path == path })
	if i < 0 {
		var text string
		text, p.err = readIfExists(path)
		i, p.plan.Edits = len(p.plan.Edits), append(p.plan.Edits, Edit{path, text, text})
	}
	e := &p.plan.Edits[i]
	after, err := change(e.After)
	if err != nil && p.err == nil {
		p.err = fmt.Errorf("%s: %w; nothing was changed", path, err)
	}
	if _, notLink := os.Readlink(path); after == "" && e.Before != "" && notLink == nil && filepath.Ext(path) == ".json" {
		after = "{}\n" // the link stays, so its target must stay valid
	}
	e.After = after
}

// text returns a file's text as the plan so far leaves it.
func (p *planner) text(path string) (text string) {
	p.edit(path, func(now string) (string, error) {
		text = now
		return now, nil
	})
	return text
}

func (p *planner) setLine(path, line string, present bool) {
	p.edit(path, func(text string) (string, error) { return withLine(text, line, present), nil })
}

// exclude has git ignore a file of a checkout, or see it again.
func (p *planner) exclude(root, path string, ignored bool) {
	p.setLine(filepath.Join(p.Repo.CommonDir, "info/exclude"), strings.TrimPrefix(path, root), ignored)
}

func (p *planner) committed(root, path string) bool {
	if p.err != nil {
		return false
	}
	r, err := p.Finder.Find(root)
	var listed string
	if err == nil {
		listed, err = r.Query(repo.Command{Args: []string{"ls-files", "--", strings.TrimPrefix(path, root+"/")}, AtTop: true})
	}
	p.err = err
	return listed != ""
}

// policy writes no file that would hide one in force: the main checkout's, or
// the base branch's.
func (p *planner) policy() {
	root := p.Repo.WorkTree
	path := filepath.Join(root, config.SharedFile)
	policy, _ := p.Repo.Policy() // a faulty one still names its files
	_, absent := os.Lstat(path)
	if absent != nil && !slices.ContainsFunc(policy.Files, func(name string) bool { return strings.HasSuffix(name, config.SharedFile) }) {
		p.edit(path, func(string) (string, error) { return p.Policy, nil })
	}
	p.exclude(root, filepath.Join(root, config.LocalFile), true)
}
