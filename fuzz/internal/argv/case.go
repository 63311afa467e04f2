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
	"github.com/shgate/shgate/oracle/realtool"
)

// A Case is one call and what surrounds it. It starts in the work tree of
// [realtool.Lab].
//
// Text between « and » is given to the real tool but hidden from the gate,
// which must not need it. Text between ‹ and › is hidden too, and the gate must
// say that it needs it. An argument that is only «» is an unquoted expansion of
// nothing. A call to sh or bash stands for text that the gate cannot parse.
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
	// Loose says that what is hidden was chosen blindly, so that the gate need not
	// be right: it must only stay as right as Confirmed has it.
	Loose bool `json:"loose,omitempty"`
	// In, if set, is a start with work to lose, and what is lost is compared too.
	In realtool.Start `json:"in,omitempty"`
	// Inspect is a directory whose git configuration is compared too.
	Inspect string `json:"inspect,omitempty"`
	// Twin is another spelling of Argv. If it does the same, it must respell the same.
	Twin []string `json:"twin,omitempty"`
	// Tool holds the name and arguments of a call to an MCP tool that does what Argv
	// does. The gate is given that instead.
	Tool []string `json:"tool,omitempty"`
	// Failing names a method of the gate's lookup that fails for the last call.
	Failing string `json:"failing,omitempty"`
	// Confirmed is set for an [Input].
	Confirmed *Confirmation `json:"confirmed,omitempty"`
}

// String returns the case as a shell command.
func (c Case) String() string {
	var steps []string
	if c.In != "" {
		steps = append(steps, ": in the lab's "+string(c.In)+" state")
	}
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
	if c.Tool != nil {
		last += " # as the tool " + shellWords(c.Tool...)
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

// vanishing is an argument that the real tool does not get.
const vanishing = "«»"

func allShown(texts []string) (out []string) {
	for _, text := range texts {
		if text != vanishing {
			out = append(out, shown(text))
		}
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
