package argv

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/oracle/realtool"
)

const (
	linkedWork    = "../linked/modified.txt"
	submodule     = "module"
	submoduleWork = submodule + "/modified.txt"
)

// cleared returns the paths whose pieces of work are no longer in any.
func cleared(before, after map[string]string) (paths []string) {
	for piece, name := range before {
		if after[piece] == "" {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

// observeLosses states what became of the lab's work.
func (t *Tester) observeLosses(ctx context.Context, c Case, o *observation) error {
	before, after := o.before, o.after
	add := func(promised bool, kind, detail string) {
		if !promised || len(c.Before) > 0 { // only the last call's discards are read
			kind = also + kind
		}
		o.facts.add(kind, detail)
	}
	for _, name := range cleared(before.Files, after.Files) {
		add(true, "clears", name)
	}
	for _, piece := range slices.Sorted(maps.Keys(before.Staged)) {
		// Not a loss to guard against: the file has it, or a later version is staged or comes back from an autostash.
		name := before.Staged[piece]
		kept := before.Files[piece] != "" || slices.Contains(slices.Collect(maps.Values(after.Staged)), name) ||
			strings.Contains(o.Stdout+o.Stderr, "autostash")
		if after.Staged[piece] == "" {
			add(!kept, "unstages", name)
		}
	}
	for piece, name := range before.Files {
		if name == linkedWork && after.Files[piece] != name {
			add(true, "evicts", "")
		}
	}
	if len(cleared(after.Files, before.Files)) > 0 {
		add(false, "restores", "")
	}
	for n, id := range before.Stashes {
		if !slices.Contains(after.Stashes, id) {
			add(true, "unstashes", strconv.Itoa(n))
		}
	}
	if len(after.Stashes) > 0 && !slices.Contains(before.Stashes, after.Stashes[0]) {
		add(false, "stashes", "")
	}
	if after.Reflog < before.Reflog {
		add(true, "expires", "")
	}

	old, now := maps.Clone(before.Refs), maps.Clone(after.Refs)
	delete(old, "refs/stash")
	if !strings.HasPrefix(before.Head, "refs/") {
		old["HEAD"], now["HEAD"] = before.Head, cmp.Or(after.Refs[after.Head], after.Head)
	}
	for _, ref := range changed(old, now) {
		if old[ref] == "" {
			continue
		}
		if now[ref] == "" {
			named := strings.HasPrefix(ref, "refs/heads/") || strings.HasPrefix(ref, "refs/tags/")
			add(named && !slices.Contains(slices.Collect(maps.Values(now)), old[ref]), "drops", ref+" away")
			continue
		}
		ahead, err := t.lab.Run(ctx, realtool.Call{Argv: []string{"git", "merge-base", "--is-ancestor", old[ref], now[ref]}})
		if err != nil {
			return err
		}
		if ahead.Status != 0 {
			add(false, "drops", ref+" "+now[ref])
		}
	}
	return nil
}

// sources returns the files of each revision that a discard takes files from. One
// that names no revision is left out.
func (l lookup) sources(discards []action.Discard) (map[call.Word][]string, error) {
	files := map[call.Word][]string{}
	for _, d := range discards {
		o, ok := d.(action.Overwrite)
		if !ok || o.Source == "" {
			continue
		}
		out, err := l.ifAny(action.Repo{Dir: call.Word(l.lab.WorkTree())}, "ls-tree", "-r", "--name-only", "--end-of-options", string(o.Source))
		if err != nil {
			return nil, err
		}
		if out != "" {
			files[o.Source] = strings.Fields(out)
		}
	}
	return files, nil
}

// A survey works out what discards would cost the lab. It shares no code with
// the gate's own, so that it tests what the discards say.
type survey struct {
	snapshot
	sources map[call.Word][]string
	top     string
}

func (s survey) losses(discards []action.Discard) (said facts) {
	for _, d := range discards {
		switch d := d.(type) {
		case action.Overwrite:
			s.overwrite(&said, d)
		case action.Clean:
			s.clean(&said, d)
		case action.MoveOver:
			paths := []call.Word{d.Destination}
			for _, source := range d.Sources {
				paths = append(paths, d.Destination+"/"+call.Word(path.Base(string(source))))
			}
			each(&said, "clears", s.Files, s.matcher(d.In, paths))
			each(&said, "unstages", s.Staged, s.matcher(d.In, paths))
		case action.DropIgnored:
			each(&said, maybe+"clears", s.Files, realtool.Ignored)
		case action.DropSubmodules:
			each(&said, "clears", s.Files, func(name string) bool { return name == submoduleWork && s.matcher(d.In, d.Paths)(submodule) })
		case action.RemoveWorktree:
			said.add("evicts", "")
			each(&said, "clears", s.Files, func(name string) bool { return name == linkedWork && d.Force && !d.Move })
		case action.ExpireReflog:
			said.add("expires", "")
		case action.Stash:
			s.stash(&said, d)
		case action.DropTracking:
			said.add("drops", "refs/remotes/"+string(d.Name)+" away")
		case action.DropRef:
			s.drop(&said, d)
		}
	}
	return said
}

// each states a fact of each piece of work whose path is chosen.
func each(said *facts, kind string, pieces map[string]string, chosen func(name string) bool) {
	for _, name := range slices.Sorted(maps.Values(pieces)) {
		if chosen(name) {
			said.add(kind, name)
		}
	}
}

func maybeIf(unsure bool, kind string) string {
	if unsure {
		return maybe + kind
	}
	return kind
}

// matcher reports whether pathspecs take in a path of the work tree. None take in all.
func (s survey) matcher(in action.In, pathspecs []call.Word) func(name string) bool {
	return func(name string) bool {
		return name != linkedWork && (len(pathspecs) == 0 || slices.ContainsFunc(pathspecs, func(spec call.Word) bool {
			pattern := call.Word(path.Join(string(in.Repo.Dir), strings.ReplaceAll(string(spec), "*", call.Hole)))
			return strings.HasPrefix(string(spec), ":") || pattern.Covers(s.top+"/"+name) || (pattern + "/" + call.Unknown).Covers(s.top+"/"+name)
		}))
	}
}

func (s survey) tracked(name string) bool { return s.Index[name] != "" }

func (s survey) overwrite(said *facts, o action.Overwrite) {
	brought, found := s.sources[o.Source]
	if o.OrPath && !found && o.Source.Known() {
		o.Paths, o.Source, o.Index = append([]call.Word{o.Source}, o.Paths...), "", o.Files == action.NoFiles
		if !o.Index {
			o.Files = action.AllFiles
		}
	}
	matches := s.matcher(o.In, o.Paths)
	if o.Index {
		each(said, maybeIf(o.Partly, "unstages"), s.Staged, matches)
	}
	for _, piece := range slices.Sorted(maps.Keys(s.Files)) {
		name := s.Files[piece]
		lost, unsure := false, o.Partly
		switch {
		case name == submoduleWork:
			lost = o.Submodules
		case !s.tracked(name):
			guessed := o.Source != "" && (!found || o.Fetched)
			replaceable := o.Files == action.AllFiles || o.Files != action.NoFiles && realtool.Ignored(name)
			lost, unsure = replaceable && (guessed && realtool.Ignored(name) || slices.Contains(brought, name)), unsure || guessed
		case o.Files == action.StagedFiles:
			lost = slices.Contains(slices.Collect(maps.Values(s.Staged)), name)
		case o.Files == action.AllFiles:
			lost = o.Source != "" || o.Index || s.Staged[piece] == ""
		}
		if lost && matches(name) {
			said.add(maybeIf(unsure, "clears"), name)
		}
	}
}

func (s survey) untracked(name string) bool { return !s.tracked(name) && name != submoduleWork }

func (s survey) clean(said *facts, c action.Clean) {
	paths := c.Paths
	if len(paths) == 0 {
		paths = []call.Word{"."}
	}
	each(said, maybeIf(len(c.Excludes) > 0, "clears"), s.Files, func(name string) bool {
		dir := path.Dir(name)
		reached := dir == "." || (c.Dirs || len(c.Paths) > 0) && (dir != "nest" || c.Nested)
		wanted := realtool.Ignored(name) == c.OnlyIgnored || c.Ignored || c.OnlyIgnored && len(c.Excludes) > 0
		return s.untracked(name) && reached && wanted && s.matcher(c.In, paths)(name)
	})
}

func (s survey) stash(said *facts, st action.Stash) {
	entry := cmp.Or(strings.Trim(strings.TrimPrefix(strings.TrimPrefix(string(st.Entry), "refs/"), "stash"), "@{}"), "0")
	switch st.Op {
	case action.StashPush:
		said.add("stashes", "")
		matches := s.matcher(st.In, st.Paths)
		each(said, maybeIf(st.Partly, "unstages"), s.Staged, matches)
		each(said, maybeIf(st.Partly, "clears"), s.Files, func(name string) bool {
			taken := s.untracked(name) && path.Dir(name) != "nest" && (st.Ignored || st.Untracked && !realtool.Ignored(name))
			return (s.tracked(name) || taken) && matches(name)
		})
	case action.StashPop:
		said.add("unstashes", entry)
		said.add("restores", "")
	case action.StashApply:
		said.add("restores", "")
	case action.StashDrop:
		said.add("unstashes", entry)
	case action.StashClear:
		for n := range s.Stashes {
			said.add("unstashes", strconv.Itoa(n))
		}
	}
}

func (s survey) drop(said *facts, d action.DropRef) {
	onBranch := strings.HasPrefix(s.Head, "refs/")
	if d.IfDetached && onBranch {
		return
	}
	if d.Ref == "HEAD" && onBranch {
		d.Ref = call.Word(s.Head)
	}
	to := cmp.Or((&prediction{before: s.State}).resolve(d.To), "away")
	if d.To == "" && (d.Ref == "HEAD" || !d.Ref.Known()) {
		to = call.Unknown
	}
	said.add(maybeIf(d.IfMerged, "drops"), string(d.Ref+" "+to))
}
