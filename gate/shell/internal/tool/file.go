package tool

import (
	"path"
	"slices"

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
		var missing []string
		for ; hole.Known(hole.Base(dir)) && !p.IsDir(dir) && dir != "/"; dir = path.Dir(dir) {
			missing = append(missing, dir)
		}
		for _, dir := range slices.Backward(missing) {
			p.MakeDir(dir)
		}
	}
}

func removeFiles(p Process, args []hole.Field) {
	_, files := getopt.ParseAnywhere(args, "", "")
	for _, f := range files {
		p.Forget(f.Text)
	}
}

// copyFiles is cp and the programs that take their arguments as it does.
func copyFiles(p Process, name string, args []hole.Field) {
	opts, files := getopt.ParseAnywhere(args, "mtogS", "mode target-directory owner group suffix")
	if slices.ContainsFunc(files, hole.Field.MayVanish) && !p.Rare("an unknown operand") && p.Choose(2) == 1 {
		files = slices.DeleteFunc(files, hole.Field.MayVanish)
	}
	target, isDir := opts.Value("t", "target-directory")
	if last := len(files) - 1; !isDir && last > 0 {
		target, files, isDir = files[last].Text, files[:last], last > 1 || p.IsDir(abs(p, files[last].Text))
	} else if !isDir {
		return
	}
	if name == "ln" || !opts.Only("fpav") || isDir && !p.IsDir(target) {
		p.Rare("this copy")
	}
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
		if _, overwrites := p.WrittenFile(to); overwrites && !hole.Known(text) || from == to || f.Text != path.Clean(f.Text) || target != path.Clean(target) && !isDir {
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
			p.Forget(from)
		}
	}
}

// editsInPlace reports whether an argument of sed or perl holds -i.
func editsInPlace(f hole.Field) bool {
	opts, _ := getopt.Parse([]hole.Field{f}, "efiIMm", "")
	return opts.Has("i", "in-place")
}
