package shell

import "path"

func (in *interp) makeDirs(args []field) {
	opts, dirs := getoptAnywhere(args, "m", "mode")
	parents := opts.has("p", "parents")
	for _, f := range dirs {
		dir := in.abs(f.text)
		if !parents && !in.isDir(path.Dir(dir)) {
			continue
		}
		for ; known(baseName(dir)) && !in.isDir(dir) && dir != "/"; dir = path.Dir(dir) {
			in.store(dir, list(nil))
		}
	}
}

func (in *interp) removeFiles(args []field) {
	_, files := getoptAnywhere(args, "", "")
	for _, f := range files {
		in.store(in.abs(f.text), unknownValue)
	}
}

// copyFiles is cp and the programs that take their arguments as it does.
func (in *interp) copyFiles(name string, args []field) {
	opts, files := getoptAnywhere(args, "mtogS", "mode target-directory owner group suffix")
	target, isDir := opts.value("t", "target-directory")
	if last := len(files) - 1; !isDir && last > 0 {
		target, files, isDir = files[last].text, files[:last], last > 1 || in.isDir(in.abs(files[last].text))
	} else if !isDir {
		return
	}
	relative := name == "ln" && opts.has("s", "symbolic")
	mayKeep := name != "ln" && opts.has("n", "no-clobber", "i", "interactive", "u", "update")
	for _, f := range files {
		from, to := in.abs(f.text), in.abs(target)
		if isDir {
			to = path.Join(to, path.Base(from))
		}
		if relative {
			from = absolute(path.Dir(to), f.text)
		}
		if mayKeep && in.choose(2) == 1 {
			continue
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
