package shell

import (
	"path"

	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

func (in *interp) makeDirs(args []hole.Field) {
	opts, dirs := getopt.ParseAnywhere(args, "m", "mode")
	parents := opts.Has("p", "parents")
	for _, f := range dirs {
		dir := in.abs(f.Text)
		if !parents && !in.isDir(path.Dir(dir)) {
			continue
		}
		for ; hole.Known(baseName(dir)) && !in.isDir(dir) && dir != "/"; dir = path.Dir(dir) {
			in.storeFile(dir, state.Directory{})
		}
	}
}

func (in *interp) removeFiles(args []hole.Field) {
	_, files := getopt.ParseAnywhere(args, "", "")
	for _, f := range files {
		in.storeFile(in.abs(f.Text), state.UnknownFile)
	}
}

// copyFiles is cp and the programs that take their arguments as it does.
func (in *interp) copyFiles(name string, args []hole.Field) {
	opts, files := getopt.ParseAnywhere(args, "mtogS", "mode target-directory owner group suffix")
	target, isDir := opts.Value("t", "target-directory")
	if last := len(files) - 1; !isDir && last > 0 {
		target, files, isDir = files[last].Text, files[:last], last > 1 || in.isDir(in.abs(files[last].Text))
	} else if !isDir {
		return
	}
	relative := name == "ln" && opts.Has("s", "symbolic")
	mayKeep := name != "ln" && opts.Has("n", "no-clobber", "i", "interactive", "u", "update")
	for _, f := range files {
		from, to := in.abs(f.Text), in.abs(target)
		if isDir {
			to = path.Join(to, path.Base(from))
		}
		if relative {
			from = absolute(path.Dir(to), f.Text)
		}
		if mayKeep && in.Choose(2) == 1 {
			continue
		}
		in.storeFile(to, &state.File{Text: in.contents(from)})
		if name == "mv" {
			in.storeFile(from, state.UnknownFile)
		}
	}
}

// editsInPlace reports whether an argument of sed or perl holds -i.
func editsInPlace(f hole.Field) bool {
	opts, _ := getopt.Parse([]hole.Field{f}, "efiIMm", "")
	return opts.Has("i", "in-place")
}

// edited notes that a file may have been changed in place.
func (in *interp) edited(file string) {
	k := in.keys.Intern(state.Paths, in.abs(file))
	in.w.Files = in.w.Files.With(k, in.w.Files.Get(k).Union(state.Slot{state.UnknownFile}))
}
