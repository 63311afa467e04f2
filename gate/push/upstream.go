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

// setUpstream leaves alone a key that a later git config, or a -c option, sets.
func (f *follower) setUpstream(branch call.Word, u upstream) {
	for name, value := range map[string]call.Word{"remote": u.remote, "merge": u.merge} {
		key := "branch." + string(branch) + "." + name
		if !slices.Equal(f.then.All(key), f.final.All(key)) {
			continue
		}
		if _, set := f.config.Get(key); set {
			f.config = slices.DeleteFunc(slices.Clone(f.config), func(s action.Setting) bool { return s.Key == key })
		}
		if value != "" {
			f.config = append(f.config, action.Setting{Key: key, Value: value})
		}
	}
}

// track gives a branch the upstream that it gets from its start.
func (f *follower) track(h head, branch call.Word, m action.MoveRef) {
	start := f.upstreamNamed(h, m.To)
	local := start.remote == "."
	mode, set := f.then.Get("branch.autosetupmerge")
	auto := m.Tracking == action.TrackAuto
	switch {
	case m.Tracking == action.TrackInherit || auto && mode == "inherit":
		if !local && m.To.Known() {
			return
		}
		if local {
			start = f.upstreamOf(start.merge[len(heads):])
		}
	case !auto || mode == "always":
	case mode == "simple":
		if local || start.merge != heads+branch {
			return
		}
	case local || set && mode.Known() && !f.then.Bool("branch.autosetupmerge"):
		return
	}
	if start != (upstream{}) {
		f.setUpstream(branch, start)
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
