package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// tool runs a program whose output or effect on files is known, if name is one.
func (in *interp) tool(name string, args []field) (status, bool) {
	switch name {
	case "true":
		return success, true
	case "false":
		return failure, true
	case "[":
		if len(args) == 0 || args[len(args)-1].text != "]" {
			return either, true
		}
		return in.trust(in.test(args[:len(args)-1])), true
	case "test":
		return in.trust(in.test(args)), true
	case "echo":
		if len(args) == 1 && call.OneOf(args[0].text, "--help --version") { // GNU's answers
			return either, false
		}
		args, newline, mode := echoOptions(args, "neE")
		in.write(echoed(args, newline, mode == 'e'))
	case "printf":
		in.printf(args, false)
	case "pwd":
		in.write(in.dir() + "\n")
	case "mktemp":
		in.write(in.hole(len(in.holes)) + "\n") // a new name each time
	case "which":
		in.which(args, true)
	case "basename", "dirname", "realpath":
		in.write(in.pathTool(name, args))
	case "cat":
		in.cat(args)
	case "tee":
		in.tee(args)
	case "head", "tail":
		in.write(in.someLines(name, args))
	case "mkdir", "rm", "cp", "mv", "ln", "install":
		in.fileTool(name, args)
	case "sed", "perl":
		if slices.ContainsFunc(args, editsInPlace) {
			for _, f := range args { // what is no file is never read as one
				in.edited(f.text)
			}
		}
		return either, false
	case "chmod", "sleep", "touch":
	default:
		return either, false
	}
	return either, true
}

func (in *interp) pathTool(name string, args []field) string {
	opts, args := getopt(args, "", "")
	suffix := ""
	if name == "basename" && len(args) == 2 {
		suffix, args = args[1].text, args[:1]
	}
	if len(opts) > 0 || len(args) != 1 || !known(suffix) || args[0].text == "" || !known(path.Base(args[0].text)) {
		return unknown
	}
	file := args[0].text
	if trimmed := strings.TrimRight(file, "/"); trimmed != "" {
		file = trimmed
	}
	switch name {
	case "realpath":
		return in.abs(file) + "\n"
	case "basename":
		return cmp.Or(strings.TrimSuffix(baseName(file), suffix), baseName(file), "/") + "\n"
	}
	return dirName(file) + "\n"
}

func baseName(file string) string { return file[strings.LastIndexByte(file, '/')+1:] }

// dirName is like [path.Dir], but leaves the path as it is spelled.
func dirName(file string) string {
	dir, _ := path.Split(file)
	if dir == "" {
		return "."
	}
	return cmp.Or(strings.TrimRight(dir, "/"), "/")
}

// inputs returns the text of the files that a filter names, or else of its input.
func (in *interp) inputs(files []field) string {
	if len(files) == 0 {
		return in.drain("0")
	}
	parts := make([]string, len(files))
	for i, f := range files {
		if f.text == "-" {
			parts[i] = in.drain("0")
		} else {
			parts[i] = in.contents(in.toRead(f.text))
		}
	}
	return strings.Join(parts, "")
}

func (in *interp) cat(args []field) {
	opts, files := getopt(args, "", "")
	if in.w.shell.get(keyStdout) == nil && len(files) > 0 {
		return
	}
	if text := in.inputs(files); len(opts) == 0 {
		in.write(text)
	} else {
		in.write(unknown)
	}
}

func (in *interp) tee(args []field) {
	opts, files := getopt(args, "", "")
	text := in.drain("0")
	for _, f := range files {
		file := in.abs(f.text)
		if !opts.has("a", "append") {
			in.store(file, emptyValue)
		}
		in.send(file, text)
	}
	in.write(text)
}

// someLines is head and tail, with a count of lines.
func (in *interp) someLines(name string, args []field) string {
	n := number{10, true}
	if len(args) > 0 && strings.HasPrefix(args[0].text, "-") {
		count := strings.TrimPrefix(args[0].text[1:], "n")
		if args = args[1:]; count == "" && len(args) > 0 {
			count, args = args[0].text, args[1:]
		}
		if n = decimal(count); strings.Trim(count, "0123456789") != "" {
			return unknown
		}
	}
	if !n.sure || len(args) > 1 || in.w.shell.get(keyStdout) == nil {
		return unknown
	}
	text := in.inputs(args)
	if !known(text) {
		return unknown
	}
	in.spend(len(text) / 8)
	lines := slices.Collect(strings.Lines(text))
	if kept := int(min(n.n, int64(len(lines)))); name == "head" {
		lines = lines[:kept]
	} else {
		lines = lines[len(lines)-kept:]
	}
	return strings.Join(lines, "")
}

// fileTool follows the making, removing and copying of files.
func (in *interp) fileTool(name string, args []field) {
	_, args = getopt(args, "m", "mode")
	switch {
	case name == "mkdir":
		for _, arg := range args {
			for dir := in.abs(arg.text); known(dir) && !in.isDir(dir) && dir != "/"; dir = path.Dir(dir) {
				in.store(dir, list(nil))
			}
		}
	case name == "rm":
		for _, arg := range args {
			in.store(in.abs(arg.text), unknownValue)
		}
	case len(args) == 2:
		from, to := in.abs(args[0].text), in.abs(args[1].text)
		if in.isDir(to) {
			to = path.Join(to, path.Base(from))
		}
		in.store(to, &value{text: in.contents(from)})
		if name == "mv" {
			in.store(from, unknownValue)
		}
	}
}

// editsInPlace reports whether an argument of sed or perl holds -i.
func editsInPlace(f field) bool {
	opts, _ := getopt([]field{f}, "efiIMm", "")
	return opts.has("i", "in-place")
}

// edited notes that a file may have been changed in place.
func (in *interp) edited(file string) {
	k := in.key(paths, in.abs(file))
	in.w.files = in.w.files.with(k, in.w.files.get(k).values().blurred())
}
