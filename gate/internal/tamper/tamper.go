// Package tamper finds the changes to files that would switch the gate or git's
// hooks off. It judges by what is on disk, and imports only packages below gate/.
package tamper

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/rules"
)

// A Guard judges the changes of one command.
type Guard struct {
	// Finder is nil where the disk may not be read. Then only names count.
	Finder *repo.Finder
	// Repos holds those whose policies bind the agent, and Policy the outcome.
	Repos  []*repo.Repo
	Policy *config.Policy
	// Project is the directory that the host was started in, or "".
	Project string

	// Sweeps says that the command may remove files that it does not name.
	Sweeps bool

	// call is the one being judged, and priors holds the git calls before it.
	call   call.Call
	priors rules.Priors
	// filesChanged says that one of those may change the files.
	filesChanged bool
	// switched is the branch that the command has gone to, if any, and emptied says
	// that this has taken all tracked files away.
	switched call.Word
	emptied  bool
	// staged holds the calls to git add that nothing has undone.
	staged []stagedBy
	added  []addedTree
	// judged holds the git calls that have been looked at, and queries counts the runs
	// of git for them.
	judged  map[string]bool
	queries int
	// looks counts the changes that have been compared with the guarded files.
	looks int
	// hostFiles holds the hosts' settings in the repositories that were last asked about.
	hostFiles   []host.File
	hostFilesOf []*repo.Repo
	// removed holds the git hooks that are gone and may still be put back.
	removed []removedHook
}

// maxLooks bounds [Guard.looks].
const maxLooks = 10_000

func (g *Guard) failed(err error) []rules.Finding {
	return g.finding("The gate could not look up whether this changes its own files: " + err.Error() + ".")
}

// Change returns the rules that a change breaks. The removal of a git hook is
// left for [Guard.Settle].
func (g *Guard) Change(c files.Change) []rules.Finding {
	if g.Finder == nil {
		return g.finding(byName(c))
	}
	if (c.Op == files.Remove || c.Op == files.Move) && c.Pattern == "" && !c.Path.Known() {
		g.Sweeps = true
	}
	var found []rules.Finding
	for _, c := range c.Expand() {
		found = append(found, g.finding(g.marker(c))...)
		for _, c := range g.candidates(c) {
			g.looks++
			if g.looks > maxLooks {
				return append(found, g.failed(errTooMany)...)
			}
			found = append(found, g.onDisk(c)...)
		}
	}
	return found
}

// finding returns the rule's finding for a sentence that says what is changed.
func (g *Guard) finding(what string) []rules.Finding {
	mode := g.Policy.Mode(config.RuleTamper)
	if what == "" || mode == config.Off {
		return nil
	}
	return []rules.Finding{{
		Rule: string(config.RuleTamper), Ask: mode == config.Ask, What: what,
		Instead: "Leave the gate as it is. If a rule is in the way, tell the user, who can change it.",
	}}
}

func sentence(c files.Change, name, role string) string {
	verb := "changes"
	switch c.Op {
	case files.Remove:
		verb = "deletes"
	case files.Move:
		verb = "takes away"
	case files.Chmod:
		verb = "changes the permissions of"
	}
	return "This " + verb + " " + name + ", " + role + "."
}

// The roles of guarded files, as a message gives them.
const (
	policyRole = "which holds the gate's policy"
	stateRole  = "where the gate keeps its markers, claims and log"
)

func byName(c files.Change) string {
	switch name := path.Base(string(c.Path)); {
	case c.Op == files.Chmod && !locksOut(c):
	case name == config.SharedFile || name == config.LocalFile:
		return sentence(c, name, policyRole)
	case strings.Contains(string(c.Path)+"/", "/.git/shgate/"):
		return sentence(c, ".git/shgate", stateRole)
	}
	return ""
}

