// Package saved works out what a command would destroy, keeps a copy of that, and
// puts it back. A [Survey] only reads; [Survey.Keep] and [Save.Restore] write. It
// holds no policy, and imports only packages below gate/.
package saved

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/internal/repo"
)

// The bounds of one save. They are what a slow disk copies and syncs well within
// the time that hosts give a hook.
const (
	MaxBytes = 256 << 20
	MaxFiles = 50_000
)

// maxQueries bounds the runs of git for one command.
const maxQueries = 1000

// The reasons why work cannot be saved, apart from failures of git and the disk.
var (
	ErrTooLarge   = errors.New("it is more than a save holds (256 MiB, 50,000 files)")
	ErrTooSlow    = errors.New("it takes too long")
	ErrNotFetched = errors.New("has not been fetched")
	errTooMany    = errors.New("the command discards work too many times")
)

// A Kind is a sort of work.
type Kind int

// The sorts of work.
const (
	File    Kind = iota // a file or symbolic link on disk
	Staged              // content that only the index has
	Commits             // commits that only one ref leads to
	Stash               // an entry of the stash
)

// An Item is one piece of work that a call would destroy.
type Item struct {
	Kind Kind
	// Root is the top of its work tree.
	Root string
	// Name is a path below Root, a ref's full name or a stash's message.
	Name string
	// Unsure marks work that may well survive, or that is probably made by a tool.
	// It is worth saving, but no reason to stop a command.
	Unsure bool

	size   int64
	object string // a blob, or the tip of the commits
	mode   string // git's, of a blob
	count  int    // of commits
	// replaces holds the blobs, and source the commit, whose version of the file the
	// call may leave in its place.
	replaces []string
	source   string

	repo  *repo.Repo
	store place
}

// Path returns the file of a [File] or [Staged] item.
func (it Item) Path() string { return filepath.Join(it.Root, it.Name) }

type itemKey struct {
	kind               Kind
	root, name, object string
}

func (it Item) key() itemKey { return itemKey{it.Kind, it.Root, it.Name, it.object} }

// A Survey looks at what the calls of one command would destroy. It asks git each
// thing once.
type Survey struct {
	finder *repo.Finder
	start  string

	answers  map[string]answer
	statuses int
	// listings holds what git says of whole work trees, by their tops.
	listings map[string]*listing
	// histories is by common directory, and trees by the top of the work tree.
	histories map[string]*history
	trees     map[string]*tree

	pending []Item
	skipped []string
	index   map[itemKey]int
	bytes   int64
}

// A tree is a work tree that is deleted as a whole.
type tree struct {
	// gitDir is set if its repository goes with it, and is copied.
	gitDir string
	// branch and head are those of a linked worktree.
	branch, head string
}

type answer struct {
	out string
	err error
}

// NewSurvey returns a survey for a command that starts in a directory.
func NewSurvey(f *repo.Finder, start string) *Survey {
	return &Survey{
		finder: f, start: start,
		answers: map[string]answer{}, listings: map[string]*listing{},
		histories: map[string]*history{}, trees: map[string]*tree{}, index: map[itemKey]int{},
	}
}

// A Loss is what one call would destroy.
type Loss struct {
	Items []Item
	// Worktrees holds the linked worktrees that are deleted or moved.
	Worktrees []*repo.Repo
	// Skipped holds the ignored paths that are left out for their size.
	Skipped []string
	// Err says why Items may not be all.
	Err error

	survey *Survey
	// speculative leaves out ignored files and other repositories.
	speculative bool
	// unregisters says that git forgets the worktrees that are deleted, with their
	// indexes and HEADs. After rm it keeps those until they are pruned.
	unregisters bool
}

// Begin returns an empty loss, which the methods of a [Look] add to.
func (s *Survey) Begin() *Loss { return &Loss{survey: s} }

// Sure returns the items that are not [Item.Unsure].
func (l *Loss) Sure() []Item {
	return slices.DeleteFunc(slices.Clone(l.Items), func(it Item) bool { return it.Unsure })
}

// Schedule adds a loss to what [Survey.Keep] saves. It fails if that is then too
// much for one save.
func (s *Survey) Schedule(l *Loss) error {
	before := len(s.pending)
	s.skipped = append(s.skipped, l.Skipped...)
	for _, it := range l.Items {
		i, seen := s.index[it.key()]
		if !seen {
			s.index[it.key()] = len(s.pending)
			s.pending, s.bytes = append(s.pending, it), s.bytes+it.size
			continue
		}
		first := &s.pending[i]
		first.source = cmp.Or(it.source, first.source)
		if first.replaces == nil {
			first.replaces = it.replaces
		}
	}
	if len(s.pending) > before && (s.bytes > MaxBytes || len(s.pending) > MaxFiles) {
		return ErrTooLarge
	}
	return nil
}

// Pending returns what is to be saved. A nil survey has nothing.
func (s *Survey) Pending() []Item {
	if s == nil {
		return nil
	}
	return s.pending
}

// Summary names what is to be saved, or is "".
func (s *Survey) Summary() string {
	if s == nil {
		return ""
	}
	return s.Describe(s.pending)
}

// Skipped names the ignored paths that are left out for their size, or is "".
func (s *Survey) Skipped() string {
	if s == nil {
		return ""
	}
	return some(slices.Compact(slices.Sorted(slices.Values(s.skipped))))
}

// Repos returns the repositories that the pending work is saved in.
func (s *Survey) Repos() (repos []*repo.Repo) {
	for _, it := range s.Pending() {
		if it.store.repo != nil && !slices.Contains(repos, it.store.repo) {
			repos = append(repos, it.store.repo)
		}
	}
	return repos
}

