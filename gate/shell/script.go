package shell

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/parse"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// runText runs text in the current shell, as eval does.
func (in *interp) runText(text string, ws state.Worlds) state.Worlds {
	text = strings.ReplaceAll(text, nul, "")
	in.hasLastWord = in.hasLastWord || strings.Contains(text, "$_") || strings.Contains(text, "${_")
	if hole.Known(text) {
		return in.runScript(in.parse(text), ws)
	}
	if file := in.holes.Origin(strings.TrimSpace(text)).File; file != "" {
		return in.each(nil, ws, func() state.Worlds { return in.runFile(file) })
	}
	// What is not known of the text may set any variable.
	var blind state.Worlds
	ws = in.each(nil, ws, func() state.Worlds {
		if in.runsUnknown("unknown text that runs") {
			blind = in.join(blind, in.anything())
			return nil
		}
		in.rareForms = 0
		in.taintVariables()
		in.doubtErrexit()
		return state.Worlds{in.w}
	})
	// A program's output that starts a line is taken to end it too, unless a
	// substitution has made it the first word.
	var b strings.Builder
	for line := range strings.Lines(hole.KeepOptional(text)) {
		for first := range hole.All(line) {
			rest, leads := strings.CutPrefix(line, first)
			o := in.holes.Origin(first)
			output := first == hole.Unknown || o.File != "" || o.Source != "" && !strings.HasPrefix(rest, " ")
			if !leads || !output && leadingName(rest) == "" { // before a name, a hole is most likely empty
				break
			}
			b.WriteString(first + "\n")
			line = rest
		}
		b.WriteString(line)
	}
	return in.join(in.runScript(in.parse(b.String()), ws), blind)
}

// runFile runs a file in the current shell.
func (in *interp) runFile(file string) state.Worlds {
	return in.follow(file, func(text string) state.Worlds { return in.runText(text, state.Worlds{in.w}) })
}

// parse returns text as the shell being followed reads it.
func (in *interp) parse(text string) *parse.Script {
	src, problem := in.parser.Parse(text, in.is)
	if problem != "" {
		in.unread(text, problem)
	}
	return src
}

func (in *interp) runScript(src *parse.Script, ws state.Worlds) state.Worlds {
	outer := in.scope
	in.enter()
	in.src = src
	in.line++
	in.readAt = in.line
	if src.Rare != "" {
		ws = in.each(nil, in.rareStep(ws, src.Rare), func() state.Worlds {
			if in.blind() { // not even the literal words can be trusted
				in.anything()
			}
			return state.Worlds{in.w}
		})
	}
	var gone state.Worlds
	for i, s := range src.Stmts {
		ws, gone = in.separateJumps(ws, gone)
		// zsh reads all of a command before it runs any.
		if in.hasAliases && i > 0 && strings.Contains(src.Between(src.Stmts[i-1].End(), s.Pos()), "\n") && (in.byLine || !in.is(dialect.Zsh)) {
			in.line++
			in.readAt = in.line
		}
		ws = in.stmt(s, ws)
	}
	in.scope = outer
	switch {
	case errors.Is(src.Err, parse.ErrDashRejects):
		for i := range ws {
			ws[i].Flow, ws[i].Status = state.Exiting, status.Nonzero
		}
	case src.Err != nil:
		ws, gone = in.separateJumps(ws, gone)
		ws = in.each(nil, ws, in.havoc)
	case len(src.Stmts) == 0:
		ws.WithStatus(status.Success)
	}
	return in.join(ws, gone)
}

// havoc stands for shell text that ran but could not be read.
func (in *interp) havoc() state.Worlds {
	if in.runsUnknown("text that is unread") {
		return in.anything()
	}
	in.taintVariables()
	in.write(hole.Unknown)
	return in.done(status.Unknown)
}

