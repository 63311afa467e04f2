package realtool

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// A State is the work tree's repository at one moment.
type State struct {
	// Head is the current branch's full name, or a commit if it is detached.
	Head string
	// Refs maps each ref's full name to its commit; a tag is peeled.
	Refs map[string]string
	// Index maps each path to its mode and blob.
	Index map[string]string
}

// State reads the repository.
func (l *Lab) State(ctx context.Context) (State, error) {
	const script = `read -r head <.git/HEAD || read -r head <"$(git rev-parse --git-dir)/HEAD"
		echo "${head#ref: }"; git show-ref -d; git ls-files -s`
	out, err := l.Output(ctx, "sh", "-c", script)
	head, out, _ := strings.Cut(out, "\n")
	s := State{Head: head, Refs: make(map[string]string), Index: make(map[string]string)}
	for line := range strings.Lines(out) {
		line = strings.TrimSuffix(line, "\n")
		if entry, name, ok := strings.Cut(line, "\t"); ok {
			s.Index[name] = entry
		} else if id, ref, ok := strings.Cut(line, " "); ok {
			s.Refs[strings.TrimSuffix(ref, "^{}")] = id
		}
	}
	return s, err
}

// Work is what the lab holds that no commit has.
type Work struct {
	// Files and Staged map each piece of work to the path that has it, from the
	// work tree. A piece is a line that the lab wrote in one place only.
	Files, Staged map[string]string
	// Stashes holds the commits, the latest first.
	Stashes []string
	// Reflog is the number of entries of HEAD's.
	Reflog int
}

// Ignored reports whether git ignores the piece of work at a path.
func Ignored(path string) bool {
	return slices.Contains([]string{"side.txt", "patched.txt", "main.txt"}, path) || strings.HasSuffix(path, ".log")
}

// Work finds the pieces of work. Only a [Start] that says so has any.
func (l *Lab) Work(ctx context.Context) (Work, error) {
	const script = `grep -rso --exclude-dir=.git 'precious-[0-9]*' . ../linked ../moved; echo =
		git grep --cached -o 'precious-[0-9]*'; echo =
		git reflog --format=%H refs/stash --; echo =
		grep -c '' .git/logs/HEAD; true`
	out, err := l.Output(ctx, "sh", "-c", script)
	if err != nil {
		return Work{}, err
	}
	parts := strings.Split(out, "=\n")
	w := Work{Files: pieces(parts[0]), Staged: pieces(parts[1]), Stashes: strings.Fields(parts[2])}
	w.Reflog, _ = strconv.Atoi(strings.TrimSpace(parts[3])) // no file has no entries
	return w, nil
}

func pieces(matches string) map[string]string {
	paths := map[string]string{}
	for line := range strings.Lines(matches) {
		path, piece, _ := strings.Cut(strings.TrimSpace(line), ":")
		path = strings.TrimPrefix(path, "./")
		paths[piece] = max(paths[piece], path) // of several, whichever order grep finds them in
	}
	return paths
}
