package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

// Files that the command writes are kept under their absolute paths, and pipes
// under made-up names.

func (in *interp) dir() string {
	dir := cmp.Or(hole.FromWord(in.opts.Dir), hole.Unknown)
	if d, ok := in.get(state.KeyDir).(state.WorkDir); ok {
		dir = string(d)
	}
	if !identified(dir) {
		return strings.ReplaceAll(dir, hole.Unknown, in.holes.For(state.KeyDir)) // so that files written there are found
	}
	return dir
}

func (in *interp) abs(file string) string { return hole.Abs(in.dir(), file) }

// toRead resolves the name of a file that is read.
// The best guesses are that a hole in a name was empty, and that an unknown
// directory is the one where the command began.
func (in *interp) toRead(name string) string {
	file := in.readable(in.w.Files, in.dir(), name)
	if in.w.Files.Get(in.keys.Find(state.Paths, file)) != nil {
		return file
	}
	in.Spend(in.keys.Len() / 16)
	for written, k := range in.keys.In(state.Paths) {
		if !hole.Known(written) && hole.Strip(written) == file && in.w.Files.Get(k) != nil && !in.Rare("a file written under an unknown name") {
			return written
		}
	}
	if hole.Known(name) && !hole.Known(file) {
		here := hole.Abs(hole.FromWord(in.opts.Dir), name)
		if _, found := in.readStart(here, 1); found && !in.Rare("a file in an unknown directory") {
			return here
		}
	}
	return file
}

// readable is [hole.Abs], but takes a name's holes as empty if only then it
// names a file that the command wrote.
func (in *interp) readable(files *state.Store, dir, name string) string {
	file := hole.Abs(dir, name)
	if !hole.Known(name) && hole.Strip(name) != "" && files.Get(in.keys.Find(state.Paths, file)) == nil {
		if without := hole.Abs(dir, hole.Strip(name)); files.Get(in.keys.Find(state.Paths, without)) != nil {
			return without
		}
	}
	return file
}

// identified reports whether a path names the same file each time it is met.
func identified(file string) bool { return !strings.Contains(file, hole.Unknown) }

// written returns the text that the command itself put in a file.
func (in *interp) written(file string) (string, bool) {
	if fd, ok := descriptorNamed(file); ok {
		return in.drain(fd), true
	}
	if file == devNull {
		return "", true
	}
	v := in.pick(&in.w.Files, in.keys.Find(state.Paths, file))
	if v == nil {
		return "", false
	}
	text := state.Content(v)
	in.spendText(text)
	if in.blind() {
		text = in.blurred(text)
	}
	return text, true
}

const devNull = "/dev/null"

func descriptorNamed(file string) (fd string, ok bool) {
	switch file {
	case "/dev/stdin":
		return "0", true
	case "/dev/stdout":
		return "1", true
	case "/dev/stderr":
		return "2", true
	}
	fd, ok = strings.CutPrefix(file, "/dev/fd/")
	if ok {
		return fd, true
	}
	return strings.CutPrefix(file, "/proc/self/fd/")
}

// contents returns a file's text. One on disk is not read unless it comes to
// be run or handed to a watched program; until then it is a hole.
func (in *interp) contents(file string) string {
	if text, ok := in.written(file); ok {
		if hole.Known(file) && !strings.HasPrefix(file, "/dev/") {
			in.taintInput()
		}
		return text
	}
	if !hole.Known(file) {
		return hole.Unknown
	}
	h := in.holes.For(state.Name{Space: state.Paths, Text: file})
	in.holes.SetOrigin(h, hole.Origin{File: file})
	return h
}

// withDisk reads the file that text stands for, if it stands for one.
func (in *interp) withDisk(text string) string {
	if len(text) == len(hole.Unknown) {
		if content, ok := in.readDisk(in.holes.Origin(text).File); ok && !strings.Contains(content, "\x00") {
			return content
		}
	}
	return text
}

func (in *interp) readDisk(file string) (string, bool) {
	if file == "" || !hole.Known(file) {
		return "", false
	}
	in.Spend(200)
	if parent := in.opts.Parent; parent != nil && parent.File != nil {
		text := parent.File(call.Word(file))
		return hole.FromWord(text), text != call.Unknown
	}
	if in.opts.Resolver == nil {
		return "", false
	}
	text, ok := in.opts.Resolver.ReadFile(file)
	in.spendText(text)
	return text, ok
}

// readStart returns the first n bytes of a file on disk.
func (in *interp) readStart(file string, n int) (string, bool) {
	if in.opts.Parent != nil || in.opts.Resolver == nil || !hole.Known(file) {
		text, ok := in.readDisk(file)
		return text[:min(n, len(text))], ok
	}
	in.Spend(200)
	return in.opts.Resolver.ReadStart(file, n)
}

