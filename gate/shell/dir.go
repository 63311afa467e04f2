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
	if k := in.find(variables, "CDPATH"); k != 0 && strings.IndexAny(to, "./") != 0 && in.choose(2) == 1 {
		to = unknown + "/" + to
		in.write(unknown)
	}
	if to = in.abs(to); !identified(to) {
		to = strings.ReplaceAll(to, unknown, in.hole(keyDir)) // so that files written there are found
	}
	if builtin != "popd" && !in.isDir(to) && in.choose(2) == 1 {
		return nonzero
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
