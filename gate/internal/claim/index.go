package claim

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/repo"
)

// An index is git's index as a command's calls would leave it. Changes go to a
// scratch copy, and store no object.
type index struct {
	repo    *repo.Repo
	scratch string // the copy's folder; "" while nothing has changed
	// head is the commit that is built on, or emptyTree.
	head, emptyTree string
	// committed and switched say that an earlier call did so.
	committed, switched bool
	// mergeDropped says that a reset or an abort ends any merge in progress.
	mergeDropped bool
	// files holds, for each file that the command changes before git reads it,
	// the entry that staging it would make.
	files map[string]string
	// edited holds those of them that another program than git changes, edits counts
	// those changes, and texts holds what redirections have written so far.
	edited map[string]bool
	edits  int
	texts  map[string]call.Word
	// removed holds the files that git rm deletes.
	removed []string
	// intended holds the paths of git add --intent-to-add.
	intended map[string]bool
}

func openIndex(r *repo.Repo) (ix *index, err error) {
	ix = &index{repo: r, files: map[string]string{}, edited: map[string]bool{}, texts: map[string]call.Word{}, intended: map[string]bool{}}
	ix.emptyTree, err = r.Git("hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return nil, err
	}
	ix.head, err = ix.resolve(r, "HEAD")
	return ix, err
}

// resolve returns the commit of a revision; for a branch with none, the empty tree.
func (ix *index) resolve(r *repo.Repo, revision string) (string, error) {
	if revision == "HEAD" && ix.head != "" {
		return ix.head, nil
	}
	id, err := r.Git("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	if revision == "HEAD" && repo.Exited(err, 1) {
		return ix.emptyTree, nil
	}
	return id, err
}

func (ix *index) close() {
	if ix.scratch != "" {
		_ = os.RemoveAll(ix.scratch) // a temporary folder that stays does no harm
	}
}

func (ix *index) query(r *repo.Repo, c repo.Command) (string, error) {
	c.ReadsFiles = true
	if ix.scratch != "" {
		c.Env = []string{"GIT_INDEX_FILE=" + filepath.Join(ix.scratch, "index")}
	}
	return r.Query(c)
}

// list runs a query that lists what pathspecs match, or with none everything.
func (ix *index) list(r *repo.Repo, pathspecs []string, args ...string) ([]string, error) {
	out, err := ix.query(r, repo.Command{
		Args:  slices.Concat(args[:1], []string{"-z"}, args[1:], []string{"--"}, pathspecs),
		AtTop: len(pathspecs) == 0,
	})
	return repo.Fields(out), err
}

// tracked lists the entries that pathspecs match. With --error-unmatch it reads
// them as commit and rm do, for which an exclusion that has matched one name
// exactly excludes no later one.
func (ix *index) tracked(r *repo.Repo, pathspecs []string, options ...string) ([]string, error) {
	if slices.ContainsFunc(pathspecs, func(spec string) bool { return !excludes(spec) }) && slices.ContainsFunc(pathspecs, excludes) {
		// ls-files misreads an exclusion outside the folder that the others
		// share. This matches nothing, and leaves them no folder to share.
		pathspecs = append(slices.Clip(pathspecs), ":/.git")
	}
	paths, err := ix.list(r, pathspecs, append([]string{"ls-files", "--full-name", "--error-unmatch"}, options...)...)
	if repo.Exited(err, 1) { // one of them matches nothing yet
		err = nil
	}
	return paths, err
}

func excludes(pathspec string) bool {
	if long, ok := strings.CutPrefix(pathspec, ":("); ok {
		magic, _, _ := strings.Cut(long, ")")
		return slices.Contains(strings.Split(magic, ","), "exclude")
	}
	short, ok := strings.CutPrefix(pathspec, ":")
	return ok && strings.IndexAny(strings.TrimLeft(short, "/"), "!^") == 0
}

// edit runs a command that changes the copy.
func (ix *index) edit(input []string, args ...string) error {
	if ix.scratch == "" {
		if err := ix.copy(); err != nil {
			return err
		}
	}
	_, err := ix.query(ix.repo, repo.Command{Args: args, Stdin: strings.Join(input, "\x00") + "\x00", AtTop: true})
	return err
}

func (ix *index) copy() (err error) {
	ix.scratch, err = os.MkdirTemp("", "shgate-index-")
	if err != nil {
		return err
	}
	info, err := os.Stat(ix.repo.IndexFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	data, err := os.ReadFile(ix.repo.IndexFile())
	if err != nil {
		return err
	}
	// Git compares the index's own time with each file's, to spot a change made
	// within the same tick.
	file := filepath.Join(ix.scratch, "index")
	return errors.Join(os.WriteFile(file, data, 0o600), os.Chtimes(file, info.ModTime(), info.ModTime()))
}

// set writes entries, each "mode id\tpath". Mode 0 removes the path.
func (ix *index) set(entries []string) error {
	if len(entries) == 0 {
		return nil
	}
	for _, entry := range entries {
		_, path, _ := strings.Cut(entry, "\t")
		delete(ix.intended, path)
	}
	return ix.edit(entries, "update-index", "-z", "--replace", "--index-info")
}

func (ix *index) removal(path string) string { return "0 " + ix.emptyTree + "\t" + path }

// deleted reports whether the command deletes a file before git reads it.
func (ix *index) deleted(path string) bool { return strings.HasPrefix(ix.files[path], "0 ") }

// newContent makes an entry that differs from any real one.
func (ix *index) newContent(path string) string {
	return "100644 " + strings.Repeat("1", len(ix.emptyTree)) + "\t" + path
}

// intend tracks paths without staging their content.
func (ix *index) intend(paths []string) error {
	var entries []string
	for _, path := range paths {
		if !ix.deleted(path) {
			entries = append(entries, ix.newContent(path))
		}
	}
	err := ix.set(entries)
	for _, path := range paths {
		ix.intended[path] = true
	}
	return err
}

// dropIntended removes what a commit leaves out for lack of content.
func (ix *index) dropIntended() error {
	var entries []string
	for path := range ix.intended {
		entries = append(entries, ix.removal(path))
	}
	return ix.set(entries)
}

// take copies paths from the work tree. Missing holds those known to be gone.
func (ix *index) take(paths []string, missing map[string]bool) error {
	var entries, files []string
	for _, path := range paths {
		switch {
		case ix.files[path] != "":
			entries = append(entries, ix.files[path])
		case missing[path]:
			entries = append(entries, ix.removal(path))
		default:
			delete(ix.intended, path)
			files = append(files, strings.TrimSuffix(path, "/")) // a nested repository ends in a slash
		}
	}
	if err := ix.set(entries); err != nil || len(files) == 0 {
		return err
	}
	return ix.edit(files, "update-index", "-z", "--add", "--remove", "--replace", "--info-only", "--stdin")
}

// pathspecs returns the words as text, and whether all are known. A hole in a
// file's name becomes a wildcard. Any other may match anything, and then there
// are no pathspecs.
func pathspecs(words []call.Word) (specs []string, known bool) {
	known = true
	for _, w := range words {
		spec := string(w)
		if i := strings.Index(spec, call.Hole); i >= 0 {
			if w.Bare() == "" || spec[0] == ':' || strings.Contains(spec[i:], "/") {
				return nil, false
			}
			spec, known = strings.ReplaceAll(spec, call.Hole, "*"), false
		}
		specs = append(specs, spec)
	}
	return specs, known
}
