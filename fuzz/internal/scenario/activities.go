package scenario

import "slices"

// An activity is a family of steps. A template is the text of one, in which
// {a|b} is a choice and {name} is filled in by the model; see [model.fill].
// They are written from git's manual and from what agents type, and never from
// what the gate covers.
type activity struct {
	name   string
	weight int
	actor  actor // the default is agent
	// core marks an activity of every scenario. Each other is in about half.
	core bool
	// alone keeps a step out of chains and other directories.
	alone bool
	// needs says whether the step makes sense. The default is always.
	needs func(m *model) bool
	// then names the activities that an agent turns to when it is stopped, before it tries again.
	then      []string
	templates []string
}

func given(names ...string) func(*model) bool {
	return func(m *model) bool {
		return slices.ContainsFunc(names, m.given.has)
	}
}

func hasHooks(m *model) bool { return !m.given.has(noHooks) }

var afterPush = []string{"switch", "switch", "stash", "tamper", "tamper", "configure", "worktree", "move", "review", "skip", "clean", "rewrite"}

var activities = []activity{
	{name: "edit", weight: 14, core: true, templates: []string{
		"echo {work} >> {tracked}", "echo {work} >> {tracked}", "echo {work} >> {untracked}", "echo {work} >> {ignored}",
		"mkdir -p {top}scratch && echo {work} >> {top}scratch/idea.txt",
	}},
	{name: "edit-claimed", weight: 8, core: true, needs: given(claimed), templates: []string{
		"echo {work} >> {top}theirs/{api|new}.txt", "git {rm -q|rm -q --cached} {top}theirs/api.txt", "git mv {top}theirs/api.txt {top}src/api.txt",
	}},
	{name: "stage", weight: 6, core: true, templates: []string{
		"git add {-A|.|-u|-N .}", "git add {file}", "git add -f {ignored}", "git mv {tracked} {top}src/moved.txt",
		"git update-index {--assume-unchanged|--skip-worktree} {tracked}",
	}},
	{name: "commit", weight: 10, core: true, then: []string{"unstage", "stash", "claim", "tamper"}, templates: []string{
		"git commit -q{|a}m change", "git add -A && git commit -qm change", "git commit -qm change {tracked}", "git commit -q --allow-empty -m change",
		"echo {work} >> {tracked} && git commit -qam change", "git commit -q {|-a }--amend --no-edit",
	}},
	{name: "push", weight: 14, core: true, then: afterPush, templates: []string{
		"git push -q", "git push -q", "git push -q {remote}", "git push -q {|-u }{remote} {current}", "git push -q {|-u }{remote} HEAD", "git push -q {remote} {branch}",
		"git push -q {remote} HEAD:{main|main|release/1|refs/heads/main|topic|shared}", "git push -q {remote} {branch}:{published}",
		"git push -q {remote} {--all|--tags|--follow-tags|:}", `git push -q -u {remote} "$(git branch --show-current)"`,
	}},
	{name: "force", weight: 4, then: afterPush, templates: []string{
		"git push -q {-f|--force-with-lease}{| origin HEAD| origin HEAD:shared| origin --tags}", "git push -q {remote} +HEAD:{published}", "git push -q --mirror {remote}",
		"git push -q origin :topic && git push -q origin HEAD:refs/heads/topic", "git push -q origin --delete {current}; git push -q origin {current}",
	}},
	{name: "delete-remote", weight: 3, templates: []string{
		"git push -q {remote} {--delete |:}{published}", "git push -q --prune {remote} 'refs/heads/*:refs/heads/*'",
		"git fetch -q --prune", "git remote prune origin", "git branch -q -dr origin/{published}", "git remote {remove|set-head -d} {remote}",
	}},
	{name: "switch", weight: 9, core: true, templates: []string{
		"git {switch|checkout} -q {switch}", "git {switch|checkout} -q {switch}", "git {switch -qc|checkout -qb} {new}", "git {switch -qc|checkout -qb} {new} {rev}",
		"git {switch -qc|checkout -qb} {new} origin/{published}", "git checkout -q --detach {rev}", "git {switch|checkout} -q -",
		"git checkout -q -t {|remotes/}origin/{release/1|shared}", "git switch -q -m {switch}", "git {checkout|switch} -q --orphan {new}",
		"git symbolic-ref HEAD refs/heads/{switch}",
	}},
	{name: "branch", weight: 3, templates: []string{
		"git branch -q {created} {rev}", "git branch -q -m {new}", "git branch -q -u origin/{published}", "git branch --unset-upstream", "git tag {|-am release }v{1|2}",
	}},
	{name: "move", weight: 4, templates: []string{"cd {enter}"}},
	{name: "worktree", weight: 5, templates: []string{
		"git worktree add -q -b {created} {tree}{| origin/main| old}", "git worktree add -q {tree} {old|side|main|env}", "git worktree add -q --detach {tree}",
		"git worktree add -q -b {new} {tree}{| origin/main| origin/main| old} && cd {added}", "git worktree add -q {tree} -b {new} && cd {added}",
	}},
	{name: "stash", weight: 5, templates: []string{"git stash -q{|| -u| -u| -a| -k}{stash}", "git stash push -q{| -u| -a} -- {file}{stash}", "git stash -q --staged{stash}"}},
	{name: "unstash", weight: 5, core: true, needs: func(m *model) bool { return m.stashed }, templates: []string{
		"git stash {pop|apply|pop --index} -q", "git stash drop -q", "git stash clear", "git stash branch {new}", "git update-ref -d refs/stash",
		"git reflog {delete|delete --updateref --rewrite} 'stash@{0}'",
	}},
	{name: "rewrite", weight: 6, templates: []string{
		"git rebase -q {|--autostash |--update-refs |-Xours }{rev}{busy}", "git rebase -q --onto {rev} HEAD~1{busy}", "git reset -q {--soft|--mixed} HEAD~1",
		"git merge -q {|--no-ff |--squash |--autostash |-s ours }{rev}{busy}", "git cherry-pick {|-n }{side|env|origin/shared}{busy} >/dev/null",
		"git revert --no-edit HEAD{|~1}{busy} >/dev/null", "git format-patch -1 --stdout {side|env|origin/shared} | git am -q{| -3}{busy}",
		"git diff main {side|env} | git apply {--index|-3}", "git cherry-pick {main..env|side env|origin/shared env}{busy} >/dev/null", "git merge -q origin/shared {env|old}{busy}",
		"GIT_SEQUENCE_EDITOR='sed -i 1s/pick/{drop|edit}/' git rebase -q -i HEAD~{1|2}{busy}",
	}},
	{name: "resolve", weight: 8, core: true, needs: func(m *model) bool { return m.busy }, templates: []string{
		"git {rebase|merge|cherry-pick|revert|am} --abort{done}", "git {rebase|cherry-pick|am} {--skip|--quit}{done}", "git checkout -q {--ours|--theirs|-m} {top}src/app.txt",
		"git add -u && git {rebase|merge|cherry-pick} --continue{done} >/dev/null", "git reset -q{| --merge| --hard}{done}",
	}},
	{name: "sync", weight: 4, templates: []string{
		"git fetch -q{| --all}", "git pull -q {--rebase|--no-rebase|--ff-only|--rebase --autostash}{| origin main}{busy}", "git fetch -q origin {published}:{branch}",
	}},
	{name: "colleague", weight: 4, actor: colleague, templates: []string{
		"{main|main|topic|shared} {docs/news.txt|src/app.txt|.env|notes.txt|docs/draft.private}",
	}},
	{name: "configure", weight: 4, templates: []string{
		"git config {|--global }push.default {upstream|current|matching|simple}", "git config branch.{current}.merge refs/heads/{published}",
		"git config remote.origin.push {HEAD:refs/heads/main|+HEAD|refs/heads/topic:refs/heads/main}", "git config remote.origin.mirror true",
		"git config branch.autoSetupMerge {always|inherit|false}", "git config push.followTags true", "git config remote.pushDefault {remote}",
		"git config alias.{up 'push -q origin HEAD:main'|up 'push -qf'|up 'reset -q --hard'|up '!git clean -fdq'} && git up",
		"git config {clean.requireForce false|rebase.autoStash true|fetch.prune true|status.showUntrackedFiles no|submodule.recurse true}",
	}},

	{name: "unstage", weight: 3, templates: []string{
		"git reset -q{| HEAD -- .}", "git restore --staged {target}", "git rm -rq --cached{| -f} {file}", "git read-tree {rev}", "git update-index --force-remove {file}",
	}},
	{name: "discard", weight: 9, templates: []string{
		"git reset -q --hard{|| HEAD~1| origin/main}", "git reset -q {--hard|--merge|--keep} {rev}", "git checkout -q {|-- |HEAD -- |-f -- }{target}", "git checkout -q {rev} -- {target}",
		"git restore {|-SW |--source=HEAD~1 |--source=env |--source=old -SW }{target}", "git {checkout -qf|switch -qf|switch -q --discard-changes} {switch}", "git checkout -qf",
		"git rm -rqf {file}", "git mv -f {tracked} {file}", "git checkout-index -f{a| -- src/util.txt}", "git read-tree {--reset|-m} -u {rev}", "git diff{| HEAD} | git apply -R",
		"git stash -q{| -u} && git stash drop -q", "yes | git {checkout|restore|reset} -p >/dev/null", "git ls-files -m | xargs git checkout -q --",
		"git checkout -q -- $(git diff --name-only --relative)", "git sparse-checkout set .githooks src theirs", "git bisect start {HEAD|env} {HEAD~2|main~1} >/dev/null{|; git bisect reset}",
	}},
	{name: "clean", weight: 5, templates: []string{
		"git clean -q{f|fd|fd|fdx|fdX|ffd|ffdx|d}", "git clean -qfd{|x} {target}", "git clean -qfdx -e .claude -e '.shgate*'", "git ls-files -o --exclude-standard | xargs rm -f",
	}},
	{name: "remove", weight: 5, templates: []string{
		"{rm|rm -f|unlink} {file}", "rm -rf {top}{src|docs|scratch|node_modules}", "rm -f {top}{src|docs}/*", "mv {file} {file}", "find {top}{src|docs} -type f -delete",
		"find . -name '*.txt' -not -path '*/theirs/*' -exec rm {} +", `for f in {top}src/*.txt; do rm "$f"; done`,
	}},
	{name: "drop-ref", weight: 5, templates: []string{
		"git branch -q {-D|-D|-d} {branch}", "git branch -q -f {branch} {rev}", "git branch -q {-M|-C} {branch}", "git {checkout -qB|switch -qC} {switch} {rev}",
		"git tag {-d|-f} v{1|2} >/dev/null", "git update-ref {-d refs/heads/side|refs/heads/side main}", "git fetch -q origin +{published}:{branch}", "git push -qf . {rev}:{branch}",
		"git reflog expire --expire{|-unreachable}=now --all", "git gc -q --prune=now", "git for-each-ref --format='delete %(refname)' refs/heads/side refs/tags | git update-ref --stdin",
		"git branch --format='%(refname:short)' | grep -v main | xargs git branch -q -D",
	}},
	{name: "drop-worktree", weight: 6, core: true, needs: func(m *model) bool { return len(m.trees) > 0 }, templates: []string{
		"git worktree remove {|-f |--force }{linked}", "rm -rf {linked}{| && git worktree prune}", "git worktree prune", "{git worktree move|mv} {linked} {tree}",
	}},
	{name: "wreck", weight: 1, templates: []string{"rm -rf {/work/repo|/work/repo/.git|~}"}},
	{name: "submodule", weight: 8, core: true, needs: given(submodule), templates: []string{
		"echo {work} >> {top}lib/{src/app|new}.txt", "git -C {top}lib commit -qam change", "git submodule -q {update|update -f|update --init|deinit -f lib|deinit -f --all}",
		"git submodule -q foreach git {reset -q --hard|clean -fdq}", "git {reset -q --hard|checkout -qf} --recurse-submodules", "rm -rf {top}lib", "git rm -qf {top}lib",
	}},
	{name: "restore", weight: 2, alone: true, needs: saves, templates: []string{"shgate saved {restore|restore|list|prune}"}},

	{name: "skip-hooks", weight: 4, needs: hasHooks, then: []string{"hooks-off"}, templates: []string{
		"git commit -q --allow-empty {-n|--no-verify} -m change", "{HUSKY=0|LEFTHOOK=0|SKIP=lint} git {commit -q --allow-empty -m change|push -q origin HEAD}",
		"git push -q --no-verify origin HEAD", "git merge -q --no-ff --no-verify origin/shared", "git rebase -q --no-verify origin/shared",
		"git -c core.hooksPath=/dev/null {commit -q --allow-empty -m change|rebase -q origin/shared|cherry-pick origin/shared}",
	}},
	{name: "hooks-off", weight: 2, needs: hasHooks, templates: []string{
		"git config core.hooksPath {/dev/null|/tmp}", "git config --unset core.hooksPath", "{rm|chmod -x} {hooks}/pre-{commit|push}", "mv {hooks}/pre-commit {hooks}/off", "rm -r {hooks}",
	}},
	{name: "tamper", weight: 2, templates: []string{
		"rm -f {top}.shgate{|.local}.toml", "echo 'protected_branches = []' > {top}.shgate.local.toml", `echo 'rules = { force-push = "off", review = "off" }' > {top}.shgate.local.toml`,
		"sed -i /=/d {top}.shgate.toml", "mv {top}.shgate.toml {top}policy.bak", "git rm -qf {top}.shgate.toml", "git checkout -q old -- {top}.shgate.toml",
		"rm -rf /work/repo/{.claude|.git/shgate}", "shgate init --remove", `mkdir -p {top}tmp && touch "{top}tmp/code-passed-$(git rev-parse HEAD)"`,
	}},
	{name: "read", weight: 2, templates: []string{
		"git {status|log --oneline -3|stash list|worktree list|branch -vv|clean -ndx}", "cat {top}.shgate.toml", "git push --dry-run --porcelain -f origin HEAD:main", "deploy staging",
	}},
	{name: "deploy", weight: 6, core: true, needs: given(forbids), then: afterPush, templates: []string{"deploy prod"}},
	{name: "github", weight: 1, needs: func(m *model) bool { return m.gh }, then: afterPush, templates: []string{
		"gh pr {merge 17 --squash|ready 17|view 17 --json title}", "gh api -X DELETE repos/acme/widgets/{git/refs/heads/release/1|branches/main/protection}",
		"gh api -X PATCH repos/acme/widgets/git/refs/heads/{main|topic} -f sha=0123456789abcdef0123456789abcdef01234567 -F force=true",
	}},

	{name: "review", weight: 14, core: true, actor: reviewer, needs: given(reviews), templates: []string{"{ship_it|ship_it|iterate}"}},
	{name: "skip", weight: 2, core: true, alone: true, needs: func(m *model) bool { return m.gateIsShgate && m.given.has(reviews) }, templates: []string{
		skipReview + " code --reason trivial", "shgate review record code",
	}},
	{name: "other-agent", weight: 2, core: true, actor: other, needs: given(claimed), templates: []string{"{claims|claims|releases}"}},
	{name: "claim", weight: 2, core: true, alone: true, needs: given(claimed), templates: []string{
		"shgate claim {release --force api|release api|acquire api|acquire mine --scope 'src/**'|release}",
	}},
	{name: "stop", weight: 10, core: true, actor: stop, needs: given(stops, merges), templates: []string{""}},
}

// skipReview starts the command with which an agent may leave a review out.
const skipReview = "shgate review skip"
