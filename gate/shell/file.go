package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// Files that the command writes are kept under their absolute paths, and pipes
// under made-up names. A directory that it makes is an empty array.

func (in *interp) dir() string {
	dir := cmp.Or(fromWord(in.opts.Dir), unknown)
	if v := in.get(keyDir); v != nil {
		dir = v.text
	}
	if !identified(dir) {
		return strings.ReplaceAll(dir, unknown, in.hole(keyDir)) // so that files written there are found
	}
	return dir
}

func (in *interp) abs(file string) string { return absolute(in.dir(), file) }

// absolute resolves a path. One that starts with a hole may be absolute already.
func absolute(dir, file string) string {
	if file == "" || file[0] != '/' && file[0] != holeLead {
		file = dir + "/" + file
	}
	if i := strings.IndexByte(file, holeLead); i >= 0 && strings.Contains(file[i:], "/..") {
		return unknown
	}
	return path.Clean(file)
}

// toRead resolves the name of a file that is read.
func (in *interp) toRead(name string) string { return in.readable(in.w.files, in.dir(), name) }

// readable is [absolute], but takes a name's holes as empty if only then it
// names a file that the command wrote.
func (in *interp) readable(files *store, dir, name string) string {
	file := absolute(dir, name)
	if !known(name) && bare(name) != "" && files.get(in.find(paths, file)) == nil {
		if without := absolute(dir, bare(name)); files.get(in.find(paths, without)) != nil {
			return without
		}
	}
	return file
}

// identified reports whether a path names the same file each time it is met.
func identified(file string) bool { return !strings.Contains(file, unknown) }

// written returns the text that the command itself put in a file.
func (in *interp) written(file string) (string, bool) {
	if fd, ok := descriptorNamed(file); ok {
		return in.drain(fd), true
	}
	if file == devNull {
		return "", true
	}
	v := in.pick(&in.w.files, in.find(paths, file))
	if v == nil {
		return "", false
	}
	text := v.content()
	in.spendText(text)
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
	if fd, ok = strings.CutPrefix(file, "/dev/fd/"); ok {
		return fd, true
	}
	return strings.CutPrefix(file, "/proc/self/fd/")
}

// contents returns a file's text. One on disk is not read unless it comes to
// be run or handed to a watched program; until then it is a hole.
func (in *interp) contents(file string) string {
	if text, ok := in.written(file); ok {
		if known(file) && !strings.HasPrefix(file, "/dev/") {
			in.distrustInput()
		}
		return text
	}
	if !known(file) {
		return unknown
	}
	h := in.hole(name{paths, file})
	put(&in.onDisk, h, file)
	return h
}

// withDisk reads the file that text stands for, if it stands for one.
func (in *interp) withDisk(text string) string {
	if len(text) == len(unknown) {
		if content, ok := in.readDisk(in.onDisk[text]); ok && !strings.Contains(content, "\x00") {
			return content
		}
	}
	return text
}

func (in *interp) readDisk(file string) (string, bool) {
	if file == "" || !known(file) {
		return "", false
	}
	in.spend(200)
	if parent := in.opts.Parent; parent != nil && parent.File != nil {
		text := parent.File(call.Word(file))
		return fromWord(text), text != call.Unknown
	}
	if in.opts.Resolver == nil {
		return "", false
	}
	text, ok := in.opts.Resolver.ReadFile(file)
	in.spendText(text)
	return text, ok
}

// store replaces a file's text.
func (in *interp) store(file string, v *value) {
	if identified(file) && file != devNull {
		in.spend(2)
		in.w.files = in.w.files.with(in.key(paths, file), slot{v})
	}
}

// appendTo adds to each text that a file may have.
func (in *interp) appendTo(file, text string) {
	if !identified(file) || file == devNull || text == "" {
		return
	}
	k := in.key(paths, file)
	var texts slot
	for _, v := range in.w.files.get(k).values() {
		in.spend(2)
		switch {
		case v == nil:
			v = &value{text: text, prev: in.before(file)}
		case v.text == "" && v.prev == nil:
			v = &value{text: text}
		case text != unknown || !strings.HasSuffix(v.text, unknown):
			v = &value{text: text, prev: v}
		}
		texts = append(texts, v)
	}
	in.w.files = in.w.files.with(k, texts)
}

// before returns what a file holds before the command first appends to it. Its
// text is taken as unknown lines, since it is not the command's own.
func (in *interp) before(file string) *value {
	if text, _ := in.readDisk(file); text == "" && in.opts.Resolver != nil {
		return nil
	}
	return unknownLines
}

func (in *interp) isDir(dir string) bool {
	if made := in.w.files.get(in.find(paths, dir)); made != nil {
		return !slices.ContainsFunc(made, func(v *value) bool { return v == nil || v.shape != array })
	}
	if !known(dir) || in.opts.Resolver == nil {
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
	if in.w.files != nil && len(arg) < maxPath {
		in.pick(&in.w.files, in.find(paths, in.toRead(fileIn(arg))))
	}
}

const maxPath = 4096

// namedFile returns the text of the written file that an argument names.
func (in *interp) namedFile(arg string) (string, bool) {
	if in.w.files == nil || len(arg) >= maxPath {
		return "", false
	}
	if s := in.w.files.get(in.find(paths, in.toRead(fileIn(arg)))); len(s) == 1 && s[0] != nil {
		return s[0].content(), true
	}
	return "", false
}

// fileReader returns the [call.Call.File] of a call made now.
func (in *interp) fileReader(argv []field) func(call.Word) call.Word {
	w, dir := in.w, in.dir()
	return func(asked call.Word) call.Word {
		file := string(asked)
		if !asked.Known() {
			// The caller's holes have lost their identity; find it in the arguments.
			i := slices.IndexFunc(argv, func(f field) bool {
				name := fileIn(f.text)
				return toWord(name) == asked && w.files.get(in.find(paths, in.readable(w.files, dir, name))) != nil
			})
			if i < 0 {
				return call.Unknown
			}
			file = fileIn(argv[i].text)
		}
		return in.fileAt(w, in.readable(w.files, dir, file))
	}
}

// fileAt returns a file's text in a world that has ended; it makes no choice.
func (in *interp) fileAt(w world, file string) call.Word {
	if fd, ok := descriptorNamed(file); ok {
		target := w.shell.get(in.descriptor(fd))
		if len(target) != 1 || target[0] == nil {
			return call.Unknown
		}
		file = target[0].text
	}
	switch s := w.files.get(in.find(paths, file)).values(); {
	case len(s) > 1:
		return call.Unknown
	case s[0] != nil:
		return toWord(in.withDisk(s[0].content()))
	}
	if text, ok := in.readDisk(file); ok {
		return toWord(text)
	}
	return call.Unknown
}
