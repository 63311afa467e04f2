package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (in *interp) subshell(node syntax.Node, ws worlds, body func() worlds) worlds {
	return in.each(node, ws, func() worlds { return in.apart(body) })
}

// apart runs body as another process does: only its status and what it does to
// files come back.
func (in *interp) apart(body func() worlds) worlds {
	before, outer := in.w.shell, in.place
	for _, trap := range [...]key{keyExitTrap, keyOtherTraps} {
		if before.get(trap) != nil {
			in.set(trap, nil)
		}
	}
	if in.frame != nil {
		in.frame = &frame{fn: in.frame.fn, caller: in.frame.caller, depth: in.frame.depth, forked: true}
	}
	in.nested, in.loop = true, in.loop.beyond()
	ws := in.finish(body()).withoutErrors()
	in.place = outer
	for i := range ws {
		ws[i].shell, ws[i].flow, ws[i].loops = before, running, 0
	}
	return in.distinct(ws)
}

// background runs a job that the shell does not wait for.
func (in *interp) background(node syntax.Node, ws worlds, job func(worlds) worlds) worlds {
	in.jobs++
	return in.subshell(node, ws, func() worlds { return job(worlds{in.w}) }).ending(success)
}

// An outcome is one way that a substitution or a stage of a pipeline can end.
type outcome struct {
	files  *store
	status status
	output string
}

// capture runs body in a subshell and returns the ways it can end.
func (in *interp) capture(body func() worlds) (outcomes []outcome) {
	outer, jobs := in.w, in.jobs
	in.enter()
	in.spend(20)
	stream := in.stream("out")
	ws := in.apart(func() worlds {
		k := in.key(paths, stream)
		in.w.files = in.w.files.with(k, slot{emptyValue})
		in.set(keyStdout, &value{text: stream})
		return body()
	})
	k := in.key(paths, stream)
	for _, w := range ws {
		files := w.files.with(k, nil)
		if in.sameStore(files, outer.files) {
			files = outer.files
		}
		texts := w.files.get(k).values()
		if in.jobs != jobs { // what a background job prints may come at any point
			texts = append(slices.Clip(texts), nil)
		}
		for _, v := range texts {
			o := outcome{files: files, status: w.status, output: unknown}
			if v != nil {
				o.output = v.content()
			}
			in.spendText(o.output)
			if !slices.Contains(outcomes, o) {
				outcomes = append(outcomes, o)
			}
		}
	}
	in.depth--
	in.w = outer
	if len(outcomes) == 0 {
		return []outcome{{files: outer.files, status: either, output: unknown}}
	}
	return outcomes
}

// output runs body as a substitution and goes on with one of its outcomes.
func (in *interp) output(body func() worlds) string {
	c := in.take(func() choice {
		outer := in.trail
		outcomes := in.capture(func() worlds {
			if in.w.shell.get(keyErrexit) != nil {
				in.doubtErrexit() // bash turns it off
				in.tested = false // and dash forgets this
			}
			return body()
		})
		in.trail = outer
		return choice{of: len(outcomes), outcomes: outcomes}
	})
	o := c.outcomes[c.taken]
	in.w.files, in.substituted, in.shaky = o.files, o.status, true
	in.w.status = in.w.status.or(o.status) // shells differ on which $? gives
	return o.output
}

// commandOutput returns the text that a command substitution yields.
func (in *interp) commandOutput(c *syntax.CmdSubst, special string) string {
	var text string
	switch {
	case in.src.rereads(c):
		source := in.src.textOf(c)
		text = in.backquoted(source[1:len(source)-1], special)
	case len(c.Stmts) == 1 && c.Stmts[0].Cmd == nil && len(c.Stmts[0].Redirs) == 1 && c.Stmts[0].Redirs[0].Op == syntax.RdrIn:
		text, _ = in.input(c.Stmts[0].Redirs[0])
		if in.substituted, in.shaky = either, true; in.is(dash) {
			text = ""
		}
	default:
		text = in.output(func() worlds { return in.list(c.Stmts, worlds{in.w}) })
	}
	if text = trimNewlines(in.substitutedNUL(text)); !known(text) {
		// The same substitution is taken to name the same file each time.
		source := in.src.textOf(c)
		in.spend(len(source) / 256)
		h := in.hole(source)
		put(&in.outputs, h, true)
		text = strings.ReplaceAll(text, unknown, h)
	}
	return text
}

