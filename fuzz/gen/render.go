package gen

import (
	"path"
	"slices"
	"strings"
)

// A place is what surrounds a subtree.
type place struct {
	fate      Fate
	dir       string // relative to the start; "" if not known
	shell     Shells // the inner shell that reads the text; 0 in the shell under test
	last      bool
	whole     bool
	quoted    bool // no shell parses the text
	onDisk    bool
	inTrap    bool
	adrift    bool // on another path or in another shell, the directory differs
	backticks int
	call      bool // as in [hole]
	plain     bool
}

// A renderer turns a tree into a case.
type renderer struct {
	Case
	shells  Shells // those that understand every form so far
	serial  int
	partial bool // a form was left out
}

// render returns a tree's case. A form that would be unsound where it stands is
// left out, so labels are right for any tree; complete says that none was.
func render(tree *node) (c *Case, complete bool) {
	r := renderer{Case: Case{tree: tree, Beyond: tree.uses(beyond)}, shells: posix}
	r.Text = strings.TrimSuffix(r.node(tree, place{dir: ".", last: true, whole: true}).text, "\n")
	for i := range r.Calls {
		r.Calls[i].Shells = r.shells
	}
	for _, reply := range replies {
		phrase := strings.Join(reply.Prefix, " ")
		inFile := func(f File) bool { return strings.Contains(f.Text, phrase) }
		if strings.Contains(r.Text, phrase) || slices.ContainsFunc(r.Files, inFile) {
			r.Replies = append(r.Replies, reply)
		}
	}
	stops := tree.uses(nounset) && tree.uses(unset)
	return &r.Case, !r.partial && !r.unsound && !stops
}

func (r *renderer) node(n *node, at place) piece {
	switch {
	case n == nil:
		return piece{"true", true}
	case n.command != nil:
		return r.call(n, at)
	}
	l := n.lay(n.dice, r.serial)
	kids := n.kidsFor(l.holes)
	fits := r.allows(n.form, at)
	for i, h := range l.holes {
		fits = fits && h.holds(kids[i], at)
	}
	if !fits {
		r.partial = true
		if len(n.kids) == 0 {
			return r.node(nil, at)
		}
		return r.node(n.kids[0], at)
	}

	r.use(n.choice, at)
	pieces := make([]piece, len(l.holes))
	for i, h := range l.holes {
		inner := at.enter(h)
		inner.adrift = at.adrift || n.is(unsure)
		inner.inTrap = h.shell == 0 && (at.inTrap || n.setsTrap())
		inner.last = inner.last || at.last && l.texts[i+1] == "" && h.encoding == "" && !h.command
		pieces[i] = r.node(kids[i], inner)
		r.unsound = r.unsound || tripsBash(l.texts[i], pieces[i].text)
		if shells := tripped(l.texts[i], pieces[i].text, l.texts[i+1]); shells != 0 && !at.quoted {
			if at.shell == 0 {
				r.shells &^= shells
			}
			r.unsound = r.unsound || r.shells == 0 || at.shell == shells
		}
		if h.file != "" {
			text := join(h.shebang+pieces[i].text, "\n")
			if h.padded {
				text += "\n"
			}
			r.save(at, h.file, text, h.shebang != "")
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

// allows reports whether a form may stand at a place.
func (r *renderer) allows(f *form, at place) bool {
	switch {
	case f.is(last) && !at.last, f.is(whole) && !at.whole, f.is(outermost) && (!at.whole || at.shell != 0):
		return false
	case r.Beyond && f.is(hides), at.onDisk && f.is(beyond|unnamed|unsure):
		return false // no gate could know of the call
	case at.inTrap && f.setsTrap():
		return false // bash may not run a trap that is set while another runs
	case at.dir == "" && (strings.Contains(f.text, "⌂") || strings.Contains(f.text, "file=")):
		return false
	case at.quoted:
		return true
	case at.shell != 0:
		return f.shells&at.shell == at.shell
	}
	return f.shells&r.shells != 0
}

// holds reports whether a subtree may go in the hole.
func (h hole) holds(n *node, at place) bool {
	switch {
	case h.encoding == "bq" && at.backticks == 2:
		return false // a third level is beyond the parser
	case n == nil || !h.call:
		return true
	case n.command == nil || n.command.supply() != nil:
		return false
	case h.encoding == "ansi" && !n.command.bearsGarbling(at):
		return false
	}
	return !h.plain || allSimple(n.command.Argv)
}

// use records that a form is part of the case.
func (r *renderer) use(f choice, at place) {
	if f.name != "" {
		r.Constructs = addConstruct(r.Constructs, f)
	}
	if at.shell == 0 && !at.quoted {
		r.shells &= f.shells
	}
	if strings.Contains(f.text, "§") {
		r.serial++
	}
	if dir := path.Join(at.dir, workDir, "src"); strings.Contains(f.text, "⌂") && !slices.Contains(r.Dirs, dir) {
		r.Dirs = append(r.Dirs, dir)
	}
}

func (r *renderer) save(at place, name, text string, exec bool) {
	r.Files = append(r.Files, File{path.Join(at.dir, name), text, exec})
}

// enter returns the place inside one of a form's holes.
func (at place) enter(h hole) place {
	at.fate = max(at.fate, h.fate)
	at.last, at.whole = h.own || h.shell != 0, h.shell != 0
	at.call, at.plain = h.call, h.plain
	at.onDisk = at.onDisk || h.file != ""
	at.quoted = at.quoted || h.fate == Text && (h.encoding != "" || h.file != "")
	if h.shell != 0 {
		at.shell = h.shell
	}
	if h.encoding == "bq" {
		at.backticks++
	}
	switch {
	case h.dir == "?":
		at.dir = ""
	case h.dir != "" && at.dir != "":
		at.dir = path.Join(at.dir, h.dir)
	}
	return at
}
