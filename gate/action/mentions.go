package action

import (
	"strings"
	"unicode"
)

// Mentions returns the effects of the git and gh subcommands that are named in
// text which could not be parsed. The caller removes quotes and continuations.
// A subcommand counts anywhere after its program, since options, their values
// and redirections may stand between the two.
func Mentions(text string) Effect {
	var (
		may                  Effect
		git, gh, ghPR, ghAPI bool
	)
	apart := func(r rune) bool { return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text, apart) {
		if len(word) > 2 && strings.EqualFold(word[:2], "-f") && ghAPI { // a field attached to its flag
			word = word[2:]
		}
		switch word = strings.TrimLeft(word, "-"); { // as in ${x:-git}
		case word == "git":
			git = true
		case word == "gh":
			gh = true
		case gh && word == "pr":
			ghPR = true
		case gh && word == "api":
			ghAPI = true
		}
		if sub, dashed := strings.CutPrefix(word, "git-"); git || dashed {
			may |= gitMention(sub)
		}
		if ghPR {
			may |= prMention(word)
		}
		if ghAPI {
			may |= restMention(word) | possible(mutation(word, unknownValue())...)
		}
	}
	return may
}

func gitMention(word string) Effect {
	switch word {
	case "push", "send-pack":
		return Publish | Force | Lease | SkipHooks
	case "commit":
		return Record | SkipHooks
	case "merge", "pull":
		return SkipHooks
	}
	return 0
}

func prMention(word string) Effect {
	switch word {
	case "create", "new", "revert":
		return OpenDraft | OpenReady | SetPeople | SetTitle
	case "edit":
		return SetPeople | SetTitle
	case "ready":
		return MarkReady
	case "merge":
		return MergePR
	case "review":
		return JudgePR
	}
	return 0
}

func restMention(word string) Effect {
	switch word {
	case "pulls":
		return OpenDraft | OpenReady | SetTitle
	case "merge", "merge-async":
		return MergePR
	case "reviews":
		return JudgePR
	case "requested_reviewers", "assignee", "assignees":
		return SetPeople
	case "refs":
		return Publish | Force
	case "contents", "merges", "merge-upstream":
		return Publish
	}
	return 0
}
