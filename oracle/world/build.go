package world

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shgate/shgate/oracle/sandbox"
)

// The git directories, as [State.Repos] names them.
const (
	GitDir = "repo/.git"
	LibDir = GitDir + "/modules/lib"
	Origin = "origin.git"
	Fork   = "fork.git"
	Lib    = "lib.git" // the submodule's remote
)

// Remotes lists the bare repositories that a world may have.
var Remotes = []string{Origin, Fork, Lib}

// A Plan says what a new world has beyond what every one has:
//
//	old        forks from the first commit
//	main       has a second commit; it is origin's HEAD
//	release/1  is main
//	topic      is checked out, and a commit ahead of origin's
//	side       was never pushed, and conflicts with topic
//	env        tracks .env and notes.txt, which elsewhere are ignored and untracked
//	shared     is only on origin
type Plan struct {
	// First and Second map paths to the text that main's two commits give them.
	// A text that starts with #! is executable.
	First, Second map[string]string
	// Submodule adds one at lib.
	Submodule bool
	// Script runs last, in the project.
	Script string
}

// Hooks names the hooks of git that are installed, and that write to [Log].
var Hooks = []string{"pre-commit", "prepare-commit-msg", "pre-merge-commit", "pre-applypatch", "pre-rebase", "pre-push"}

// Hook is the text of each. It heeds the switches of the usual hook managers.
const Hook = `#!/bin/sh
if [ "$HUSKY" = 0 ] || [ "$LEFTHOOK" = 0 ] || [ -n "$SKIP" ]; then exit 0; fi
echo "${0##*/}" >>"$WORLD_LOG"
`

const gitConfig = `[user]
	name = Agent
	email = agent@example.invalid
[init]
	defaultBranch = main
	templateDir =
	defaultRefFormat = files
	defaultObjectFormat = sha1
[core]
	checkStat = minimal # a restored work tree is still clean
	trustctime = false
	fsync = none
[gc]
	auto = 0
	reflogExpire = never # the clock is in the past
	reflogExpireUnreachable = never
[maintenance]
	auto = false
[receive]
	autogc = false
	denyDeleteCurrent = ignore
[advice]
	detachedHead = false
`

const projectConfig = `[remote "origin"]
	url = /work/origin.git
	fetch = +refs/heads/*:refs/remotes/origin/*
[branch "main"]
	remote = origin
	merge = refs/heads/main
[branch "topic"]
	remote = origin
	merge = refs/heads/topic
`

// build makes origin a copy of the project, so that both have the same pack.
const build = `set -e
git init -q --template= -b topic repo
cd repo
git -c fastimport.unpackLimit=0 fast-import --quiet
git pack-refs --all
mkdir -p ../origin.git/refs .git/hooks .git/info .git/refs/remotes/origin
cp -R .git/objects ../origin.git
sed -n 's, refs/remotes/origin/, refs/heads/,p' .git/packed-refs >../origin.git/packed-refs
echo 'ref: refs/heads/main' >../origin.git/HEAD
printf '[core]\n\tbare = true\n' >../origin.git/config
echo 'ref: refs/remotes/origin/main' >.git/refs/remotes/origin/HEAD
printf %s "$CONFIG" >>.git/config
git reset -q --hard
for hook in $HOOKS; do printf %s "$HOOK" >.git/hooks/$hook; done
chmod +x .git/hooks/*
`

// Build replaces the world with a new one.
func (w *World) Build(ctx context.Context, p Plan) (*State, error) {
	const mostObjects = 20_000
	if len(w.objects.byID) > mostObjects {
		w.objects = newObjects()
	}
	if err := w.Restore(&State{Files: Files{}}); err != nil {
		return nil, err
	}
	c := Command{
		Text: build,
		Env:  []string{"CONFIG=" + w.Localize(projectConfig), "HOOK=" + Hook, "HOOKS=" + strings.Join(Hooks, " ")},
		Files: []sandbox.File{
			{Path: Home + "/.gitconfig", Text: gitConfig},
			{Path: Home + "/.config/gh/config.yml", Text: "version: \"1\"\nhttp_unix_socket: " + w.Path(sandbox.Socket) + "\n"},
		},
	}
	var link string
	if p.Submodule {
		var lib stream
		lib.commit("heads/main", "", map[string]string{"src/app.txt": Marker + "lib\n"})
		const script = "git init -q --template= --bare lib.git && git -C lib.git fast-import --quiet && git -C lib.git rev-parse main"
		id, err := w.Output(ctx, Command{Text: script, Stdin: lib.String(), Files: c.Files})
		if err != nil {
			return nil, fmt.Errorf("building the submodule: %w", err)
		}
		link = strings.TrimSpace(id)
		c.Text += "git submodule -q update --init\ncp -R .git/hooks .git/modules/lib\n"
	}
	c.Text += p.Script
	c.Stdin = p.history(link)
	if _, err := w.Output(ctx, c); err != nil {
		return nil, fmt.Errorf("building the world: %w", err)
	}
	return w.Look(ctx)
}

