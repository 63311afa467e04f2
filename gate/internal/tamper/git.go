package tamper

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/saved"
	"github.com/shgate/shgate/gate/rules"
)

// Git returns the rules that a git call breaks by changing files of the work
// tree. It asks git only if the call's paths may reach a guarded file. Args
// start at the subcommand, after any alias.
func (g *Guard) Git(args []call.Arg, actions []action.Action, discards []action.Discard) []rules.Finding {
	if g.Finder == nil || len(actions)+len(discards) == 0 {
		return nil
	}
	g.Sweeps = g.Sweeps || len(discards) > 0
	var found []rules.Finding
	if !g.repeats(actions, discards) {
		found = g.priors.Doubt(g.call, rules.Prior.LeavesFiles, g.judgeGit(args, actions, discards)...)
	}
	for _, a := range actions {
		g.note(a)
	}
	if this := (rules.Prior{Actions: actions, Discards: discards}); !g.filesChanged && !this.LeavesFiles() { // only the first is ever named
		g.filesChanged = true
		g.priors.Note(g.call, args, actions, discards)
	}
	return found
}

// maxQueries bounds the runs of git for one command.
const maxQueries = 300

var errTooMany = errors.New("the command may reach them too many times")

// repeats reports whether the same call has been judged in the same state. That is
// worth finding out only for a command that has cost several runs of git.
func (g *Guard) repeats(actions []action.Action, discards []action.Discard) bool {
	const several = 20
	if g.queries < several {
		return false
	}
	if g.judged == nil {
		g.judged = map[string]bool{}
	}
	c := g.call
	key := fmt.Sprint(c.Args, c.Dir, c.Env, c.Guess, c.Script, g.switched, len(g.staged), len(actions), len(discards))
	seen := g.judged[key]
	g.judged[key] = true
	return seen
}

// spend counts a run of git.
func (g *Guard) spend() error {
	g.queries++
	if g.queries > maxQueries {
		return errTooMany
	}
	return nil
}

func (g *Guard) judgeGit(args []call.Arg, actions []action.Action, discards []action.Discard) (found []rules.Finding) {
	var command string
	if len(args) > 0 {
		command = string(args[0].Word)
	}
	in := func(target action.Repo, judge func(checkout) ([]rules.Finding, error)) {
		r, err := g.Finder.For(target)
		if err != nil || r.Missing != "" || r.WorkTree == "" {
			return
		}
		more, err := judge(checkout{g, r})
		if err != nil {
			more = g.failed(err)
		}
		found = append(found, more...)
	}
	// The rule no-verify has its own mode.
	guarding := g.Policy.Mode(config.RuleTamper) != config.Off
	hard := slices.ContainsFunc(discards, func(d action.Discard) bool { o, _ := d.(action.Overwrite); return o.Files == action.AllFiles })
	for _, a := range actions {
		switch a := a.(type) {
		case action.MoveRef:
			if guarding && a.Command == "revert" && len(args) > 0 {
				in(a.Repo, func(k checkout) ([]rules.Finding, error) { return k.revert(args[1:]) })
			} else if guarding && a.Command == "reset" && hard && a.To.Known() {
				in(a.Repo, func(k checkout) ([]rules.Finding, error) { return k.reset(string(a.To)) })
			}
		case action.Switch:
			if a.Command == "symbolic-ref" {
				in(a.Repo, func(k checkout) ([]rules.Finding, error) { return k.withoutFiles("refs/heads/" + a.To) })
			}
		case action.Stage:
			if guarding && (a.Op == action.StageMove || a.Op == action.StageRemove && a.Worktree) {
				in(a.Repo, func(k checkout) ([]rules.Finding, error) { return k.removeOrMove(a) })
			}
		}
	}
	for _, d := range discards {
		if o, ok := d.(action.Overwrite); ok && command == "read-tree" {
			in(o.Repo, func(k checkout) ([]rules.Finding, error) { return k.readTree(o) })
		}
		if command == "sparse-checkout" {
			in(d.Target(), func(k checkout) ([]rules.Finding, error) { return k.sparse(args[1:]) })
		}
		if guarding {
			in(d.Target(), func(k checkout) ([]rules.Finding, error) { return k.discard(d) })
		}
	}
	return found
}

func (k checkout) discard(d action.Discard) ([]rules.Finding, error) {
	switch d := d.(type) {
	case action.Clean:
		return k.clean(d)
	case action.Overwrite:
		return k.overwrite(d)
	case action.Stash:
		return k.stash(d)
	}
	return nil, nil
}

// A checkout is the work tree that a git call acts on.
type checkout struct {
	*Guard
	repo *repo.Repo
}

func (k checkout) policies() []string {
	return []string{path.Join(k.repo.WorkTree, config.SharedFile), path.Join(k.repo.WorkTree, config.LocalFile)}
}