// candidates returns the change with each known path that it may be to, if that
// may be guarded. Any other costs no look at the disk.
func (g *Guard) candidates(c files.Change) []files.Change {
	head, rest, partly := strings.Cut(string(c.Path), call.Hole)
	var paths []string
	switch {
	case !partly && (suggestive(head) || c.Recursive && (len(g.added) > 0 || reachesBelowItself(c))):
		paths = []string{head}
	case strings.Contains(head, "/shgate/"):
		paths = []string{head[:strings.LastIndexByte(head, '/')] + "/…"}
	case partly && head == "" && strings.HasPrefix(rest, "/") && suggestive(rest): // as in "$root/.shgate.toml"
		rest = strings.ReplaceAll(rest, call.Hole, "…")
		paths = []string{g.Finder.Env.Get("HOME") + rest}
		for _, r := range g.Repos {
			paths = append(paths, r.WorkTree+rest, r.CommonDir+rest)
		}
	}
	var changes []files.Change
	for _, p := range paths {
		c.Path = call.Word(physical(p))
		changes = append(changes, c)
	}
	return changes
}

// reachesBelowItself reports whether a recursive change is to a directory, or copies one.
func reachesBelowItself(c files.Change) bool {
	return c.Op == files.Write && disk.IsDir(string(c.From)) || (c.Op != files.Write || c.Mirrors) && disk.IsDir(string(c.Path))
}

// suggestive reports whether a path's name is that of some guarded file.
func suggestive(file string) bool {
	name := path.Base(file)
	return strings.Contains(file, "shgate") || name == "git" || name == "gh" || name == "hooks" || isHookName(name) || host.IsSettingsName(name)
}

// physical resolves the links in a path's directory.
func physical(file string) string {
	dir, err := repo.Physical(path.Dir(file))
	if err != nil {
		return file
	}
	return path.Join(dir, path.Base(file))
}

func (g *Guard) onDisk(c files.Change) []rules.Finding {
	repos := g.reposFor(c)
	found := append(g.hooksInAdded(c), g.gitHooks(c, repos)...)
	if g.Policy.Mode(config.RuleTamper) == config.Off {
		return found
	}
	found = append(found, g.editsComingPolicy(c)...)
	return append(found, g.finding(cmp.Or(g.policy(c, repos), g.state(c, repos), g.settings(c, repos), g.programs(c)))...)
}

// reposFor returns the repositories whose files a change may reach. To remove a
// worktree, or some other repository as a whole, switches nothing off.
func (g *Guard) reposFor(c files.Change) []*repo.Repo {
	whole := func(r *repo.Repo) bool {
		return c.Op != files.Write && c.Names == nil && (c.Reaches(r.WorkTree) || c.Reaches(r.GitDir))
	}
	repos := slices.DeleteFunc(slices.Clone(g.Repos), func(r *repo.Repo) bool { return r.Linked() && whole(r) && !c.Reaches(r.CommonDir) })
	dir := string(c.Path)
	if !c.Recursive || !disk.IsDir(dir) {
		dir = path.Dir(dir)
	}
	r, err := g.Finder.Find(dir)
	if err == nil && !whole(r) && !slices.ContainsFunc(repos, func(other *repo.Repo) bool { return other.GitDir == r.GitDir }) {
		repos = append(repos, r)
	}
	return repos
}

// trees returns the checkouts in which a repository's files count.
func trees(r *repo.Repo) []string {
	return slices.DeleteFunc(slices.Compact([]string{r.WorkTree, r.MainTree()}), func(tree string) bool { return tree == "" })
}

// alters reports whether a change does anything to a file, or to the one that it
// is a link to.
func alters(c files.Change, file string) bool {
	if !c.Reaches(file) && !reachesTarget(c, file) {
		return false
	}
	switch c.Op {
	case files.Write, files.Append:
		return true
	case files.Touch:
		return !disk.Exists(file)
	case files.Chmod:
		return locksOut(c) && disk.Exists(file)
	}
	return disk.Exists(file)
}

// reachesTarget follows links only for a change that has the file's own name in
// its path, or that of its folder.
func reachesTarget(c files.Change, file string) bool {
	if name := path.Base(string(c.Path)); name != path.Base(file) && name != path.Base(path.Dir(file)) {
		return false
	}
	target, err := repo.Physical(file)
	return err == nil && c.Reaches(target)
}
