package stop

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/repo"
)

// A tree is the state of a worktree.
type tree struct {
	head   string // "" before the first commit
	branch string // "" if HEAD is detached
	// dirty holds the paths with uncommitted work, without the gate's own files.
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
		if path == "" || matchAny(own, path) || entry == "? "+config.SharedFile {
			continue
		}
		t.dirty = append(t.dirty, path)
		stamp.WriteString(entry)
		if info, err := os.Lstat(filepath.Join(r.WorkTree, path)); err == nil {
			fmt.Fprintln(&stamp, info.Size(), info.ModTime().UnixNano())
		}
	}
	t.operation, t.stamp = operation(r), repo.Digest(stamp.String())
	t.branch, err = r.Branch()
	return t, err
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

func operation(r *repo.Repo) string {
	for _, op := range [...]struct{ file, command string }{
		{"rebase-apply/applying", "am"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Stat(filepath.Join(r.GitDir, op.file)); err == nil {
			return op.command
		}
	}
	return ""
}
