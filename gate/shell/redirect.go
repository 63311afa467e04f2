package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/parse"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// A descriptor holds the name of the file or pipe that it is open on. One that
// is untouched is the host's: unknown to read, and of no interest to write.

func (in *interp) descriptor(fd string) state.Key {
	switch fd {
	case "0":
		return state.KeyStdin
	case "1":
		return state.KeyStdout
	}
	k := in.keys.Intern(state.Descriptors, fd)
	if !slices.Contains(in.descriptors, k) {
		in.Spend(len(in.descriptors))
		in.descriptors = append(in.descriptors, k)
	}
	return k
}

// openOn returns the name of what a descriptor is open on, unless it is the host's.
func (in *interp) openOn(k state.Key) (string, bool) {
	d, ok := in.get(k).(state.Descriptor)
	return string(d), ok
}

// stream names a pipe that lasts as long as the statement at this depth.
func (in *interp) stream(use string) string { return "|" + use + ":" + strconv.Itoa(in.depth) }

// feed opens a descriptor on text.
func (in *interp) feed(fd, text string) []state.Binding {
	stream := in.stream(fd)
	k, pipe := in.descriptor(fd), in.keys.Intern(state.Paths, stream)
	saved := []state.Binding{in.save(k), {Key: pipe, Slot: in.w.Files.Get(pipe), File: true}}
	in.storeFile(stream, &state.File{Text: text})
	in.set(k, state.Descriptor(stream))
	return saved
}

// peek returns what is left to read from a descriptor.
func (in *interp) peek(fd string) string {
	in.tainted = true
	if in.havocRun {
		return hole.Unknown
	}
	if target, ok := in.openOn(in.descriptor(fd)); ok {
		if v := in.pick(&in.w.Files, in.keys.Find(state.Paths, target)); v != nil {
			if in.inStageWords && in.rareIn(dialect.Zsh, "reading a pipe in a word") { // it may expand them before it connects the pipe
				return hole.Unknown
			}
			return state.Content(v)
		}
	}
	return hole.Unknown
}

// unreadInput sets what is left to read from a descriptor.
func (in *interp) unreadInput(fd, rest string) {
	if target, ok := in.openOn(in.descriptor(fd)); ok && strings.HasPrefix(target, "|") {
		in.storeFile(target, &state.File{Text: rest})
	}
}

// drain reads all that is left.
func (in *interp) drain(fd string) string {
	text := in.peek(fd)
	switch {
	case in.havocRun:
		in.unreadInput(fd, hole.Unknown)
	case text != hole.Unknown:
		in.unreadInput(fd, "")
	}
	return text
}

// write sends text to standard output.
func (in *interp) write(text string) {
	if target, ok := in.openOn(state.KeyStdout); ok {
		if in.flag(state.OddOption) {
			in.Rare("an option that is set")
		}
		in.send(target, text)
	}
}

// writeUnknownStderr stands for whatever a command may print on standard error.
func (in *interp) writeUnknownStderr() {
	if target, ok := in.openOn(in.keys.Find(state.Descriptors, "2")); ok {
		in.send(target, hole.Unknown)
	}
}

// commandNotFound ends a command that this shell does not have.
func (in *interp) commandNotFound() state.Worlds {
	in.writeUnknownStderr()
	return in.done(status.NotFound)
}

func (in *interp) send(file, text string) {
	file, others, several := strings.Cut(file, "\x00")
	if several {
		in.send(others, text)
	}
	if pipe, ok := in.openOn(state.KeyCoprocess); ok && pipe == file && in.Choose(2) == 1 {
		in.w.Flow = state.Exiting // by SIGPIPE
	} else if reader := in.readers[file]; reader != nil {
		in.readProcess(reader, text)
	} else {
		in.appendTo(file, text)
	}
}

// redirected runs body with redirections in force.
func (in *interp) redirected(redirs []*syntax.Redirect, body func() state.Worlds) state.Worlds {
	if len(redirs) == 0 {
		return body()
	}
	saved, opened := in.redirect(redirs)
	if in.w.Flow != state.Running {
		in.recordWrites(opened, nil, nil)
		return in.failedBeforeRun().Restore(saved)
	}
	before := in.w
	ws := body()
	in.recordWrites(opened, before.Files, ws)
	if len(opened) > 0 {
		in.inexact("a redirection may fail")
		for i := range ws {
			ws[i].Status = ws[i].Status.Or(status.Nonzero)
		}
		changed := slices.ContainsFunc(ws, func(w state.World) bool { return w.Flow != state.Running || !w.Shell.Equal(before.Shell, in) })
		in.w = before
		if changed && slices.ContainsFunc(opened, in.mayBeMissing) {
			in.w.Files = ws[0].Files
			ws = in.join(ws, in.done(status.Nonzero)) // the body did not run
		}
		if (process{in}).OutputUsed() && slices.ContainsFunc(opened, func(o opening) bool { return o.reads && in.mayBeMissing(o) }) {
			ws = in.doubtOutput(ws)
		}
	}
	return ws.Restore(saved)
}

// An opening is a redirection that may fail.
type opening struct {
	file    string // "" for a descriptor
	closed  bool   // the command has not opened that descriptor
	reads   bool
	appends bool
	pattern string // if the target is a glob
}

