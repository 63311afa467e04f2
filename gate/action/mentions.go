package action

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/shgate/shgate/gate/call"
)

// Mentions returns the effects that text which could not be parsed gives reason
// to expect. A call that stands there in plain words is read as any other. Of
// the rest, a subcommand counts anywhere after its program, and an option that
// forces or skips counts anywhere at all.
func Mentions(text string) Effect {
	whole := Unquoted(text)
	var may Effect
	rest := whole
	if !changesCalls(whole) {
		may, rest = plainCalls(text)
		rest = Unquoted(rest)
	}
	return may | named(rest)&^((Force|Lease|SkipHooks)&^suggested(whole))
}

// Spells returns the certain effects of the calls that stand in text in plain
// words, outside comment lines.
func Spells(text string) (effects Effect) {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for statement := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune("\n;&|(){}`", r) }) {
			args := plainWords(statement, "")
			if args == nil {
				continue
			}
			actions, _ := new(Reader).Read(call.Call{Args: args, Dir: call.Unknown, Stdin: call.Unknown}) // nothing is looked up
			for _, a := range actions {
				effects |= a.Effects()
			}
		}
	}
	return effects
}

// Unquoted returns text without its quotes and continuations, and then again as
// printf and $'...' read it.
func Unquoted(text string) string {
	return strings.NewReplacer("\\\r\n", "", "\\\n", "", `\`, "", `"`, "", `'`, "", call.Hole, "").Replace(text) +
		"\n" + strings.NewReplacer(`\n`, " ", `\t`, " ").Replace(text)
}

// tokens splits text at all but letters, digits, "_", "-" and the bytes to keep.
func tokens(text, keep string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool {
		return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(keep, r)
	})
}

// changesCalls reports whether text may make a call do more than its own words say.
func changesCalls(text string) bool {
	for word := range tokens(text, "") {
		if call.OneOf(word, "alias config function eval") || HookVariable(word) || strings.HasPrefix(word, "GIT_CONFIG") {
			return true
		}
	}
	return strings.Contains(text, "()")
}

// plainCalls reads the git and gh calls that start a statement and expand
// nothing. It returns their effects, and the text without their arguments.
func plainCalls(text string) (may Effect, rest string) {
	var out strings.Builder
	var reader Reader
	deleted := false
	for text != "" {
		end := strings.IndexAny(text, "\n;&|(")
		if end < 0 {
			end = len(text)
		}
		statement, after := text[:end], text[end:]
		args := plainWords(statement, after)
		if args != nil && !strings.HasSuffix(out.String(), "=(") && !strings.HasSuffix(out.String(), "\\\n") {
			actions, _ := reader.Read(call.Call{Args: args, Dir: call.Unknown, Stdin: call.Unknown}) // nothing is looked up
			// Quotes that seem to make the call invalid may belong to the text around it.
			misread := actions == nil && strings.ContainsAny(statement, `"'`)
			if !misread && !slices.ContainsFunc(actions, runsText) {
				statement = string(args[0].Word)
			}
			for _, a := range actions {
				may |= possible(a)
				if p, ok := a.(Push); ok {
					// With no refspec, the configuration of a repository that is not known decides.
					may |= when(deleted || len(p.Refspecs) == 0, Force)
					deleted = deleted || p.Deletes()
				}
			}
		}
		separator := after[:min(1, len(after))]
		out.WriteString(statement + separator)
		text = after[len(separator):]
	}
	return may, out.String()
}

func runsText(a Action) bool {
	_, ok := a.(Shell)
	return ok
}

// plainWords returns the words of a statement that is a whole call to git or gh,
// with no expansion and no input. After is the text that follows it.
func plainWords(statement, after string) []call.Arg {
	first, rest, _ := strings.Cut(strings.TrimSpace(statement), " ")
	if call.OneOf(first, "if then else do and or not begin ! {") {
		statement = rest
		first, _, _ = strings.Cut(strings.TrimSpace(rest), " ")
	}
	if first != "git" && first != "gh" || strings.HasPrefix(after, "&>") || strings.HasPrefix(after, "(") ||
		strings.ContainsAny(statement, "$`\\{})<>*?[@"+call.Hole) || strings.Contains(statement, "--input") {
		return nil
	}
	args, ok := splitAlias(call.Word(statement), true)
	if !ok {
		return nil
	}
	return args
}

