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
		args, newline, mode := echoOptions(args)
		in.write(printer(coreutils.in).echoed(args, newline, mode == 'e'))
		return success, true
	case "printf":
		text, s := in.printf(args, coreutils.in)
		in.write(text)
		return s, true
	case "pwd":
		in.write(in.dir() + "\n")
		return success, true
	case "mktemp":
		in.write(in.hole(len(in.holes)) + "\n") // a new name each time
	case "which":
		in.which(args, true)
	case "readlink":
		if len(args) == 0 || !call.OneOf(args[0].text, "-f -e -m") {
			return either, false
		}
		in.write(in.pathTool("realpath", args[1:]))
	case "basename", "dirname", "realpath":
		in.write(in.pathTool(name, args))
	case "cat":
		return in.cat(args), true
	case "tee":
		in.tee(args)
	case "head", "tail":
		if !in.someLines(name, args) {
			in.filter(args)
		}
	case "mkdir":
		in.makeDirs(args)
	case "rm", "rmdir":
		in.removeFiles(args)
	case "cp", "mv", "ln", "install":
		in.copyFiles(name, args)
	case "sed", "perl":
		if slices.ContainsFunc(args, editsInPlace) {
			for _, f := range args { // what is no file is never read as one
				in.edited(f.text)
			}
		}
		in.filter(args)
	case "grep", "egrep", "fgrep", "rg", "sort", "uniq", "tac", "tr", "cut", "awk", "jq", "envsubst", "dos2unix", "expand":
		in.filter(args)
	case "yes":
		in.write(in.madeFrom(joined(args, " "), nil))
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

func (in *interp) cat(args []field) status {
	opts, files := getoptAnywhere(args, "", "")
	if in.w.shell.get(keyStdout) == nil && len(files) > 0 {
		return either
	}
	text := in.inputs(files)
	if len(opts) > 0 {
		text = in.madeFrom(text, args)
	}
	if in.write(text); len(args) == 0 {
		return success
	}
	return either
}

func (in *interp) tee(args []field) {
	opts, files := getoptAnywhere(args, "", "")
	text, appends := in.drain("0"), opts.has("a", "append")
	for _, f := range files {
		file := in.abs(f.text)
		if !appends {
			in.store(file, emptyValue)
		}
		in.send(file, text)
	}
	in.write(text)
}
