package files

import (
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// Watches reports whether calls to a program, by base name, can change files.
func Watches(program string) bool { return readerOf(program) != nil }

// Read returns the changes that a call would make, in order. IsDir tells whether
// an absolute path is a directory.
func Read(c call.Call, isDir func(string) bool) []Change {
	read := readerOf(c.Program())
	if read == nil || len(c.Args) < 2 || c.Args[1].Word == "--help" || c.Args[1].Word == "--version" {
		return nil
	}
	return read(tool{Call: c, args: c.Args[1:], isDir: isDir})
}

// A tool is one call that is being read.
type tool struct {
	call.Call
	args  []call.Arg
	isDir func(string) bool
}

func readerOf(program string) func(tool) []Change {
	switch program {
	case "rm", "unlink", "shred":
		return tool.remove
	case "rimraf":
		return func(t tool) []Change { return t.each(Remove, parse(t.args, "").operands, true) }
	case "trash", "trash-put":
		return func(t tool) []Change { return t.each(Move, parse(t.args, "").operands, true) }
	case "mv", "cp", "ln", "install", "rsync":
		return tool.copy
	case "tee", "sponge":
		return tool.tee
	case "touch":
		return func(t tool) []Change { return t.each(Touch, parse(t.args, "d r t date reference").operands, false) }
	case "truncate":
		return tool.truncate
	case "sed", "gsed", "perl", "yq", "awk", "gawk", "sd":
		return tool.editInPlace
	case "patch":
		return tool.patch
	case "dd":
		return tool.dd
	case "curl":
		return func(t tool) []Change { return t.output("o output", "H d u X A e F T w m") }
	case "wget":
		return func(t tool) []Change { return t.output("O output-document", "") }
	case "sort":
		return func(t tool) []Change { return t.output("o output", "k t") }
	case "chmod":
		return tool.chmod
	case "find":
		return tool.find
	case "python", "python3", "node", "ruby":
		return tool.inlineCode
	}
	return nil
}

func (t tool) each(op Op, paths []call.Arg, recursive bool) []Change {
	changes := make([]Change, 0, len(paths))
	for _, arg := range paths {
		if arg.Word != "" {
			c := At(op, t.Dir, arg)
			c.Recursive = recursive
			changes = append(changes, c)
		}
	}
	return changes
}

func (t tool) remove() []Change {
	line := parse(t.args, "n s iterations size")
	// rm refuses "." and "..".
	paths := slices.DeleteFunc(line.operands, func(a call.Arg) bool { return call.OneOf(path.Base(string(a.Word)), ". ..") })
	return t.each(Remove, paths, line.has("r R recursive"))
}

func (t tool) copy() []Change {
	program := t.Program()
	valued := "t S target-directory suffix"
	switch program {
	case "install":
		valued += " m o g mode owner group"
	case "rsync":
		valued = "e f exclude include filter rsh"
	}
	line := parse(t.args, valued)
	sources, target, into := t.destination(line)
	if program == "install" && line.has("d directory") || program == "rsync" && line.has("n dry-run") {
		return nil
	}
	var changes []Change
	for _, arg := range sources {
		if arg.Word == "" { // an empty name is an error, and not the working directory
			continue
		}
		for _, source := range At(Move, t.Dir, arg).Expand() {
			written := Change{Op: Write, Path: target, From: source.Path, Text: call.Unknown}
			written.Recursive = program == "mv" || line.has("r R a recursive archive")
			contents := strings.HasSuffix("/"+string(arg.Word), "/.") || program == "rsync" && strings.HasSuffix(string(arg.Word), "/")
			written.Mirrors = program == "rsync" && line.has("delete delete-before delete-after") && !line.has("f filter exclude exclude-from")
			if into && !contents {
				written.Path = Abs(target, call.Word(path.Base(string(source.Path))))
			}
			if program == "ln" && line.has("s symbolic") {
				written.From = Abs(call.Word(path.Dir(string(written.Path))), arg.Word)
			}
			if program == "mv" {
				source.Recursive = true
				changes = append(changes, source)
			}
			changes = append(changes, written)
		}
	}
	return changes
}

// destination parts the operands of cp and its like, and reports whether the
// target is a directory that the sources go into.
func (t tool) destination(line commandLine) (sources []call.Arg, target call.Word, into bool) {
	if dir, given := line.value("t target-directory"); given && dir != "" {
		return line.operands, Abs(t.Dir, dir), true
	}
	last := len(line.operands) - 1
	switch {
	case last == 0 && t.Program() == "ln":
		return line.operands, t.Dir, true
	case last < 1:
		return nil, "", false
	}
	typed := line.operands[last].Word
	if typed == "" {
		return nil, "", false
	}
	target = Abs(t.Dir, typed)
	into = last > 1 || strings.HasSuffix(string(typed), "/") || target.Known() && t.isDir(string(target))
	return line.operands[:last], target, into && !line.has("T no-target-directory")
}

func (t tool) tee() []Change {
	line, op := parse(t.args, ""), Write
	if line.has("a append") {
		op = Append
	}
	return withText(t.each(op, line.operands, false), t.Stdin)
}

func (t tool) truncate() []Change {
	line := parse(t.args, "s r size reference")
	changes := t.each(Write, line.operands, false)
	if size, _ := line.value("s size"); size == "0" {
		return withText(changes, "")
	}
	return changes
}

func withText(changes []Change, text call.Word) []Change {
	for i := range changes {
		changes[i].Text = text
	}
	return changes
}

// editInPlace takes the script for a path too, since nothing says in general
// which operand that is. Only a file that exists can be edited.
func (t tool) editInPlace() []Change {
	var line commandLine
	var inPlace bool
	switch t.Program() {
	case "awk", "gawk":
		line = parse(t.args, "i f v F include")
		library, _ := line.value("i include")
		inPlace = library == "inplace"
	case "perl":
		line = parse(t.args, "e E I? M? m? x? F? i?")
		inPlace = line.has("i")
	case "sd":
		line = parse(t.args, "f n flags")
		line.operands = line.operands[min(2, len(line.operands)):]
		inPlace = !line.has("p preview")
	default:
		line = parse(t.args, "e f expression file i?")
		inPlace = line.has("i in-place inplace")
	}
	if !inPlace {
		return nil
	}
	return t.each(Edit, line.operands, false)
}

func (t tool) dd() []Change {
	for _, arg := range t.args {
		if name, ok := strings.CutPrefix(string(arg.Word), "of="); ok {
			return t.each(Write, call.Literal(name), false)
		}
	}
	return nil
}

// output reads a program that writes to the file which an option names.
func (t tool) output(names, otherValued string) []Change {
	name, _ := parse(t.args, names+" "+otherValued).value(names)
	return t.each(Write, []call.Arg{{Word: name}}, false)
}

func (t tool) chmod() []Change {
	// A mode such as -x looks like an option.
	mode := slices.IndexFunc(t.args, func(a call.Arg) bool {
		return !strings.HasPrefix(string(a.Word), "--") && strings.Trim(string(a.Word), "-Rcfvh") != ""
	})
	if mode < 0 {
		return nil
	}
	line := parse(slices.Delete(slices.Clone(t.args), mode, mode+1), "")
	return withText(t.each(Chmod, line.operands, line.has("R recursive")), t.args[mode].Word)
}

// find reads a search that deletes. Where a test other than the name and type
// narrows it, what is deleted is not known.
func (t tool) find() []Change {
	start := slices.IndexFunc(t.args, func(a call.Arg) bool { return strings.HasPrefix(string(a.Word), "-") || a.Word == "(" || a.Word == "!" })
	if start < 0 {
		return nil
	}
	var names []string
	deletes := false
	for rest := t.args[start:]; len(rest) > 0 && !deletes; rest = rest[1:] {
		switch test := string(rest[0].Word); {
		case test == "-delete":
			deletes = true
		case call.OneOf(test, "( ) -o -or -a -print -depth -xdev"):
		case len(rest) < 2:
			return nil
		case test == "-exec" || test == "-execdir":
			deletes = path.Base(string(rest[1].Word)) == "rm"
			rest = rest[len(rest)-1:]
		case test == "-name" || test == "-iname":
			rest = rest[1:]
			names = append(names, string(rest[0].Word))
		case test == "-type" && (rest[1].Word != "d" || names != nil), test == "-mindepth":
			rest = rest[1:]
		default:
			return nil
		}
	}
	if !deletes {
		return nil
	}
	roots := t.args[:start]
	if start == 0 {
		roots = call.Literal(".")
	}
	changes := t.each(Remove, roots, true)
	for i := range changes {
		changes[i].Names = names
	}
	return changes
}
