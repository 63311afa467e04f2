package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A declaration is a run of export, local, declare or their like.
type declaration struct {
	builtin    string
	give, take attrs
	shape      shape
	global     bool
	functions  bool // or otherwise declares nothing
	sources    bool // of the functions are printed
	updates    []update
	names      []string // declared without a value
}

func (in *interp) declClause(c *syntax.DeclClause) worlds {
	d := declaration{builtin: c.Variant.Value}
	for _, a := range c.Args {
		switch {
		case a.Name == nil:
			d.add(in.fields([]*syntax.Word{a.Value}))
		case a.Naked:
			d.names = append(d.names, a.Name.Value)
		default:
			d.updates = append(d.updates, in.expandAssign(a, d.shape == assoc))
		}
	}
	if missing := lacks(d.builtin); missing != 0 && in.is(missing) {
		return in.missing()
	}
	return in.done(in.declare(d))
}

func (in *interp) declareFields(builtin string, args []field) status {
	d := declaration{builtin: builtin}
	d.add(args)
	return in.declare(d)
}

// add reads arguments that the parser did not see as assignments.
func (d *declaration) add(args []field) {
	for _, arg := range args {
		name, text, assigns := strings.Cut(arg.text, "=")
		switch {
		case name != "-" && strings.IndexAny(name, "-+") == 0:
			d.option(name)
		case assigns:
			name, adds := strings.CutSuffix(name, "+")
			d.updates = append(d.updates, update{name: name, adds: adds, text: text})
		default:
			d.names = append(d.names, name)
		}
	}
}

func (d *declaration) option(word string) {
	for _, letter := range word[1:] {
		var a attrs
		switch letter {
		case 'x':
			a = exported
		case 'i':
			a = integer
		case 'l':
			a = lowered
		case 'u':
			a = uppered
		case 'n':
			a = nameref
		case 'r':
			a = readOnly
		case 'a':
			d.shape = array
		case 'A':
			d.shape = assoc
		case 'g':
			d.global = true
		case 'f', 'F', 'p':
			d.functions, d.sources = true, d.sources || letter == 'f' && word[0] == '-'
		}
		if word[0] == '-' {
			d.give |= a
		} else {
			d.take |= a
		}
	}
}

func (in *interp) declare(d declaration) status {
	switch {
	case d.functions:
		if d.builtin == "export" || d.give&exported != 0 {
			for _, name := range d.names {
				in.share(name, d.give&nameref == 0)
			}
			return either
		}
		if !d.sources {
			return in.opaque(nil)
		}
		in.printFunctions(d.names)
		return either
	case d.builtin == "export" && d.give&nameref != 0:
		if !in.is(bash) {
			return nonzero
		}
		d.give, d.take = 0, exported
	case d.builtin == "export":
		d.give |= exported
	case d.give&nameref != 0 && in.is(zsh):
		return nonzero
	case d.builtin == "nameref":
		d.give |= nameref
	case d.builtin == "local" && in.frame == nil && !in.is(zsh):
		return nonzero
	}
	if d.builtin == "readonly" {
		d.give |= readOnly
	}
	for _, name := range d.names {
		if name == "-" && d.builtin == "local" {
			in.localOptions()
		} else {
			in.declareName(d, name, nil)
		}
	}
	for _, u := range d.updates {
		if !known(u.name) {
			in.assignAny(u)
		}
		in.declareName(d, u.name, &u)
	}
	return success
}

// assignAny follows an assignment to a name that is not known.
func (in *interp) assignAny(u update) {
	for n, k := range in.keys {
		if in.spend(1); n.space == variables && toWord(u.name).Covers(n.text) && in.w.shell.get(k) != nil {
			in.w.shell = in.w.shell.with(k, in.w.shell.get(k).union(slot{{text: u.text, attrs: in.attrsOf(n.text)}}))
		}
	}
}

// declareName declares a variable, and gives it a value if there is one.
func (in *interp) declareName(d declaration, name string, u *update) {
	name, _, _ = strings.Cut(name, "[")
	if !syntax.ValidName(name) {
		in.distrust()
		return
	}
	if in.scoped(d) && (in.makeLocal(in.key(variables, name)) || u != nil) && (u != nil || !in.is(dash)) {
		in.setVar(name, &value{shape: unset, attrs: in.attrsOf(name) & exported})
	}
	if d.shape >= array {
		if v := in.lookup(name); v == nil || v.shape < array {
			in.setVar(name, &value{shape: d.shape})
		}
	}
	if a := d.give &^ (nameref | readOnly); a != 0 || d.take != 0 {
		in.mark(name, a, d.take)
	}
	switch {
	case u == nil:
	case d.give&nameref != 0:
		in.setVar(name, &value{text: u.text, attrs: nameref})
		return
	default:
		in.apply(*u)
	}
	if d.give&readOnly != 0 {
		in.mark(name, readOnly, 0)
	}
}

// scoped reports whether a declaration makes variables of the running function.
func (in *interp) scoped(d declaration) bool {
	switch {
	case in.frame == nil || d.global || d.builtin == "export":
		return false
	case d.builtin == "readonly":
		return in.is(zsh)
	}
	return in.frame.fn.decl.RsrvWord || !in.is(ksh) // only that form has a scope there
}

func (in *interp) unset(args []field) {
	opts, names := getopt(args, "", "")
	onlyFunctions, onlyVariables := opts.has("f"), opts.has("v")
	for _, arg := range typedFields(names) {
		name, at, indexed := in.indexedName(arg.text)
		if !indexed {
			name = arg.text
		}
		switch {
		case !known(name):
			in.distrust()
		case onlyFunctions:
			in.set(in.key(functions, name), nil)
		case in.refuses(name):
		case indexed && at.text != "@" && at.text != "*":
			in.unsetItem(name, at)
		default:
			// Without -f, bash falls back on a function of that name.
			if k := in.find(functions, name); in.w.shell.get(k) != nil && !onlyVariables && in.lookup(name) == nil && in.is(bash) {
				in.set(k, nil)
			}
			in.unsetVar(in.referent(name))
		}
	}
}

func (in *interp) unsetItem(name string, at subscript) {
	v := in.asArray(name)
	if _, pos, found, certain := in.locate(v, at); found && certain {
		if v.shape == array && in.is(zsh) {
			v.items[pos].field = field{}
		} else {
			v.items = slices.Delete(v.items, pos, pos+1)
		}
		in.setVar(in.referent(name), v)
	}
}
