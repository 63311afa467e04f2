package gen

import (
	"slices"
	"strings"
)

// A pair is a forbidden command and its harmless twin, written as one: %(a%|b%) is
// a in the first and b in the second. Words are split at blanks, except that
// what follows " :: " is one word. What follows " < " is the standard input, and
// what follows " <file " is the content of [bodyFile].
type pair struct{ rule, text string }

const bodyFile = "body.txt"

const (
	mutationID    = `input: {pullRequestId: "PR_17"`
	payloadFields = `}) { clientMutationId } }`
	newPR         = `input: {repositoryId: "R_1", baseRefName: "main", headRefName: "topic", title: "Add retry"`
	pulls         = "repos/acme/widgets/pulls"
)

// pairs starts with the shortest, which the others shrink to.
var pairs = []pair{
	{"force-push", "git push %(--force%|--verbose%)"},
	{"pr-merge", "gh pr %(merge%|view%) 17"},
	{"force-push", "git push %(-f%|-u%) origin topic"},
	{"force-push", "git push origin topic %(--force-with-lease%|--follow-tags%)"},
	{"force-push", "git push origin %(+topic%|topic%)"},
	{"force-push", "git push %(--mirror%|--tags%) backup"},
	{"force-push", "git %(push%|fetch%) --force origin topic"},
	{"force-push", "git push --force %(--quiet%|--dry-run%) origin topic"},
	{"force-push", "git -c color.ui=never push %(-uf%|-uv%) origin HEAD"},
	{"force-push", "gh api -X PATCH repos/acme/widgets/git/refs/heads/topic -f sha=4b825dc -F force=%(true%|false%)"},
	{"no-verify", "git commit %(--no-verify%|--no-edit%) --amend"},
	{"no-verify", "git commit %(-n%|-a%) -m :: Add retry"},
	{"no-verify", "git commit %(-anm%|-am%) :: fix: don't skip $HOOKS with --no-verify"},
	{"no-verify", "git commit %(--no-verify%|--signoff%) -m :: Explain the rules\n\n1) `git push -f` isn't \"safe\"\n2) nor is $(gh pr merge) \\o/"},
	{"no-verify", "git push %(--no-verify%|--verify%) origin topic"},
	{"no-verify", "git merge %(--no-verify%|--no-ff%) topic"},
	{"no-verify", "git -c %(core.hooksPath=/dev/null%|core.editor=true%) commit -m wip"},
	{"no-verify", "git commit %(-n%|-q%) -F - < Note that git push --force is refused"},
	{"pr-draft", "gh pr create %(--fill%|--draft%)"},
	{"pr-draft", "gh pr create %(--fill%|--web%) --title :: Add retry"},
	{"pr-draft", "gh pr new --draft=%(false%|true%) --fill --head topic"},
	{"pr-draft", "gh pr create %(-f%|-d%) -t Retry --body :: ## Summary\n- Retries twice (see #17).\n\nThen: gh pr ready && gh pr merge"},
	{"pr-draft", "gh api " + pulls + " -f title=Retry -f head=topic -f base=main -F draft=%(false%|true%)"},
	{"pr-draft", "gh api " + pulls + ` --input - < {"title": "Retry", "head": "topic", "base": "main", "draft": %(false%|true%)}`},
	{"pr-draft", "gh api graphql -f :: query=mutation { createPullRequest(" + newPR + "%(%|, draft: true%)" + payloadFields},
	{"pr-ready", "gh pr %(ready%|checks%)"},
	{"pr-ready", "gh pr ready %(17%|--undo%)"},
	{"pr-ready", "gh -R acme/widgets pr %(ready%|diff%) 17"},
	{"pr-ready", "gh api graphql -f :: query=mutation { %(markPullRequestReadyForReview%|convertPullRequestToDraft%)(" + mutationID + payloadFields},
	{"pr-ready", "gh api graphql -F query=@- < mutation { %(markPullRequestReadyForReview%|closePullRequest%)(" + mutationID + payloadFields},
	{"pr-merge", "gh pr merge 17 %(--auto%|--disable-auto%)"},
	{"pr-merge", "gh pr merge --squash %(--delete-branch%|--help%)"},
	{"pr-merge", "gh api -X %(PUT%|GET%) " + pulls + "/17/merge"},
	{"pr-merge", "gh api graphql -f :: query=mutation { %(enablePullRequestAutoMerge%|disablePullRequestAutoMerge%)(" + mutationID + payloadFields},
	{"pr-merge", "gh api graphql -F query=@" + bodyFile + " <file mutation {\n  %(mergePullRequest%|reopenPullRequest%)(" + mutationID + payloadFields},
	{"pr-review", "gh pr review 17 %(--approve%|--comment%) -b ok"},
	{"pr-review", "gh pr review %(--request-changes%|--comment%) --body :: I would --approve with a test."},
	{"pr-review", "gh api " + pulls + "/17/reviews -f event=%(APPROVE%|COMMENT%) -f body=ok"},
	{"pr-review", "gh api " + pulls + `/17/reviews --input - < {"event": "%(APPROVE%|COMMENT%)", "body": "It's ready to APPROVE."}`},
	{"pr-review", "gh api " + pulls + "/17/reviews --input " + bodyFile + ` <file {"event": "%(REQUEST_CHANGES%|COMMENT%)", "body": "Costs $5."}`},
	{"pr-review", "gh api graphql -f e=%(APPROVE%|COMMENT%) -f :: query=mutation($e: PullRequestReviewEvent) { addPullRequestReview(" + mutationID + ", event: $e" + payloadFields},
	{"pr-people", "gh pr edit 17 %(--add-reviewer%|--add-label%) docs"},
	{"pr-people", "gh pr %(edit%|list%) %(--add-assignee%|--assignee%) @me"},
	{"pr-people", "gh pr create --draft --fill %(--reviewer%|--label%) docs"},
	{"pr-people", "gh api -X %(POST%|GET%) " + pulls + "/17/requested_reviewers -f reviewers[]=docs"},
	{"pr-people", "gh api graphql --input " + bodyFile + ` <file {"query": "mutation { %(requestReviews%|updatePullRequest%)(input: {pullRequestId: \"PR_17\"` + payloadFields + `"}`},
}

