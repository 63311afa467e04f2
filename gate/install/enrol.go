// Package install puts the gate's hooks into the hosts' settings, and finds out
// whether a host would really run them.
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
	return err != nil || slices.ContainsFunc(repos, func(r *repo.Repo) bool { return enrolled(r, event.Host) })
}

func enrolled(r *repo.Repo, h host.Name) bool {
	list, err := disk.Text(enrolmentFile(r))
	if err != nil {
		return !disk.Absent(err)
	}
	return slices.Contains(strings.Fields(list), string(h))
}

func enrolmentFile(r *repo.Repo) string { return filepath.Join(r.CommonDir, host.EnrolmentFile) }
