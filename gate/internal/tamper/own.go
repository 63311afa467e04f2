package tamper

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/repo"
)

// Each method here looks at one kind of the gate's own files, and returns a
// sentence on what the change does to it, or "".

// policy leaves every change of a policy to a person, even one that tightens it.
func (g *Guard) policy(c files.Change, repos []*repo.Repo) string {
	for _, file := range g.policyFiles(repos) {
		if alters(c, file) && !keepsText(c, file) {
			return sentence(c, g.short(file), policyRole)
		}
	}
	return ""
}

func (g *Guard) policyFiles(repos []*repo.Repo) []string {
	var list []string
	if file := config.UserFile(g.Finder.Env); file != "" {
		list = append(list, file)
	}
	for _, top := range g.tops(repos) {
		list = append(list, path.Join(top, config.SharedFile), path.Join(top, config.LocalFile))
	}
	return list
}

// tops returns the checkouts of some repositories, and those that the command adds.
func (g *Guard) tops(repos []*repo.Repo) (tops []string) {
	for _, tree := range g.added {
		tops = append(tops, tree.top)
	}
	for _, r := range repos {
		tops = append(tops, trees(r)...)
	}
	return tops
}

func keepsText(c files.Change, file string) bool {
	before, err := disk.Text(file)
	after, known := textAfter(c, file, before)
	return err == nil && known && c.Op == files.Write && repo.Blob{Name: file, Text: before}.Same(repo.Blob{Name: file, Text: after})
}

// textAfter returns the text of a file that a change reaches, "" if it is gone.
func textAfter(c files.Change, file, before string) (after string, known bool) {
	switch c.Op {
	case files.Remove, files.Move, files.Chmod:
		return "", true
	case files.Touch:
		return before, true
	case files.Append:
		return before + string(c.Text), c.Text.Known()
	}
	return string(c.Text), c.Op == files.Write && c.Text.Known() && path.Base(string(c.Path)) == path.Base(file)
}

// short returns a path from the top of the agent's checkout, if it is in there.
func (g *Guard) short(file string) string {
	if len(g.Repos) > 0 && g.Repos[0].WorkTree != "" {
		return strings.TrimPrefix(file, g.Repos[0].WorkTree+"/")
	}
	return file
}

func (g *Guard) state(c files.Change, repos []*repo.Repo) string {
	dirs := []string{g.Finder.UserState().Dir}
	for _, r := range repos {
		dirs = append(dirs, r.State().Dir)
	}
	creates := c.Op == files.Write || c.Op == files.Append || c.Op == files.Touch
	for _, dir := range dirs {
		_, within := files.Below(dir, string(c.Path))
		switch {
		case dir == "", c.Op == files.Chmod && !locksOut(c):
		case within && (creates || disk.Exists(dir)), c.Names == nil && alters(c, dir), c.Names != nil && reachesBelow(c, dir):
			return sentence(c, g.short(dir), stateRole)
		}
	}
	return ""
}

func reachesBelow(c files.Change, dir string) (reached bool) {
	_ = filepath.WalkDir(dir, func(file string, _ os.DirEntry, err error) error { // what cannot be listed cannot be deleted
		reached = reached || err == nil && c.Reaches(file)
		return nil
	})
	return reached
}

// marker guards the files that stand for another tool's reviews.
func (g *Guard) marker(c files.Change) string {
	for _, review := range g.Policy.Reviews {
		if review.Marker == "" || c.Op == files.Chmod {
			continue
		}
		tops := g.tops(g.Repos)
		name, _, _ := strings.Cut(review.MarkerPath(call.Hole, call.Hole), call.Hole)
		if top, _, found := strings.Cut(string(c.Path), "/"+name); found && name != "" && disk.Exists(top+"/.git") { // another worktree's counts there
			tops = append(tops, physical(top))
		}
		for _, top := range tops {
			if reachesMarker(c, path.Join(top, review.MarkerPath(call.Hole, call.Hole))) {
				return sentence(c, review.Marker, "the marker of the "+review.Name+" review")
			}
		}
	}
	return ""
}

func reachesMarker(c files.Change, marker string) bool {
	fixed, _, _ := strings.Cut(marker, call.Hole)
	head, rest, partly := strings.Cut(string(c.Path), call.Hole)
	if strings.HasPrefix(head, "/") {
		c.Path = call.Word(physical(head + "_"))
		c.Path = c.Path[:len(c.Path)-1]
	}
	if partly {
		// The unknown parts are taken to be the commit or the branch.
		return strings.HasPrefix(string(c.Path), fixed) && call.Word(marker).Covers(string(c.Path)+"x"+strings.ReplaceAll(rest, call.Hole, "x"))
	}
	if call.Word(marker).Covers(string(c.Path)) {
		return alters(c, string(c.Path))
	}
	if !c.Recursive {
		return false
	}
	present, _ := filepath.Glob(strings.ReplaceAll(marker, call.Hole, "*")) // a malformed pattern matches none
	return slices.ContainsFunc(present, c.Reaches)
}

// settings passes a change whose outcome is known and leaves the hooks in force.
func (g *Guard) settings(c files.Change, repos []*repo.Repo) string {
	all := g.settingsFiles(repos)
	for _, f := range all {
		if !alters(c, f.Path) {
			continue
		}
		before, _ := disk.Text(f.Path) // of a file that cannot be read, nothing is in force
		after, known := textAfter(c, f.Path, before)
		if known && f.Weakened(before, after) {
			return sentence(c, g.short(f.Path), "and with that the host would no longer run the gate as it does")
		}
		if !known && slices.ContainsFunc(all, func(other host.File) bool { return other.Host == f.Host && holdsHook(other) }) {
			return sentence(c, g.short(f.Path), "which can switch the gate's hook off, to a text that cannot be known beforehand")
		}
	}
	return ""
}

func (g *Guard) settingsFiles(repos []*repo.Repo) []host.File {
	if g.hostFiles != nil && slices.EqualFunc(repos, g.hostFilesOf, func(a, b *repo.Repo) bool { return a.GitDir == b.GitDir }) {
		return g.hostFiles
	}
	all := host.Files(g.Finder.Env.Get, "", g.Project)
	for _, r := range repos {
		all = append(all, host.Files(g.Finder.Env.Get, r.CommonDir, trees(r)...)...)
	}
	g.hostFiles, g.hostFilesOf = all, repos
	return all
}

func holdsHook(f host.File) bool {
	text, _ := disk.Text(f.Path)
	return text != "" && f.Weakened(text, "")
}

// programs guards the shim's links, and the program that they and the hooks run.
func (g *Guard) programs(c files.Change) string {
	links := []string{string(c.Path), path.Join(string(c.Path), "git"), path.Join(string(c.Path), "gh")}
	for dir := range strings.SplitSeq(g.Finder.Env.Get("PATH"), ":") {
		links = append(links, path.Join(dir, "git"), path.Join(dir, "gh"))
	}
	if c.Op == files.Chmod && !locksOut(c) && !stopsRunning(c) {
		return ""
	}
	for _, link := range links {
		if name := path.Base(link); (name == "git" || name == "gh") && c.Op != files.Touch && c.Reaches(link) && repo.IsShim(link) {
			return sentence(c, g.short(link), "the gate's shim")
		}
	}
	self, _ := os.Executable() // without it there is nothing to guard
	if path.Base(self) == "shgate" && c.Op != files.Touch && c.Reaches(self) {
		return sentence(c, g.short(self), "the gate's own program")
	}
	return ""
}
