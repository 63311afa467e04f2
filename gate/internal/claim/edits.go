package claim

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/repo"
)

// maxEdits bounds the changes to files that are followed for one commit. Later ones
// are left to the shim and to the push.
const maxEdits = 100

// editFiles follows what redirections and programs such as rm and sed do to the
// work tree before a step. Last is the commit's call.
func (ix *index) editFiles(s Step, last call.Call) error {
	for _, c := range s.Edits {
		for _, change := range files.Read(c, disk.IsDir) {
			if err := ix.editFile(change, last.Branch.Follows(c.Branch) && !c.Guess); err != nil {
				return err
			}
		}
	}
	switch s.Action.(type) {
	case action.Stage, action.Commit:
		ix.noteWrites(s)
	}
	return nil
}

func (ix *index) editFile(change files.Change, surely bool) error {
	if change.Op == files.Chmod || change.Names != nil || change.Op == files.Edit && change.Pattern != "" { // it may leave most files alone
		return nil
	}
	for _, c := range change.Expand() {
		file := string(c.Path)
		path, ok := ix.inTree(file)
		if !ok || ix.edits == maxEdits {
			continue
		}
		ix.edits++
		exists := disk.Exists(file) || ix.files[path] != ""
		switch {
		case c.Op == files.Remove || c.Op == files.Move:
			if err := ix.removeFiles(path, surely); err != nil {
				return err
			}
		case disk.IsDir(file), c.Op == files.Edit && !exists, c.Op == files.Touch && exists:
		default:
			ix.files[path], ix.edited[path] = ix.newContent(path), true
		}
	}
	return nil
}

// removeFiles deletes what is at or below a path. Unless that is sure, the untracked
// files may still be added.
func (ix *index) removeFiles(path string, surely bool) error {
	args := []string{"ls-files", "--full-name", "--cached"}
	if surely {
		args = append(args, "--others", "--exclude-standard")
	}
	paths, err := ix.list(ix.repo, []string{":(top,literal)" + path}, args...)
	for written := range ix.edited {
		if _, below := files.Below(path, written); below && surely {
			paths = append(paths, written)
		}
	}
	for _, path := range paths {
		ix.files[path], ix.edited[path] = ix.removal(path), true
	}
	return err
}

// noteWrites finds the files that redirections have changed since the step before.
func (ix *index) noteWrites(s Step) {
	for _, w := range s.Writes[:min(len(s.Writes), maxEdits)] {
		path, ok := ix.inTree(string(w.Path))
		if !ok || s.Call.File == nil {
			continue
		}
		before, seen := ix.texts[path]
		if !seen {
			before = textOnDisk(string(w.Path))
		}
		ix.texts[path] = s.Call.File(w.Path)
		if ix.texts[path] != before {
			ix.files[path], ix.edited[path] = ix.newContent(path), true
		}
	}
}

// textOnDisk returns what [call.Call.File] gives for a file that nothing has written.
func textOnDisk(file string) call.Word {
	const longest = 1 << 20
	text, err := disk.Start(file, longest+1)
	if err != nil || len(text) > longest || !call.Word(text).Known() {
		return call.Unknown
	}
	return call.Word(text)
}

// inTree returns a file's path from the top, if it belongs to the work tree.
func (ix *index) inTree(file string) (path string, ok bool) {
	if !call.Word(file).Known() || !filepath.IsAbs(file) {
		return "", false
	}
	r, err := ix.repo.Finder().Find(filepath.Dir(file))
	if err != nil || r.GitDir != ix.repo.GitDir {
		return "", false
	}
	path, ok = files.Below(ix.repo.Top(), filepath.Join(r.Dir, r.Missing, filepath.Base(file)))
	return path, ok && path != "" && !strings.HasPrefix(path+"/", ".git/")
}

// editedAmong returns the tracked files that pathspecs match, and that the command edits.
func (ix *index) editedAmong(r *repo.Repo, specs []string) ([]string, error) {
	if len(ix.edited) == 0 {
		return nil, nil
	}
	paths, err := ix.tracked(r, specs)
	return slices.DeleteFunc(paths, func(path string) bool { return !ix.edited[path] }), err
}

// withoutIgnored leaves out the paths that git ignores.
func (ix *index) withoutIgnored(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	out, err := ix.repo.Query(repo.Command{Args: []string{"check-ignore", "-z", "--stdin", "--no-index"}, Stdin: "./" + strings.Join(paths, "\x00./") + "\x00", AtTop: true})
	if repo.Exited(err, 1) { // none is
		err = nil
	}
	ignored := repo.Fields(out)
	return slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(ignored, "./"+path) }), err
}

// Named returns the paths that steps change by name in a worktree which the command
// adds at top. It has no files yet that git could be asked about.
func Named(top string, steps []Step) (paths []string) {
	add := func(file call.Word) {
		if path, below := files.Below(top, string(file)); below && file.Known() {
			paths = append(paths, cmp.Or(path, "."))
		}
	}
	for _, s := range steps {
		for _, c := range s.Edits {
			for _, change := range files.Read(c, disk.IsDir) {
				add(change.Path)
			}
		}
		if stage, ok := s.Action.(action.Stage); ok && (stage.Op == action.StageRemove || stage.Op == action.StageMove) {
			for _, spec := range stage.Paths {
				add(files.Abs(stage.Repo.Dir, spec))
			}
		}
	}
	last := steps[len(steps)-1]
	for _, w := range last.Writes[:min(len(last.Writes), maxEdits)] {
		if last.Call.File != nil && last.Call.File(w.Path) != call.Unknown {
			add(w.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
