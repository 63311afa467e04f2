package tool

import (
	"path"

	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
)

func makeDirs(p Process, args []hole.Field) {
	opts, dirs := getopt.ParseAnywhere(args, "m", "mode")
	parents := opts.Has("p", "parents")
	for _, f := range dirs {
		dir := abs(p, f.Text)
		if !parents && !p.IsDir(path.Dir(dir)) {
			continue
		}
		for ; hole.Known(hole.Base(dir)) && !p.IsDir(dir) && dir != "/"; dir = path.Dir(dir) {
			p.MakeDir(dir)
		}
	}
}

func removeFiles(p Process, args []hole.Field) {
	_, files := getopt.ParseAnywhere(args, "", "")
	for _, f := range files {
		p.WriteFile(abs(p, f.Text), hole.Unknown)
	}
}

// copyFiles is cp and the programs that take their arguments as it does.
func copyFiles(p Process, name string, args []hole.Field) {
	opts, files := getopt.ParseAnywhere(args, "mtogS", "mode target-directory owner group suffix")
	target, isDir := opts.Value("t", "target-directory")
	if last := len(files) - 1; !isDir && last > 0 {
		target, files, isDir = files[last].Text, files[:last], last > 1 || p.IsDir(abs(p, files[last].Text))
	} else if !isDir {
		return
	}
	odd := name == "ln" || !opts.Only("fpavni")
	relative := name == "ln" && opts.Has("s", "symbolic")
	mayKeep := name != "ln" && opts.Has("n", "no-clobber", "i", "interactive", "u", "update")
	for _, f := range files {
		from, to := abs(p, f.Text), abs(p, target)
		if isDir {
			to = path.Join(to, path.Base(from))
		}
		if relative {
			from = hole.Abs(path.Dir(to), f.Text)
		}
		text := p.ReadFile(from)
		if _, overwrites := p.WrittenFile(to); overwrites && (odd || !hole.Known(text) || p.IsDir(from) || from == to) {
			p.Rare("a copy that may fail")
		}
		if mayKeep && p.Choose(2) == 1 {
			continue
		}
		p.WriteFile(to, text)
		if name == "ln" { // what is later written to either shows in both
			p.MayChange(from)
			p.MayChange(to)
		}
		if name == "mv" {
			p.WriteFile(from, hole.Unknown)
		}
	}
}

// editsInPlace reports whether an argument of sed or perl holds -i.
func editsInPlace(f hole.Field) bool {
	opts, _ := getopt.Parse([]hole.Field{f}, "efiIMm", "")
	return opts.Has("i", "in-place")
}
