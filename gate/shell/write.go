package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"github.com/shgate/shgate/gate/call"
)

// recordWrites notes the files that a command opened for writing. Their text is
// what they gained between the files before it and the worlds after it.
func (in *interp) recordWrites(opened []opening, before *store, after worlds) {
	for _, o := range opened {
		if o.file == "" || o.reads || isDevice(o.file) || in.readers[o.file] != nil {
			continue
		}
		w := call.Write{Path: toWord(o.file), Pattern: toWord(o.pattern), Append: o.appends, Text: call.Unknown, Guess: in.guess, Script: in.file}
		k := in.find(paths, o.file)
		if len(after) == 1 && len(after[0].files.get(k)) == 1 {
			w.Text = toWord(appended(after[0].files.get(k)[0], before.get(k)))
		}
		in.spend(4 + len(w.Text)/256)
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
func appended(v *value, old slot) string {
	if v == nil || slices.Contains(old, v) && strings.HasSuffix(v.text, unknown) {
		return unknown // more unknown text leaves such a value as it is
	}
	var parts []string
	for ; v != nil && v != unknownLines && !slices.Contains(old, v); v = v.prev {
		parts = append(parts, v.text)
	}
	slices.Reverse(parts)
	return strings.Join(parts, "")
}

// targetPattern returns the target of a redirection as an absolute pattern, if
// it is a glob.
func (in *interp) targetPattern(pieces []piece) string {
	if !strings.ContainsAny(flatten(pieces), "*?[") {
		return ""
	}
	pieces = slices.Clone(pieces)
	for i, p := range pieces {
		if p.role == variable || p.role == printed {
			pieces[i].role = typed
		}
	}
	if _, ok := globbed(pieces); !ok {
		return ""
	}
	return absolute(pattern.QuoteMeta(in.dir(), 0), asPattern(pieces))
}
