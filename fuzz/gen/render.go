package gen

import "strings"

// A place is what surrounds a subtree.
type place struct {
	fate   Fate
	last   bool
	whole  bool
	simple bool // as in [hole]
	plain  bool
}

// A renderer turns a tree into a case.
type renderer struct {
	Case
	serial  int
	partial bool // a template was left out
}

// render returns a tree's case. A template that does not fit where it stands is
// left out; complete says that none was.
func render(tree *node) (c *Case, complete bool) {
	r := renderer{tree: tree, Replies: UsualReplies}
	r.Text = strings.TrimSuffix(r.node(tree, place{last: true, whole: true}).text, "\n")
	return &r.Case, !r.partial
}

func (r *renderer) node(n *node, at place) piece {
	switch {
	case n == nil:
		return piece{"true", true}
	case n.command != nil:
		return r.call(n, at)
	}
	l := n.layOut(n.dice, r.serial)
	kids := n.kidsFor(l.holes)
	fits := at.allows(n.template)
	for i, h := range l.holes {
		fits = fits && h.holds(kids[i])
	}
	if !fits {
		r.partial = true
		if len(n.kids) == 0 {
			return r.node(nil, at)
		}
		return r.node(n.kids[0], at)
	}

	r.use(n.template)
	pieces := make([]piece, len(l.holes))
	for i, h := range l.holes {
		inner := at.enter(h)
		inner.last = inner.last || at.last && l.texts[i+1] == "" && h.encoding == "" && !h.command
		pieces[i] = r.node(kids[i], inner)
		if h.file != "" {
			r.Files = append(r.Files, File{h.file, join(h.shebang+pieces[i].text, "\n"), h.shebang != ""})
			pieces[i].text = h.file
		}
	}
	return piece{l.fill(pieces...), n.is(unit)}
}

// kidsFor returns the subtree for each hole.
func (n *node) kidsFor(holes []hole) []*node {
	kids := make([]*node, len(holes))
	side := 0
	for i, h := range holes {
		index := 0
		if h.side {
			side++
			index = side
		}
		if index < len(n.kids) {
			kids[i] = n.kids[index]
		}
	}
	return kids
}

// allows reports whether a template may stand at a place.
func (at place) allows(t *template) bool {
	return (at.last || !t.is(last)) && (at.whole || !t.is(whole))
}

// holds reports whether a subtree may go in the hole.
func (h hole) holds(n *node) bool {
	switch {
	case n == nil || !h.simple:
		return true
	case n.command == nil || n.command.supply() != nil || n.command.rest != "":
		return false
	}
	return !h.plain || n.command.isBare()
}

// use records that a template is part of the case.
func (r *renderer) use(t *template) {
	if t.kind != filler {
		r.Constructs = addConstruct(r.Constructs, t)
	}
	r.Beyond = r.Beyond || t.is(unparsed)
	r.Either = r.Either || t.is(either)
	if strings.Contains(t.text, "_1") {
		r.serial++
	}
	if strings.Contains(t.text, "web") {
		r.Dirs = []string{"web/src"}
	}
}

// enter returns the place inside one of a template's holes.
func (at place) enter(h hole) place {
	return place{fate: max(at.fate, h.fate), last: h.subshell || h.shell, whole: h.shell, simple: h.simple, plain: h.plain}
}
