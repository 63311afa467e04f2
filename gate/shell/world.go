package shell

import "slices"

// A status is an exit status, or one of two that are not known exactly.
type status int

const (
	success  status = 0
	failure  status = 1
	notFound status = 127
	nonzero  status = -1
	either   status = -2
)

func verdict(ok bool) status {
	if ok {
		return success
	}
	return failure
}

func (s status) not() status {
	if s == either {
		return s
	}
	return verdict(s != success)
}

func (s status) or(o status) status {
	switch {
	case s == o:
		return s
	case s.not() == success && o.not() == success:
		return nonzero
	}
	return either
}

// A flow says where control is going.
type flow uint8

const (
	running flow = iota
	breaking
	continuing
	returning
	exiting
	erring // see [interp.mayExit]
)

// A world is the state at one point on some paths through a command.
type world struct {
	shell  *store // what a subshell copies: variables, functions, directory
	files  *store // what outlives it: files and pipes
	status status
	flow   flow
	loops  int // how many loops a break or continue has yet to leave
}

// worlds are the alternatives at one point. A function that takes them may
// change them in place.
type worlds []world

// maxWorlds bounds how many alternatives are followed apart. Past it they are
// merged: each variable keeps its values, but not which go together.
const maxWorlds = 16

// meet returns the alternatives of both lists. If neither has repeats, nor has
// the result.
func (in *interp) meet(ws, more worlds) worlds {
	if len(ws) == 0 {
		return more
	}
	first := len(ws)
	for _, w := range more {
		i := slices.IndexFunc(ws[:min(first, len(ws))], func(o world) bool { return o.goesWith(w) && in.same(o, w) })
		if i < 0 {
			ws = append(ws, w)
		} else {
			ws[i].status = ws[i].status.or(w.status)
		}
		if in.hasty {
			ws = in.merge(ws, false)
		} else if len(ws) > maxWorlds || len(ws) > maxWorlds/4 && in.loops > 0 && in.thrifty() {
			// A relative path means a different file in each directory, so
			// directories are the last thing to be given up.
			if ws = in.merge(ws, true); len(ws) > maxWorlds*3/4 {
				ws = in.merge(ws, false)
			}
		}
	}
	return ws
}

// distinct removes the repeats from a list.
func (in *interp) distinct(ws worlds) (out worlds) {
	if len(ws) <= 1 {
		return ws
	}
	for i := range ws {
		out = in.meet(out, ws[i:i+1:i+1])
	}
	return out
}

func (w world) goesWith(o world) bool { return w.flow == o.flow && w.loops == o.loops }

func (w world) inSameDir(o world) bool { return w.shell.get(keyDir).equal(o.shell.get(keyDir)) }

func (in *interp) same(a, b world) bool {
	return in.sameStore(a.shell, b.shell) && in.sameStore(a.files, b.files)
}

// merge leaves one world for each flow and outcome, and perhaps each directory.
func (in *interp) merge(ws worlds, byDir bool) (out worlds) {
	union := slot.union
	if in.hasty {
		union = slot.sketch
	}
	for _, w := range ws {
		i := slices.IndexFunc(out, func(o world) bool {
			return o.goesWith(w) && o.status.not() == w.status.not() && (!byDir || o.inSameDir(w))
		})
		if i < 0 {
			out = append(out, w)
		} else {
			out[i] = in.combine(out[i], w, union)
		}
	}
	return out
}

func (in *interp) combine(a, b world, slots func(a, b slot) slot) world {
	a.shell = in.mergeStores(a.shell, b.shell, slots)
	a.files = in.mergeStores(a.files, b.files, slots)
	a.status = a.status.or(b.status)
	return a
}

// branch sorts worlds by the outcome of a condition. Those that left it by a
// jump are neither.
func (ws worlds) branch() (yes, no, gone worlds) {
	for _, w := range ws {
		switch {
		case w.flow != running:
			gone = append(gone, w)
		case w.status == success:
			yes = append(yes, w)
		case w.status == either:
			w.status = success
			yes = append(yes, w)
			w.status = nonzero
			fallthrough
		default:
			no = append(no, w)
		}
	}
	return yes, no, gone
}

// ending gives a status to the worlds that are running.
func (ws worlds) ending(s status) worlds {
	for i := range ws {
		if ws[i].flow == running {
			ws[i].status = s
		}
	}
	return ws
}

// mayFail puts each success in doubt.
func (ws worlds) mayFail() worlds {
	for i := range ws {
		if ws[i].status == success {
			ws[i].status = either
		}
	}
	return ws
}

// A binding is a slot to put back when a redirection or an assignment before a
// command ends.
type binding struct {
	key  key
	slot slot
	file bool
}

func (ws worlds) restore(saved []binding) worlds {
	for i := range ws {
		w := &ws[i]
		for _, b := range slices.Backward(saved) {
			if b.file {
				w.files = w.files.with(b.key, b.slot)
			} else {
				w.shell = w.shell.with(b.key, b.slot)
			}
		}
	}
	return ws
}