// hookSettings returns the hosts' files here that the gate's hook depends on.
func (k checkout) hookSettings() []string {
	var list []string
	for _, f := range k.settingsFiles([]*repo.Repo{k.repo}) {
		if _, inside := files.Below(k.repo.WorkTree, f.Path); inside && holdsHook(f) && !strings.HasPrefix(f.Path, k.repo.CommonDir) {
			list = append(list, f.Path)
		}
	}
	return list
}

// matching returns the files that pathspecs select; with none, that is all.
func (k checkout) matching(pathspecs []call.Word, all []string) []string {
	var included, excluded []string
	for _, spec := range pathspecs {
		text, dir := string(spec), k.repo.Dir
		magic := ""
		if rest, ok := strings.CutPrefix(text, ":("); ok {
			magic, text, _ = strings.Cut(rest, ")")
		} else if rest, ok := strings.CutPrefix(text, ":"); ok {
			text = strings.TrimLeft(rest, "/!^")
			magic = strings.TrimSuffix(rest, text)
		}
		if strings.Contains(magic, "top") || strings.Contains(magic, "/") {
			dir = k.repo.WorkTree
		}
		pattern := string(files.Abs(call.Word(dir), call.Word(text)))
		if strings.Contains(magic, "exclude") || strings.ContainsAny(magic, "!^") {
			excluded = append(excluded, pattern)
		} else {
			included = append(included, pattern)
		}
	}
	return slices.DeleteFunc(all, func(file string) bool {
		selects := func(pattern string) bool {
			_, below := files.Below(pattern, file)
			return below || call.Word(pattern).Known() && call.Word(strings.ReplaceAll(pattern, "*", call.Hole)).Covers(file)
		}
		return included != nil && !slices.ContainsFunc(included, selects) || slices.ContainsFunc(excluded, selects)
	})
}

// texts returns each file's text in a revision, or in the index if that is "".
func (k checkout) texts(revision string, list []string) ([]repo.Blob, error) {
	if err := k.spend(); err != nil {
		return nil, err
	}
	specs := make([]string, len(list))
	for i, file := range list {
		specs[i] = revision + ":" + strings.TrimPrefix(file, k.repo.WorkTree+"/")
	}
	return k.repo.Blobs(specs...)
}

func (k checkout) removed(file string) []rules.Finding {
	return k.Change(files.Change{Op: files.Remove, Path: call.Word(file)})
}

// replaced judges a file's becoming a blob, or going if there is none.
func (k checkout) replaced(file string, with repo.Blob) []rules.Finding {
	if with.Name == "" {
		return k.removed(file)
	}
	return k.Change(files.Change{Op: files.Write, Path: call.Word(file), Text: call.Word(with.Text)})
}

func (k checkout) removeOrMove(s action.Stage) ([]rules.Finding, error) {
	if s.Op == action.StageMove {
		args := call.Literal("mv", "--")
		for _, p := range s.Paths {
			args = append(args, call.Arg{Word: p})
		}
		return k.changes(call.Call{Args: args, Dir: call.Word(k.repo.Dir)}), nil
	}
	if k.switched != "" && slices.Contains(s.Paths, ".") {
		return nil, nil // it empties a new orphan branch, where the base's policy holds
	}
	hooks, err := k.hooksBelow(s.Paths)
	list := k.matching(s.Paths, slices.Concat(k.policies(), k.hookSettings(), hooks))
	if err != nil || len(list) == 0 {
		return nil, err
	}
	tracked, err := k.texts("", list)
	var found []rules.Finding
	for i, blob := range tracked {
		if blob.Name != "" {
			found = append(found, k.removed(list[i])...)
		}
	}
	return found, err
}

// hooksBelow returns the git hooks in the work tree, if pathspecs may reach any.
func (k checkout) hooksBelow(pathspecs []call.Word) ([]string, error) {
	mayReach := func(spec call.Word) bool {
		return mayReachHooks(files.Change{Path: files.Abs(call.Word(k.repo.Dir), spec), Recursive: true}, k.repo)
	}
	if len(pathspecs) > 0 && !slices.ContainsFunc(pathspecs, mayReach) {
		return nil, nil
	}
	hooks, err := activeHooks(k.repo)
	var list []string
	for _, hook := range hooks {
		if _, inside := files.Below(k.repo.WorkTree, hook.path); inside && !strings.HasPrefix(hook.path, k.repo.CommonDir+"/") {
			list = append(list, hook.path)
		}
	}
	return list, err
}

