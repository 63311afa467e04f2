// Package files says what a call of rm, mv, cp, tee, sed and their like would
// do to files. It holds no policy, and of this module imports only gate/call.
package files

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// An Op is a way to change a file.
type Op int

// The ways to change a file.
const (
	Write  Op = iota // creates it, or replaces its text
	Append           // creates it, or adds to its text
	Edit             // changes the text of a file that exists
	Touch            // creates it if need be
	Remove           // deletes it
	Move             // takes it away; a Write of the new path follows
	Chmod            // changes its permissions
)

// A Change is one thing that is done to one path.
type Change struct {
	Op Op
	// Path is absolute and clean, as far as it is known.
	Path call.Word
	// Pattern, if set, is a shell pattern that stands for any number of paths.
	// [Change.Expand] finds them.
	Pattern string
	// Recursive says that what is below Path changes too.
	Recursive bool
	// Mirrors says that a recursive Write also deletes what From lacks.
	Mirrors bool
	// Names, if not nil, limits a recursive change to what has a base name that
	// matches one of these patterns, as with find -name.
	Names []string
	// From is the path that a Write copies, moves or links to, if any.
	From call.Word
	// Text is what a Write or Append stores, or the mode of a Chmod.
	Text call.Word
}

// Expand returns a change for each path on disk that the pattern matches, or
// the change itself if it has none.
func (c Change) Expand() []Change {
	if c.Pattern == "" {
		return []Change{c}
	}
	pattern := strings.ReplaceAll(c.Pattern, "[!", "[^")
	matches, _ := filepath.Glob(pattern) // the shell takes a malformed pattern for a name
	var changes []Change
	for _, match := range matches {
		if !hidden(pattern, match) {
			c.Path, c.Pattern = call.Word(match), ""
			changes = append(changes, c)
		}
	}
	return changes
}

// hidden reports whether a match has a leading dot that the pattern does not
// spell out. Shells leave such names alone.
func hidden(pattern, match string) bool {
	wanted, names := strings.Split(pattern, "/"), strings.Split(match, "/")
	for i := range min(len(wanted), len(names)) {
		if strings.HasPrefix(names[i], ".") && !strings.HasPrefix(strings.TrimPrefix(wanted[i], `\`), ".") {
			return true
		}
	}
	return false
}

// Reaches reports whether the change is to file itself, or to it as a part of a
// directory. File is absolute and clean, and the change has no pattern.
func (c Change) Reaches(file string) bool {
	rest, within := Below(string(c.Path), file)
	switch {
	case !within, rest != "" && !c.Recursive:
		return false
	case c.Names != nil:
		return matchesAny(c.Names, path.Base(file))
	case rest != "" && c.Op == Write:
		_, err := os.Lstat(path.Join(string(c.From), rest))
		_, absent := os.Lstat(file)
		return err == nil || c.Mirrors && absent == nil
	}
	return true
}

// Below returns the rest of file if it is dir or lies below it.
func Below(dir, file string) (rest string, ok bool) {
	if dir == file {
		return "", true
	}
	rest, ok = strings.CutPrefix(file, strings.TrimSuffix(dir, "/"))
	if !ok || !strings.HasPrefix(rest, "/") {
		return "", false
	}
	return rest[1:], true
}

func matchesAny(patterns []string, name string) bool {
	for _, pattern := range patterns {
		if ok, _ := path.Match(pattern, name); ok {
			return true
		}
	}
	return false
}

// Abs returns the clean path that a name means in dir.
func Abs(dir, name call.Word) call.Word {
	if !strings.HasPrefix(string(name), "/") && !strings.HasPrefix(string(name), call.Hole) {
		name = dir + "/" + name
	}
	if !name.Known() {
		return name // ".." must not swallow a hole
	}
	return call.Word(path.Clean(string(name)))
}

// At returns a change of the path that an argument names in dir.
func At(op Op, dir call.Word, arg call.Arg) Change {
	c := Change{Op: op, Path: Abs(dir, arg.Word), Text: call.Unknown}
	if arg.Pattern != "" {
		quoted := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(string(dir))
		if full := Abs(call.Word(quoted), arg.Pattern); full.Known() {
			c.Pattern = string(full)
		}
	}
	return c
}

// Redirection returns the change that a redirection makes.
func Redirection(w call.Write) Change {
	c := Change{Op: Write, Path: w.Path, Text: w.Text}
	if w.Append {
		c.Op = Append
	}
	if w.Pattern.Known() {
		c.Pattern = string(w.Pattern)
	}
	return c
}
