package replay

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/shgate/shgate/oracle"
)

// The stubs by which [scout] reports.
const (
	enteredStub = "shgate-entered"
	missingStub = "shgate-missing"
)

// scout makes cd and pushd create a directory that is missing, and report it.
// Where it cannot be created from inside, they report that and go no further.
const scout = `shgate_enter() {
	builtin "$@" 2>/dev/null && return
	if command mkdir -p -- "${@: -1}" && builtin "$@"; then ` + enteredStub + ` >/dev/null; else ` + missingStub + ` "${@: -1}"; exit; fi
	return 0
}
cd() { shgate_enter cd "$@"; }
pushd() { shgate_enter pushd "$@"; }
export -f shgate_enter cd pushd
`

var (
	// needsPaths matches where a command may enter a directory or run a program by path.
	needsPaths = regexp.MustCompile(`\b(cd|pushd)\b|(^|[;&|(\n]|\bdo |\bthen )\s*(\w+=\S* +)*[\w.~$"{}-]*/`)
	// notFound matches bash's own complaint about a path.
	notFound = regexp.MustCompile(`(?m): line \d+: ([^:\n]*/[^:\n]+): No such file or directory$`)
)

// furnish adds to a case the directories that it enters and the programs that it
// runs by path. It learns them from bash, and not from the gate, whose idea of
// them is what is being tested.
func furnish(ctx context.Context, o *oracle.Oracle, c *oracle.Case) error {
	const maxRounds = 8
	bash := slices.IndexFunc(o.Shells(), func(s oracle.Shell) bool { return path.Base(s.Path) == "bash" })
	if bash < 0 || !needsPaths.MatchString(c.Command) {
		return nil
	}
	for range maxRounds {
		scouting := *c
		scouting.Command = scout + c.Command
		run, err := o.Run(ctx, o.Shells()[bash], scouting)
		if err != nil {
			return err
		}
		if stuck := addDirs(c, run.Calls); !addPrograms(c, run.Stdout+run.Stderr) && !stuck {
			break
		}
	}
	return nil
}

// addDirs reports whether the scout had to stop at one of the directories.
func addDirs(c *oracle.Case, calls []oracle.Call) (stuck bool) {
	for _, call := range calls {
		dir := call.Dir
		if call.Program == missingStub {
			dir = from(call.Dir, call.Argv[len(call.Argv)-1])
		} else if call.Program != enteredStub {
			continue
		}
		if vacant(c, dir) {
			c.Dirs, stuck = append(c.Dirs, dir), stuck || call.Program == missingStub
		}
	}
	return stuck
}

// addPrograms reports whether it added any. Bash does not say where it was when
// it missed a relative path, so each known directory gets a copy.
func addPrograms(c *oracle.Case, output string) (added bool) {
	const maxPerRound = 16
	for _, m := range notFound.FindAllStringSubmatch(output, maxPerRound) {
		for _, dir := range append([]string{c.Dir}, c.Dirs...) {
			if name := from(dir, m[1]); vacant(c, name) {
				c.Files, added = append(c.Files, oracle.File{Path: name, Text: "#!/bin/sh\n", Exec: true}), true
			}
		}
	}
	return added
}

func from(dir, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// vacant reports whether a file or directory can be added to a case.
func vacant(c *oracle.Case, name string) bool {
	within := func(inner, outer string) bool { return strings.HasPrefix(inner+"/", outer+"/") }
	return creatable(name) && !within(c.Dir, name) &&
		!slices.ContainsFunc(c.Dirs, func(dir string) bool { return within(dir, name) }) &&
		!slices.ContainsFunc(c.Files, func(f oracle.File) bool { return within(f.Path, name) || within(name, f.Path) })
}

// creatable reports whether the sandbox can make a path. The system's are read-only.
func creatable(name string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(path.Clean(name), "/"), "/")
	return path.IsAbs(name) && !slices.Contains([]string{"", "usr", "etc", "bin", "sbin", "lib", "lib64", "proc", "dev", "sys", "run"}, top)
}
