package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/parse"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// A function is a definition, as it was read on one line.
type function struct {
	id         int
	decl       *syntax.FuncDecl
	src        *parse.Script
	readAt     int
	file       string
	coarseWork int // see [bounds.functionWork]
}

// A frame is one running call of a function.
type frame struct {
	fn     *function
	caller *frame
	depth  int // the number of callers
	locals []state.Local
	// forked marks the copy in a subshell; trapped, a call with a [interp.returnTrap].
	forked, trapped bool
}

// maxRecursion bounds how often a function is followed into itself. The last
// time, its arguments and conditions count as unknown.
const maxRecursion = 5

func (in *interp) define(d *syntax.FuncDecl) state.Worlds {
	fn := in.defined[d]
	if fn == nil || fn.readAt != in.readAt {
		fn = &function{id: len(in.functions), decl: d, src: in.src, readAt: in.readAt, file: in.file}
		in.functions = append(in.functions, fn)
		put(&in.defined, d, fn)
	}
	if d.Name == nil && len(d.Names) == 0 {
		return in.callFunction(fn, in.fields(d.Args)) // zsh runs a nameless function at once
	}
	for _, name := range append(slices.Clip(d.Names), d.Name) {
		if name != nil {
			in.setFunction(parse.Unmask(name.Value), fn)
			if shells := hookFunction(name.Value); shells != 0 && in.is(shells) {
				in.runAnytime(hole.Field{Text: name.Value})
			}
		}
	}
	return in.done(status.Success)
}

func (in *interp) setFunction(name string, fn *function) {
	k := in.keys.Intern(state.Functions, name)
	shared := in.flag(state.Allexport) || slices.ContainsFunc(in.w.Shell.Get(k), state.InEnv)
	in.set(k, state.Function{ID: fn.id})
	if shared {
		in.exportFunction(name, true)
	}
}

// function returns the function of a name, or nil.
func (in *interp) function(name string) *function {
	if f, ok := in.get(in.keys.Find(state.Functions, name)).(state.Function); ok {
		return in.functions[f.ID]
	}
	return nil
}

// exportFunction says whether a bash that is started gets a function.
func (in *interp) exportFunction(name string, on bool) {
	k := in.keys.Find(state.Functions, name)
	f, ok := in.get(k).(state.Function)
	if !ok {
		return
	}
	f.Exported = on
	in.set(k, f)
	in.Spend(len(in.exportedFunctions) / 8)
	if on && !slices.Contains(in.exportedFunctions, k) {
		in.exportedFunctions = append(in.exportedFunctions, k)
	}
}

// hookFunction returns the shells that call a function of this name by themselves.
func hookFunction(name string) dialect.Set {
	switch {
	case name == "command_not_found_handle":
		return dialect.Bash
	case call.OneOf(name, "command_not_found_handler chpwd zshexit TRAPEXIT TRAPERR TRAPZERR TRAPDEBUG TRAPINT TRAPTERM TRAPHUP TRAPQUIT TRAPCHLD"):
		return dialect.Zsh
	}
	return 0
}

// printFunctions writes definitions, all if none is named, as declare -f does
// but for their layout, which is unknown.
func (in *interp) printFunctions(names []string) {
	var texts []string
	in.Spend(in.keys.Len())
	for name, k := range in.keys.In(state.Functions) {
		if len(names) > 0 && !slices.Contains(names, name) {
			continue
		}
		for _, v := range in.w.Shell.Get(k) {
			if f, ok := v.(state.Function); ok {
				fn := in.functions[f.ID]
				texts = append(texts, fn.src.TextOf(fn.decl)+"\n")
			}
		}
	}
	slices.Sort(texts)
	if in.Choose(2) == 1 {
		texts = []string{hole.Unknown}
	}
	in.write(strings.Join(texts, ""))
}

func (in *interp) callFunction(fn *function, args []hole.Field) state.Worlds {
	active := 0
	for f := in.frame; f != nil; f = f.caller {
		if f.fn.decl == fn.decl {
			active++
		}
	}
	if in.blind() && fn.file != "" {
		return in.anything()
	}
	metered := in.bounds.functionWork > 0
	switch {
	case active > in.bounds.recursion, active > 0 && in.blind(), active > 1 && in.overSoftBudget(), metered && fn.coarseWork > in.bounds.functionWork:
		in.write(hole.Unknown)
		return in.done(status.Unknown)
	case active == maxRecursion:
		args = append(slices.Clip(args), hole.AnyFields)
		in.taintVariables()
	}
	outer := in.scope
	f, params := &frame{fn: fn, caller: in.frame}, in.save(state.KeyParams)
	if f.caller != nil {
		f.depth = f.caller.depth + 1
	}
	in.frame, in.src, in.readAt, in.file, in.loops, in.loop = f, fn.src, fn.readAt, fn.file, 0, in.loop.acrossCall()
	in.setParams(args)
	forms := in.rareForms
	if fn.decl.RsrvWord && in.is(dialect.Ksh) {
		in.Rare("the scope of a function in ksh")
		in.localOptions()
	}
	in.rareForms = forms // the commands of the body answer for themselves
	start := in.readingWork
	ws := in.stmt(fn.decl.Body, state.Worlds{in.w})
	if metered {
		fn.coarseWork += in.readingWork - start
	}
	in.scope = outer
	ws = ws.Returned().Restore([]state.Binding{params})
	for i, w := range ws {
		// After an exit, their traps still see the function's variables.
		if len(f.locals) > 0 && (w.Flow != state.Exiting || w.Shell.Get(state.KeyExitTrap) == nil || !in.is(dialect.Bash|dialect.Dash)) {
			ws[i].Shell = w.Shell.WithoutLocals(f.locals)
		}
	}
	if f.trapped {
		ws = in.runTraps(in.returnTrap(f), ws)
	}
	return in.joiner().Distinct(ws)
}
