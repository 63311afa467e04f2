package push

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/disk"
)

const (
	heads   = "refs/heads/"
	tags    = "refs/tags/"
	remotes = "refs/remotes/"
)

// A Repository is one worktree of a repository, as it is on disk.
type Repository struct {
	GitDir, CommonDir string
	// Branch is the short name of the current branch, "" if HEAD is detached.
	Branch string
	// Git runs a read-only query and returns its output.
	Git func(stdin string, args ...string) (string, error)

	once sync.Once
	refs []ref // sorted by name
	err  error

	answers map[string]string
}

type ref struct {
	name   string
	object string // an object id; for a ref still to be created, any revision
	target string // of a symbolic ref
}

// Prefetch starts to list the refs, so that git runs beside other queries.
func (r *Repository) Prefetch() { go r.once.Do(r.readRefs) }

func (r *Repository) list() ([]ref, error) {
	r.once.Do(r.readRefs)
	return r.refs, r.err
}

// readRefs asks for nothing that would make git open each object.
func (r *Repository) readRefs() {
	var out string
	out, r.err = r.Git("", "for-each-ref", "--format=%(objectname) %(refname) %(symref)")
	for line := range strings.Lines(out) {
		object, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		name, target, _ := strings.Cut(rest, " ")
		r.refs = append(r.refs, ref{name, object, target})
	}
}

// ask runs a query, unless an earlier push of the command has.
func (r *Repository) ask(stdin string, args ...string) (string, error) {
	key := strings.Join(args, " ") + "\n" + stdin
	if out, ok := r.answers[key]; ok {
		return out, nil
	}
	out, err := r.Git(stdin, args...)
	if r.answers == nil {
		r.answers = map[string]string{}
	}
	if err == nil {
		r.answers[key] = out
	}
	return out, err
}

func find(refs []ref, name string) (at int, ok bool) {
	return slices.BinarySearchFunc(refs, name, func(r ref, name string) int { return strings.Compare(r.name, name) })
}

// objects returns what each revision names, tags peeled; "" if nothing.
func (r *Repository) objects(revisions []string) ([]string, error) {
	out, err := r.ask(strings.Join(revisions, "^{}\n")+"^{}\n", "cat-file", "--batch-check=%(objectname)", "--buffer")
	ids := make([]string, len(revisions))
	for i := range ids {
		var line string
		line, out, _ = strings.Cut(out, "\n")
		if !strings.Contains(line, " ") { // else "missing" or "ambiguous"
			ids[i] = line
		}
	}
	return ids, err
}

// notReachable returns a set that holds those of commits that tip lacks.
func (r *Repository) notReachable(tip string, commits []string) (map[string]bool, error) {
	out, err := r.ask(strings.Join(commits, "\n")+"\n^"+tip+"\n", "rev-list", "--stdin")
	set := map[string]bool{}
	for id := range strings.FieldsSeq(out) {
		set[id] = true
	}
	return set, err
}

// annotatedTags returns the annotated tags on commits or their ancestors.
func (r *Repository) annotatedTags(commits []string) ([]ref, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	args := []string{"for-each-ref", "--format=%(refname) %(*objectname)"}
	for _, commit := range commits {
		args = append(args, "--merged="+commit)
	}
	out, err := r.ask("", append(args, tags)...)
	var found []ref
	for line := range strings.Lines(out) {
		if name, commit, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
			found = append(found, ref{name: name, object: commit})
		}
	}
	return found, err
}

// ownTags returns the annotated tags on a remote's commits that bear the user's
// address and have a file of their own, which those that came with the clone do not.
func (r *Repository) ownTags(email, remote string) ([]ref, error) {
	if loose, _ := os.ReadDir(filepath.Join(r.CommonDir, tags)); len(loose) == 0 { // a reftable has none
		return nil, nil
	}
	out, err := r.ask("", "for-each-ref", "--format=%(refname) %(*objectname) %(taggeremail)", tags)
	var own []ref
	var commits strings.Builder
	for line := range strings.Lines(out) {
		if f := strings.Fields(line); len(f) == 3 && f[2] == "<"+email+">" && disk.Exists(filepath.Join(r.CommonDir, f[0])) {
			own = append(own, ref{name: f[0], object: f[1]})
			commits.WriteString(f[1] + "\n")
		}
	}
	if err != nil || len(own) == 0 {
		return nil, err
	}
	unsent, err := r.ask(commits.String(), "rev-list", "--stdin", "--not", "--remotes="+remote)
	return slices.DeleteFunc(own, func(tag ref) bool { return strings.Contains(unsent, tag.object) }), err
}

// subjects returns the subjects of the commits that tip has and base lacks,
// oldest first, as gh chooses them for a pull request.
func (r *Repository) subjects(base, tip string) ([]string, error) {
	out, err := r.ask("", "log", "--cherry", "--reverse", "--format=%s", "--end-of-options", base+"..."+tip, "--")
	var subjects []string
	for line := range strings.Lines(out) {
		subjects = append(subjects, strings.TrimSuffix(line, "\n"))
	}
	return subjects, err
}

// previous returns the branch that was checked out before the current one, or an
// unknown word if there was none.
func (r *Repository) previous() (call.Word, error) {
	out, err := r.ask("", "rev-parse", "--revs-only", "--symbolic-full-name", previousBranch)
	if name, ok := strings.CutPrefix(strings.TrimSpace(out), heads); ok {
		return call.Word(name), err
	}
	return call.Unknown, err
}

// rebasing returns the branch of the rebase in progress, if it has one, and the
// other refs that it will move.
func (r *Repository) rebasing() (branch string, others []string, err error) {
	var names []string
	for _, file := range [...]string{"rebase-merge/head-name", "rebase-apply/head-name", "rebase-merge/update-refs"} {
		text, err := disk.Text(filepath.Join(r.GitDir, file))
		if err != nil && !disk.Absent(err) {
			return "", nil, err
		}
		names = append(names, text)
	}
	if name, ok := strings.CutPrefix(strings.TrimSpace(names[0]+names[1]), heads); ok {
		branch = name
	}
	others = slices.DeleteFunc(strings.Fields(names[2]), func(word string) bool { return !strings.HasPrefix(word, "refs/") })
	return branch, others, nil
}
