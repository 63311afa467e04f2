package tamper

import (
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/rules"
)

// The calls here name no hook, but leave a work tree without those that its HEAD tracks.

// sparse judges a sparse checkout whose cone leaves the hooks out. Args follow the
// subcommand. Patterns, as --no-cone takes them, are not read.
func (k checkout) sparse(args []call.Arg) ([]rules.Finding, error) {
	var dirs []string
	for _, arg := range args[1:] {
		switch word := string(arg.Word); {
		case !arg.Known() || word == "--no-cone" || word == "--stdin":
			return nil, nil
		case !strings.HasPrefix(word, "-"):
			dirs = append(dirs, path.Join(k.repo.Dir, word))
		}
	}
	settings, err := k.repo.Config()
	_, chosen := settings.Get("core.sparsecheckoutcone")
	if err != nil || args[0].Word != "set" || chosen && !settings.Bool("core.sparsecheckoutcone") {
		return nil, err
	}
	hooks, err := k.trackedHooks("")
	for _, hook := range hooks {
		inCone := func(dir string) bool {
			_, below := files.Below(dir, hook)
			_, beside := files.Below(path.Dir(hook), dir) // a cone takes the files of each directory above it
			return below || beside
		}
		if path.Dir(hook) != k.repo.WorkTree && !slices.ContainsFunc(dirs, inCone) {
			found := k.hookFinding("This sparse checkout leaves out " + k.short(hook) + ", so git would no longer run that hook's checks.")
			for i := range found {
				found[i].Instead = "Add the directory " + k.short(path.Dir(hook)) + " to it, from the top of the work tree."
			}
			return found, nil
		}
	}
	return nil, err
}

// readTree judges git read-tree, which takes another commit's files while HEAD stays.
func (k checkout) readTree(o action.Overwrite) ([]rules.Finding, error) {
	if o.Files < action.StagedFiles {
		return k.withoutFiles(o.Source)
	}
	if !k.canLookUp(o.Source) {
		return nil, nil
	}
	hooks, err := k.trackedHooks("")
	if len(hooks) == 0 {
		return nil, err
	}
	coming, err := k.texts(k.afterSwitch(string(o.Source)), append(hooks, k.repo.WorkTree+"/"))
	for i := 0; err == nil && i < len(hooks); i++ {
		if coming[i].Name == "" && coming[len(hooks)].Name != "" {
			return k.hookFinding("This deletes " + k.short(hooks[i]) + ", so git would no longer run that hook's checks."), nil
		}
	}
	return nil, err
}

// withoutFiles judges a call that puts a revision into HEAD or the index, and leaves
// the files as they are.
func (k checkout) withoutFiles(revision call.Word) ([]rules.Finding, error) {
	if !k.canLookUp(revision) {
		return nil, nil
	}
	hooks, err := k.trackedHooks(string(revision))
	for _, hook := range hooks {
		if k.emptied || !disk.Exists(hook) {
			found := k.hookFinding("This takes " + string(revision) + " without its files, so git would not run its hook " + k.short(hook) + ".")
			for i := range found {
				found[i].Instead = "Use git switch or git checkout."
			}
			return found, nil
		}
	}
	return nil, err
}

// canLookUp reports whether a revision's hooks are worth asking git for.
func (k checkout) canLookUp(revision call.Word) bool {
	return revision != "" && revision.Known() && !strings.Contains(string(revision), "\n") && mayTrackHooks(k.repo)
}

// trackedHooks returns the files of the hooks that a revision has, or the index if
// that is "".
func (k checkout) trackedHooks(revision string) ([]string, error) {
	settings, err := k.repo.Config()
	dir := k.repo.HooksDir(string(settings.HooksPath()))
	if path.Base(dir) == "_" { // husky's stubs run the scripts above them
		dir = path.Dir(dir)
	}
	if _, inside := files.Below(k.repo.WorkTree, dir); err != nil || !inside || settings.HooksPath() == "" {
		return nil, err
	}
	var all, tracked []string
	for name := range strings.FieldsSeq(action.GuardHooks) {
		all = append(all, path.Join(dir, name))
	}
	blobs, err := k.texts(revision, all)
	for i, blob := range blobs {
		if blob.Name != "" && (revision != "" || disk.Exists(all[i])) {
			tracked = append(tracked, all[i])
		}
	}
	return tracked, err
}

// hookFinding returns the finding of the rule no-verify for a sentence.
func (k checkout) hookFinding(what string) []rules.Finding {
	p, _ := k.repo.Policy()
	mode := p.Mode(config.RuleNoVerify)
	if mode == config.Off {
		return nil
	}
	return []rules.Finding{{Rule: string(config.RuleNoVerify), Ask: mode == config.Ask, What: what, Instead: insteadOfHooks}}
}