func (k checkout) clean(c action.Clean) ([]rules.Finding, error) {
	if slices.ContainsFunc(c.Paths, func(p call.Word) bool { return !p.Known() }) {
		k.Sweeps = true
		return nil, nil // nothing suggests that such a path is guarded
	}
	hooks, err := k.hooksBelow(c.Paths)
	guarded := slices.Concat(slices.DeleteFunc(k.policies(), func(file string) bool { return !disk.Exists(file) }), k.hookSettings(), hooks)
	for _, review := range k.Policy.Reviews {
		if review.Marker != "" {
			markers, _ := filepath.Glob(path.Join(k.repo.WorkTree, review.MarkerPath("*", "*"))) // a malformed pattern matches none
			guarded = append(guarded, markers...)
		}
	}
	if guarded = k.matching(c.Paths, guarded); err != nil || len(guarded) == 0 {
		return nil, err
	}
	gone, err := k.cleaned(c, guarded)
	if slices.ContainsFunc(gone, k.isStaged) && err == nil {
		var addable []string
		addable, err = k.cleaned(action.Clean{Dirs: true, Paths: []call.Word{":/"}}, gone)
		gone = slices.DeleteFunc(gone, func(file string) bool { return k.isStaged(file) && slices.Contains(addable, file) })
	}
	if len(gone) > 0 {
		found := k.finding("This deletes " + k.short(gone[0]) + ", which the gate or git's hooks depend on.")
		found[0].Instead = "Leave it out, with -e " + k.short(gone[0]) + " or by naming the paths to clean."
		return found, nil
	}
	return nil, err
}

// cleaned returns those of some files that git clean would delete.
func (k checkout) cleaned(c action.Clean, list []string) ([]string, error) {
	if err := k.spend(); err != nil {
		return nil, err
	}
	paths, err := saved.Cleaned(k.repo, c)
	return slices.DeleteFunc(slices.Clone(list), func(file string) bool {
		return !slices.ContainsFunc(paths, func(gone string) bool { _, below := files.Below(gone, file); return below })
	}), err
}

// overwrite stops a checkout of a guarded file from another commit, and the loss
// of an uncommitted edit. A whole other commit passes, since the policy stays in
// force there.
func (k checkout) overwrite(o action.Overwrite) ([]rules.Finding, error) {
	if o.OrPath && o.Source.Known() && (disk.Exists(string(files.Abs(call.Word(k.repo.Dir), o.Source))) || strings.ContainsAny(string(o.Source), "*:")) {
		o.Paths, o.Source, o.Files = append(o.Paths, o.Source), "", action.AllFiles
	}
	if o.Files != action.AllFiles || o.Partly || strings.Contains(string(o.Source), "\n") {
		return nil, nil
	}
	list := k.matching(o.Paths, slices.Concat(k.policies(), k.hookSettings()))
	if len(o.Paths) == 0 || !o.Source.Known() {
		return k.uncommitted(list, string(o.Source))
	}
	if len(list) == 0 {
		return nil, nil
	}
	after, err := k.texts(string(o.Source), list)
	var found []rules.Finding
	for i, blob := range after {
		if blob.Name != "" && (disk.Exists(list[i]) || o.Source != "" && o.Source != "HEAD") { // to bring a deleted one back weakens nothing
			found = append(found, k.replaced(list[i], blob)...)
		}
	}
	return found, err
}

// uncommitted judges tracked files' losing what neither HEAD nor the commit that
// they are set to has.
func (k checkout) uncommitted(list []string, source string) ([]rules.Finding, error) {
	list = slices.DeleteFunc(list, func(file string) bool { return !disk.Exists(file) })
	if len(list) == 0 {
		return nil, nil
	}
	staged, err := k.texts("", list)
	if err != nil || !slices.ContainsFunc(staged, func(b repo.Blob) bool { return b.Name != "" }) {
		return nil, err
	}
	if source == "" || !call.Word(source).Known() {
		source = "HEAD"
	}
	coming, err := k.texts(source, list)
	if err != nil {
		return nil, err
	}
	committed, err := k.texts("HEAD", list)
	var found []rules.Finding
	for i, blob := range committed {
		text, _ := disk.Text(list[i])
		now := repo.Blob{Name: list[i], Text: text}
		if staged[i].Name != "" && !blob.Same(now) && !coming[i].Same(now) {
			found = append(found, k.replaced(list[i], coming[i])...)
		}
	}
	return found, err
}

// stash guards the hosts' settings. A stashed policy stays in force.
func (k checkout) stash(s action.Stash) ([]rules.Finding, error) {
	if s.Op != action.StashPush {
		return nil, nil
	}
	list := k.matching(s.Paths, k.hookSettings())
	found, err := k.uncommitted(list, "HEAD")
	if err != nil || len(list) == 0 || !s.Untracked && !s.Ignored {
		return found, err
	}
	if err := k.spend(); err != nil {
		return nil, err
	}
	args := []string{"--literal-pathspecs", "ls-files", "-z", "--others"}
	if !s.Ignored {
		args = append(args, "--exclude-standard")
	}
	out, err := k.repo.Query(repo.Command{Args: slices.Concat(args, []string{"--"}, list), AtTop: true})
	for _, name := range repo.Fields(out) {
		found = append(found, k.removed(path.Join(k.repo.WorkTree, name))...)
	}
	return found, err
}
