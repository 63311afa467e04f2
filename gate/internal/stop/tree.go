package stop

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/repo"
)

// A tree is the state of a worktree.
type tree struct {
	head   string // "" before the first commit
	branch string // "" if HEAD is detached
	// dirty holds the paths with uncommitted work, without the gate's own files
	// and linked worktrees.
	dirty []string
	// operation is the git command that is under way, such as "rebase", or "".
	operation string
	// stamp changes when the uncommitted work does.
	stamp string
}

func readTree(r *repo.Repo, p *config.Policy) (t tree, err error) {
	out, err := r.Query(repo.Command{ReadsFiles: true, Args: []string{
		"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all",
	}})
	if err != nil {
		return t, err
	}
	own := ownFiles(p)
	var stamp strings.Builder
	for _, entry := range repo.Fields(out) {
		if head, ok := strings.CutPrefix(entry, "# branch.oid "); ok && head != "(initial)" {
			t.head = head
		}
		path := entryPath(entry)
		// The shared file is the gate's until it is committed; after that an edit is work.
		if path == "" || matchAny(own, path) || entry == "? "+config.SharedFile || isWorktree(r, path) {
			continue
		}
		t.dirty = append(t.dirty, path)
		stamp.WriteString(entry)
		if info, err := os.Lstat(filepath.Join(r.WorkTree, path)); err == nil {
			fmt.Fprintln(&stamp, info.Size(), info.ModTime().UnixNano())
		}
	}
	t.stamp = repo.Digest(stamp.String())
	t.operation, err = operation(r)
	if err == nil {
		t.branch, err = r.Branch()
	}
	return t, err
}

// isWorktree reports whether an untracked path is a linked worktree. Git lists a
// folder whole, with a slash, only if it has a repository.
func isWorktree(r *repo.Repo, path string) bool {
	if !strings.HasSuffix(path, "/") {
		return false
	}
	inner, err := r.Finder().Find(filepath.Join(r.WorkTree, path))
	return err == nil && inner.Linked() && inner.GitDir != r.GitDir
}

// entryPath returns the path of an entry of git status, or "" for a header.
func entryPath(entry string) string {
	switch entry[0] {
	case '?':
		return entry[2:]
	case '1':
		return strings.SplitN(entry, " ", 9)[8]
	case 'u':
		return strings.SplitN(entry, " ", 11)[10]
	}
	return ""
}

// ownFiles returns globs for the files that belong to the gate.
func ownFiles(p *config.Policy) []string {
	globs := []string{config.LocalFile}
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
	sha1, more := strings.Repeat("[0-9a-f]", 40), strings.Repeat("[0-9a-f]", 24)
	for _, r := range p.Reviews {
		if r.Marker != "" {
			r.Name, r.Marker = literal.Replace(r.Name), literal.Replace(filepath.Clean(r.Marker))
			for _, sha := range [...]string{sha1, sha1 + more} {
				globs = append(globs, r.MarkerPath(sha, "*"), r.MarkerPath(sha, "*/**/*"))
			}
		}
	}
	return globs
}

// operation returns the git command that is under way, or "".
func operation(r *repo.Repo) (string, error) {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(r.GitDir, name))
		return err == nil
	}
	for _, op := range [...]struct{ file, command string }{
		{"rebase-apply/applying", "am"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if exists(op.file) {
			return op.command, nil
		}
	}
	// Of several commits to pick or revert, the rest waits here once a conflict is committed.
	todo, err := disk.Text(filepath.Join(r.GitDir, "sequencer/todo"))
	switch {
	case err != nil && !disk.Absent(err):
		return "", err
	case strings.HasPrefix(todo, "revert"):
		return "revert", nil
	case todo != "":
		return "cherry-pick", nil
	case exists("BISECT_LOG"):
		return "bisect", nil
	case !exists("reftable"):
		return "", nil
	}
	// In a reftable these two are refs, and no files.
	for _, op := range [...]struct{ ref, command string }{{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}} {
		if _, err := r.Git("rev-parse", "--verify", "--quiet", op.ref); !repo.Exited(err, 1) {
			return op.command, err
		}
	}
	return "", nil
}
