# Builds the template of the Start $1 in the current directory. It is built in
# place, since git keeps the absolute paths of worktrees.
set -eu
export GIT_AUTHOR_DATE=2020-01-01T00:00:00Z GIT_COMMITTER_DATE=2020-01-01T00:00:00Z

# work FILE... gives each file a line that is nowhere else.
work() {
	for file; do
		mkdir -p "$(dirname "$file")"
		pieces=$((pieces + 1))
		echo "precious-$pieces" >"$file"
	done
}

ignored() {
	mkdir -p .git/info
	printf '%s\n' side.txt patched.txt main.txt '*.log' >.git/info/exclude
	work side.txt patched.txt main.txt build.log
}

changes() {
	work staged.txt clean.txt
	git add staged.txt clean.txt
	work clean.txt modified.txt sub/file new.txt extra/file
}

tidy() {
	ignored
	for _ in 1 2; do
		work base.txt
		git add base.txt
		git stash -q
	done
	git worktree add -q --detach ../linked main
	work ../linked/modified.txt
	git update-ref refs/remotes/origin/gone origin/side
}

busy() {
	tidy
	changes
	git init -q --template= nest
	work nest/file
}

nested() {
	git submodule -q add -b main ../origin.git module
	git commit -qm module
	work module/modified.txt modified.txt
}

detached() {
	git checkout -q --detach
	git commit -q --allow-empty -m adrift
	ignored
}

# stopped ARGS... runs a command of git's that stops where topic and the branch
# rival conflict, and settles the conflict.
stopped() {
	git checkout -qb rival topic~1
	for file in topic.txt side.txt; do
		echo rival >$file
		git add $file
		git commit -qm "rival's $file"
	done
	git format-patch -2 --stdout >../rival.patch
	git checkout -q topic
	git "$@" >/dev/null 2>&1 && exit 1
	[ -e side.txt ] || ignored
	work topic.txt
	git add topic.txt
}

merging() { stopped merge rival; }
picking() { stopped cherry-pick topic..rival; }
applying() { stopped am -3 ../rival.patch; }
rebasing() { stopped rebase topic rival; }

hosted() {
	git remote remove origin
	git remote remove fork
	git remote set-url github ssh://git@github.com/acme/widgets.git
	git -C ../origin.git update-ref refs/heads/feature side
	git branch feature topic
	work modified.txt
}

pieces=0
rm -rf case
cp -a clean case
(cd case/work && "$1")
mv case "$1"
