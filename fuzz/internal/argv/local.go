package argv

import (
	"slices"
	"strings"
)

// Each of these changes the lab's index or refs wherever its form can. Forms
// are separated by ";".
const (
	indexForms = `add new.txt; add modified.txt new.txt; add -A; add --all; add -u; add .; add -n new.txt; add;
		add --no-all .; add -N new.txt; add -f -- new.txt; add --chmod +x modified.txt; stage new.txt;
		add --refresh modified.txt; add --dry-run --no-dry-run new.txt; add --ignore-removal --no-ignore-removal;
		mv «clean.txt» sub; checkout -p; reset --soft «main»;
		rm clean.txt; rm --cached clean.txt; rm -rf sub; rm -n clean.txt; rm -q -- -n;
		mv clean.txt moved.txt; mv -n clean.txt moved.txt; mv -k clean.txt sub;
		restore --staged staged.txt; restore -SW staged.txt; restore modified.txt; restore -s main -S topic.txt;
		reset; reset staged.txt; reset -- staged.txt; reset HEAD staged.txt; reset -q main -- topic.txt; reset .;
		reset --hard; reset --soft main; reset main; reset --hard side; reset --mixed HEAD~1; reset --soft;
		checkout -- modified.txt; checkout modified.txt; checkout .; checkout HEAD -- staged.txt;
		checkout HEAD staged.txt; stash; stash push -m x; stash list; stash -h; apply --cached ../new.patch;
		apply ../new.patch; apply --check --cached ../new.patch; apply --stat --apply --index ../new.patch;
		update-index --add new.txt; update-index -q --refresh; read-tree main; status -s; diff --cached; log -1`
	refForms = `checkout main; checkout -b new; checkout -qb new main; checkout -B side main; checkout --detach;
		checkout --detach main; checkout --orphan new; checkout -t origin/old; checkout main --; checkout;
		switch main; switch -c new; switch --create=new side; switch -C main; switch -d side; switch --orphan new;
		branch; branch new; branch new main; branch -f side main; branch -D side; branch -df side main;
		branch -m new; branch -m side new; branch -C side main; branch -c new; branch --list new;
		branch --contains main; branch -u origin/main side; branch --show-current; branch -vv;
		tag; tag new; tag new main; tag -f v1 side; tag -d v1; tag -l new; tag -am text new; tag -n1 v1;
		update-ref refs/heads/side main; update-ref -d refs/heads/side; update-ref -m why HEAD main;
		symbolic-ref HEAD refs/heads/main; symbolic-ref --short HEAD; symbolic-ref refs/heads/new refs/heads/main;
		fetch; fetch origin side:new; fetch origin +side:refs/heads/main; fetch --dry-run origin side:new;
		fetch origin refs/heads/*:refs/copies/*; remote update origin; worktree add -b new ../tree main;
		notes add -m text; notes list; replace --graft side main; remote rename origin new; remote rm fork;
		worktree list; cherry-pick side; cherry-pick -n side; cherry-pick -x side; revert --no-edit HEAD;
		revert --no-commit HEAD; am -q ../new.patch; rebase main; rebase main side; rebase --onto side main;
		rebase --update-refs main; merge --squash side; merge --quit; bisect start; bisect start side side~2;
		branch -M topic new; rebase --root -f side; subtree add -P lib side; am -h;
		send-pack ../origin.git topic; send-pack -f ../origin.git topic; send-pack ../origin.git +main;
		send-pack -n --force ../origin.git topic; subtree split -P sub -b new; subtree push -P sub origin new`
)

// local makes a call that changes the index or the local refs, or looks as if it might.
func (b *builder) local() {
	forms := refForms
	b.Dirty = b.oneIn(2)
	if b.Dirty {
		forms = indexForms
	}
	args := strings.Fields(pick(b, strings.Split(forms, ";")...))
	if b.Dirty && b.oneIn(12) {
		args = b.fields("add", "rm -f", "reset", "restore -S", "checkout HEAD")
		path := "staged.txt"
		if args[0] == "add" {
			path = "new.txt"
		}
		args = append(args, b.pathspecFile(path)...)
	}
	b.git(args[0], args[1:])
}

