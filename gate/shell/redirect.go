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
	case "2":
		return state.KeyStderr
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
	if target, ok := in.openOn(in.descriptor(fd)); ok {
		if v := in.pick(&in.w.Files, in.keys.Find(state.Paths, target)); v != nil {
			// zsh may expand the words of a stage before it connects the pipe.
			if in.blind() || in.inStageWords && in.rareIn(dialect.Zsh, "reading a pipe in a word") {
				return in.blurred(state.Content(v))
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
	if text != hole.Unknown {
		in.unreadInput(fd, "")
	}
	return text
}

// write sends text to standard output.
func (in *interp) write(text string) {
	if target, ok := in.openOn(state.KeyStdout); ok {
		in.send(target, text)
	}
}

// writeUnknownStderr stands for whatever a command may print on standard error.
func (in *interp) writeUnknownStderr() {
	if target, ok := in.openOn(state.KeyStderr); ok {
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
	if reader := in.readers[file]; reader != nil {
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
	defer func(outer []string) { in.inUse = outer }(in.inUse)
	saved, opened := in.redirect(redirs)
	if in.w.Flow != state.Running {
		in.mayFail() // some shells meet the error in the new process, and go on
		in.w.Flow = state.Running
		in.recordWrites(opened, nil, nil)
		return in.done(status.Nonzero).Restore(saved)
	}
	if in.w.Mode == state.Guessing && slices.ContainsFunc(opened, func(o opening) bool { return o.doubtful }) && in.Choose(2) == 1 {
		return in.done(status.Nonzero).Restore(saved)
	}
	before := in.w
	ws := body()
	in.recordWrites(opened, before.Files, ws)
	if len(opened) > 0 {
		in.inexact("a redirection may fail")
		for i := range ws {
			ws[i].Status = ws[i].Status.Or(status.Nonzero)
		}
	}
	return ws.Restore(saved)
}

// An opening is a redirection that may fail.
type opening struct {
	file     string
	doubtful bool // there is reason to think that it fails
	reads    bool
	appends  bool
	pattern  string // if the target is a glob
}

// open notes that a file is about to be opened. That is in the core only where
// there is no reason to think that it fails.
func (in *interp) open(name string, reads bool) (mayFail bool) {
	file := in.abs(name)
	ok := plainPath(name) && !strings.HasSuffix(name, "/") && !in.isDir(file)
	switch {
	case file == devNull || call.OneOf(file, "/dev/stdin /dev/stdout /dev/stderr") || hole.Strip(name) == "" && name != "":
		return false
	case !reads:
		ok = ok && in.isWritable(hole.Dir(file)) && !in.isOpen(file)
	case in.isOpen(file):
		ok = false
	case in.w.Files.Get(in.keys.Find(state.Paths, file)) == nil:
		_, found := in.readStart(file, 1)
		ok = found || !hole.Known(file)
	}
	if !ok {
		in.Rare("a redirection that may fail")
	}
	return !ok
}

// isOpen reports whether a file is being read or written already. What comes of two
// uses at once depends on their offsets and their timing.
func (in *interp) isOpen(file string) bool {
	writes := func(k state.Key) bool { return slices.Contains(in.w.Shell.Get(k), state.Value(state.Descriptor(file))) }
	return slices.Contains(in.inUse, file) || writes(state.KeyStdout) || writes(state.KeyStderr)
}

// isWritable reports whether a directory exists, and is not one of the system's.
func (in *interp) isWritable(dir string) bool {
	top, _, below := strings.Cut(strings.TrimPrefix(dir, "/"), "/")
	switch {
	case dir == "/tmp" || dir == string(in.opts.Dir) || !hole.Known(hole.Base(dir)):
		return true
	case hole.Known(dir) && (!below || call.OneOf(top, "bin dev etc proc sys usr")):
		return false
	}
	return dir == in.dir() || in.isDir(dir)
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
		if !plainRedirect(r, fd) {
			in.Rare("this redirection")
		}
		if name, ok := strings.CutPrefix(fd, "{"); ok {
			fd = in.holes.For(r)
			in.assign(strings.TrimSuffix(name, "}"), fd)
		}
		switch r.Op {
		case syntax.RdrIn, syntax.RdrInOut, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			forms := in.rareForms
			text, file := in.input(r)
			if fd == "0" && reads && in.is(dialect.Zsh) {
				in.Rare("several inputs")
				text = in.peek(fd) + text
			}
			saved, reads = append(saved, in.feed(fd, text)...), reads || fd == "0"
			if file != "" && r.Op == syntax.RdrIn {
				in.inUse = append(slices.Clip(in.inUse), file)
				opened = append(opened, opening{file: file, reads: true, doubtful: in.rareForms > forms})
			} else if file != "" {
				in.recordWrites([]opening{{file: file, appends: true}}, nil, nil)
			}
		default:
			target, o := in.target(r)
			opened = append(opened, o...)
			if old, ok := in.openOn(state.KeyStdout); fd == "1" && writes && ok && in.is(dialect.Zsh) {
				in.Rare("several outputs")
				added, _ := target.(state.Descriptor)
				target = state.Descriptor(old + "\x00" + cmp.Or(string(added), devNull))
			}
			writes = writes || fd == "1"
			if r.Op == syntax.RdrAll || r.Op == syntax.AppAll {
				saved = append(saved, in.save(state.KeyStderr))
				in.set(state.KeyStderr, target)
			}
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
	name := in.text(r.Word)
	in.open(name, true)
	file = in.toRead(name)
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
	forms := in.rareForms
	pieces := in.word(r.Word.Parts, unquoted)
	word := flatten(pieces)
	in.spendText(word)
	several := func(p piece) bool { return p.origin != fromQuotes && strings.ContainsAny(p.text, "*?[{"+blanks) }
	odd := slices.ContainsFunc(pieces, several) || r.Op == syntax.DplOut && !isNumber(word) && word != "-"
	if odd && in.Rare("this target") || in.spoiled(forms) {
		word = hole.Unknown
	}
	fd, duplicate := word, r.Op == syntax.DplIn || r.Op == syntax.DplOut
	if duplicate && (strings.Trim(hole.Strip(word), "0123456789-") != "" || in.spoiled(forms)) {
		duplicate = false // >&file
	}
	file := in.abs(word)
	if !duplicate {
		fd, duplicate = descriptorNamed(file)
	}
	switch {
	case duplicate:
		if !call.OneOf(fd, "1 2") {
			in.Rare("this descriptor")
		}
		return in.get(in.descriptor(fd)), nil
	case file == devNull:
		return nil, nil
	}
	o := opening{file: file, doubtful: in.open(word, false)}
	if !in.blind() {
		o.pattern = in.targetPattern(pieces)
	}
	o.appends = r.Op == syntax.AppOut || r.Op == syntax.AppAll || r.Op == syntax.AppClob || r.Op == syntax.AppAllClob
	if !o.appends && r.Op != syntax.RdrClob && in.flag(state.Noclobber) && in.w.Files.Get(in.keys.Find(state.Paths, file)) != nil {
		return nil, []opening{o}
	}
	if !o.appends {
		in.storeFile(file, state.EmptyFile)
	}
	return state.Descriptor(file), []opening{o}
}