// A Look adds the work of one work tree to a loss.
type Look struct {
	*Loss
	repo   *repo.Repo
	store  place
	unsure bool
	source string
	// emptied says that the files are left empty.
	emptied bool
	// overlay says that only the files which the source has are replaced.
	overlay bool
}

// In returns a look at r, whose work is saved in r's own state folder.
func (l *Loss) In(r *repo.Repo) Look { return Look{Loss: l, repo: r, store: placeOf(r)} }

// Maybe returns a look whose items are [Item.Unsure] if the condition holds.
func (k Look) Maybe(unsure bool) Look {
	k.unsure = k.unsure || unsure
	return k
}

// Emptied returns a look at files that the command leaves empty, if the condition
// holds. Restoring then replaces them.
func (k Look) Emptied(emptied bool) Look {
	k.emptied = emptied
	return k
}

// Overlay returns a look at a call that deletes no file, if the condition holds.
func (k Look) Overlay(overlay bool) Look {
	k.overlay = overlay
	return k
}

// within returns a look at a work tree that is saved along with k's.
func (k Look) within(r *repo.Repo) Look {
	k.repo, k.source, k.overlay = r, "", false
	return k
}

func (k Look) add(it Item) {
	it.Root, it.Unsure = k.repo.Top(), it.Unsure || k.unsure
	it.repo, it.store, it.source = k.repo, k.store, k.source
	if k.emptied {
		it.replaces = []string{emptyBlobSHA1, emptyBlobSHA256}
	}
	k.Items = append(k.Items, it)
}

func (l *Loss) fail(err error) { l.Err = cmp.Or(l.Err, err) }

// late reports, and records, that the time for looking is over.
func (l *Loss) late() bool {
	deadline := l.survey.finder.Deadline
	if deadline.IsZero() || time.Now().Before(deadline) {
		return false
	}
	l.fail(ErrTooSlow)
	return true
}

// ask runs a query, or recalls its answer.
func (k Look) ask(c repo.Command) (string, error) {
	s := k.survey
	if h := s.histories[k.repo.CommonDir]; h != nil {
		c.Env = append(slices.Clip(c.Env), h.env()...)
	}
	key := fmt.Sprintf("%p %v %q %q %s", k.repo, c.AtTop, c.Args, c.Env, c.Stdin)
	a, known := s.answers[key]
	if known {
		return a.out, a.err
	}
	if len(s.answers) >= maxQueries {
		return "", errTooMany
	}
	a.out, a.err = k.repo.Query(c)
	s.answers[key] = a
	return a.out, a.err
}

// query is ask for a query whose failure makes the loss incomplete.
func (k Look) query(c repo.Command) string {
	out, err := k.ask(c)
	if err != nil && !refusedAlike(err) {
		k.fail(err)
	}
	return out
}

// refusedAlike reports whether git refused a query for the place or the pathspecs
// that it shares with the call, which then does nothing either.
func refusedAlike(err error) bool {
	exit, ok := errors.AsType[*repo.ExitError](err)
	if !ok {
		return false
	}
	return slices.ContainsFunc([]string{
		"must be run in a work tree", "is outside repository", "pathspec magic", "is not a valid pathspec", "pathspec settings are incompatible",
	}, func(text string) bool { return strings.Contains(exit.Stderr, text) })
}

// literally returns a query that runs at the top, and takes paths as they are.
func literally(args ...string) repo.Command {
	return repo.Command{Args: args, AtTop: true, Env: []string{
		"GIT_LITERAL_PATHSPECS=1", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0",
	}}
}

// pathsPerQuery keeps a command line below the system's limit.
const pathsPerQuery = 200

// queryPaths runs a query for a few paths at a time, and joins the answers.
func (k Look) queryPaths(c repo.Command, paths []string) string {
	var out strings.Builder
	args := c.Args
	for chunk := range slices.Chunk(paths, pathsPerQuery) {
		c.Args = slices.Concat(args, []string{"--"}, chunk)
		out.WriteString(k.query(c))
	}
	return out.String()
}

// Describe names items in a few words, such as "2 files (a.go, b.go)".
func (s *Survey) Describe(items []Item) string {
	var paths, repositories, others []string
	stashes := 0
	for _, it := range items {
		switch t := s.trees[it.Root]; {
		case t != nil && t.gitDir != "":
			if name := "the repository " + it.Root; !slices.Contains(repositories, name) {
				repositories = append(repositories, name)
			}
		case it.Kind == Commits:
			others = append(others, describeCommits(it.Name, it.count))
		case it.Kind == Stash:
			stashes++
		default:
			paths = append(paths, it.Name)
		}
	}
	slices.Sort(others)
	return describe(paths, append(repositories, slices.Compact(others)...), stashes)
}

func describe(paths, others []string, stashes int) string {
	var parts []string
	slices.Sort(paths)
	if paths = slices.Compact(paths); len(paths) > 0 {
		parts = append(parts, plural(len(paths), "file", "files")+" ("+some(paths)+")")
	}
	if len(others) > 0 {
		parts = append(parts, some(others))
	}
	if stashes > 0 {
		parts = append(parts, plural(stashes, "stash", "stashes"))
	}
	return strings.Join(parts, " and ")
}

func describeCommits(ref string, count int) string {
	return plural(count, "commit", "commits") + " of " + shortRef(ref)
}

func shortRef(ref string) string {
	for _, prefix := range []string{"refs/heads/", "refs/remotes/", "refs/"} {
		if name, ok := strings.CutPrefix(ref, prefix); ok {
			return name
		}
	}
	return ref
}

func some(names []string) string {
	const most = 3
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s, %d more", strings.Join(names[:most], ", "), len(names)-most)
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
