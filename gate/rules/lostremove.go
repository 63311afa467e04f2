package rules

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/saved"
)

// removers lists the programs that are there to delete or move files.
const removers = "rm unlink shred rimraf mv"

// removal applies the rule lost-work to rm and its like. Programs that write a file
// are left alone, since that is how files are edited.
func (j lostRule) removal(c call.Call) []Finding {
	mode := j.Start.Mode(config.RuleLostWork)
	if mode == config.Off || !call.OneOf(c.Program(), removers+" find python python3 node ruby") {
		return nil
	}
	changes := deletions(c)
	var sure, unsure, guessed []saved.Removal
	for _, change := range changes {
		unsure = append(unsure, j.past.movedTo(change)...)
		if change.Op == files.Write {
			if findings := j.movedWorktree(c, mode, j.past.origin(string(change.From))); findings != nil {
				return findings
			}
			if !disk.IsDir(string(change.Path)) && !isEdit(change) {
				unsure = append(unsure, removalsOf([]string{string(change.Path)})...)
			}
			unsure = append(unsure, j.noteMove(change, false)...)
			continue
		}
		if change.Pattern == "" && change.Path.Known() && !disk.Exists(string(change.Path)) {
			continue
		}
		if what := j.Work.beyondSaving(c, change); what != "" {
			return []Finding{lost(mode, "This deletes "+what+". No save can make up for that.", "Name the files that are to go. If it really is all of it, ask the user.")}
		}
		for _, one := range change.Expand() {
			switch m, ok := removalOf(c, one); {
			case strings.HasPrefix(string(one.Path), call.Hole):
				guessed = append(guessed, j.guess(c, one.Path)...)
			case ok && one.Path.Known():
				sure = append(sure, m)
			case ok:
				unsure = append(unsure, m)
			}
		}
	}
	if len(sure)+len(unsure)+len(guessed) == 0 && (len(changes) == 0 || !j.past.pops) {
		return nil
	}
	loss := j.Work.begin()
	j.past.removals++
	if j.past.removals > maxRemovals {
		loss.Err = errTooManyDiscards
		return j.weigh(c, mode, loss)
	}
	// An earlier commit or stash may have the files by then.
	loss.Remove(sure, c.Guess || len(j.steps) > 0)
	loss.Remove(unsure, true)
	loss.Speculate(guessed)
	if r, err := j.Work.Finder.For(action.Repo{Dir: c.Dir}); err == nil && len(guessed) > 0 && j.past.unignores {
		loss.In(r).Ignored()
	}
	j.past.popped(loss, false)
	return j.weigh(c, mode, loss)
}

// isEdit reports whether a move is the end of an edit, as in: jq . f >f.tmp && mv f.tmp f.
func isEdit(move files.Change) bool {
	from := string(move.From)
	name := path.Base(from)
	scratch := !move.From.Known() || strings.HasPrefix(from, string(move.Path)) || path.Base(path.Dir(from)) == "tmp" ||
		strings.Contains(name, "tmp") || strings.Contains(name, "temp")
	return scratch && !disk.Exists(from)
}

// movedWorktree finds fault if dir is a worktree in which another agent works.
func (j lostRule) movedWorktree(c call.Call, mode config.Mode, dir string) []Finding {
	if !isRealDir(dir) || !disk.Exists(dir+"/.git") {
		return nil
	}
	worktree, err := j.Work.Finder.Find(dir)
	if err != nil || !worktree.Linked() { // no claim is bound to a worktree that git cannot read
		return nil
	}
	return j.claimedWorktree(c, mode, worktree)
}

// guess returns what a path that may be anywhere could be in the agent's work tree.
// Scripts on disk clean up after themselves all the time, and are left alone.
func (j lostRule) guess(c call.Call, file call.Word) []saved.Removal {
	var top string
	if r, err := j.Work.Finder.For(action.Repo{Dir: c.Dir}); err == nil {
		top = r.WorkTree
	} else if len(j.Work.Repos) > 0 {
		top = j.Work.Repos[0].WorkTree
	}
	if c.Script != "" || top == "" {
		return nil
	}
	return []saved.Removal{{Path: top, Only: func(other string) bool { return anyPart(top, other, file.Covers) }}}
}

// deletions returns what a call removes, and what it moves another file over.
func deletions(c call.Call) []files.Change {
	changes := files.Read(c, disk.IsDir)
	if c.Program() == "find" && len(changes) == 0 && slices.ContainsFunc(c.Args, func(a call.Arg) bool { return a.Word == "-delete" }) {
		// Tests such as -mtime may choose anything below the starting points.
		for _, arg := range c.Args[1:] {
			if strings.HasPrefix(string(arg.Word), "-") || arg.Word == "(" || arg.Word == "!" {
				break
			}
			changes = append(changes, files.Change{Op: files.Remove, Path: files.Abs(c.Dir, arg.Word) + "/" + call.Unknown})
		}
		if len(changes) == 0 {
			changes = []files.Change{{Op: files.Remove, Path: c.Dir + "/" + call.Unknown}}
		}
	}
	return slices.DeleteFunc(changes, func(change files.Change) bool {
		return change.Op != files.Remove && (change.Op != files.Write || c.Program() != "mv")
	})
}

