package stop

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/repo"
)

// overwritten returns what a clean work tree holds beside the commit from, and
// would lose by checking out the tree to. Git takes ignored files for expendable,
// and only a fast-forward heeds --no-overwrite-ignore.
func overwritten(r *repo.Repo, from, to string) ([]string, error) {
	out, err := r.Git("diff-tree", "-r", "-z", "--name-status", "--no-renames", "--diff-filter=ADT", from, to)
	if err != nil {
		return nil, err
	}
	c := checkout{top: r.WorkTree, replaced: map[string][]string{}, folders: map[string]bool{}}
	var added []string
	for change := range slices.Chunk(repo.Fields(out), 2) {
		status, path := change[0], change[len(change)-1]
		if status != "D" {
			added = append(added, path)
		}
		if status != "A" {
			c.replaced[strings.ToLower(path)] = append(c.replaced[strings.ToLower(path)], path)
		}
	}
	var lost []string
	for _, path := range added {
		obstacle, err := c.obstacle(path)
		if err != nil {
			return nil, err
		}
		if obstacle != "" {
			lost = append(lost, obstacle)
		}
	}
	return slices.Compact(lost), nil
}

// A checkout is a work tree about to change.
type checkout struct {
	top string
	// replaced holds the tracked files that go away or change their type, by their
	// lower-case paths, since the file system may ignore case.
	replaced map[string][]string
	folders  map[string]bool // those that were found to be real folders
}

// obstacle returns an untracked file that must go if a file is written at path: one
// of that name, one that is in the place of a parent folder, or one below it.
func (c checkout) obstacle(path string) (found string, err error) {
	parent := ""
	for name := range strings.SplitSeq(path, "/") {
		parent = filepath.Join(parent, name)
		if c.folders[parent] {
			continue
		}
		info, err := os.Lstat(filepath.Join(c.top, parent))
		switch {
		case disk.Absent(err):
			return "", nil
		case err != nil:
			return "", err
		case info.IsDir():
			c.folders[parent] = true
		case c.tracked(parent):
			return "", nil
		default:
			return parent, nil
		}
	}
	err = fs.WalkDir(os.DirFS(c.top), path, func(below string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !c.tracked(below) {
			found = below
			return fs.SkipAll
		}
		return err
	})
	return found, err
}

func (c checkout) tracked(path string) bool {
	file, err := os.Lstat(filepath.Join(c.top, path))
	return err == nil && slices.ContainsFunc(c.replaced[strings.ToLower(path)], func(name string) bool {
		same, err := os.Lstat(filepath.Join(c.top, name))
		return err == nil && os.SameFile(file, same)
	})
}