// storeFile replaces a file's text.
func (in *interp) storeFile(file string, v state.Value) {
	if in.blind() {
		in.blurFile(file, state.Content(v))
	} else if identified(file) && file != devNull {
		in.Spend(2)
		in.w.Files = in.w.Files.With(in.keys.Intern(state.Paths, file), state.Slot{v})
	}
}

// appendTo adds to each text that a file may have.
func (in *interp) appendTo(file, text string) {
	if !identified(file) || file == devNull || text == "" {
		return
	}
	if in.blind() {
		in.blurFile(file, text)
		return
	}
	k := in.keys.Intern(state.Paths, file)
	var texts state.Slot
	for _, v := range in.w.Files.Get(k).Values() {
		in.Spend(2)
		switch f, isFile := v.(*state.File); {
		case v == nil:
			v = &state.File{Text: text, Prev: in.priorContent(file)}
		case !isFile || *f == state.File{}:
			v = &state.File{Text: text}
		case text != hole.Unknown || !strings.HasSuffix(f.Text, hole.Unknown):
			v = &state.File{Text: text, Prev: f}
		}
		texts = append(texts, v)
	}
	in.w.Files = in.w.Files.With(k, texts)
}

// priorContent returns what a file holds before the command first appends to it. Its
// text is taken as unknown lines, since it is not the command's own.
func (in *interp) priorContent(file string) *state.File {
	if text, _ := in.readDisk(file); text == "" && in.opts.Resolver != nil {
		return nil
	}
	return unknownLines
}

var unknownLines = &state.File{Text: hole.Unknown + "\n"}

func (in *interp) isDir(dir string) bool {
	if made := in.w.Files.Get(in.keys.Find(state.Paths, dir)); made != nil {
		return !slices.ContainsFunc(made, func(v state.Value) bool { return v != state.Directory{} })
	}
	if !hole.Known(dir) || in.opts.Resolver == nil {
		return false
	}
	exists, asked := in.dirs[dir]
	if !asked {
		in.spendOnce(50)
		exists = in.opts.Resolver.IsDir(dir)
		put(&in.dirs, dir, exists)
	}
	return exists
}

// fileIn returns the part of an argument that may name a file, as in body=@file.
func fileIn(arg string) string { return arg[strings.LastIndexAny(arg, "=@")+1:] }

// pickFile settles on one text for a written file that an argument names.
func (in *interp) pickFile(arg string) {
	if in.w.Files != nil && len(arg) < maxPath {
		in.pick(&in.w.Files, in.keys.Find(state.Paths, in.readable(in.w.Files, in.dir(), fileIn(arg))))
	}
}

const maxPath = 4096

// namedFile returns the text of the written file that an argument names.
func (in *interp) namedFile(arg string) (string, bool) {
	if in.w.Files == nil || len(arg) >= maxPath {
		return "", false
	}
	if s := in.w.Files.Get(in.keys.Find(state.Paths, in.readable(in.w.Files, in.dir(), fileIn(arg)))); len(s) == 1 && s[0] != nil {
		return state.Content(s[0]), true
	}
	return "", false
}

// fileReader returns the [call.Call.File] of a call made now.
func (in *interp) fileReader(argv []hole.Field, fill func(string) string) func(call.Word) call.Word {
	w, dir := in.w, in.dir()
	return func(asked call.Word) call.Word {
		file := string(asked)
		if !asked.Known() {
			// The caller's holes have lost their identity; find it in the arguments.
			i := slices.IndexFunc(argv, func(f hole.Field) bool {
				name := fileIn(f.Text)
				return hole.ToWord(name) == asked && w.Files.Get(in.keys.Find(state.Paths, in.readable(w.Files, dir, name))) != nil
			})
			if i < 0 {
				return call.Unknown
			}
			file = fileIn(argv[i].Text)
		}
		return hole.ToWord(fill(in.fileAt(w, in.readable(w.Files, dir, file))))
	}
}

// fileAt returns a file's text in a world that has ended; it makes no choice.
func (in *interp) fileAt(w state.World, file string) string {
	if fd, ok := descriptorNamed(file); ok {
		target := w.Shell.Get(in.descriptor(fd))
		if len(target) != 1 || target[0] == nil {
			return hole.Unknown
		}
		file = string(target[0].(state.Descriptor))
	}
	switch s := w.Files.Get(in.keys.Find(state.Paths, file)).Values(); {
	case len(s) > 1:
		return hole.Unknown
	case s[0] != nil:
		return in.withDisk(state.Content(s[0]))
	}
	if text, ok := in.readDisk(file); ok {
		return text
	}
	return hole.Unknown
}