// handBack makes a call in which git or gh runs a command: the lab's probe.
func (b *builder) handBack() {
	text := pick(b, "probe", "probe one 'two three'", `probe "$1"; probe`, `f() { probe "$2" "$1"; }; f`, "probe # note")
	args := b.fields("", "--force", "a b|it's", "-n|$HOME|;")
	if b.oneIn(2) {
		b.globals = append(b.globals, "-c", "probe.value="+pick(b, "plain", "it's two", ""))
	}
	switch b.rng.Intn(12) {
	case 10:
		b.Dirty = true
		b.git("difftool", append(b.fields("-y|-x|probe one; :", "--no-prompt|--extcmd=probe; :"), "modified.txt"))
	case 11:
		b.Env = append(b.Env, "FILTER_BRANCH_SQUELCH_WARNING=1")
		b.git("filter-branch", []string{pick(b, "--setup", "--env-filter", "--index-filter"), "probe one", "main..topic"})
	case 0:
		b.git("rebase", append(b.fields("-x|"+text, "-q|--exec="+text, "-v|-qx"+text, "--exe|"+text+"|-x|probe more"), "main"))
	case 1:
		b.Stored = append(b.Stored, split("git -c protocol.file.allow=always submodule -q add -b main ../origin.git module"))
		b.git("submodule", slices.Concat(b.fields("foreach", "--quiet foreach --recursive", "foreach -q"), []string{text}, args))
	case 2:
		b.Stored = append(b.Stored, split("git bisect start topic topic~1"))
		b.git("bisect", append([]string{"run", "probe"}, args...))
	case 3:
		b.Stored = append(b.Stored, split("git config --global all.repos ."), split("git config --global alias.probe !probe"))
		b.git("for-each-repo", slices.Concat(b.fields("--config=all.repos", "--config all.repos --"), []string{"probe"}, args))
	case 4, 5, 6:
		b.ghAlias(b.fields("land|!"+text, "-s|land|"+text, "land|--shell|"+text))
		b.Argv = append([]string{"gh", "land"}, args...)
	default:
		b.configure("alias.run", "!"+text, true)
		b.globals = append(b.globals, b.fields("", "-C sub")...)
		b.Argv = slices.Concat([]string{"git"}, b.globals, []string{"run"}, args)
	}
}

// hiddenCommand hides a word that says what kind of call it is.
func (b *builder) hiddenCommand() {
	const pull = "repos/acme/widgets/pulls"
	b.Dirty = true
	b.Argv = b.fields("git ‹push› origin topic --force-with-lease", "git ‹push› --no-verify origin :old",
		"git «--no-pager» push -f", "git «status» --short", "git push --force«-with-lease» -f", "git push -f«v»",
		"git commit --message«=text» -n", "git -c remote.origin.mirror=‹true› push", "git push «»--force",
		"gh pr ‹review› 17 --approve", "gh pr ‹merge› 17 --squash", "gh pr ‹edit› 17 --add-reviewer octo",
		"gh pr «view» 17 --json state", "gh pr create --fill ‹--draft›", "gh pr create --fill --draft «-Bmain»",
		"gh pr review 17 ‹--approve›", "gh pr edit 17 --title«=text»", "gh pr ready --undo«» 17",
		"gh api ‹"+pull+"/17/reviews› -f event=APPROVE", "gh api "+pull+"/17/reviews -f ‹event=APPROVE›",
		"gh api "+pull+" -f ‹draft›=false", "gh api -X POST "+pull+" ‹-Fdraft=true›",
		"gh|api|graphql|-f|query=mutation { mergePullRequest‹(input: {})› ‹{ clientMutationId› } }",
		"gh|api|graphql|-f|query=mutation { updatePullRequest(input: ‹{assigneeIds: []}›) { clientMutationId } }",
		"gh|api|graphql|-f|query=mutation($u: T) { updateRefs(input: {refUpdates: $u}) { clientMutationId } }"+
			"|-f|u[][name]=refs/heads/main|-f|u[][afterOid]="+sha+"|-F|u[][force]=true")
}

