// Package install puts the gate's hooks into the hosts' settings, and takes them
// out again.
package install

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/repo"
)

// Enrolled reports whether init was run for the event's host in a repository
// that the agent stands in or was started for. If that cannot be found out it
// reports true, so that a failure does not switch the gate off.
func Enrolled(finder *repo.Finder, event host.Event) bool {
	repos, err := finder.Around(event.Dir, event.Project)
	if err != nil {
		return true
	}
	// A payload that cannot be read is taken for Claude Code's, and may be any host's.
	anyHost := event.Host == host.Claude && event.Name == ""
	for _, r := range repos {
		list, err := disk.Text(enrolmentFile(r))
		if err != nil && !disk.Absent(err) || err == nil && (anyHost || slices.Contains(strings.Fields(list), string(event.Host))) {
			return true
		}
	}
	return false
}

// EnrolledAt is [Enrolled] for a host that is started at a site.
func EnrolledAt(finder *repo.Finder, h host.Name, site host.Site) bool {
	return site.Root != "" && Enrolled(finder, host.Event{Host: h, Name: "start", Dir: site.Root})
}

func enrolmentFile(r *repo.Repo) string { return filepath.Join(r.CommonDir, host.EnrolmentFile) }

// Sources is [host.Name.Sources], without a hook of the user's that is there
// only for other repositories.
func Sources(finder *repo.Finder, h host.Name, site host.Site) []host.Source {
	return slices.DeleteFunc(h.Sources(site), func(s host.Source) bool { return s.Enrolled() && !EnrolledAt(finder, h, site) })
}

// InForce reports whether the host would put shell commands to a source's hook.
func InForce(s host.Source) bool { return s.Skipped == "" && s.Commands[host.Shell] != "" }
