// Package install puts the gate's hooks into the hosts' settings, and takes them
// out again.
package install

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/disk"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/repo"
)

// Enrolled reports whether init was run for the event's host in a repository
// that the agent stands in or was started for. If that cannot be found out it
// reports true, so that a failure does not switch the gate off.
func Enrolled(finder *repo.Finder, event host.Event) bool {
	repos, err := finder.Around(event.Dir, event.Project)
	return err != nil || slices.ContainsFunc(repos, func(r *repo.Repo) bool { return IsEnrolled(r, event.Host) })
}

// IsEnrolled reports whether init was run for a host in a repository, which may be nil.
func IsEnrolled(r *repo.Repo, h host.Name) bool {
	if r == nil {
		return false
	}
	list, err := disk.Text(enrolmentFile(r))
	if err != nil {
		return !disk.Absent(err)
	}
	return slices.Contains(strings.Fields(list), string(h))
}

func enrolmentFile(r *repo.Repo) string { return filepath.Join(r.CommonDir, host.EnrolmentFile) }

// Sources is [host.Name.Sources], without a hook of the user's that is there
// only for other repositories. R is nil outside a checkout.
func Sources(r *repo.Repo, h host.Name, site host.Site) []host.Source {
	return slices.DeleteFunc(h.Sources(site), func(s host.Source) bool { return s.Enrolled() && !IsEnrolled(r, h) })
}

// InForce reports whether the host would put shell commands to a source's hook.
func InForce(s host.Source) bool { return s.Skipped == "" && s.Commands[host.Shell] != "" }
