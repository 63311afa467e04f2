package saved

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/repo"
)

// The modes that git gives an entry.
const (
	absentMode  = "000000"
	gitlinkMode = "160000"
)

// The names of the empty blob.
const (
	emptyBlobSHA1   = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
	emptyBlobSHA256 = "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"
)

// A change is one line of git status.
type change struct {
	// path is from the top. That of a directory has no slash at its end.
	path string
	// staged says that the index differs from HEAD, and edited that the file
	// differs from the index. A conflict is both.
	staged, edited, conflict bool
	untracked, ignored       bool
	// mode and blob are those of the index, and head is the blob of HEAD.
	mode, blob, head string
	// blobs holds every version that HEAD and the index have.
	blobs []string
}

// A scope is the files that a query is about.
type scope struct {
	paths []string
	// literal paths are from the top. Others are the call's own pathspecs.
	literal bool
}

// scopeOf returns the scope of a call's pathspecs, and whether it is exact. If one
// is not known it is the whole work tree.
func scopeOf(pathspecs []call.Word) (s scope, exact bool) {
	const mostBytes = 100_000
	size := 0
	for _, p := range pathspecs {
		if size += len(p) + 1; !p.Known() || size > mostBytes {
			return scope{paths: []string{"."}, literal: true}, false
		}
		s.paths = append(s.paths, string(p))
	}
	if len(s.paths) == 0 {
		return scope{paths: []string{"."}, literal: true}, true
	}
	return s, true
}

func (s scope) command(args ...string) repo.Command {
	args = slices.Concat(args, []string{"--"}, s.paths)
	if s.literal {
		return literally(args...)
	}
	return repo.Command{Args: args}
}

// status returns the changes to tracked files, and with others also the untracked
// and ignored paths. Submodules are left out.
func (k Look) status(s scope, others bool) []change {
	args := []string{"status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=all", "--untracked-files=no"}
	if others {
		args = append(args, "--untracked-files=all", "--ignored=matching")
	}
	c := s.command(args...)
	c.ReadsFiles = true
	var changes []change
	for _, line := range repo.Fields(k.query(c)) {
		switch line[0] {
		case '1':
			if f := strings.SplitN(line, " ", 9); len(f) == 9 && f[4] != gitlinkMode { // git lists submodules before the first commit
				changes = append(changes, change{
					path: f[8], staged: f[1][0] != '.', edited: f[1][1] != '.', mode: f[4], head: f[6], blob: f[7], blobs: f[6:8],
				})
				if f[1][1] == 'A' { // after git add --intent-to-add the index has an empty file
					changes[len(changes)-1].blobs = []string{emptyBlobSHA1, emptyBlobSHA256}
				}
			}
		case 'u':
			if f := strings.SplitN(line, " ", 11); len(f) == 11 {
				changes = append(changes, change{path: f[10], staged: true, edited: true, conflict: true, blobs: f[7:10]})
			}
		case '?', '!':
			changes = append(changes, change{path: strings.TrimSuffix(line[2:], "/"), untracked: line[0] == '?', ignored: line[0] == '!'})
		}
	}
	return changes
}

// An entry is one line of the index.
type entry struct {
	path, mode, blob string
	// skipped is the mark skip-worktree.
	skipped bool
}

// unwatched returns the entries of which git status says nothing: files marked
// assume-unchanged or skip-worktree, and submodules.
func (k Look) unwatched(s scope) (marked, submodules []entry) {
	for line := range strings.SplitSeq(k.query(s.command("ls-files", "-z", "--full-name", "-v", "--stage")), "\x00") {
		if line == "" || line[0] == 'M' || line[0] == 'H' && !strings.HasPrefix(line[2:], gitlinkMode) {
			continue
		}
		about, path, _ := strings.Cut(line, "\t")
		f := strings.Fields(about)
		e := entry{path: path, mode: f[1], blob: f[2], skipped: f[0] == "S" || f[0] == "s"}
		if e.mode == gitlinkMode {
			submodules = append(submodules, e)
		} else {
			marked = append(marked, e)
		}
	}
	return marked, submodules
}

// differing returns the entries whose files have other content.
func (k Look) differing(entries []entry) []entry {
	paths := make([]string, len(entries))
	for i, e := range entries {
		paths[i] = e.path
	}
	blobs := k.hash(paths, false)
	return slices.DeleteFunc(entries, func(e entry) bool { return blobs[e.path] == "" || blobs[e.path] == e.blob })
}

// hash returns the blob that git would make of each path that is a file or link.
// Only with filters does it run those of the repository's configuration.
func (k Look) hash(paths []string, filters bool) map[string]string {
	blobs := map[string]string{}
	var regular []string
	for _, path := range paths {
		file := filepath.Join(k.repo.Top(), path)
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
			regular = append(regular, path)
		} else if target, err := os.Readlink(file); err == nil {
			blobs[path] = strings.TrimSpace(k.query(repo.Command{Args: []string{"hash-object", "--stdin"}, Stdin: target}))
		}
	}
	c := literally("hash-object")
	c.ReadsFiles = !filters
	if ids := strings.Fields(k.queryPaths(c, regular)); len(ids) == len(regular) {
		for i, path := range regular {
			blobs[path] = ids[i]
		}
	}
	return blobs
}

// blobsAt returns the blob of each path in a commit or tree.
func (k Look) blobsAt(object string, paths []string) map[string]string {
	blobs := map[string]string{}
	for _, line := range repo.Fields(k.queryPaths(literally("ls-tree", "-z", object), paths)) {
		about, path, _ := strings.Cut(line, "\t")
		blobs[path] = about[strings.LastIndexByte(about, ' ')+1:]
	}
	return blobs
}

// resolve returns the commit or tree that a revision names, or "".
func (k Look) resolve(revision call.Word) string {
	if revision == "" || !revision.Known() {
		return ""
	}
	return k.object(string(revision))
}

// guess returns the tip of a remote's branch of that name, from which git checkout
// would make a local one, or "".
func (k Look) guess(branch string) string {
	if strings.ContainsAny(branch, `*?[\@`) {
		return ""
	}
	return strings.TrimSpace(k.query(repo.Command{Args: []string{"for-each-ref", "--count=1", "--format=%(objectname)", "refs/remotes/*/" + branch}}))
}

// object returns the object that a name stands for, tags peeled, or "". Git has
// several ways to say that there is none, and all of them end the call too.
func (k Look) object(name string) string {
	if !strings.Contains(name, ":") {
		name += "^{}"
	}
	out, err := k.ask(repo.Command{Args: []string{"rev-parse", "--verify", "--quiet", "--end-of-options", name}})
	if err != nil && !repo.Exited(err, 1) && !repo.Exited(err, 128) {
		k.fail(err)
	}
	if err != nil {
		return ""
	}
	return strings.TrimSpace(out)
}
