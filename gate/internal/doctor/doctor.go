// Package doctor checks that the gate is really on for an agent that is started
// in the current directory.
package doctor

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/command"
	"github.com/shgate/shgate/gate/internal/repo"
)

// A Result is how one check came out.
type Result string

// The results.
const (
	OK   Result = "ok"
	Note Result = "note"
	Warn Result = "warn"
	Fail Result = "FAIL"
)

// A Finding is the outcome of one check.
type Finding struct {
	Result      Result
	Topic, Text string
}

type doctor struct {
	finder *repo.Finder
	repo   *repo.Repo // nil outside a checkout
	site   host.Site
	policy *config.Policy
	report func(Finding)
	hosts  []host.Name // those that have the gate
}

// Check reports each finding as it is made.
func Check(finder *repo.Finder, report func(Finding)) error {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return err
	}
	d := doctor{finder: finder, report: report, site: host.Site{Dir: dir, Root: dir, Getenv: finder.Env.Get}}
	r, err := finder.Find(dir)
	switch {
	case err == nil && r.WorkTree != "":
		d.repo, d.site.Root, d.site.Main = r, r.WorkTree, r.MainTree()
	case err == nil || repo.NotFound(err):
		d.say(Warn, "repository", "not in a checkout, so only your own settings are checked")
	default:
		return err
	}
	d.checkPolicy()
	if d.repo != nil {
		d.checkStrayPolicies()
		d.checkBase()
		for _, fault := range command.CheckState(d.repo) {
			d.say(Fail, "state", "%s; %s", fault.Cause, fault.Cure)
		}
	}
	d.checkHosts()
	d.checkMCP()
	d.checkShim()
	return nil
}

func (d *doctor) say(result Result, topic, format string, args ...any) {
	d.report(Finding{result, topic, fmt.Sprintf(format, args...)})
}

// short leaves the checkout out of a path.
func (d *doctor) short(path string) string { return strings.TrimPrefix(path, d.site.Root+"/") }

func (d *doctor) checkPolicy() {
	var err error
	d.policy, err = d.finder.Policy(d.repo)
	switch {
	case err != nil:
		d.say(Fail, "policy", "%v", err)
	case d.policy.InRepo:
		var names []string
		for _, name := range d.policy.Files {
			names = append(names, d.short(name))
		}
		d.say(OK, "policy", "the repository's policy loads, from %s", strings.Join(names, " and "))
	default:
		d.say(OK, "policy", "no %s, so the defaults and your own settings hold", config.SharedFile)
	}
}

// checkStrayPolicies names the policy files below the top of the checkout.
func (d *doctor) checkStrayPolicies() {
	names := []string{config.SharedFile, config.LocalFile}
	// With --directory git lists an ignored file, but does not search an ignored folder.
	var stray []string
	for _, options := range [][]string{{"--cached", "--others"}, {"--others", "--ignored", "--directory"}} {
		args := slices.Concat([]string{"ls-files", "-z", "--exclude-standard"}, options, []string{"--", "*/" + names[0], "*/" + names[1]})
		listed, err := d.repo.Query(repo.Command{Args: args, AtTop: true})
		if err != nil {
			d.say(Warn, "policy", "the subdirectories could not be searched for policy files: %v", err)
			return
		}
		stray = append(stray, strings.Split(listed, "\x00")...)
	}
	stray = slices.DeleteFunc(stray, func(path string) bool {
		_, absent := os.Lstat(filepath.Join(d.site.Root, path))
		return absent != nil || !slices.Contains(names, filepath.Base(path))
	})
	slices.Sort(stray)
	for _, path := range slices.Compact(stray) {
		d.say(Warn, "policy", "%s is ignored, since only the one at the top of the checkout is read; move its settings there", path)
	}
}

func (d *doctor) checkBase() {
	needed := d.policy.BaseBranch != "" || d.policy.Stop.Enabled
	base, err := d.repo.Base(d.policy.BaseBranch, "origin")
	switch {
	case errors.Is(err, repo.ErrNoBase) && !needed:
		d.say(Warn, "base branch", "%v", err)
	case err != nil:
		d.say(Fail, "base branch", "%v", err)
	case !base.Remote && len(d.policy.ReviewsBefore(config.BeforePush)) > 0:
		d.say(Warn, "base branch", "%s is only local, so every pushed commit needs its reviews", base)
	default:
		d.say(OK, "base branch", "%s", base)
	}
}
