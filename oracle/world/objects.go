package world

import (
	"compress/zlib"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// idSize is the length of a SHA-1 object id, in bytes.
const idSize = 20

// An object is one of git's, with only what a walk needs.
type object struct {
	kind string
	// text is a blob's content.
	text string
	// tree is a commit's tree.
	tree string
	// parents holds a commit's parents, or what a tag points to.
	parents []string
	// entries maps the names in a tree to their ids.
	entries map[string]string
}

// objects holds the objects of all repositories and all moments. An id means
// the same in each, so a step costs only the reading of what it made.
type objects struct {
	byID  map[string]object
	packs map[string]bool
}

func newObjects() *objects { return &objects{map[string]object{}, map[string]bool{}} }

// load reads a file of a repository's object store, unless it is known.
func (w *World) load(ctx context.Context, gitDir, name, data string) error {
	o := w.objects
	if strings.HasSuffix(name, ".pack") && !o.packs[name] {
		out, err := w.Output(ctx, Command{Text: `git cat-file --batch-all-objects --batch --unordered`, Env: []string{"GIT_DIR=" + gitDir}})
		if err != nil {
			return fmt.Errorf("reading %s: %w", gitDir, err)
		}
		o.packs[name] = true
		return o.addBatch(out)
	}
	id := strings.Replace(name, "/", "", 1)
	if _, known := o.byID[id]; known || len(id) != 2*idSize || name[2] != '/' {
		return nil
	}
	z, err := zlib.NewReader(strings.NewReader(data))
	if err != nil {
		return fmt.Errorf("object %s: %w", id, err)
	}
	plain, err := io.ReadAll(z)
	header, body, _ := strings.Cut(string(plain), "\x00")
	kind, _, _ := strings.Cut(header, " ")
	o.add(id, kind, body)
	return err
}

func (o *objects) addBatch(out string) error {
	for out != "" {
		header, rest, _ := strings.Cut(out, "\n")
		fields := strings.Fields(header)
		if len(fields) != 3 {
			return fmt.Errorf("git cat-file printed %q", header)
		}
		size, err := strconv.Atoi(fields[2])
		if err != nil || size >= len(rest) {
			return fmt.Errorf("git cat-file cut %q short", header)
		}
		o.add(fields[0], fields[1], rest[:size])
		out = rest[size+1:]
	}
	return nil
}

func (o *objects) add(id, kind, body string) {
	obj := object{kind: kind}
	switch kind {
	case "blob":
		obj.text = body
	case "tree":
		obj.entries = map[string]string{}
		for body != "" {
			entry, rest, _ := strings.Cut(body, "\x00")
			_, name, _ := strings.Cut(entry, " ")
			obj.entries[name], body = hex.EncodeToString([]byte(rest[:idSize])), rest[idSize:]
		}
	default:
		header, _, _ := strings.Cut(body, "\n\n")
		for line := range strings.SplitSeq(header, "\n") {
			switch key, value, _ := strings.Cut(line, " "); key {
			case "tree":
				obj.tree = value
			case "parent", "object":
				obj.parents = append(obj.parents, value)
			}
		}
	}
	o.byID[id] = obj
}

// reach adds to seen the ids of all that id leads to.
func (o *objects) reach(seen Set, id string) {
	if id == "" || seen[id] {
		return
	}
	seen[id] = true
	obj := o.byID[id]
	o.reach(seen, obj.tree)
	for _, parent := range obj.parents {
		o.reach(seen, parent)
	}
	if obj.kind == "tree" {
		for _, entry := range obj.entries {
			if o.byID[entry].kind != "commit" { // a submodule's commit is not kept by its link
				o.reach(seen, entry)
			}
		}
	}
}

// Reach returns the ids of all objects that the given ones lead to.
func (s *State) Reach(ids ...string) Set {
	seen := Set{}
	for _, id := range ids {
		s.objects.reach(seen, id)
	}
	return seen
}

// Peel returns what a tag points to, and any other id as it is.
func (s *State) Peel(id string) string {
	for s.objects.byID[id].kind == "tag" {
		id = s.objects.byID[id].parents[0]
	}
	return id
}

// Touches reports whether id is a commit in which an entry at the top of the
// tree differs from that of every parent.
func (s *State) Touches(id, name string) bool {
	byID := s.objects.byID
	entry := func(commit string) string { return byID[byID[commit].tree].entries[name] }
	for _, parent := range byID[id].parents {
		if entry(parent) == entry(id) {
			return false
		}
	}
	return byID[id].kind == "commit" && (entry(id) != "" || len(byID[id].parents) > 0)
}