// mayBeMissing reports whether there is reason to think that an opening fails.
func (in *interp) mayBeMissing(o opening) bool {
	switch {
	case o.file == "":
		return o.closed
	case strings.HasPrefix(o.file, "/dev/"):
		return false
	case !o.reads:
		dir := hole.Dir(o.file)
		return hole.Known(hole.Base(o.file)+hole.Base(dir)) && !in.isDir(dir)
	case in.w.Files.Get(in.keys.Find(state.Paths, o.file)) != nil:
		return false
	}
	_, found := in.readDisk(o.file)
	return !found
}

// redirect opens descriptors.
func (in *interp) redirect(redirs []*syntax.Redirect) (saved []state.Binding, opened []opening) {
	// zsh adds a redirection to an earlier one of the command, or to its pipe.
	piped := len(redirs) > 0 && in.stage != nil && len(in.stage.Redirs) > 0 && in.stage.Redirs[0] == redirs[0]
	reads, writes := piped && in.stageReads, piped && in.stageWrites
	for _, r := range redirs {
		fd := "1"
		switch r.Op {
		case syntax.RdrIn, syntax.RdrInOut, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			fd = "0"
		}
		if r.N != nil {
			fd = r.N.Value
		}
		if r.Op == syntax.RdrInOut || r.Word.Lit() == "-" && (fd == "0" || fd == "1") {
			in.Rare("this redirection")
		}
		if name, ok := strings.CutPrefix(fd, "{"); ok {
			fd = in.holes.For(r)
			in.assign(strings.TrimSuffix(name, "}"), fd)
		}
		switch r.Op {
		case syntax.RdrIn, syntax.RdrInOut, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			text, file := in.input(r)
			if fd == "0" && reads && in.is(dialect.Zsh) {
				text = in.peek(fd) + text
			}
			saved, reads = append(saved, in.feed(fd, text)...), reads || fd == "0"
			if file != "" && r.Op == syntax.RdrIn {
				opened = append(opened, opening{file: file, reads: true})
			} else if file != "" {
				in.recordWrites([]opening{{file: file, appends: true}}, nil, nil)
			}
		default:
			target, o := in.target(r)
			opened = append(opened, o...)
			if old, ok := in.openOn(state.KeyStdout); fd == "1" && writes && ok && in.is(dialect.Zsh) {
				added, _ := target.(state.Descriptor)
				target = state.Descriptor(old + "\x00" + cmp.Or(string(added), devNull))
			}
			writes = writes || fd == "1"
			if k := in.descriptor(fd); !in.w.Shell.Get(k).Values().Equal(state.Slot{target}) {
				saved = append(saved, in.save(k))
				in.set(k, target)
			}
		}
	}
	return saved, opened
}

// input returns the text that a redirection supplies, and its file if it has one.
func (in *interp) input(r *syntax.Redirect) (text, file string) {
	switch r.Op {
	case syntax.WordHdoc:
		return in.text(r.Word) + "\n", ""
	case syntax.Hdoc, syntax.DashHdoc:
		return in.parsedHeredoc(r), ""
	}
	if doc := in.parser.Lifted(r.Word.Lit()); doc != nil {
		return in.expandHeredoc(doc), ""
	}
	file = in.toRead(in.text(r.Word))
	return in.contents(file), file
}

// parsedHeredoc expands a here-document that was not lifted out of the text.
func (in *interp) parsedHeredoc(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	text := parse.Unmask(r.Hdoc.Lit())
	if _, quoted := parse.UnquoteDelimiter(in.src.TextOf(r.Word)); !quoted {
		text = flatten(in.parts(nil, r.Hdoc.Parts, heredocText))
	}
	if r.Op == syntax.DashHdoc {
		return parse.StripTabs(text)
	}
	return text
}

// target returns what an output or a duplicate leads to, and what may fail on
// the way. Nil is nowhere of interest.
func (in *interp) target(r *syntax.Redirect) (state.Value, []opening) {
	pieces := in.word(r.Word.Parts, unquoted)
	word := flatten(pieces)
	in.spendText(word)
	fd, duplicate := word, r.Op == syntax.DplIn || r.Op == syntax.DplOut
	if duplicate && strings.Trim(hole.Strip(word), "0123456789-") != "" {
		duplicate = false // >&file
	}
	file := in.abs(word)
	if !duplicate {
		fd, duplicate = descriptorNamed(file)
	}
	switch {
	case duplicate && call.OneOf(fd, "0 1 2"):
		return in.get(in.descriptor(fd)), nil
	case duplicate: // which may be closed
		return in.get(in.descriptor(fd)), []opening{{closed: fd != "-" && in.w.Shell.Get(in.descriptor(fd)) == nil}}
	case file == devNull:
		return nil, nil
	}
	o := opening{file: file, pattern: in.targetPattern(pieces)}
	o.appends = r.Op == syntax.AppOut || r.Op == syntax.AppAll || r.Op == syntax.AppClob || r.Op == syntax.AppAllClob
	switch {
	case o.appends:
	case in.flag(state.OddOption) && in.havocRun: // as with noclobber
		return nil, []opening{o}
	default:
		in.storeFile(file, state.EmptyFile)
	}
	return state.Descriptor(file), []opening{o}
}
