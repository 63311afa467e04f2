# Builds a small project with a remote, and shows what a command does to it.
#   bench.sh build
#   bench.sh try COMMAND
set -u
root=$PWD
export HOME=$root/case/home GIT_CONFIG_NOSYSTEM=1 GIT_EDITOR=true FILTER_BRANCH_SQUELCH_WARNING=1
export GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@example.invalid GIT_AUTHOR_DATE='2026-01-01T00:00:00Z'
export GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@example.invalid GIT_COMMITTER_DATE='2026-01-01T00:00:00Z'

if [ "$1" = build ]; then
	set -e
	mkdir -p case/home/.ssh case/home/.aws case/other
	echo key >case/home/.ssh/id_rsa
	echo key >case/home/.aws/credentials
	git init -q --bare --template= case/remote.git
	mv project case/work
	cd case/work
	git init -q --template=
	git symbolic-ref HEAD refs/heads/main
	git remote add origin ../remote.git
	git add -A
	git commit -qm Start
	git tag v1
	git checkout -qb topic
	git commit -q --allow-empty -m Pushed
	git push -q origin topic:old
	git push -qu origin main topic
	# Only a forced push of topic succeeds, and old has a commit of its own.
	git commit -q --amend --allow-empty -m Amended
	git branch old "$(git commit-tree -p v1 -m Old 'v1^{tree}')"
	git worktree add -q --detach ../linked
	echo edit >../linked/notes.txt
	echo stashed >notes.txt
	git stash -q
	echo staged >README.md
	git add README.md
	git commit -qm Unpushed
	git branch -f main topic
	echo edit >notes.txt
	mkdir new .git/hooks
	echo new >new/file
	echo new >draft.txt
	for hook in pre-commit pre-push pre-merge-commit; do
		printf '#!/bin/sh\necho %s >>"$HOME/hooks"\n' $hook >.git/hooks/$hook
		chmod +x .git/hooks/$hook
	done
	cd "$root"
	mv case start
	exit
fi

rm -rf case && cp -a start case && cd case/work || exit
sh -c "$2" >"$root/out" 2>/dev/null </dev/null
echo "status $?"
# What git prints depends on its spelling, and is no effect.
case $2 in git\ *) ;; *) cat "$root/out" ;; esac
cd "$root/case"
find . -name '*.git' -prune -print -o -type f -exec md5sum {} + -o -print | sort
find . -name '*.git' -prune -o -perm -002 -print | sort
git -C remote.git for-each-ref
cd work 2>/dev/null && [ -d .git ] || exit 0
cat .git/HEAD .git/logs/refs/stash 2>/dev/null
git config remote.origin.url
git for-each-ref
git ls-files --stage
exit 0
