package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/parse"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

func (in *interp) subshell(node syntax.Node, ws state.Worlds, body func() state.Worlds) state.Worlds {
	return in.each(node, ws, func() state.Worlds { return in.inSubprocess(body) })
}

// inSubprocess runs body as another process does: only its status and what it does to
// files come back.
func (in *interp) inSubprocess(body func() state.Worlds) state.Worlds {
	before, mode, outer := in.w.Shell, in.w.Mode, in.scope
	for _, trap := range [...]state.Key{state.KeyExitTrap, state.KeyOtherTraps} {
		if before.Get(trap) != nil {
			in.set(trap, nil)
		}
	}
	if in.frame != nil {
		in.frame = &frame{fn: in.frame.fn, caller: in.frame.caller, depth: in.frame.depth, locals: slices.Clip(in.frame.locals), forked: true}
	}
	in.nested, in.loop, in.inEval = true, in.loop.acrossCall(), false
	ws := in.finish(body())
	in.scope = outer
	for i := range ws {
		ws[i].Shell, ws[i].Mode, ws[i].Flow, ws[i].Loops = before, mode, state.Running, 0
	}
	in.w.Shell, in.w.Mode = before, mode
	return in.joiner().Distinct(ws)
}

// background runs a job that the shell does not wait for.
func (in *interp) background(node syntax.Node, ws state.Worlds, job func(state.Worlds) state.Worlds) state.Worlds {
	in.jobs++
	return in.subshell(node, ws, func() state.Worlds { return job(in.rareStep(state.Worlds{in.w}, "a job in the background")) }).WithStatus(status.Success)
}

// An outcome is one way that a substitution or a stage of a pipeline can end.
type outcome struct {
	files  *state.Store
	status status.Code
	output string
}

