package tamper

import (
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/rules"
)

// revert stops the undoing of a commit that changed a guarded file. Args follow
// the subcommand.
func (k checkout) revert(args []call.Arg) ([]rules.Finding, error) {
	var revisions []string
	for _, arg := range args {
		if arg.Known() && !strings.HasPrefix(string(arg.Word), "-") {
			revisions = append(revisions, k.afterSwitch(string(arg.Word)))
		}
	}
	hooks, err := k.hooksBelow(nil)
	if err != nil || revisions == nil {
		return nil, err
	}
	return k.undoes(append([]string{"--no-walk"}, revisions...), slices.Concat(k.policies(), k.hookSettings(), hooks))
}

// afterSwitch returns what a revision will mean once the command has switched branch.
func (k checkout) afterSwitch(revision string) string {
	if k.switched == "" || !k.switched.Known() || strings.HasPrefix(string(k.switched), "-") {
		return revision
	}
	return strings.ReplaceAll(revision, "HEAD", string(k.switched))
}

// reset stops a hard reset that drops a change of the policy which neither a
// remote nor the base branch would keep.
func (k checkout) reset(to string) ([]rules.Finding, error) {
	branch, err := k.repo.Branch()
	if err != nil || to == "HEAD" || strings.HasPrefix(to, "-") {
		return nil, err
	}
	revisions := []string{"HEAD", "--not", to, "--remotes"}
	for _, base := range [...]string{k.Policy.BaseBranch, "main", "master"} {
		if base != "" && base != branch {
			revisions = append(revisions, "refs/heads/"+base)
		}
	}
	shared := k.policies()[:1]
	found, err := k.undoes(revisions, slices.Clone(shared))
	if len(found) == 0 || strings.Contains(to, "\n") {
		return found, err
	}
	coming, err := k.texts(to, shared)
	if now, _ := disk.Text(shared[0]); err == nil && coming[0].Same(repo.Blob{Name: shared[0], Text: now}) { // another commit has made the same change
		return nil, nil
	}
	return found, err
}

// undoes finds fault if one of the commits that git log selects changes a file.
func (k checkout) undoes(revisions, guarded []string) ([]rules.Finding, error) {
	guarded = slices.DeleteFunc(guarded, func(file string) bool { return !disk.Exists(file) })
	if len(guarded) == 0 {
		return nil, nil
	}
	if err := k.spend(); err != nil {
		return nil, err
	}
	options := []string{"--literal-pathspecs", "log", "--ignore-missing", "--format=", "--name-only", "-z", "--no-renames", "--no-ext-diff"}
	out, err := k.repo.Query(repo.Command{Args: slices.Concat(options, revisions, []string{"--"}, guarded), AtTop: true})
	changed := repo.Fields(strings.ReplaceAll(out, "\n", "\x00"))
	if len(changed) == 0 {
		return nil, err
	}
	return k.finding("This undoes a commit that changed " + k.short(path.Join(k.repo.WorkTree, changed[0])) + ", which the gate or git's hooks depend on."), nil
}
