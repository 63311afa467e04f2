package argv

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
)

var (
	// guardedKey matches the settings that the gate must see coming.
	guardedKey = regexp.MustCompile(`^(alias\..*|core\.hookspath|remote\..*\.(mirror|push)|remote\.pushdefault|push\..*|` +
		`clean\.requireforce|submodule\.recurse|am\.threeway)$`)
	usefulKey = regexp.MustCompile(`^(branch\..*\.(remote|pushremote|mergeoptions)|remote\..*\.url|(remotes|rebase|hook)\..*)$`)
)

func settingsThatMatter(config action.Config) action.Config {
	return slices.DeleteFunc(slices.Clone(config), func(s action.Setting) bool {
		// A clone's remote has an absolute path, which depends on the sandbox.
		return !guardedKey.MatchString(s.Key) && (!usefulKey.MatchString(s.Key) || strings.HasPrefix(string(s.Value), "/"))
	})
}

// compareSettings states what a case does to git's configuration, as the gate has
// it and as it was.
func compareSettings(r reading, seen observation) (said, did facts) {
	before := settingsThatMatter(seen.before.Config)
	difference := func(from, to action.Config, note func(action.Setting, string)) {
		for _, s := range to {
			if !slices.Contains(from, s) {
				scope := map[action.Scope]string{action.System: "system ", action.Global: "global "}[s.Scope]
				note(s, scope+s.Key+"="+string(s.Value))
			}
		}
	}
	predicted, after := settingsThatMatter(r.Config), settingsThatMatter(seen.after.Config)
	difference(before, predicted, func(_ action.Setting, text string) { said.add("sets", text) })
	difference(predicted, before, func(_ action.Setting, text string) { said.add("unsets", text) })
	difference(after, before, func(_ action.Setting, text string) { did.add(also+"unsets", text) })
	difference(before, after, func(s action.Setting, text string) {
		if guardedKey.MatchString(s.Key) {
			did.add("sets", text)
		} else {
			did.add(also+"sets", text)
		}
	})

	for _, a := range slices.Concat(r.Earlier, r.Actions) {
		switch a := a.(type) {
		case action.MoveHooks:
			said.add("moves-hooks", string(a.To))
		case action.Track:
			said.add("tracks", "")
		case action.MoveRef:
			if a.Tracking == action.TrackAuto {
				said.add(maybe+"tracks", "")
			} else if a.Tracking != action.TrackNone {
				said.add("tracks", "")
			}
		}
	}
	if to := hooksPath(after); to != hooksPath(before) {
		did.add(also+"moves-hooks", to)
	}
	if !slices.Equal(upstreams(seen.before.Config), upstreams(seen.after.Config)) {
		did.add(also+"tracks", "")
	}
	return said, did
}

// hooksPath returns the directory of the hooks, or "" for git's own.
func hooksPath(config action.Config) (dir string) {
	for _, s := range config {
		if s.Key == "core.hookspath" {
			dir = cmp.Or(string(s.Value), "/")
		}
	}
	return dir
}

func upstreams(config action.Config) action.Config {
	return slices.DeleteFunc(slices.Clone(config), func(s action.Setting) bool { return !strings.HasSuffix(s.Key, ".merge") })
}