// suggested returns those of [Force], [Lease] and [SkipHooks] that some word of
// the text would bring about.
func suggested(text string) Effect {
	// An escape or a joined expansion can spell an option that no word shows.
	for _, spelling := range [...]string{`\x`, `\0`, `\1`, `\5`, `\u`, "-$", "-{", "-`", "=-\n", "=-;", "=- "} {
		if strings.Contains(text, spelling) {
			return Force | Lease | SkipHooks
		}
	}
	may := when(strings.Contains(text, "push\n"), Force) // with no refspec, as in [plainCalls]
	for word := range tokens(text+defaults(text), "+") {
		if strings.HasPrefix(word, "+") {
			may |= Force
		}
		lower := strings.ToLower(word)
		switch {
		case strings.HasPrefix(word, "--force-w"):
			may |= Lease
		case strings.HasPrefix(word, "--for"), lower == "force", lower == "mirror", len(word) > 2 && strings.HasPrefix("--mirror", word):
			may |= Force
		case strings.HasPrefix(word, "--no-v"), lower == "hookspath", lower == "hook", HookVariable(word):
			may |= SkipHooks
		case word == "--rebase" || word == "REBASE" || word == "stack":
			may |= Lease
		case len(word) > 1 && word[0] == '-' && word[1] != '-':
			may |= when(strings.Contains(word, "f"), Force) | when(strings.Contains(word, "n"), SkipHooks)
		}
	}
	return may
}

// defaults returns the start of the value in each ${name:-value} and its like, whose
// operator would else read as a part of it.
func defaults(text string) string {
	var values strings.Builder
	for _, rest := range strings.Split(text, "${")[1:] {
		rest = strings.TrimPrefix(strings.TrimLeft(rest, wordBytes), ":")
		if value, _, _ := strings.Cut(rest, "}"); value != "" {
			values.WriteString(" " + value[1:])
		}
	}
	return values.String()
}

// named returns all that the subcommands in text can do.
func named(text string) Effect {
	var (
		may                           Effect
		git, gh, pr, api, stack, repo bool
	)
	for word := range tokens(text, "") {
		if len(word) > 2 && strings.EqualFold(word[:2], "-f") && api { // a field attached to its flag
			word = word[2:]
		}
		word = strings.TrimLeft(word, "-") // as in ${x:-git}
		git, gh = git || word == "git", gh || word == "gh"
		pr, api = pr || gh && word == "pr", api || gh && word == "api"
		stack, repo = stack || gh && word == "stack", repo || gh && word == "repo"
		if sub, dashed := strings.CutPrefix(word, "git-"); git || dashed {
			may |= gitMention(sub)
		}
		may |= when(pr, prMention(word)) | when(stack, stackMention(word)) | when(repo, repoMention(word))
		if api {
			may |= apiMention(word)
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
	case "merge", "pull", "am", "rebase", "cherry-pick", "revert", "config":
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
		return MergePR | Publish
	case "close": // either may delete the branch
		return Publish
	case "review":
		return JudgePR
	case "update-branch":
		return Lease
	}
	return 0
}

func stackMention(word string) Effect {
	switch word {
	case "push", "sync":
		return Publish | Lease | SkipHooks
	case "submit":
		return Publish | OpenDraft | OpenReady | MarkReady | SkipHooks
	case "link":
		return MarkReady
	case "merge":
		return MergePR
	}
	return 0
}

func repoMention(word string) Effect {
	return when(word == "sync", Publish|Force) | when(word == "push", Publish|SkipHooks)
}

// apiMentions returns all that the endpoints and mutations in text can do.
func apiMentions(text string) Effect {
	var may Effect
	for word := range tokens(text, "") {
		may |= apiMention(word)
	}
	return may
}

func apiMention(word string) Effect {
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
	case "protection", "rename", "rulesets":
		return Administer
	}
	return possible(mutation(word, unknownValue())...)
}