// follow hands run the text of a script file. One on disk gets a share of the
// budget, and is marked as the origin of its calls.
func (in *interp) follow(file string, run func(text string) state.Worlds) (ws state.Worlds) {
	outer := in.scope
	defer func() { in.scope = outer }()
	in.byLine = true
	active := 0
	for _, f := range in.following {
		if f == file {
			active++
		}
	}
	if active > maxRecursion {
		return in.havoc()
	}
	in.following = append(slices.Clip(in.following), file)
	text, written := in.written(file)
	if fd, ok := descriptorNamed(file); ok {
		in.unreadInput(fd, hole.Unknown) // opening it anew may have left it unread
	}
	if written {
		return run(text)
	}
	if in.blind() {
		return in.anything()
	}
	text, whole := in.readDisk(file)
	if !whole {
		text, _ = in.readStart(file, MaxText)
	}
	if !whole && text == "" {
		return in.havoc()
	}
	in.file = file
	try := func(most int, text string) bool { return in.withinBudget(most, func() { ws = run(text) }) == "" }
	if whole && in.bounds == &fullBounds && try(scriptWork, text) {
		return ws
	}
	in.bounds = &coarseBounds
	if !whole {
		text = wholeLines(text)
	}
	finished := try(coarseWork, text)
	if finished && whole {
		return ws
	}
	if !finished && len(text) > scriptStart {
		try(lastWork, wholeLines(text[:scriptStart])) // merely parsing the rest may have cost too much
	}
	return in.havoc()
}

// scriptStart is how much is followed of a script that is too long for any bounds.
const scriptStart = 64 << 10

func wholeLines(text string) string { return text[:strings.LastIndexByte(text, '\n')+1] }

// source runs a file in the current shell.
func (in *interp) source(args []hole.Field) state.Worlds {
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return in.done(status.Nonzero)
	}
	outer, replaces := in.save(state.KeyParams), len(args) > 1 && !in.is(dialect.Dash)
	if replaces {
		in.setParams(args[1:])
	}
	ws := in.follow(in.toRead(args[0].Text), func(text string) state.Worlds {
		in.sourced, in.self, in.loop = true, args[0].Text, in.loop.acrossCall()
		return in.runText(text, state.Worlds{in.w})
	}).Returned()
	if replaces {
		return ws.Restore([]state.Binding{outer})
	}
	return ws
}

// executable runs a file named by its path, if it is a shell script. It may
// lack the permission.
func (in *interp) executable(argv []hole.Field) (state.Worlds, bool) {
	file := in.toRead(argv[0].Text)
	text, ok := in.written(file)
	if !ok && !systemProgram(file) {
		text, ok = in.readStart(file, maxShebang)
	}
	line, _, _ := strings.Cut(text, "\n")
	if !ok || strings.Contains(line, nul) {
		return nil, false
	}
	in.inexact("a script may lack the permission to run")
	in.record(argv)
	interpreter, ok := strings.CutPrefix(line, "#!")
	if !ok {
		// Without the line, bash and ksh run the file themselves.
		shells := dialect.Sh
		if in.is(dialect.Bash | dialect.Ksh) {
			shells = in.shell
			in.is(shells)
		}
		return in.childShell(shells, slices.Concat([]hole.Field{{Text: "sh"}}, argv)).MayFail(), true
	}
	var words []hole.Field
	for word := range strings.FieldsSeq(interpreter) {
		words = append(words, hole.Field{Text: word})
	}
	if len(words) == 0 || !slices.ContainsFunc(words, func(f hole.Field) bool { return dialect.Named(hole.Base(f.Text)) != 0 }) {
		return in.foreign(argv), true
	}
	return in.run(slices.Concat(words, argv), onlyPrograms).MayFail(), true
}

// maxShebang is how much of its first line the kernel reads of a script.
const maxShebang = 256

// systemProgram reports whether a path is that of a program known by name, so
// that there is no need to read it.
func systemProgram(file string) bool {
	return call.OneOf(path.Dir(file), "/bin /usr/bin /usr/local/bin /opt/homebrew/bin /sbin /usr/sbin")
}
