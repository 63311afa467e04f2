package push

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// A matcher pairs local refs with the remote's, as git push does. What the
// remote has is taken from its remote-tracking refs, since the gate uses no
// network.
type matcher struct {
	*view
	push   action.Push
	remote string
}

func (m matcher) mirrors() bool {
	return m.push.Mirror || m.config.Bool("remote."+m.remote+".mirror")
}

func (m matcher) updates() []Update {
	var updates []Update
	var omit []string
	var patterns, matching []action.Refspec
	for _, spec := range m.refspecs() {
		switch pattern, negative := strings.CutPrefix(string(spec.Src), "^"); {
		case negative:
			omit = append(omit, pattern)
		case strings.Contains(pattern, "*"):
			patterns = append(patterns, spec)
		case spec.Src == "" && spec.Dst == "":
			matching = append(matching, spec)
		default:
			updates = append(updates, m.match(spec)...)
		}
	}
	updates = m.addFirstMatches(updates, append(patterns, matching...))
	if m.mirrors() {
		updates = append(updates, m.unmatched(updates)...)
	}
	return slices.DeleteFunc(updates, func(u Update) bool {
		return slices.ContainsFunc(omit, func(pattern string) bool {
			_, ok := matchGlob(pattern, string(u.Dst))
			return ok
		})
	})
}

// addFirstMatches sends each local ref by the first of the refspecs that fits
// it, unless another ref goes there already.
func (m matcher) addFirstMatches(updates []Update, specs []action.Refspec) []Update {
	fitted, taken := map[call.Word]bool{}, map[call.Word]bool{}
	for _, u := range updates {
		taken[u.Dst] = true
	}
	for _, spec := range specs {
		for _, u := range m.match(spec) {
			if !u.Src.Known() || u.Deletes() && u.MovedBy != "" || !taken[u.Dst] && (u.Deletes() || !fitted[u.Src]) {
				updates, taken[u.Dst] = append(updates, u), true
			}
			fitted[u.Src] = true
		}
	}
	return updates
}

// unmatched deletes the remote's refs that no update sets, as a mirror push does.
func (m matcher) unmatched(updates []Update) []Update {
	set := map[string]bool{}
	for _, u := range updates {
		set[string(u.Dst)] = true
	}
	var deletions []Update
	for _, name := range m.remoteRefs() {
		if !set[name] {
			deletions = append(deletions, Update{Dst: call.Word(name)})
		}
	}
	return deletions
}

// remoteRefs returns the remote's refs that have a remote-tracking ref.
func (m matcher) remoteRefs() []string {
	var back []action.Refspec
	for _, spec := range m.configured("fetch") {
		back = append(back, action.Refspec{Src: spec.Dst, Dst: spec.Src})
	}
	var names []string
	for _, r := range m.refs {
		if name := translate(back, r.name); name != "" && r.target == "" {
			names = append(names, name)
		}
	}
	return names
}

// refspecs returns the push's refspecs, or those that stand in for none.
func (m matcher) refspecs() []action.Refspec {
	var specs []action.Refspec
	for _, spec := range m.push.Refspecs {
		specs = append(specs, m.mapped(spec))
	}
	if m.push.Tags {
		specs = append(specs, action.Refspec{Src: tags + "*"})
	}
	switch {
	case m.push.All && m.mirrors(): // older versions of git refuse
		return []action.Refspec{{Colon: true}}
	case m.push.All:
		return append(specs, action.Refspec{Src: heads + "*"})
	case len(specs) > 0:
		return specs
	}
	if configured := m.configured("push"); len(configured) > 0 {
		return configured
	}
	if m.mirrors() {
		return []action.Refspec{{Colon: true}}
	}
	switch m.setting("push.default") {
	case "nothing":
		return nil
	case "matching":
		return []action.Refspec{{Colon: true}}
	}
	if m.head.branch == "" {
		return nil
	}
	return []action.Refspec{{Src: "HEAD", Dst: m.upstream(string(m.head.branch))}}
}

// configured returns the remote's "push" or "fetch" refspecs.
func (m matcher) configured(kind string) []action.Refspec {
	var specs []action.Refspec
	for _, value := range m.config.All("remote." + m.remote + "." + kind) {
		specs = append(specs, action.ParseRefspec(value))
	}
	return specs
}

// upstream returns where push.default sends a branch, if not to its own name.
func (m matcher) upstream(branch string) call.Word {
	if mode := m.setting("push.default"); mode != "upstream" && mode != "tracking" {
		return ""
	}
	return m.setting("branch." + branch + ".merge")
}

// mapped gives a lone ref the destination that the configuration has for it.
func (m matcher) mapped(spec action.Refspec) action.Refspec {
	names := m.named(string(spec.Src))
	if spec.Colon || spec.Force || len(names) != 1 { // git looks for a ref named "+x", and finds none
		return spec
	}
	spec.Dst = call.Word(translate(m.configured("push"), names[0]))
	if branch, ok := strings.CutPrefix(names[0], heads); ok && spec.Dst == "" {
		spec.Dst = m.upstream(branch)
	}
	return spec
}

