package shell

import "strings"

// changeDir is cd, pushd and popd.
func (in *interp) changeDir(builtin string, args []field) status {
	opts, args := getopt(args, "", "")
	from, stacks := in.dir(), builtin == "pushd" || builtin == "popd"
	var stack []field
	if stacks {
		stack = in.get(keyDirStack).fields()
	}
	var to string
	switch {
	case builtin == "popd" && len(opts)+len(args) > 0:
		to, stack = unknown, []field{anyFields}
	case builtin == "popd" || builtin == "pushd" && len(args) == 0:
		if len(stack) == 0 {
			return nonzero
		}
		to, stack = stack[len(stack)-1].text, stack[:len(stack)-1]
	case len(args) == 0:
		to = in.scalar("HOME")
	case len(args) > 1 || strings.HasPrefix(args[0].text, "+") || opts.has("n"):
		to = unknown
	case args[0].text == "-":
		to = in.scalar("OLDPWD")
		in.write(unknown)
	default:
		to = args[0].text
	}
	if in.w.shell.get(in.find(variables, "CDPATH")) != nil && strings.IndexAny(to, "./") != 0 {
		switch in.choose(3) {
		case 1:
			to = unknown + "/" + to
			in.write(unknown)
		case 2:
			return nonzero // in ksh it can then fail though the directory exists
		}
	}
	to = in.abs(to)
	if builtin != "popd" && !in.isDir(to) {
		if in.choose(2) == 1 {
			in.complain()
			return nonzero
		}
		if in.farBelow(from, to) {
			to = in.hole(keyDir)
		}
	}
	if builtin == "pushd" {
		stack = append(stack, field{text: from})
	}
	if stacks {
		v := list(stack)
		v.attrs = directory
		in.set(keyDirStack, v)
		in.write(unknown)
	}
	in.set(keyDir, &value{text: to, attrs: directory})
	in.set(in.key(variables, "OLDPWD"), &value{text: from, attrs: directory})
	if k := in.find(variables, "PWD"); k != 0 {
		in.set(k, nil)
	}
	return success
}

// maxMissing is how many levels of directories that do not exist yet are
// followed, one cd after another. Without it, repeating "cd src" makes a new
// directory each time.
const maxMissing = 3

func (in *interp) farBelow(from, to string) bool {
	if !strings.HasPrefix(to, from+"/") {
		return false
	}
	for range maxMissing {
		if len(from) < 2 || !strings.Contains(from, "/") || from == string(in.opts.Dir) || in.isDir(from) {
			return false
		}
		from = dirName(from)
	}
	return true
}
