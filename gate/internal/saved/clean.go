package saved

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/quote"
)

// Cleaned returns the absolute paths that git clean would delete, each with all
// that is below it. For pathspecs that are not known it gives the whole work tree's.
func Cleaned(r *repo.Repo, c action.Clean) ([]string, error) {
	k := NewSurvey(r.Finder(), r.Dir).Begin().In(r)
	paths := k.cleaned(c)
	for i, path := range paths {
		paths[i] = filepath.Join(r.Top(), path)
	}
	return paths, k.Err
}

// Clean adds what git clean deletes.
func (k Look) Clean(c action.Clean) {
	_, exact := scopeOf(c.Paths)
	k = k.Maybe(!exact)
	plain := map[string]bool{}
	if !c.OnlyIgnored {
		without := c
		without.Ignored = false
		for _, path := range k.cleaned(without) {
			plain[path] = true
			k.untracked(path)
		}
	}
	if !c.Ignored && !c.OnlyIgnored {
		return
	}
	for _, path := range k.cleaned(c) {
		if !plain[path] {
			k.ignored(path, true)
		}
	}
}

// cleaned makes a dry run, and returns the paths from the top.
func (k Look) cleaned(c action.Clean) (paths []string) {
	s, exact := scopeOf(c.Paths)
	if len(c.Paths) == 0 {
		s = scope{}
	}
	args := []string{"clean", "--dry-run"}
	for _, flag := range []struct {
		on   bool
		name string
	}{{c.Dirs || !exact, "-d"}, {c.Ignored, "-x"}, {c.OnlyIgnored, "-X"}, {c.Nested, "-ff"}} {
		if flag.on {
			args = append(args, flag.name)
		}
	}
	for _, pattern := range c.Excludes {
		if pattern.Known() {
			args = append(args, "--exclude="+string(pattern))
		}
	}
	query, dir := s.command(args...), k.repo.Dir
	if query.AtTop || !inside(k.repo.Top(), dir) {
		dir = k.repo.Top()
	}
	settings := "'core.quotepath=true'"
	if file, ok := c.Repo.Config.Get("core.excludesfile"); ok && file.Known() {
		settings += " " + quote.Single("core.excludesfile="+string(file))
	}
	query.Env = append(query.Env, "GIT_CONFIG_PARAMETERS="+settings)
	for line := range strings.Lines(k.query(query)) {
		name, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "Would remove ")
		if !ok {
			continue
		}
		if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
			name = unquoted
		} else if name[0] == '"' {
			k.fail(fmt.Errorf("git clean names %s, which cannot be read", name))
		}
		path, _ := filepath.Rel(k.repo.Top(), filepath.Join(dir, name)) // both are absolute
		paths = append(paths, path)
	}
	return paths
}

// IgnoresDiffer reports whether the work tree's .gitignore files may differ from
// those of a revision. Going there then changes what git clean spares.
func (k Look) IgnoresDiffer(revision call.Word) bool {
	id := k.resolve(revision)
	if id == "" {
		return true
	}
	c := repo.Command{
		Args: []string{"diff-index", "-z", "--name-only", id, "--", ":(top,glob)**/.gitignore"},
		Env:  []string{"GIT_LITERAL_PATHSPECS=0"}, ReadsFiles: true,
	}
	return k.query(c) != "" || slices.ContainsFunc(k.status(scope{paths: []string{".gitignore"}, literal: true}, true), func(c change) bool { return c.untracked })
}
