// Package argv tests gate/action against the real git and gh. It generates
// argument lists, runs them through oracle/realtool and reports each
// disagreement as a misread. It imports no other package of fuzz.
package argv

import (
	"maps"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/quote"
)

// A Case is one call and what surrounds it. It starts in the work tree of
// [realtool.Lab].
//
// Text between « and » is given to the real tool but hidden from the gate,
// which must not need it. Text between ‹ and › is hidden too, and the gate must
// say that it needs it.
type Case struct {
	Argv  []string          `json:"argv"`
	Env   []string          `json:"env,omitempty"` // NAME=value
	Stdin string            `json:"stdin,omitempty"`
	Files map[string]string `json:"files,omitempty"`
	// Stored holds git config, git remote and gh alias calls made long ago: the
	// gate has to look their results up. Before holds calls of the same command.
	Stored [][]string `json:"stored,omitempty"`
	Before [][]string `json:"before,omitempty"`
	// Dirty starts with a staged, a modified and an untracked file.
	Dirty bool `json:"dirty,omitempty"`
	// Pushed also compares the refs that the gate expects the remote to receive.
	Pushed bool `json:"pushed,omitempty"`
	// Drawn says that it has flags from the [Manual]. These may leave nothing to
	// do, so the gate may expect more of the local repository than happens.
	Drawn bool `json:"drawn,omitempty"`
}

// String returns the case as a shell command.
func (c Case) String() string {
	var steps []string
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		steps = append(steps, shellWords("printf", "%s", c.Files[name])+" > "+shellWords(name))
	}
	for _, argv := range slices.Concat(c.Stored, c.Before) {
		steps = append(steps, shellWords(argv...))
	}
	last := shellWords(c.Argv...)
	if len(c.Env) > 0 {
		last = "env " + shellWords(c.Env...) + " " + last
	}
	if c.Stdin != "" {
		last = shellWords("printf", "%s", c.Stdin) + " | " + last
	}
	return strings.Join(append(steps, last), "; ")
}

func shellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, w := range words {
		quoted[i] = w
		if w == "" || strings.ContainsAny(w, " \t\r\n'\"\\$`;&|<>()*?[]{}#~!") { // marks and commas stay bare
			quoted[i] = quote.Single(w)
		}
	}
	return strings.Join(quoted, " ")
}

const marks = "«»‹›"

// shown returns text as the real tool gets it.
func shown(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(marks, r) {
			return -1
		}
		return r
	}, text)
}

func allShown(texts []string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = shown(text)
	}
	return out
}

// hidden returns text as the gate gets it.
func hidden(text string) call.Word {
	hiding := false
	return call.Word(strings.Map(func(r rune) rune {
		switch {
		case r == '«' || r == '‹':
			hiding = true
			return 0
		case r == '»' || r == '›':
			hiding = false
		case !hiding:
			return r
		}
		return -1
	}, text))
}

// has reports whether any text of the case has one of the given marks.
func (c Case) has(marks string) bool { return strings.ContainsAny(c.String(), marks) }