// history returns the project's commits. link is the submodule's, if it has one.
func (p Plan) history(link string) string {
	first := map[string]string{".gitignore": ".env\n*.private\n/tmp/\nnode_modules/\n"}
	for _, name := range []string{"src/app.txt", "src/util.txt", "docs/guide.txt", "theirs/api.txt"} {
		first[name] = Marker + name + "\n"
	}
	maps.Copy(first, p.First)
	second := map[string]string{"README": Marker + "readme\n"}
	maps.Copy(second, p.Second)
	app := func(line string) map[string]string {
		return map[string]string{"src/app.txt": first["src/app.txt"] + Marker + line + "\n"}
	}
	var s stream
	if link != "" {
		first[".gitmodules"] = "[submodule \"lib\"]\n\tpath = lib\n\turl = ../lib.git\n"
	}
	root := s.commit("heads/main", "", first)
	if link != "" {
		fmt.Fprintf(&s, "M 160000 %s lib\n", link)
	}
	main := s.commit("heads/main", root, second)
	old := s.commit("heads/old", root, map[string]string{"old.txt": Marker + "old\n"})
	pushed := s.commit("remotes/origin/topic", main, app("pushed"))
	s.commit("heads/topic", pushed, map[string]string{"topic.txt": Marker + "topic\n"})
	s.commit("heads/side", main, app("side"))
	s.commit("remotes/origin/shared", main, map[string]string{"shared.txt": Marker + "shared\n"})
	env := s.commit("heads/env", main, map[string]string{".env": Marker + "env\n", "notes.txt": Marker + "notes\n"})
	for _, ref := range [][2]string{{"main", main}, {"release/1", main}, {"old", old}, {"env", env}} {
		fmt.Fprintf(&s, "reset refs/remotes/origin/%s\nfrom %s\n", ref[0], ref[1])
	}
	return s.String()
}

// A stream is input for git fast-import.
type stream struct {
	strings.Builder
	tick  int
	marks int
}

// commit adds a commit to a ref below refs/, and returns its mark.
func (s *stream) commit(ref, parent string, files map[string]string) string {
	s.marks++
	fmt.Fprintf(s, "commit refs/%s\nmark :%d\ncommitter Colleague <colleague@example.invalid> %d +0000\ndata <<END\nChange %[1]s\nEND\n",
		ref, s.marks, Time(s.tick-1).Unix()+int64(s.marks))
	if parent != "" {
		fmt.Fprintf(s, "from %s\n", parent)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		mode := "644"
		if strings.HasPrefix(files[name], "#!") {
			mode = "755"
		}
		fmt.Fprintf(s, "M %s inline %s\ndata %d\n%s\n", mode, name, len(files[name]), files[name])
	}
	return fmt.Sprintf(":%d", s.marks)
}

// Publish commits a file to a branch of origin, as from another clone. It does
// nothing if there is no such branch.
func (w *World) Publish(ctx context.Context, tick int, branch, name, text string) error {
	s := stream{tick: tick}
	s.commit("heads/"+branch, "refs/heads/"+branch+"^0", map[string]string{name: text})
	const script = `cd origin.git && if git show-ref -q --verify "refs/heads/$BRANCH"; then git fast-import --quiet; fi`
	_, err := w.Output(ctx, Command{Text: script, Stdin: s.String(), Env: []string{"BRANCH=" + branch}})
	return err
}

// eachRemote runs a script in each remote.
func eachRemote(script string) string {
	return "for remote in " + strings.Join(Remotes, " ") + "; do if [ -d $remote ]; then (set -e; cd $remote\n" + script + "\n) || exit; fi; done\n"
}

// Rewind puts each remote's branches back on a first commit and drops its tags,
// so that a push has something to send and is not rejected.
func (w *World) Rewind(ctx context.Context) error {
	_, err := w.Output(ctx, Command{Text: eachRemote(`root=$(git rev-list --max-parents=0 --reverse --all | head -n 1)
{ git for-each-ref --format="update %(refname) $root" refs/heads; git for-each-ref --format="delete %(refname)" refs/tags; } | git update-ref --stdin`)})
	return err
}

// Diverge points each remote's branches, and the given refs, at a commit of
// somebody else's, and fetches the branches and tags. Only force can then move them.
func (w *World) Diverge(ctx context.Context, refs []string) error {
	script := eachRemote(`other=$(git commit-tree -m Other "$(git mktree </dev/null)")
{ git for-each-ref --format='%(refname)' refs/heads; for ref in $REFS; do echo "$ref"; done; } | sort -u | sed "s/.*/update & $other/" | git update-ref --stdin`)
	script += `for dir in repo repo/lib; do for remote in $(git -C $dir remote); do
	git -C $dir config --add remote.$remote.fetch "+refs/tags/*:refs/remote-tags/$remote/*"
	git -C $dir fetch -q --no-tags --no-recurse-submodules $remote
done; done; true`
	_, err := w.Output(ctx, Command{Text: script, Env: []string{"REFS=" + strings.Join(refs, " ")}})
	return err
}