// removalOf returns what a change deletes of the things that exist.
func removalOf(c call.Call, change files.Change) (m saved.Removal, ok bool) {
	known, _, _ := strings.Cut(string(change.Path), call.Hole)
	if !change.Path.Known() {
		if !disk.IsDir(known) {
			known, _ = path.Split(known)
		}
		dir, err := filepath.EvalSymlinks(known)
		known = strings.TrimSuffix(known, "/") // as it was typed, with any "." in it
		if err != nil || !path.IsAbs(dir) {
			return m, false
		}
		return saved.Removal{Path: dir, Only: func(file string) bool {
			return anyPart(dir, file, func(part string) bool { return change.Path.Covers(known + strings.TrimPrefix(part, dir)) })
		}}, true
	}
	m.Path = reachedPath(c, change)
	if m.Path == "" || !change.Recursive && isRealDir(m.Path) {
		return m, false
	}
	if change.Names != nil {
		change.Path = call.Word(m.Path)
		m.Only = func(file string) bool { return anyPart(m.Path, file, change.Reaches) }
	}
	return m, true
}

// anyPart reports whether file, or a directory between dir and it, meets a test.
func anyPart(dir, file string, test func(string) bool) bool {
	for ; len(file) > len(dir); file = path.Dir(file) {
		if test(file) {
			return true
		}
	}
	return false
}

// reachedPath returns the physical path that a change deletes, or "" if there is
// none. A link is itself deleted, unless it was typed with a slash at its end.
func reachedPath(c call.Call, change files.Change) string {
	file := physical(string(change.Path))
	if file == "" || !change.Recursive || isRealDir(file) || !disk.IsDir(file) {
		return file
	}
	if slices.ContainsFunc(c.Args, func(a call.Arg) bool {
		return strings.HasSuffix(string(a.Word), "/") && files.Abs(c.Dir, a.Word) == change.Path
	}) {
		file, _ = filepath.EvalSymlinks(file) // it led to a directory just now
	}
	return file
}

// physical resolves the links above a file. It returns "" if there is no such file.
func physical(file string) string {
	if !path.IsAbs(file) || !disk.Exists(file) {
		return ""
	}
	dir, err := filepath.EvalSymlinks(path.Dir(file))
	if err != nil {
		return ""
	}
	return path.Join(dir, path.Base(file))
}

func removalsOf(paths []string) (removals []saved.Removal) {
	for _, file := range paths {
		if file = physical(file); file != "" {
			removals = append(removals, saved.Removal{Path: file})
		}
	}
	return removals
}

func isRealDir(file string) bool {
	info, err := os.Lstat(file)
	return err == nil && info.IsDir()
}

// beyondSaving names what a recursive removal reaches of the root, the home directory
// and the agent's repositories, or returns "".
func (w *Work) beyondSaving(c call.Call, change files.Change) string {
	if !change.Recursive {
		return ""
	}
	home, _ := filepath.EvalSymlinks(w.Finder.Env.Get("HOME")) // else there is none to protect
	var emptied string
	if dir, ok := strings.CutSuffix(change.Pattern, "/*"); ok && change.Names == nil {
		emptied, _ = filepath.EvalSymlinks(dir + "/")
	}
	if emptied == "/" || emptied == home && path.IsAbs(home) {
		return "all that is in " + strconv.Quote(emptied)
	}
	for _, one := range change.Expand() {
		one.Path = call.Word(reachedPath(c, one))
		switch {
		case one.Path == "":
			continue
		case one.Path == "/" && one.Names == nil:
			return "the root directory"
		case path.IsAbs(home) && one.Reaches(home):
			return "the home directory"
		}
		for _, r := range w.Repos {
			whole := r.WorkTree != "" && one.Names == nil && one.Reaches(r.WorkTree)
			if whole && one.Reaches(r.CommonDir) {
				return "the repository " + strconv.Quote(r.WorkTree)
			}
			vital := []string{r.CommonDir, r.GitDir}
			if !whole { // a linked worktree or a submodule leaves its history behind, and is saved
				vital = append(vital, r.WorkTree+"/.git")
			}
			if one.Names == nil {
				vital = append(vital, r.CommonDir+"/objects", r.CommonDir+"/refs")
			}
			if slices.ContainsFunc(vital, one.Reaches) {
				return "the repository's history in " + strconv.Quote(r.CommonDir)
			}
		}
	}
	return ""
}