// backquoted runs the text between backquotes.
func (in *interp) backquoted(source, special string) string {
	if doc := in.lifted(strings.TrimPrefix(source, "<")); doc != nil {
		source = doc.body
	}
	text := unescape(source, special)
	return trimNewlines(in.output(func() worlds { return in.runText(text, worlds{in.w}) }))
}

// processFile returns the name that a process substitution yields.
func (in *interp) processFile(p *syntax.ProcSubst) string {
	path, status := in.hole(p), in.substituted
	if p.Op == syntax.CmdOut {
		put(&in.readers, path, p)
		in.readProcess(p, unknown)
		return path
	}
	text := in.output(func() worlds { return in.list(p.Stmts, worlds{in.w}) })
	in.w.files, in.substituted = in.w.files.with(in.key(paths, path), slot{{text: text}}), status
	return path
}

// readProcess runs the command of >( ) on some input.
func (in *interp) readProcess(p *syntax.ProcSubst, input string) {
	w := in.w
	in.subshell(p, worlds{w}, func() worlds {
		in.set(keyStdout, nil)
		saved := in.feed("0", input)
		return in.list(p.Stmts, worlds{in.w}).restore(saved)
	})
}

func (in *interp) pipeline(c *syntax.BinaryCmd, ws worlds) worlds {
	links := chain(c, syntax.Pipe, syntax.PipeAll)
	return in.each(c.Y, ws, func() worlds {
		tested := in.tested
		in.tested = true
		defer func() { in.tested = tested }()
		stages := in.capture(func() worlds {
			in.stage, in.stageReads, in.stageWrites = links[0].X, false, true
			in.pipeErrors(links[0])
			return in.stmt(links[0].X, worlds{in.w})
		})
		failed := false
		for i, link := range links[:len(links)-1] {
			failed = failed || slices.ContainsFunc(stages, outcome.mayFail)
			stages = in.pipe(stages, link.Y, links[i+1])
		}
		failed = failed || slices.ContainsFunc(stages, outcome.mayFail)
		out := in.lastStage(stages, c.Y)
		for i, w := range out {
			if failed && w.status == success && w.shell.get(keyPipefail) != nil {
				out[i].status = either
			}
		}
		return out
	})
}

func (o outcome) mayFail() bool { return o.status != success }

// pipeErrors sends standard error down the pipe too, if that is a "|&".
func (in *interp) pipeErrors(pipe *syntax.BinaryCmd) {
	if pipe.Op != syntax.PipeAll {
		return
	}
	in.set(in.descriptor("2"), in.get(keyStdout))
	if in.is(ksh) {
		in.set(keyCoprocess, in.get(keyStdout))
	}
}

// pipe runs a middle stage on each outcome of the one before.
func (in *interp) pipe(inputs []outcome, stage *syntax.Stmt, next *syntax.BinaryCmd) (outputs []outcome) {
	start := in.w
	calls := in.alternativeCalls()
	for _, input := range inputs {
		in.w.files = input.files
		outcomes := in.capture(func() worlds {
			in.pipeErrors(next)
			return in.fed(input.output, stage, true)
		})
		for _, o := range outcomes {
			if !slices.Contains(outputs, o) {
				outputs = append(outputs, o)
			}
		}
		calls.next()
	}
	in.w = start
	return outputs
}

func (in *interp) fed(input string, stage *syntax.Stmt, piped bool) worlds {
	in.stage, in.stageReads, in.stageWrites = stage, true, piped
	saved := in.feed("0", input)
	return in.stmt(stage, worlds{in.w}).restore(saved)
}

// lastStage runs the end of a pipeline, which zsh and ksh do in the shell itself.
func (in *interp) lastStage(inputs []outcome, stage *syntax.Stmt) (out worlds) {
	start, nested, loop := in.w, in.nested, in.loop
	in.nested, in.loop = true, loop.beyond()
	calls := in.alternativeCalls()
	for _, input := range inputs {
		in.w = start
		in.w.files = input.files
		ws := in.fed(input.output, stage, false).withoutErrors()
		changed := slices.ContainsFunc(ws, func(w world) bool { return w.flow != running || !in.sameStore(w.shell, start.shell) })
		if !changed || !in.is(zsh|ksh) && start.shell.get(keyLastpipe) == nil {
			for i := range ws {
				if changed && !ws[i].shell.get(keyExitTrap).equal(start.shell.get(keyExitTrap)) {
					in.finish(worlds{ws[i]})
				}
				ws[i].shell, ws[i].flow, ws[i].loops = start.shell, running, 0
			}
		}
		out = in.meet(out, in.distinct(ws))
		calls.next()
	}
	in.nested, in.loop = nested, loop
	return out
}
