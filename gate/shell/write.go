package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

// recordWrites notes the files that a command opened for writing. Their text is
// what they gained between the files before it and the worlds after it.
func (in *interp) recordWrites(opened []opening, before *state.Store, after state.Worlds) {
	for _, o := range opened {
		if o.reads || isDevice(o.file) || in.readers[o.file] != nil {
			continue
		}
		w := call.Write{Path: hole.ToWord(o.file), Pattern: hole.ToWord(o.pattern), Append: o.appends, Text: call.Unknown, Guess: in.guess || in.blind(), Script: in.file}
		k := in.keys.Find(state.Paths, o.file)
		if len(after) == 1 && len(after[0].Files.Get(k)) == 1 {
			w.Text = hole.ToWord(appended(after[0].Files.Get(k)[0], before.Get(k)))
		}
		in.Spend(4 + len(w.Text)/256)
		if !in.writes[w] {
			put(&in.writes, w, true)
			in.result.Writes = append(in.result.Writes, w)
		}
	}
}

func isDevice(file string) bool {
	return strings.HasPrefix(file, "/dev/") && !strings.HasPrefix(file, "/dev/shm/")
}

// appended returns the text that a file has gained since it had one of some values.
func appended(v state.Value, old state.Slot) string {
	f, ok := v.(*state.File)
	if !ok || slices.Contains(old, v) && strings.HasSuffix(f.Text, hole.Unknown) {
		return hole.Unknown // more unknown text leaves such a value as it is
	}
	return f.Since(append(slices.Clip(old), unknownLines))
}

// targetPattern returns the target of a redirection as an absolute pattern, if
// it is a glob.
func (in *interp) targetPattern(pieces []piece) string {
	if word := flatten(pieces); !strings.ContainsAny(word, "*?[") {
		if glob := in.patternOf(word); glob != "" {
			return hole.Abs(pattern.QuoteMeta(in.dir(), 0), glob)
		}
		return ""
	}
	pieces = slices.Clone(pieces)
	for i, p := range pieces {
		if p.origin == fromParameter || p.origin == fromCommand {
			pieces[i].origin = fromLiteral
		}
	}
	if !isGlob(pieces) {
		return ""
	}
	return hole.Abs(pattern.QuoteMeta(in.dir(), 0), asPattern(pieces))
}
