package realtool

import (
	"context"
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
	out, err := l.Output(ctx, "sh", "-c", `read -r head <.git/HEAD; echo "${head#ref: }"; git show-ref -d; git ls-files -s`)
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
