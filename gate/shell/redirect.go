package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
)

// A descriptor holds the name of the file or pipe that it is open on. One that
// is untouched is the host's: unknown to read, and of no interest to write.

func (in *interp) descriptor(fd string) key {
	switch fd {
	case "0":
		return keyStdin
	case "1":
		return keyStdout
	}
	k := in.key(descriptors, fd)
	if !slices.Contains(in.descriptors, k) {
		in.spend(len(in.descriptors))
		in.descriptors = append(in.descriptors, k)
	}
	return k
}

// stream names a pipe that lasts as long as the statement at this depth.
func (in *interp) stream(use string) string { return "|" + use + ":" + strconv.Itoa(in.depth) }

// feed opens a descriptor on text.
func (in *interp) feed(fd, text string) []binding {
	stream := in.stream(fd)
	k, pipe := in.descriptor(fd), in.key(paths, stream)
	saved := []binding{in.save(k), {key: pipe, slot: in.w.files.get(pipe), file: true}}
	in.store(stream, &value{text: text})
	in.set(k, &value{text: stream})
	return saved
}

// peek returns what is left to read from a descriptor.
func (in *interp) peek(fd string) string {
	in.shaky = true
	if target := in.get(in.descriptor(fd)); target != nil {
		if v := in.pick(&in.w.files, in.find(paths, target.text)); v != nil {
			return v.content()
		}
	}
	return unknown
}

// leave sets what is left to read from a descriptor.
func (in *interp) leave(fd, rest string) {
	if target := in.get(in.descriptor(fd)); target != nil && strings.HasPrefix(target.text, "|") {
		in.store(target.text, &value{text: rest})
	}
}

// drain reads all that is left.
func (in *interp) drain(fd string) string {
	text := in.peek(fd)
	if text != unknown {
		in.leave(fd, "")
	}
	return text
}

// write sends text to standard output.
func (in *interp) write(text string) {
	if target := in.get(keyStdout); target != nil {
		in.send(target.text, text)
	}
}

// complain stands for whatever a command may print on standard error.
func (in *interp) complain() {
	if target := in.get(in.find(descriptors, "2")); target != nil {
		in.send(target.text, unknown)
	}
}

// missing ends a command that this shell does not have.
func (in *interp) missing() worlds {
	in.complain()
	return in.done(notFound)
}

func (in *interp) send(file, text string) {
	file, others, several := strings.Cut(file, "\x00")
	if several {
		in.send(others, text)
	}
	if pipe := in.get(keyCoprocess); pipe != nil && pipe.text == file && in.choose(2) == 1 {
		in.w.flow = exiting // by SIGPIPE
	} else if reader := in.readers[file]; reader != nil {
		in.readProcess(reader, text)
	} else {
		in.appendTo(file, text)
	}
}

// redirected runs body with redirections in force.
func (in *interp) redirected(redirs []*syntax.Redirect, body func() worlds) worlds {
	if len(redirs) == 0 {
		return body()
	}
	saved, opened := in.redirect(redirs)
	if in.w.flow != running {
		in.recordWrites(opened, nil, nil)
		return in.failedApart().restore(saved)
	}
	before := in.w
	ws := body()
	in.recordWrites(opened, before.files, ws)
	if len(opened) > 0 {
		changed := slices.ContainsFunc(ws.mayFail(), func(w world) bool { return w.flow != running || !in.sameStore(w.shell, before.shell) })
		if in.w = before; changed && slices.ContainsFunc(opened, in.mayBeMissing) {
			in.w.files = ws[0].files
			ws = in.meet(ws, in.done(nonzero)) // the body did not run
		}
	}
	return ws.restore(saved)
}

// An opening is a redirection that may fail.
type opening struct {
	file    string // "" for a descriptor
	reads   bool
	appends bool
	pattern string // if the target is a glob
}

// mayBeMissing reports whether there is reason to think that an opening fails.
func (in *interp) mayBeMissing(o opening) bool {
	switch {
	case o.file == "" || strings.HasPrefix(o.file, "/dev/"):
		return false
	case !o.reads:
		dir := dirName(o.file)
		return known(baseName(o.file)+baseName(dir)) && !in.isDir(dir)
	case in.w.files.get(in.find(paths, o.file)) != nil:
		return false
	}
	_, found := in.readDisk(o.file)
	return !found
}

// redirect opens descriptors.
func (in *interp) redirect(redirs []*syntax.Redirect) (saved []binding, opened []opening) {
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
		if name, ok := strings.CutPrefix(fd, "{"); ok {
			fd = in.hole(r)
			in.assign(strings.TrimSuffix(name, "}"), fd)
		}
		switch r.Op {
		case syntax.RdrIn, syntax.RdrInOut, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			text, file := in.input(r)
			if fd == "0" && reads && in.is(zsh) {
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
			if old := in.get(keyStdout); fd == "1" && writes && old != nil && in.is(zsh) {
				target = &value{text: old.text + "\x00" + cmp.Or(target, &value{text: devNull}).text}
			}
			writes = writes || fd == "1"
			if k := in.descriptor(fd); !in.w.shell.get(k).values().equal(slot{target}) {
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
	if doc := in.lifted(r.Word.Lit()); doc != nil {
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
	text := undisguise(r.Hdoc.Lit())
	if _, quoted := unquoteDelimiter(in.src.textOf(r.Word)); !quoted {
		text = flatten(in.parts(nil, r.Hdoc.Parts, heredocText))
	}
	if r.Op == syntax.DashHdoc {
		return stripTabs(text)
	}
	return text
}

// target returns what an output or a duplicate leads to, and what may fail on
// the way. Nil is nowhere of interest.
func (in *interp) target(r *syntax.Redirect) (*value, []opening) {
	pieces := in.word(r.Word.Parts, unquoted)
	word := flatten(pieces)
	in.spendText(word)
	fd, duplicate := word, r.Op == syntax.DplIn || r.Op == syntax.DplOut
	if duplicate && strings.Trim(bare(word), "0123456789-") != "" {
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
		return in.get(in.descriptor(fd)), []opening{{}}
	case file == devNull:
		return nil, nil
	}
	o := opening{file: file, pattern: in.targetPattern(pieces)}
	o.appends = r.Op == syntax.AppOut || r.Op == syntax.AppAll || r.Op == syntax.AppClob || r.Op == syntax.AppAllClob
	if !o.appends {
		in.store(file, emptyValue)
	}
	return &value{text: file}, []opening{o}
}
