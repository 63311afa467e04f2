package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
)

type function struct {
	decl   *syntax.FuncDecl
	src    *script
	readAt int
	file   string
}

// A frame is one running call of a function.
type frame struct {
	fn     *function
	caller *frame
	locals []binding
}

// maxRecursion bounds how often a function is followed into itself. The last
// time, its arguments and conditions count as unknown.
const maxRecursion = 5

func (in *interp) define(d *syntax.FuncDecl) worlds {
	fn := in.functions[d]
	if fn == nil || fn.readAt != in.readAt {
		fn = &function{decl: d, src: in.src, readAt: in.readAt, file: in.file}
		put(&in.functions, d, fn)
	}
	if d.Name == nil && len(d.Names) == 0 {
		return in.callFunction(fn, nil) // zsh runs a nameless function at once
	}
	for _, name := range append(slices.Clip(d.Names), d.Name) {
		if name != nil {
			in.set(in.key(functions, undisguise(name.Value)), &value{fn: fn})
			if shells := callsUnasked(name.Value); shells != 0 && in.is(shells) {
				in.mayRun(field{text: name.Value})
			}
		}
	}
	return in.done(success)
}

// callsUnasked returns the shells that call a function of this name by themselves.
func callsUnasked(name string) dialects {
	switch {
	case name == "command_not_found_handle":
		return bash
	case call.OneOf(name, "command_not_found_handler chpwd zshexit TRAPEXIT TRAPERR TRAPZERR TRAPDEBUG TRAPINT TRAPTERM TRAPHUP TRAPQUIT TRAPCHLD"):
		return zsh
	}
	return 0
}

// printFunctions writes definitions, all if none is named, as declare -f does
// but for their layout.
func (in *interp) printFunctions(names []string) {
	var texts []string
	for n, k := range in.keys {
		if in.spend(1); n.space != functions || len(names) > 0 && !slices.Contains(names, n.text) {
			continue
		}
		for _, v := range in.w.shell.get(k) {
			if v != nil && v.fn != nil {
				texts = append(texts, v.fn.src.textOf(v.fn.decl)+"\n")
			}
		}
	}
	slices.Sort(texts)
	in.write(strings.Join(texts, ""))
}

func (in *interp) callFunction(fn *function, args []field) worlds {
	active := 0
	for f := in.frame; f != nil; f = f.caller {
		if f.fn.decl == fn.decl {
			active++
		}
	}
	switch {
	case active > maxRecursion || active > 1 && in.thrifty():
		in.write(unknown)
		return in.done(either)
	case active == maxRecursion:
		args = append(slices.Clip(args), anyFields)
		in.distrust()
	}
	outer := in.place
	f := &frame{fn: fn, caller: in.frame, locals: []binding{in.save(keyParams)}}
	in.frame, in.src, in.readAt, in.file, in.loops = f, fn.src, fn.readAt, fn.file, 0
	in.setParams(args)
	ws := in.stmt(fn.decl.Body, worlds{in.w})
	in.place = outer
	return in.distinct(ws.returned().restore(f.locals))
}

// returned lets the worlds that left by "return" go on.
func (ws worlds) returned() worlds {
	for i := range ws {
		if ws[i].flow == returning {
			ws[i].flow = running
		}
	}
	return ws
}

// makeLocal gives the running function its own variable. It reports whether
// the variable is new there.
func (in *interp) makeLocal(name string) bool {
	b := in.save(in.key(variables, name))
	if slices.ContainsFunc(in.frame.locals, func(o binding) bool { return o.key == b.key }) {
		return false
	}
	in.frame.locals = append(in.frame.locals, b)
	return true
}

// aliased runs a command whose first word is an alias. Shells expand aliases
// as they read, so one works only on lines after its definition.
func (in *interp) aliased(c *syntax.CallExpr, redirs []*syntax.Redirect) (worlds, bool) {
	if !in.hasAliases || len(c.Args) == 0 {
		return nil, false
	}
	outer := in.expanding
	var words []string
	for _, a := range c.Assigns {
		words = append(words, in.src.textOf(a))
	}
	args := c.Args
	for more := true; more && len(args) > 0; args = args[1:] {
		name := args[0].Lit()
		v := in.get(in.find(aliases, name))
		if v == nil || v.since >= in.readAt || slices.Contains(outer, name) || in.is(bash) && !in.on(keyAliases) {
			break
		}
		words, in.expanding = append(words, v.text), append(slices.Clip(in.expanding), name)
		more = strings.HasSuffix(v.text, " ")
	}
	if len(args) == len(c.Args) {
		return nil, false
	}
	for _, arg := range args {
		words = append(words, in.src.textOf(arg))
	}
	ws := in.redirected(redirs, func() worlds { return in.runText(strings.Join(words, " "), worlds{in.w}) })
	in.expanding = outer
	return ws, true
}

func (in *interp) alias(args []field) status {
	for _, arg := range args {
		if name, text, ok := strings.Cut(arg.text, "="); ok {
			in.hasAliases = true
			in.set(in.key(aliases, name), &value{text: text, since: in.line})
		}
	}
	return either
}

func (in *interp) unalias(args []field) status {
	all := len(args) > 0 && args[0].text == "-a"
	for n, k := range in.keys {
		if n.space == aliases && (all || slices.Contains(texts(args), n.text)) {
			in.set(k, nil)
		}
	}
	return either
}