// capture runs body in a subshell and returns the ways it can end.
func (in *interp) capture(body func() state.Worlds) (outcomes []outcome) {
	outer, jobs := in.w, in.jobs
	in.enter()
	in.Spend(20)
	stream := in.stream("out")
	ws := in.inSubprocess(func() state.Worlds {
		k := in.keys.Intern(state.Paths, stream)
		in.w.Files = in.w.Files.With(k, state.Slot{state.EmptyFile})
		in.set(state.KeyStdout, state.Descriptor(stream))
		return body()
	})
	k := in.keys.Intern(state.Paths, stream)
	for _, w := range ws {
		files := w.Files.With(k, nil)
		if files.Equal(outer.Files, in) {
			files = outer.Files
		}
		texts := w.Files.Get(k).Values()
		if in.jobs != jobs { // what a background job prints may come at any point
			texts = append(slices.Clip(texts), nil)
		}
		for _, v := range texts {
			o := outcome{files: files, status: w.Status, output: hole.Unknown}
			if v != nil {
				o.output = state.Content(v)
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
		return []outcome{{files: outer.Files, status: status.Unknown, output: hole.Unknown}}
	}
	return outcomes
}

// output runs body as a substitution and goes on with one of its outcomes.
func (in *interp) output(body func() state.Worlds) string {
	c := in.take(func() choice {
		outer := in.step
		outcomes := in.capture(func() state.Worlds {
			if in.w.Shell.Get(state.Errexit) != nil {
				in.doubtErrexit() // bash turns it off
				in.tested = false // and dash forgets this
			}
			return body()
		})
		in.step = outer
		return choice{of: len(outcomes), outcomes: outcomes}
	})
	o := c.outcomes[c.taken]
	in.w.Files, in.substituted, in.tainted = o.files, o.status, true
	in.w.Status = in.w.Status.Or(o.status) // shells differ on which $? gives
	return o.output
}

// commandOutput returns the text that a command substitution yields.
func (in *interp) commandOutput(c *syntax.CmdSubst, special string) string {
	var text string
	switch {
	case in.src.Reparses(c):
		source := in.src.TextOf(c)
		text = in.backquoted(source[1:len(source)-1], special)
	case len(c.Stmts) == 1 && c.Stmts[0].Cmd == nil && len(c.Stmts[0].Redirs) == 1 && c.Stmts[0].Redirs[0].Op == syntax.RdrIn:
		text, _ = in.input(c.Stmts[0].Redirs[0])
		in.substituted, in.tainted = status.Unknown, true
		if in.is(dialect.Dash) {
			text = ""
		}
	default:
		text = in.output(func() state.Worlds { return in.list(c.Stmts, state.Worlds{in.w}) })
	}
	text = hole.TrimNewlines(in.substitutedNUL(text))
	if !hole.Known(text) {
		// The same substitution is taken to name the same file each time.
		source := in.src.TextOf(c)
		in.Spend(len(source) / 256)
		h := in.holes.For(source)
		in.holes.SetOrigin(h, hole.Origin{Output: true, Optional: hole.Strip(text) != ""})
		text = strings.ReplaceAll(text, hole.Unknown, h)
	}
	return text
}

// backquoted runs the text between backquotes.
func (in *interp) backquoted(source, special string) string {
	if doc := in.parser.Lifted(strings.TrimPrefix(source, "<")); doc != nil {
		source = doc.Body
	}
	text := parse.Unescape(source, special)
	return hole.TrimNewlines(in.output(func() state.Worlds { return in.runText(text, state.Worlds{in.w}) }))
}

// processFile returns the name that a process substitution yields.
func (in *interp) processFile(p *syntax.ProcSubst) string {
	path, code := in.holes.For(p), in.substituted
	if p.Op == syntax.CmdOut {
		in.Rare(">( )")
		put(&in.readers, path, p)
		in.readProcess(p, hole.Unknown)
		return path
	}
	text := in.output(func() state.Worlds { return in.list(p.Stmts, state.Worlds{in.w}) })
	in.w.Files, in.substituted = in.w.Files.With(in.keys.Intern(state.Paths, path), state.Slot{&state.File{Text: text}}), code
	return path
}

// readProcess runs the command of >( ) on some input.
func (in *interp) readProcess(p *syntax.ProcSubst, input string) {
	w := in.w
	in.subshell(p, state.Worlds{w}, func() state.Worlds {
		in.set(state.KeyStdout, nil)
		saved := in.feed("0", input)
		return in.list(p.Stmts, state.Worlds{in.w}).Restore(saved)
	})
}

func (in *interp) pipeline(c *syntax.BinaryCmd, ws state.Worlds) state.Worlds {
	links := chain(c, syntax.Pipe, syntax.PipeAll)
	return in.each(c.Y, ws, func() state.Worlds {
		tested := in.tested
		in.tested = true
		defer func() { in.tested = tested }()
		stages := in.capture(func() state.Worlds {
			in.stage, in.stageReads, in.stageWrites = links[0].X, false, true
			in.pipeErrors(links[0])
			return in.stmt(links[0].X, state.Worlds{in.w})
		})
		failed := false
		for i, link := range links[:len(links)-1] {
			failed = failed || slices.ContainsFunc(stages, outcome.mayFail)
			stages = in.pipe(stages, link.Y, links[i+1])
		}
		failed = failed || slices.ContainsFunc(stages, outcome.mayFail)
		out := in.lastStage(stages, c.Y)
		for i, w := range out {
			if failed && w.Status == status.Success && w.Shell.Get(state.Pipefail) != nil {
				out[i].Status = status.Unknown
			}
		}
		return out
	})
}

func (o outcome) mayFail() bool { return o.status != status.Success }

// pipeErrors sends standard error down the pipe too, if that is a "|&".
func (in *interp) pipeErrors(pipe *syntax.BinaryCmd) {
	if pipe.Op == syntax.PipeAll {
		in.set(state.KeyStderr, in.get(state.KeyStdout))
	}
}

// pipe runs a middle stage on each outcome of the one before.
func (in *interp) pipe(inputs []outcome, stage *syntax.Stmt, next *syntax.BinaryCmd) (outputs []outcome) {
	start := in.w
	calls := in.alternativeCalls()
	for _, input := range inputs {
		in.w.Files = input.files
		outcomes := in.capture(func() state.Worlds {
			in.pipeErrors(next)
			return in.runStage(input.output, stage, true)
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

func (in *interp) runStage(input string, stage *syntax.Stmt, piped bool) state.Worlds {
	in.stage, in.stageReads, in.stageWrites = stage, true, piped
	saved := in.feed("0", input)
	return in.stmt(stage, state.Worlds{in.w}).Restore(saved)
}

// lastStage runs the end of a pipeline, which zsh and ksh do in the shell itself.
func (in *interp) lastStage(inputs []outcome, stage *syntax.Stmt) (out state.Worlds) {
	start, outer := in.w, in.scope
	in.nested, in.loop = true, in.loop.acrossCall()
	calls := in.alternativeCalls()
	for _, input := range inputs {
		in.w = start
		in.w.Files = input.files
		ws := in.runStage(input.output, stage, false)
		changed := slices.ContainsFunc(ws, func(w state.World) bool {
			return w.Flow != state.Running || w.Mode != start.Mode || !w.Shell.Equal(start.Shell, in)
		})
		if !changed || start.Mode < state.Blind && !in.is(dialect.Zsh|dialect.Ksh) && start.Shell.Get(state.Lastpipe) == nil {
			for i := range ws {
				if changed && !ws[i].Shell.Get(state.KeyExitTrap).Equal(start.Shell.Get(state.KeyExitTrap)) {
					in.finish(state.Worlds{ws[i]})
				}
				ws[i].Shell, ws[i].Mode, ws[i].Flow, ws[i].Loops = start.Shell, start.Mode, state.Running, 0
			}
		}
		out = in.join(out, in.joiner().Distinct(ws))
		calls.next()
	}
	in.scope = outer
	return out
}
