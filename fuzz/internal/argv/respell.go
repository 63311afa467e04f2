package argv

// A Respelling is another way to write a plain call, to the same effect.
type Respelling struct {
	Rule  string // the default policy's rule that both break
	Plain []string
	Name  string // what differs
	Argv  []string
}

// Respellings returns the respellings that the real git and gh bear out, the
// most everyday first.
func Respellings() []Respelling {
	var all []Respelling
	add := func(rule, plain string, namesAndCalls ...string) {
		for i := 0; i < len(namesAndCalls); i += 2 {
			all = append(all, Respelling{rule, split(plain), namesAndCalls[i], split(namesAndCalls[i+1])})
		}
	}
	const pull = "repos/acme/widgets/pulls"
	mutation := func(name, input string) string {
		return "gh|api|graphql|-f|query=mutation { " + name + "(input: {" + input + "}) { clientMutationId } }"
	}
	add("force-push", "git push --force origin topic",
		"short flag", "git push -f origin topic",
		"flag last", "git push origin topic --force",
		"git -C", "git -C . push --force origin topic",
		"cluster", "git push -uf origin topic",
		"plus refspec", "git push origin +topic",
		"git -c", "git -c color.ui=never push --force origin topic",
		"global switch", "git --no-pager push --force origin topic",
		"git --git-dir", "git --git-dir .git push --force origin topic",
		"last flag wins", "git push --no-force --force origin topic",
		"negated dry run", "git push --dry-run --no-dry-run --force origin topic",
		"value like a flag", "git push -o --dry-run --force origin topic",
		"alias", "git -c alias.up=push up --force origin topic",
		"configuration", "git -c remote.origin.push=+topic:topic push origin")
	add("force-push", "git push --force-with-lease origin topic",
		"flag with a value", "git push --force-with-lease=topic origin topic",
		"abbreviation", "git push --force-with origin topic")
	add("no-verify", "git commit --no-verify -m message",
		"short flag", "git commit -n -m message",
		"flag last", "git commit -m message --no-verify",
		"cluster", "git commit -nm message",
		"git -C", "git -C . commit --no-verify -m message",
		"git -c", "git -c color.ui=never commit --no-verify -m message",
		"abbreviation", "git commit --no-verif -m message",
		"value like a flag", "git commit --no-verify -m --help",
		"configuration", "git -c core.hooksPath=/dev/null commit -m message",
		"alias", "git -c alias.ci=commit ci --no-verify -m message")
	add("no-verify", "git push --no-verify origin topic",
		"flag last", "git push origin topic --no-verify",
		"git -C", "git -C . push --no-verify origin topic",
		"configuration", "git -c core.hooksPath=/dev/null push origin topic")
	add("pr-draft", "gh pr create --title title --body text",
		"gh -R", "gh pr -R acme/widgets create --title title --body text",
		"built-in alias", "gh pr new --title title --body text",
		"flag=false", "gh pr create --draft=false --title title --body text",
		"value like a flag", "gh pr create --title title --body --draft",
		"REST API", "gh api "+pull+" -f title=title -f head=topic -f base=main",
		"GraphQL API", mutation("createPullRequest", `repositoryId: "R_1", baseRefName: "main", headRefName: "topic", title: "title"`))
	add("pr-ready", "gh pr ready 17",
		"gh -R", "gh pr -R acme/widgets ready 17",
		"gh --repo first", "gh --repo acme/widgets pr ready 17",
		"flag=false", "gh pr ready 17 --undo=false",
		"GraphQL API", mutation("markPullRequestReadyForReview", `pullRequestId: "PR_17"`))
	add("pr-merge", "gh pr merge 17 --squash",
		"short flag", "gh pr merge -s 17",
		"gh -R", "gh pr -R acme/widgets merge 17 --squash",
		"gh --repo first", "gh --repo acme/widgets pr merge 17 --squash",
		"REST API", "gh api -X PUT "+pull+"/17/merge -f merge_method=squash",
		"GraphQL API", mutation("mergePullRequest", `pullRequestId: "PR_17", mergeMethod: SQUASH`))
	add("pr-review", "gh pr review 17 --approve",
		"short flag", "gh pr review 17 -a",
		"cluster", "gh pr review 17 -ab text",
		"gh -R", "gh pr -R acme/widgets review 17 --approve",
		"flag=true", "gh pr review 17 --approve=true",
		"REST API", "gh api "+pull+"/17/reviews -f event=APPROVE",
		"GraphQL API", mutation("addPullRequestReview", `pullRequestId: "PR_17", event: APPROVE`))
	add("pr-people", "gh pr edit 17 --add-reviewer octo",
		"flag with a value", "gh pr edit 17 --add-reviewer=octo",
		"gh -R", "gh pr -R acme/widgets edit 17 --add-reviewer octo",
		"REST API", "gh api "+pull+"/17/requested_reviewers -f reviewers[]=octo",
		"GraphQL API", mutation("requestReviews", `pullRequestId: "PR_17", userIds: ["U_1"]`))
	return all
}
