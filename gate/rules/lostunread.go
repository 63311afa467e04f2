package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/saved"
)

// Unread stands in for the rule lost-work on text whose calls are not known, and goes
// by its words. If it may discard changes, all of the work tree's are saved.
func (w *Work) Unread(p *config.Policy, text string) []Finding {
	mode := p.Mode(config.RuleLostWork)
	if w.Finder == nil && !w.Late || mode == config.Off {
		return nil
	}
	const (
		verbs    = "reset checkout restore clean switch stash branch worktree"
		mostRead = 1000 // removals, each of which costs a look at the disk
	)
	discards, read := false, 0
	text = strings.NewReplacer("\\\n", "", `"`, "", "'", "", `\`, "").Replace(text)
	for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("\n;&|()`", r) }) {
		words := strings.Fields(piece)
		rm := slices.IndexFunc(words, func(word string) bool { return path.Base(word) == "rm" })
		discards = discards || rm >= 0 ||
			strings.Contains(piece, "git") && slices.ContainsFunc(words, func(word string) bool { return call.OneOf(word, verbs) })
		if rm < 0 || w.Late || read == mostRead {
			continue
		}
		read++
		if what := w.mayDelete(words[rm:]); what != "" {
			return []Finding{{
				Rule: Unclear, Ask: mode == config.Ask,
				What:    "Part of the command cannot be read, and it may break the rule lost-work: it may delete " + what + ".",
				Instead: "Write it in plainer shell, or run rm in a command of its own.",
			}}
		}
	}
	switch {
	case discards && w.Late:
		return []Finding{Unsaved(saved.ErrTooSlow)}
	case !discards || len(w.Repos) == 0:
		return nil
	}
	loss := w.begin()
	k := loss.In(w.Repos[0]).Maybe(true)
	k.Overwrite(action.Overwrite{Files: action.AllFiles, Index: true}, false)
	k.Untracked(nil, false)
	return w.schedule(loss)
}

// mayDelete is [Work.beyondSaving] for the bare words of a call to rm.
func (w *Work) mayDelete(words []string) string {
	c := call.Call{Dir: call.Word(w.Dir)}
	home := w.Finder.Env.Get("HOME")
	for _, word := range words {
		first, rest, _ := strings.Cut(word, "/")
		if call.OneOf(first, "~ $HOME ${HOME}") && home != "" {
			word = path.Join(home, rest)
		}
		arg := call.Arg{Word: call.Word(word)}
		if strings.Contains(word, "*") {
			arg.Pattern = arg.Word
		}
		c.Args = append(c.Args, arg)
	}
	for _, change := range deletions(c) {
		if what := w.beyondSaving(c, change); what != "" {
			return what
		}
	}
	return ""
}
