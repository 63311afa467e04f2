package command

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/review"
	"github.com/shgate/shgate/gate/quote"
)

// A Fault is something wrong in the state folder.
type Fault struct {
	// Cause names the file, what is wrong with it and what that breaks.
	Cause string
	// Cure is what a person does about it.
	Cure string
}

// The modes of access(2).
const (
	canRead   = 4
	canWrite  = 2
	canSearch = 1
)

// CheckState returns the faults of a repository's state folder. It changes nothing.
func CheckState(r *repo.Repo) (faults []Fault) {
	const most = 10
	root := r.State().Dir
	if _, err := os.Lstat(root); disk.Absent(err) {
		if err := syscall.Access(r.CommonDir, canWrite); err != nil {
			return []Fault{accessFault(r.CommonDir, r.CommonDir, err)}
		}
		return nil
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []Fault{{root + " is not a folder, so no claim, marker or log can be stored", "remove it: rm " + quote.Word(root)}}
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		if err == nil {
			err = syscall.Access(path, accessNeeded(entry))
		}
		if err != nil && !disk.Absent(err) {
			faults = append(faults, accessFault(root, path, err))
			return fs.SkipAll // one cure covers the rest
		}
		if f, found := checkFile(r, name); found {
			faults = append(faults, f)
		}
		if len(faults) == most {
			return fs.SkipAll
		}
		return nil
	})
	return faults
}

// accessNeeded leaves out writing for the files that are replaced whole.
func accessNeeded(entry fs.DirEntry) uint32 {
	switch {
	case entry.IsDir():
		return canRead | canWrite | canSearch
	case strings.HasSuffix(entry.Name(), ".jsonl"):
		return canRead | canWrite
	}
	return canRead
}

func accessFault(root, path string, err error) Fault {
	f := Fault{
		Cause: fmt.Sprintf("%s: %v, so claims and markers cannot be kept, and commits and pushes may be denied", path, err),
		Cure:  "chmod -R u+rwX " + quote.Word(root),
	}
	var stat syscall.Stat_t
	switch {
	case errors.Is(err, syscall.EROFS):
		f.Cure = "run shgate doctor outside the sandbox; inside one, agents claim through shgate-mcp (shgate init --mcp)"
	case syscall.Lstat(path, &stat) == nil && int(stat.Uid) != os.Geteuid():
		f.Cause += fmt.Sprintf(". It belongs to user %d, as after a run under sudo or in a container", stat.Uid)
		f.Cure = fmt.Sprintf("sudo chown -R %d %s", os.Geteuid(), quote.Word(root))
	}
	return f
}

// checkFile reads a file as the rules would. Those that it passes over are worked
// out again when they are damaged.
func checkFile(r *repo.Repo, name string) (f Fault, found bool) {
	var err error
	var effect, lost string
	folder, _, _ := strings.Cut(name, "/")
	switch {
	case !strings.HasSuffix(name, ".json"):
	case name == "claims.json":
		_, err = claim.Registry{Repo: r}.List()
		effect, lost = "every commit and push is denied", "agents then acquire their claims again"
	case folder == "reviews" && filepath.Base(name) == "last.json":
		_, err = r.State().Read(name, new(review.Attempt))
		effect, lost = "shgate review status fails", "it only says how the last review went"
	case folder == "reviews":
		_, err = review.Markers{Repo: r}.Read(name)
		effect, lost = "a push that needs this marker is denied", "then have the commit reviewed again"
	case folder == "stop":
		_, err = r.State().Text(name)
		effect, lost = "the stop hook checks nothing", "it only counts blocks"
		if errors.Is(err, repo.ErrDamaged) {
			err = nil // the stop hook counts from zero
		}
	}
	if err == nil {
		return f, false
	}
	f = Fault{fmt.Sprintf("%v, so %s", err, effect), fmt.Sprintf("remove it with rm -r %s; %s", quote.Word(r.State().Path(name)), lost)}
	if errors.Is(err, repo.ErrNewer) {
		f.Cure = "upgrade shgate, or " + f.Cure
	}
	return f, true
}
