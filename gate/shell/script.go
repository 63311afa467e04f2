package shell

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// runText runs text in the current shell, as eval does.
func (in *interp) runText(text string, ws worlds) worlds {
	if known(text) {
		return in.runScript(in.parse(text), ws)
	}
	if file, ok := in.onDisk[strings.TrimSpace(text)]; ok {
		return in.each(nil, ws, func() worlds {
			return in.follow(file, func(text string) worlds { return in.runText(text, worlds{in.w}) })
		})
	}
	// What is not known of the text may set any variable.
	ws = in.each(nil, ws, func() worlds {
		in.distrust()
		in.doubtErrexit()
		return worlds{in.w}
	})
	// A program's output that starts a line is taken to end it too, unless a
	// substitution has made it the first word.
	var b strings.Builder
	for line := range strings.Lines(harden(text)) {
		first := line[:min(len(line), len(unknown))]
		if rest := line[len(first):]; first == unknown || in.sources[first] != "" && !strings.HasPrefix(rest, " ") {
			b.WriteString(first + "\n")
			line = rest
		}
		b.WriteString(line)
	}
	return in.runScript(in.parse(b.String()), ws)
}

func (in *interp) runScript(src *script, ws worlds) worlds {
	outer := in.place
	in.enter()
	in.src = src
	in.line++
	in.readAt = in.line
	var gone worlds
	for i, s := range src.stmts {
		if ws, gone = in.setAside(ws, gone); len(ws) == 0 {
			break
		}
		// zsh reads all of a command before it runs any.
		if in.hasAliases && i > 0 && strings.Contains(src.between(src.stmts[i-1].End(), s.Pos()), "\n") && (in.byLine || !in.is(zsh)) {
			in.line++
			in.readAt = in.line
		}
		ws = in.stmt(s, ws)
	}
	in.place = outer
	switch {
	case errors.Is(src.err, errDashRejects):
		for i := range ws {
			ws[i].flow, ws[i].status = exiting, nonzero
		}
	case src.err != nil:
		ws, gone = in.setAside(ws, gone)
		ws = in.each(nil, ws, in.lost)
	case len(src.stmts) == 0:
		ws.ending(success)
	}
	return in.meet(ws, gone)
}

// lost stands for shell text that ran but could not be read.
func (in *interp) lost() worlds {
	in.distrust()
	in.write(unknown)
	in.mayExit(anyShell)
	return in.done(either)
}

// follow hands run the text of a script file. One on disk gets a share of the
// budget, and is marked as the origin of its calls.
func (in *interp) follow(file string, run func(text string) worlds) (ws worlds) {
	outer := in.place
	defer func() { in.place = outer }()
	in.byLine = true
	active := 0
	for _, f := range in.following {
		if f == file {
			active++
		}
	}
	if active > maxRecursion {
		return in.lost()
	}
	in.following = append(slices.Clip(in.following), file)
	text, written := in.written(file)
	if fd, ok := descriptorNamed(file); ok {
		in.leave(fd, unknown) // opening it anew may have left it unread
	}
	if written {
		return run(text)
	}
	text, ok := in.readDisk(file)
	if !ok {
		return in.lost()
	}
	in.file = file
	try := func(most int) bool { return in.attempt(most, func() { ws = run(text) }) == "" }
	if !in.hasty && try(scriptWork) {
		return ws
	}
	if in.hasty = true; try(hastyWork) {
		return ws
	}
	return in.lost()
}

// source runs a file in the current shell.
func (in *interp) source(args []field) worlds {
	if len(args) > 0 && args[0].text == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return in.done(nonzero)
	}
	var saved []binding
	if len(args) > 1 && !in.is(dash) {
		saved = []binding{in.save(keyParams)}
		in.setParams(args[1:])
	}
	return in.follow(in.toRead(args[0].text), func(text string) worlds {
		in.sourced, in.self, in.loop = true, args[0].text, in.loop.beyond()
		return in.runText(text, worlds{in.w})
	}).returned().restore(saved)
}

// executable runs a file named by its path, if it is a shell script. It may
// lack the permission.
func (in *interp) executable(argv []field) (worlds, bool) {
	file := in.toRead(argv[0].text)
	text, ok := in.written(file)
	if !ok && !systemProgram(file) {
		text, ok = in.readDisk(file)
	}
	if !ok || strings.Contains(text, "\x00") {
		return nil, false
	}
	in.record(argv)
	line, _, _ := strings.Cut(text, "\n")
	interpreter, ok := strings.CutPrefix(line, "#!")
	if !ok {
		// Without the line, bash and ksh run the file themselves.
		shells := sh
		if in.is(bash | ksh) {
			shells = in.dialect
			in.is(shells)
		}
		return in.childShell(shells, slices.Concat([]field{{text: "sh"}}, argv)).mayFail(), true
	}
	var words []field
	for word := range strings.FieldsSeq(interpreter) {
		words = append(words, field{text: word})
	}
	if len(words) == 0 || !slices.ContainsFunc(words, func(f field) bool { return shellNamed(baseName(f.text)) != 0 }) {
		return in.done(in.opaque(argv)), true
	}
	return in.run(slices.Concat(words, argv), onlyPrograms).mayFail(), true
}

// systemProgram reports whether a path is that of a program known by name, so
// that there is no need to read it.
func systemProgram(file string) bool {
	return call.OneOf(path.Dir(file), "/bin /usr/bin /usr/local/bin /opt/homebrew/bin /sbin /usr/sbin")
}
