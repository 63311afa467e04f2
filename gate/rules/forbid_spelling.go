package rules

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// programOptions returns the options of a program that have several spellings.
// Each entry is the letters, a comma and the long name, then "=" if a value
// follows. Of a program that is not listed, each spelling is another option.
func programOptions(program string) (options string, listed bool) {
	switch program {
	case "rm":
		return "rR,recursive f,force d,dir v,verbose", true
	case "cp":
		return "rR,recursive f,force a,archive v,verbose t,target-directory=", true
	case "mv", "ln":
		return "f,force s,symbolic v,verbose t,target-directory=", true
	case "chmod", "chown", "chgrp":
		return "R,recursive v,verbose", true
	case "rsync":
		return "r,recursive a,archive n,dry-run v,verbose z,compress e,rsh=", true
	case "kubectl", "oc", "helm":
		return "n,namespace= A,all-namespaces l,selector= o,output= ,context= ,kube-context=", true
	case "docker", "podman", "docker-compose":
		return "f,force a,all v,volumes", true
	case "npm", "pnpm", "yarn":
		return "g,global f,force y,yes", true
	case "gh":
		return "y,yes R,repo=", true
	}
	return "", false
}

// respell returns a call's arguments with one spelling for each option.
func respell(c call.Call, program string, args []call.Arg) []call.Arg {
	switch program {
	case "git":
		return action.Respell(c, program, args)
	case "gh":
		args = action.Respell(c, program, args)
	case "terraform", "tofu": // one dash or two
		args = slices.Clone(args)
		for i, a := range args {
			if strings.HasPrefix(string(a.Word), "--") && a.Word != "--" {
				args[i].Word = a.Word[1:]
			}
		}
	}
	options, listed := programOptions(program)
	if !listed {
		return args
	}
	var out []call.Arg
	for i := 0; i < len(args); i++ {
		if args[i].Word == "--" {
			return append(out, args[i:]...)
		}
		words, takesNext := spellOut(options, string(args[i].Word))
		if words == nil {
			out = append(out, args[i])
			continue
		}
		if takesNext && i+1 < len(args) {
			i++
			words[len(words)-1] += "=" + string(args[i].Word)
		}
		out = append(out, call.Literal(words...)...)
	}
	return out
}

// spellOut returns the options that a word gives, by their long names, or nil
// if it is no option. TakesNext says that the next word is the last one's value.
func spellOut(options, word string) (words []string, takesNext bool) {
	if name, isLong := strings.CutPrefix(word, "--"); isLong {
		// GNU's tools take any start of a name that is unique.
		abbreviates := len(name) >= 3 && strings.Contains(options, "R,recursive")
		long, valued := findOption(options, func(_, long string) bool { return long == name || abbreviates && strings.HasPrefix(long, name) })
		if long == "" {
			return nil, false
		}
		return []string{long}, valued
	}
	if !isOption(word) {
		return nil, false
	}
	for i := 1; i < len(word); i++ {
		long, valued := findOption(options, func(letters, _ string) bool { return strings.Contains(letters, word[i:i+1]) })
		switch {
		case valued && i+1 < len(word):
			return append(words, long+"="+strings.TrimPrefix(word[i+1:], "=")), false
		case valued:
			return append(words, long), true
		case long != "":
			words = append(words, long)
		case onlyLetters(word[i : i+1]):
			words = append(words, "-"+word[i:i+1])
		default:
			return append(words, "-"+word[i:]), false
		}
	}
	return words, false
}

func findOption(options string, is func(letters, long string) bool) (spelt string, valued bool) {
	for entry := range strings.FieldsSeq(options) {
		entry, valued := strings.CutSuffix(entry, "=")
		if letters, long, _ := strings.Cut(entry, ","); is(letters, long) {
			return "--" + long, valued
		}
	}
	return "", false
}

// listStart returns the number of operands before the list on which a command
// acts item by item, if it has such a list.
func listStart(program string, words []string) (start int, isList bool) {
	operands := slices.DeleteFunc(slices.Clone(words), isOption)
	switch {
	case call.OneOf(program, "rm rmdir shred"):
		return 0, true
	case call.OneOf(program, "chmod chown chgrp"):
		return 1, true
	case len(operands) == 0:
		return 0, false
	case program == "git" && operands[0] == "push":
		return 2, true
	}
	return 1, call.OneOf(program+"/"+operands[0], "git/branch git/tag git/clean git/restore git/checkout git/rm git/add docker/rm docker/rmi")
}

// items returns a usage for each item of the list that u acts on, if any.
func (u usage) items(program string) []usage {
	words := make([]string, len(u.args))
	for i, a := range u.args {
		words[i] = string(a.Word)
	}
	start, isList := listStart(program, words)
	if !isList {
		return nil
	}
	var shared, list []call.Arg
	options := len(u.options())
	for i, a := range u.args {
		switch {
		case i <= options && isOption(words[i]):
			shared = append(shared, a)
		case start > 0:
			shared, start = append(shared, a), start-1
		default:
			list = append(list, a)
		}
	}
	items := make([]usage, len(list))
	for i, a := range list {
		items[i] = u
		items[i].args = append(slices.Clip(shared), a)
	}
	return items
}