func (m matcher) match(spec action.Refspec) []Update {
	switch src := string(spec.Src); {
	case src == "" && spec.Dst == "" && m.mirrors():
		return m.glob("refs/*", "refs/*")
	case src == "" && spec.Dst == "":
		return m.matching()
	case src == "":
		return []Update{{Dst: m.qualify(spec.Dst, "")}}
	case strings.Contains(src, "*"):
		return m.glob(src, string(cmp.Or(spec.Dst, spec.Src)))
	case src == "HEAD" || src == "@":
		name := call.Word("HEAD")
		if m.head.branch != "" {
			name = heads + m.head.branch
		} else if spec.Dst == "" {
			return nil // git wants a full destination for a detached HEAD
		}
		return []Update{m.update(name, spec.Dst, m.headTip(m.head))}
	}
	var updates []Update
	for _, name := range m.named(string(spec.Src)) {
		updates = append(updates, m.update(call.Word(name), spec.Dst, m.refTip(name)))
	}
	if len(updates) == 0 {
		updates = []Update{m.update(spec.Src, spec.Dst, m.resolve(m.head, spec.Src))}
	}
	return updates
}

func (m matcher) update(src, dst call.Word, t tip) Update {
	u := Update{Src: src, Commit: t.revision, MovedBy: t.movedBy}
	if at, ok := find(m.refs, string(src)); ok && t.movedBy != "" {
		u.Start = m.refs[at].object
	}
	if dst == "" {
		stored, _ := m.stored(string(src))
		dst = cmp.Or(call.Word(stored.target), src)
	}
	u.Dst = m.qualify(dst, src)
	if branch, ok := strings.CutPrefix(string(src), heads); ok && src.Known() {
		u.Branch = branch
	}
	return u
}

// qualify completes a destination's name. Src is "" for a deletion.
func (m matcher) qualify(dst, src call.Word) call.Word {
	name := string(dst)
	switch {
	case strings.HasPrefix(name, "refs/"):
		return dst
	case strings.HasPrefix(name, "heads/") || strings.HasPrefix(name, "tags/"):
		return "refs/" + dst
	case !dst.Known():
		// A hole may hold a colon, and so a destination of its own, but the
		// text gives no reason to think so.
		return heads + dst
	case m.has(m.tracking(heads+name)) && !m.has(tags+name):
		return heads + dst
	case strings.HasPrefix(string(src), tags), m.has(tags+name) && !m.has(heads+name) && !m.has(m.tracking(heads+name)):
		return tags + dst
	}
	return heads + dst
}

// tracking returns the local ref that mirrors one of the remote's, or "".
func (m matcher) tracking(name string) string { return translate(m.configured("fetch"), name) }

// matching pushes the branches that the remote has too.
func (m matcher) matching() []Update {
	fetch := m.configured("fetch")
	return slices.DeleteFunc(m.glob(heads+"*", heads+"*"), func(u Update) bool {
		tracking := translate(fetch, string(u.Dst))
		return !u.Deletes() && u.Dst.Known() && tracking != "" && !m.has(tracking) && m.movedBy(tracking) == "" && !m.isTrunk(u)
	})
}

// isTrunk reports whether an update is of main or master, and that branch tracks
// the remote's. The remote then has it, even if its remote-tracking ref is gone.
func (m matcher) isTrunk(u Update) bool {
	return call.OneOf(u.Branch, "main master") && m.upstreamOf(call.Word(u.Branch)) == upstream{call.Word(m.remote), u.Dst}
}

func (m matcher) glob(src, dst string) []Update {
	expand := func(pattern, part string) call.Word { return call.Word(strings.Replace(pattern, "*", part, 1)) }
	if m.repo == nil {
		return []Update{{Src: expand(src, call.Hole), Dst: expand(dst, call.Hole)}}
	}
	var updates []Update
	for _, r := range m.refs {
		if part, ok := matchGlob(src, r.name); ok {
			u := m.update(call.Word(r.name), "", m.refTip(r.name))
			u.Dst = expand(dst, part)
			updates = append(updates, u)
		}
	}
	if !m.push.Prune {
		return updates
	}
	for _, theirs := range m.remoteRefs() {
		part, ok := matchGlob(dst, theirs)
		ours := expand(src, part)
		switch last := m.lastMove(string(ours)); {
		case !ok:
		case !m.has(string(ours)):
			updates = append(updates, Update{Dst: call.Word(theirs)})
		case last.deletes && last.ref == ours:
			updates = append(updates, Update{Dst: call.Word(theirs), MovedBy: last.by})
		}
	}
	return updates
}

// translate returns the destination that the first fitting refspec gives name.
func translate(specs []action.Refspec, name string) string {
	for _, spec := range specs {
		if part, ok := matchGlob(string(spec.Src), name); ok && spec.Dst != "" {
			return strings.Replace(string(spec.Dst), "*", part, 1)
		}
	}
	return ""
}

// matchGlob matches a refspec's side, whose one "*" also spans slashes, and
// returns what that stands for.
func matchGlob(pattern, name string) (part string, ok bool) {
	prefix, suffix, starred := strings.Cut(pattern, "*")
	if !starred {
		return "", pattern == name
	}
	rest, ok := strings.CutPrefix(name, prefix)
	if !ok {
		return "", false
	}
	return strings.CutSuffix(rest, suffix)
}
