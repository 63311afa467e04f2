package push

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// An upstream is the branch that another tracks. The zero value is none.
type upstream struct {
	remote call.Word // "." for the repository itself
	merge  call.Word // the full name there
}

func (v *view) setting(key string) call.Word {
	value, _ := v.config.Get(key)
	return value
}

func (v *view) upstreamOf(branch call.Word) upstream {
	section := "branch." + string(branch)
	return upstream{v.setting(section + ".remote"), v.setting(section + ".merge")}
}

func (v *view) setUpstream(branch call.Word, u upstream) {
	remote, merge := "branch."+string(branch)+".remote", "branch."+string(branch)+".merge"
	if v.upstreamOf(branch) != (upstream{}) {
		v.config = slices.DeleteFunc(slices.Clone(v.config), func(s action.Setting) bool { return s.Key == remote || s.Key == merge })
	}
	if u.remote != "" {
		v.config = append(v.config, action.Setting{Key: remote, Value: u.remote})
	}
	if u.merge != "" {
		v.config = append(v.config, action.Setting{Key: merge, Value: u.merge})
	}
}

// track gives a branch the upstream that it gets from its start.
func (v *view) track(h head, branch call.Word, m action.MoveRef) {
	start := v.upstreamNamed(h, m.To)
	local := start.remote == "."
	config := slices.Concat(v.config, m.Repo.Config)
	mode, set := config.Get("branch.autosetupmerge")
	auto := m.Tracking == action.TrackAuto
	switch {
	case m.Tracking == action.TrackInherit || auto && mode == "inherit":
		if !local && m.To.Known() {
			return
		}
		if local {
			start = v.upstreamOf(start.merge[len(heads):])
		}
	case !auto || mode == "always":
	case mode == "simple":
		if local || start.merge != heads+branch {
			return
		}
	case local || set && mode.Known() && !config.Bool("branch.autosetupmerge"):
		return
	}
	if start != (upstream{}) {
		v.setUpstream(branch, start)
	}
}

// upstreamNamed returns the branch that a name such as origin/main stands for.
func (v *view) upstreamNamed(h head, typed call.Word) upstream {
	if branch, suffix, ok := strings.Cut(string(typed), "@{"); ok && call.OneOf(strings.ToLower(suffix), "u} upstream}") {
		if branch == "" || branch == "HEAD" {
			return v.upstreamOf(h.branch)
		}
		return v.upstreamOf(call.Word(branch))
	}
	switch {
	case typed == "":
		return upstream{}
	case (typed == "HEAD" || typed == "@") && h.branch != "":
		return upstream{".", heads + h.branch}
	case !typed.Known():
		return upstream{merge: heads + call.Unknown}
	}
	// It may still have to be fetched.
	name := remotes + strings.TrimPrefix(strings.TrimPrefix(string(typed), "refs/"), "remotes/")
	if known := v.named(string(typed)); len(known) > 0 {
		name = known[0]
	}
	if stored, _ := v.stored(name); stored.target != "" {
		name = stored.target
	}
	if strings.HasPrefix(name, heads) {
		return upstream{".", call.Word(name)}
	}
	for _, s := range v.config {
		remote, fetches := matchGlob("remote.*.fetch", s.Key)
		if !fetches {
			continue
		}
		spec := action.ParseRefspec(s.Value)
		if theirs := translate([]action.Refspec{{Src: spec.Dst, Dst: spec.Src}}, name); theirs != "" {
			return upstream{call.Word(remote), call.Word(theirs)}
		}
	}
	return upstream{}
}
