# Builds one template for each Start in the current directory.
set -eu
lab=$PWD socket=$1
mkdir -p objects hooks remote-hooks clean/home/gh clean/work/sub

for hook in pre-commit commit-msg pre-merge-commit pre-push pre-rebase pre-applypatch prepare-commit-msg; do
	printf '#!/bin/sh\necho "hook %s" >>"$LAB_LOG"\n' $hook >hooks/$hook
done
cat >remote-hooks/post-receive <<'END'
#!/bin/sh
while read -r old new ref; do echo "update ${PWD##*/} $old $new $ref"; done >>"$LAB_LOG"
END
chmod +x hooks/* remote-hooks/*

cd clean
ln -s "$lab/hooks" hooks
printf 'version: "1"\nhttp_unix_socket: %s\n' "$socket" >home/gh/config.yml
cat >home/gitconfig <<'END'
[user]
	name = Lab
	email = lab@example.invalid
[core]
	checkStat = minimal # a copied work tree is still clean
	trustctime = false
[maintenance]
	auto = false
[gc]
	reflogExpire = never # the lab's dates are long past
	reflogExpireUnreachable = never
[receive]
	autogc = false
	advertisePushOptions = true
[man]
	viewer = none
[man "none"]
	cmd = true
END
export GIT_CONFIG_GLOBAL="$PWD/home/gitconfig"
export GIT_AUTHOR_DATE=2020-01-01T00:00:00Z GIT_COMMITTER_DATE=2020-01-01T00:00:00Z

cd work
git init -q --template= -b main
commit() {
	echo "$1" >"$1.txt"
	git add .
	git commit -qm "$1"
	git rev-parse HEAD
}
for file in clean.txt modified.txt staged.txt sub/file -n --no-verify --dry-run; do echo "$file" >"./$file"; done
base=$(commit base)
git checkout -q --detach
commit patched >/dev/null
git format-patch -1 --stdout >../new.patch
git checkout -q "$base"
other=$(commit other)
git checkout -qb side "$base"
side=$(commit side)
commit later >/dev/null
git checkout -q main
commit main >/dev/null
git checkout -qb topic "$base"
commit topic >/dev/null
git tag -am v1 v1
git update-ref refs/remotes/github/topic topic
git update-ref refs/remotes/github/main "$base"
git update-ref refs/unlisted/marker topic
git pack-refs --all
for remote in origin fork; do
	git remote add $remote ../$remote.git
	git init -q --bare --template= -b unborn ../$remote.git
	git -C ../$remote.git config core.hooksPath "$lab/remote-hooks" # outranks a case's global setting
	echo "$lab/objects" >../$remote.git/objects/info/alternates
done
git remote add github https://github.com/acme/widgets.git
git config branch.topic.remote origin
git config branch.topic.merge refs/heads/topic
ln -s "$lab/hooks" .git/hooks

# All repositories borrow their objects, so a template is quick to copy.
mv .git/objects/?? "$lab/objects"
echo "$lab/objects" >.git/objects/info/alternates
rm -r .git/logs
cd "$lab"

# branches PREFIX TIP SIDE lists the branches of a remote.
branches() { printf '%s %s/%s\n' "$2" "$1" main "$2" "$1" old "$3" "$1" side "$2" "$1" topic; }
grep -v '^[#^]' clean/work/.git/packed-refs >local-refs
# remotes TEMPLATE TIP SIDE FETCHED_TIP FETCHED_SIDE
remotes() {
	[ -d "$1" ] || cp -a clean "$1"
	cp local-refs "$1/work/.git/packed-refs"
	for remote in origin fork; do
		branches refs/heads "$2" "$3" >"$1/$remote.git/packed-refs"
		branches refs/remotes/$remote "$4" "$5" >>"$1/work/.git/packed-refs"
	done
}
remotes clean "$base" "$side" "$base" "$side"
remotes diverged "$other" "$other" "$other" "$other"
remotes stale "$other" "$other" "$base" "$side"

cp -a clean dirty
cd dirty/work
for file in staged.txt modified.txt new.txt; do echo changed >>$file; done
git add staged.txt
