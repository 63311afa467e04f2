// Package tool models the programs whose output, or effect on files, a command
// may depend on: text tools such as cat, and file tools such as cp.
package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/printer"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// A Process is the surroundings of a running program. Paths may be relative.
type Process interface {
	printer.Analysis
	Streams
	Files
}

// Streams are a program's standard input, output and error.
type Streams interface {
	// ReadInput takes all that is left of the input.
	ReadInput() string
	// UnreadInput puts text back.
	UnreadInput(text string)
	// MayLeaveInput puts text back of which any part may have been read.
	MayLeaveInput(text string)
	Print(text string)
	// PrintError stands for whatever a program may print on standard error.
	PrintError()
	// OutputUsed reports whether anything in the command reads the output.
	OutputUsed() bool
}

// Files are the file system, as the command has changed it so far.
type Files interface {
	Dir() string
	IsDir(path string) bool
	ReadFile(path string) string
	// WrittenFile returns the text of a file that the command wrote, if an
	// argument such as path or key=@path names one.
	WrittenFile(arg string) (string, bool)
	WriteFile(path, text string)
	AppendFile(path, text string)
	// MayChange notes that a file may have its old text, or any other.
	MayChange(path string)
	// Forget notes that nothing is known of a path, or of those below it.
	Forget(path string)
	MakeDir(path string)
	// TempName returns a path that is unknown, and unlike any other.
	TempName() string
}

// Run runs a program, and reports whether it is one of those modelled.
func Run(p Process, name string, args []hole.Field) (status.Code, bool) {
	switch name {
	case "true":
		return status.Success, true
	case "false":
		return status.Failure, true
	case "pwd":
		if len(args) > 1 || len(args) == 1 && !call.OneOf(args[0].Text, "-L -P") {
			p.Print(p.Derive(p.Dir(), args))
			break
		}
		p.Print(p.Dir() + "\n")
		return status.Success, true
	case "mktemp":
		p.Print(p.TempName() + "\n")
	case "readlink":
		if len(args) == 0 || !call.OneOf(args[0].Text, "-f -e -m") {
			return status.Unknown, false
		}
		p.Print(pathTool(p, "realpath", args[1:]))
	case "basename", "dirname", "realpath":
		p.Print(pathTool(p, name, args))
	case "cat":
		return cat(p, args), true
	case "tee":
		tee(p, args)
	case "head", "tail":
		if !someLines(p, name, args) {
			filter(p, args)
		}
	case "mkdir":
		makeDirs(p, args)
	case "rm", "rmdir":
		removeFiles(p, args)
	case "cp", "mv", "ln", "install":
		copyFiles(p, name, args)
	case "sed", "perl":
		if slices.ContainsFunc(args, editsInPlace) {
			for _, f := range args { // what is no file is never read as one
				p.MayChange(f.Text)
			}
		}
		filter(p, args)
	case "grep", "egrep", "fgrep", "rg", "sort", "uniq", "tac", "tr", "cut", "awk", "gawk", "jq", "yq", "envsubst", "dos2unix", "expand",
		"paste", "fold", "fmt", "column", "shuf", "comm", "iconv", "dd", "sponge":
		filter(p, args)
	case "yes", "expr":
		p.Print(p.Derive(hole.Join(args, " "), args))
	case "chmod", "sleep", "touch":
		p.PrintError()
	default:
		return status.Unknown, false
	}
	return status.Unknown, true
}

func abs(p Process, file string) string { return hole.Abs(p.Dir(), file) }

func pathTool(p Process, name string, args []hole.Field) string {
	opts, args := getopt.Parse(args, "", "")
	suffix := ""
	if name == "basename" && len(args) == 2 {
		suffix, args = args[1].Text, args[:1]
	}
	if len(opts) > 0 || len(args) != 1 || !hole.Known(suffix) || args[0].Text == "" || !hole.Known(path.Base(args[0].Text)) {
		return p.Derive(hole.Join(args, " "), hole.Words(name))
	}
	file := args[0].Text
	if trimmed := strings.TrimRight(file, "/"); trimmed != "" {
		file = trimmed
	}
	switch name {
	case "realpath":
		if !p.IsDir(file) {
			p.Rare("a path that may be missing or a link")
		}
		return abs(p, file) + "\n"
	case "basename":
		return cmp.Or(strings.TrimSuffix(hole.Base(file), suffix), hole.Base(file), "/") + "\n"
	}
	return hole.Dir(file) + "\n"
}
