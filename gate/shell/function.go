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
	effort int // spent on it in haste
}

// A frame is one running call of a function.
type frame struct {
	fn     *function
	caller *frame
	depth  int // the number of callers
	locals []local
	// forked marks the copy in a subshell; trapped, a call with a [interp.returnTrap].
	forked, trapped bool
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
			in.setFunction(undisguise(name.Value), fn)
			if shells := callsUnasked(name.Value); shells != 0 && in.is(shells) {
				in.mayRun(field{text: name.Value})
			}
		}
	}
	return in.done(success)
}

func (in *interp) setFunction(name string, fn *function) {
	k := in.key(functions, name)
	shared := in.on(keyAllexport) || slices.ContainsFunc(in.w.shell.get(k), (*value).handed)
	if in.set(k, &value{fn: fn}); shared {
		in.share(name, true)
	}
}

// share says whether a bash that is started gets a function.
func (in *interp) share(name string, on bool) {
	k := in.find(functions, name)
	if v := in.get(k); v != nil && on {
		in.set(k, &value{fn: v.fn, attrs: exported})
		if !slices.Contains(in.shared, k) {
			in.spend(len(in.shared) / 8)
			in.shared = append(in.shared, k)
		}
	} else if v != nil {
		in.set(k, &value{fn: v.fn})
	}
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
	case active > maxRecursion || active > 1 && in.thrifty() || in.hasty && (active > 0 || fn.effort > hastyFunctionWork):
		in.write(unknown)
		return in.done(either)
	case active == maxRecursion:
		args = append(slices.Clip(args), anyFields)
		in.distrust()
	}
	outer := in.place
	f, params := &frame{fn: fn, caller: in.frame}, in.save(keyParams)
	if f.caller != nil {
		f.depth = f.caller.depth + 1
	}
	in.frame, in.src, in.readAt, in.file, in.loops, in.loop = f, fn.src, fn.readAt, fn.file, 0, in.loop.beyond()
	in.setParams(args)
	if fn.decl.RsrvWord && in.is(ksh) {
		in.localOptions()
	}
	start := in.effort
	ws := in.stmt(fn.decl.Body, worlds{in.w})
	if in.hasty {
		fn.effort += in.effort - start
	}
	in.place = outer
	ws = ws.returned().restore([]binding{params})
	for i, w := range ws {
		// After an exit, their traps still see the function's variables.
		if len(f.locals) > 0 && (w.flow < exiting || w.shell.get(keyExitTrap) == nil || !in.is(bash|dash)) {
			ws[i].shell = w.shell.withoutLocals(f.locals)
		}
	}
	if f.trapped {
		ws = in.runTraps(in.returnTrap(f), ws)
	}
	return in.distinct(ws)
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
