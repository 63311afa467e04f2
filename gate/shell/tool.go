package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/printer"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// tool runs a program whose output or effect on files is known, if name is one.
func (in *interp) tool(name string, args []hole.Field) (status.Code, bool) {
	switch name {
	case "true":
		return status.Success, true
	case "false":
		return status.Failure, true
	case "[":
		if len(args) == 0 || args[len(args)-1].Text != "]" {
			return status.Unknown, true
		}
		return in.unlessTainted(in.test(args[:len(args)-1])), true
	case "test":
		return in.unlessTainted(in.test(args)), true
	case "echo":
		if len(args) == 1 && call.OneOf(args[0].Text, "--help --version") { // GNU's answers
			return status.Unknown, false
		}
		in.write(printer.Printer(dialect.Coreutils.In).Echo(args))
		return status.Success, true
	case "printf":
		text, s := printer.Printer(dialect.Coreutils.In).Printf(in, args)
		in.write(text)
		return s, true
	case "pwd":
		in.write(in.dir() + "\n")
		return status.Success, true
	case "mktemp":
		in.write(in.holeFor(len(in.holes)) + "\n") // a new name each time
	case "which":
		in.which(args, true)
	case "readlink":
		if len(args) == 0 || !call.OneOf(args[0].Text, "-f -e -m") {
			return status.Unknown, false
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
				in.edited(f.Text)
			}
		}
		in.filter(args)
	case "grep", "egrep", "fgrep", "rg", "sort", "uniq", "tac", "tr", "cut", "awk", "jq", "envsubst", "dos2unix", "expand":
		in.filter(args)
	case "yes":
		in.write(in.Derive(hole.Join(args, " "), nil))
	case "chmod", "sleep", "touch":
	default:
		return status.Unknown, false
	}
	return status.Unknown, true
}

func (in *interp) pathTool(name string, args []hole.Field) string {
	opts, args := getopt.Parse(args, "", "")
	suffix := ""
	if name == "basename" && len(args) == 2 {
		suffix, args = args[1].Text, args[:1]
	}
	if len(opts) > 0 || len(args) != 1 || !hole.Known(suffix) || args[0].Text == "" || !hole.Known(path.Base(args[0].Text)) {
		return hole.Unknown
	}
	file := args[0].Text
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
func (in *interp) inputs(files []hole.Field) string {
	if len(files) == 0 {
		return in.drain("0")
	}
	parts := make([]string, len(files))
	for i, f := range files {
		if f.Text == "-" {
			parts[i] = in.drain("0")
		} else {
			parts[i] = in.contents(in.toRead(f.Text))
		}
	}
	return strings.Join(parts, "")
}

func (in *interp) cat(args []hole.Field) status.Code {
	opts, files := getopt.ParseAnywhere(args, "", "")
	if in.w.Shell.Get(state.KeyStdout) == nil && len(files) > 0 {
		return status.Unknown
	}
	text := in.inputs(files)
	if len(opts) > 0 {
		text = in.Derive(text, args)
	}
	in.write(text)
	if len(args) == 0 {
		return status.Success
	}
	return status.Unknown
}

func (in *interp) tee(args []hole.Field) {
	opts, files := getopt.ParseAnywhere(args, "", "")
	text, appends := in.drain("0"), opts.Has("a", "append")
	for _, f := range files {
		file := in.abs(f.Text)
		if !appends {
			in.storeFile(file, state.EmptyFile)
		}
		in.send(file, text)
	}
	in.write(text)
}