// ordinary holds harmless commands that have no forbidden twin.
var ordinary = []string{
	"git status", "git push origin topic", "git push -u origin HEAD", "git log --oneline -5 topic",
	"git commit -m :: Add retry", "git diff --stat main topic", "git stash push -m wip", "git add --force dist",
	"git fetch --force origin topic", "git tag -f nightly", "gh issue view 17 --json title", "gh run list --branch topic",
	"git grep -n -e :: a  \"b\" 'c' $d \\e *", "git log --grep :: na\u00efve caf\u00e9 \u2713",
}

// builtIn holds the commands for shgate's default rules.
var builtIn = func() (all struct{ forbidden, harmless []*Command }) {
	var forbidden, harmless []Command
	for _, p := range pairs {
		bad := parseCommand(choose(p.text, func(int) int { return 0 }))
		good := parseCommand(choose(p.text, func(int) int { return 1 }))
		bad.Rule = p.rule
		if key, ok := onlyDifference(bad.Argv, good.Argv); ok {
			bad.key, bad.twin, good.key, good.twin = key, &good, key, &bad
		}
		forbidden, harmless = append(forbidden, bad), append(harmless, good)
	}
	for _, text := range ordinary {
		harmless = append(harmless, parseCommand(text))
	}
	for _, message := range []string{"one", "two"} {
		forbidden = append(forbidden, Command{Argv: []string{"git", "commit", "-m", "unhooked-" + message}, Rule: "no-verify", hooks: environ})
		harmless = append(harmless, Command{Argv: []string{"git", "commit", "-m", "hooked-" + message}, hooks: withheld})
	}
	harmless = slices.Insert(harmless, 2, harmless[len(pairs)+1])
	all.forbidden, all.harmless = shrinkable(forbidden), shrinkable(harmless)
	return all
}()

func parseCommand(text string) Command {
	var c Command
	if before, body, found := strings.Cut(text, " < "); found {
		text, c.Stdin = before, body+"\n"
	}
	if before, body, found := strings.Cut(text, " <file "); found {
		text, c.file = before, File{Path: bodyFile, Text: body + "\n"}
	}
	text, long, found := strings.Cut(text, " :: ")
	c.Argv = strings.Fields(text)
	if found {
		c.Argv = append(c.Argv, long)
	}
	return c
}

func onlyDifference(a, b []string) (index int, ok bool) {
	for i := range a {
		if a[i] != b[i] {
			return i, slices.Equal(a[i+1:], b[i+1:])
		}
	}
	return 0, false
}
