package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// changeDir is cd, pushd and popd.
func (in *interp) changeDir(builtin string, args []hole.Field) status.Code {
	opts, args := getopt.Parse(args, "", "")
	from, stacks := in.dir(), builtin == "pushd" || builtin == "popd"
	var stack []string
	if stacks {
		if old, ok := in.get(state.KeyDirStack).(*state.DirStack); ok {
			stack = slices.Clip(old.Dirs)
		}
	}
	if in.blind() {
		in.set(state.KeyDir, state.WorkDir(hole.Unknown))
		return in.opaque(nil)
	}
	var to string
	switch {
	case builtin == "popd" && len(opts)+len(args) > 0, builtin == "pushd" && len(args)+len(stack) == 0 && in.is(dialect.Zsh):
		to, stack = hole.Unknown, []string{hole.Unknown}
	case builtin == "popd" || builtin == "pushd" && len(args) == 0:
		if len(stack) == 0 {
			in.writeUnknownStderr()
			return status.Nonzero
		}
		to, stack = stack[len(stack)-1], slices.Clip(stack[:len(stack)-1])
	case len(args) == 0:
		to = in.scalar("HOME")
	case strings.HasPrefix(args[0].Text, "+") || opts.Has("n"):
		to = hole.Unknown
	case args[0].Text == "-":
		to = in.scalar("OLDPWD")
		in.write(hole.Unknown)
	default:
		to = args[0].Text
	}
	if in.w.Shell.Get(in.keys.Find(state.Variables, "CDPATH")) != nil && strings.IndexAny(to, "./") != 0 && in.Choose(2) == 1 {
		to = hole.Unknown + "/" + to
	}
	to = in.abs(to)
	if in.mayBeLink(to) {
		in.Rare("a link to a directory")
	}
	if builtin != "popd" && !in.isDir(to) {
		lost := !in.isDir(from) && from != string(in.opts.Dir)
		if lost {
			in.lostSteps++
		}
		givenUp := in.lostSteps > maxLostSteps
		if givenUp && lost {
			in.set(state.KeyDir, state.WorkDir(in.holes.For(state.KeyDir)))
			in.set(state.KeyOldDir, state.WorkDir(hole.Unknown))
		}
		if in.Choose(2) == 0 { // first, since rules take the calls that follow in order
			in.writeUnknownStderr()
			return status.Nonzero
		}
		if givenUp || in.tooFarBelow(from, to) {
			to = in.holes.For(state.KeyDir)
		}
		if givenUp {
			from = hole.Unknown
		}
	}
	if builtin == "pushd" {
		stack = append(stack, from)
	}
	if stacks {
		in.Spend(2 * len(stack))
		in.set(state.KeyDirStack, &state.DirStack{Dirs: stack})
		in.write(hole.Unknown)
	}
	in.set(state.KeyDir, state.WorkDir(to))
	in.set(state.KeyOldDir, state.WorkDir(from))
	for _, name := range [...]string{"PWD", "OLDPWD"} {
		if k := in.keys.Find(state.Variables, name); k != 0 {
			in.set(k, nil)
		}
	}
	return status.Success
}

// mayBeLink reports whether a path leads through something that the command has
// put there, other than a directory.
func (in *interp) mayBeLink(dir string) bool {
	for ; in.w.Files != nil && len(dir) > 1 && dir[0] == '/'; dir = hole.Dir(dir) {
		if in.w.Files.Get(in.keys.Find(state.Paths, dir)) != nil && !in.isDir(dir) {
			return true
		}
	}
	return false
}

// maxLostSteps is how often one reading follows a cd from one directory that
// does not exist yet to another. Each may fail, and so doubles the paths. From
// then on all such directories are one unknown one.
const maxLostSteps = 100

// maxMissing is how many levels of directories that do not exist yet are
// followed, one cd after another. Without it, repeating "cd src" makes a new
// directory each time.
const maxMissing = 3

func (in *interp) tooFarBelow(from, to string) bool {
	if !strings.HasPrefix(to, from+"/") {
		return false
	}
	for range maxMissing {
		if len(from) < 2 || !strings.Contains(from, "/") || from == string(in.opts.Dir) || in.isDir(from) {
			return false
		}
		from = hole.Dir(from)
	}
	return true
}