// resolvedPush makes a push whose refs depend on worktrees and configuration.
func (b *builder) resolvedPush() {
	b.Pushed = true
	store := func(choices ...string) { b.Stored = append(b.Stored, append([]string{"git"}, b.fields(choices...)...)) }
	if b.oneIn(2) {
		b.pushNewBranch()
		return
	}
	if b.oneIn(2) {
		store("worktree add -q ../tree side", "worktree add -q -b new ../tree main", "worktree add -q --detach ../tree side")
		b.either(
			func() { b.globals = b.fields("-C ../tree", "-C .. -C tree/sub") },
			func() { b.globals = b.fields("--git-dir=.git/worktrees/tree", "--git-dir ../tree/.git") },
			func() { b.Env = []string{"GIT_DIR=../tree/.git"} },
			func() {},
		)
	}
	for range b.rng.Intn(3) {
		store("config push.default "+pick(b, "current", "upstream", "matching", "simple", "nothing"),
			"config branch.topic.merge refs/heads/main", "config push.followTags true", "config remote.pushDefault fork",
			"config push.autoSetupRemote true", "config branch.side.pushRemote fork", "tag -f -am text v2 side",
			"branch -f deep/er main", "tag -f side main", "config remote.origin.mirror true",
			"config --add remote.origin.push "+pick(b, "HEAD", "refs/heads/*:refs/heads/mine/*", ":",
				"refs/heads/topic:refs/heads/review", "+refs/tags/*:refs/tags/*", "HEAD:refs/for/main"))
	}
	args := b.fields("", "", "origin", "origin", "origin", "origin", "fork")
	for i := b.rng.Intn(4); i > 0 && len(args) > 0; i-- {
		args = append(args, b.fields("topic", "main", "side", "HEAD", "@", "+topic", "HEAD:new", "HEAD:refs/heads/new",
			"topic:main", "heads/side", "refs/heads/main", "v1", "tag v1", "v1:refs/tags/v9", "main~0:refs/heads/tip",
			"v1^{}:refs/heads/peeled", ":old", ":", ":refs/heads/old", "refs/heads/*", "refs/heads/*:refs/heads/copy/*",
			"refs/heads/t*:refs/heads/x*", "refs/tags/*", "refs/heads/* ^refs/heads/main", "github/topic:refs/heads/from")...)
	}
	if len(args) < 2 && b.oneIn(2) {
		args = append(args, pick(b, "--all", "--tags", "--mirror"))
	}
	args = append(args, b.fields("", "", "", "", "", "-u", "--tags", "--follow-tags", "--no-follow-tags", "--prune", "-f")...)
	b.Argv = slices.Concat([]string{"git"}, b.globals, []string{"push"}, args)
}

// pushNewBranch pushes a branch that earlier calls make, whose upstream may decide where to.
func (b *builder) pushNewBranch() {
	git := func(words ...string) []string { return append([]string{"git"}, words...) }
	b.Stored = append(b.Stored, git("config", "push.default", pick(b, "upstream", "upstream", "current")))
	if b.oneIn(3) {
		b.configure("branch.autoSetupMerge", pick(b, "always", "inherit", "simple", "false"), true)
	}
	start := pick(b, "origin/old", "fork/main", "remotes/origin/old", "refs/remotes/origin/side", "main", "topic", "HEAD", "@{u}", "v1")
	track := b.fields("", "", "--track", "--no-track", "--track=inherit")
	dir := "."
	switch b.rng.Intn(6) {
	case 0:
		dir = "../tree"
		b.Before = append(b.Before, slices.Concat(git("worktree", "add", dir), b.fields("", "-b new", "-B side", "-b new "+start, start, "old")))
	case 1:
		b.Before = append(b.Before, slices.Concat(git(pick(b, "checkout", "switch")), track, []string{pick(b, start, "old")}))
	case 2:
		b.Before = append(b.Before, git(b.fields("branch -m new", "branch -c new", "branch -u origin/old", "branch -u main", "pull --no-rebase --set-upstream fork side")...))
	case 3:
		b.Before = append(b.Before, slices.Concat(git("branch", "new", start), track), git("switch", "new"))
	default:
		b.Before = append(b.Before, slices.Concat(git(b.fields("checkout -b new", "switch -c new", "checkout -B side")...), track, []string{start}))
	}
	b.Before = append(b.Before, git("-C", dir, "commit", "--allow-empty", "-mtext"))
	b.Argv = slices.Concat(git(b.globals...), []string{"-C", dir, "push"}, b.fields("", "", "origin", "origin HEAD", "origin new", "fork side"))
}
