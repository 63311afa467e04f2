package action

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// gitOptions returns the options of a subcommand, or "" if they are not listed.
func gitOptions(command string) table {
	switch command {
	case "push":
		return pushOptions
	case "send-pack":
		return sendPackOptions
	case "commit":
		return commitOptions
	case "merge":
		return mergeOptions
	case "pull":
		return pullOptions
	case "fetch":
		return fetchOptions
	case "add", "stage":
		return addOptions
	case "rm":
		return rmOptions
	case "restore":
		return restoreOptions
	case "reset":
		return resetOptions
	case "checkout":
		return checkoutOptions
	case "switch":
		return switchOptions
	case "branch":
		return branchOptions
	case "tag":
		return tagOptions
	case "worktree":
		return worktreeOptions
	case "cherry-pick":
		return cherryPickOptions
	case "revert":
		return revertOptions
	case "am":
		return amOptions
	case "rebase":
		return rebaseOptions
	case "clone":
		return cloneOptions
	case "clean":
		return "q,quiet n,dry-run f,force i,interactive d, e,exclude=! x, X,"
	case "stash":
		return "p,patch S,staged k,keep-index u,include-untracked a,all q,quiet m,message= index"
	}
	return ""
}

// verbOptions returns the options of one verb of a subcommand, such as git stash
// drop. Another verb's must not make an abbreviation ambiguous.
func verbOptions(command string, verb call.Word) table {
	const stashOptions = "k,keep-index S,staged p,patch q,quiet u,include-untracked a,all m,message="
	const reflogOptions = "n,dry-run rewrite updateref verbose"
	switch command + " " + string(verb) {
	case "stash push":
		return stashOptions + " pathspec-from-file= pathspec-file-nul"
	case "stash save":
		return stashOptions
	case "stash pop", "stash apply":
		return "q,quiet index"
	case "stash drop":
		return "q,quiet"
	case "reflog expire":
		return reflogOptions + " expire=! expire-unreachable=! stale-fix all single-worktree"
	case "reflog delete":
		return reflogOptions
	case "reflog drop":
		return "all single-worktree"
	case "remote add":
		return "f,fetch tags t,track= m,master= mirror?"
	case "remote prune":
		return "n,dry-run"
	case "remote update":
		return "p,prune"
	case "remote rename":
		return "progress"
	case "worktree add":
		return worktreeOptions
	case "worktree remove", "worktree move":
		return "f,force"
	}
	return ""
}

// ghOptions is [gitOptions] for gh, whose command is the first one or two words.
func ghOptions(group, verb string) table {
	options, _ := localCommand(group + " " + verb)
	if group == "pr" && options == "" {
		options, _ = prCommand(verb)
	}
	return options
}

// Respell returns the arguments of a git or gh call, from the subcommand on, in
// one spelling for each meaning: the subcommand, each option that is on as
// --name or --name=value, then the operands. Where git checkout takes paths, "--"
// comes before them. Arguments that it cannot read are returned as they are.
func Respell(c call.Call, program string, args []call.Arg) []call.Arg {
	command, rest := nextCommand(args)
	path := []string{command}
	options, parse := table(""), parseGH
	switch {
	case program == "git" && command != "" && string(args[0].Word) == command:
		options, parse = gitOptions(command), parseGit
	case program == "gh" && command == "api":
		options = apiOptions
	case program == "gh":
		var verb string
		verb, rest = nextCommand(rest)
		path, options = append(path, verb), ghOptions(command, verb)
	}
	if options == "" {
		return args
	}
	parsed, ok := parse(options, rest)
	if !ok { // a last option with no value stands for that option with any
		parsed, ok = parse(options, append(slices.Clip(rest), call.Arg{Word: call.Unknown}))
	}
	if !ok {
		return args
	}
	if program == "git" {
		(&git{call: c, command: command}).spellOut(parsed)
	}
	out := call.Literal(path...)
	endsOff := map[string]bool{}
	for _, f := range parsed.flags {
		endsOff[f.name] = f.off
	}
	for _, f := range parsed.flags {
		if f.off == endsOff[f.name] {
			out = append(out, call.Arg{Word: f.spelling()})
		}
	}
	for _, word := range parsed.unlisted {
		out = append(out, call.Arg{Word: word})
	}
	for i, operand := range parsed.operands {
		if i == parsed.dashes {
			out = append(out, call.Arg{Word: "--"})
		}
		out = append(out, call.Arg{Word: operand})
	}
	if parsed.dashes == len(parsed.operands) {
		out = append(out, call.Arg{Word: "--"})
	}
	return out
}

// spellOut writes as options and "--" what git lets a call say in a shorter way.
func (g *git) spellOut(c *cmdline) {
	longhands := map[string][]string{
		"branch D": {"delete", "force"}, "branch M": {"move", "force"}, "branch C": {"copy", "force"},
		"switch discard-changes": {"force"},
	}
	var flags []flag
	for _, f := range c.flags {
		names, isShorthand := longhands[g.command+" "+f.name]
		if !isShorthand {
			flags = append(flags, f)
		}
		for _, name := range names {
			flags = append(flags, flag{name: name})
		}
	}
	for i, operand := range c.operands {
		switch {
		case g.command != "push" || i == 0:
		case hasPrefix(operand, "+"):
			flags, c.operands[i] = append(flags, flag{name: "force"}), operand[1:]
		case hasPrefix(operand, ":") && operand != ":":
			flags, c.operands[i] = append(flags, flag{name: "delete"}), operand[1:]
		}
	}
	c.flags = flags
	if g.command == "checkout" && c.dashes < 0 && len(c.operands) > 0 && !c.on("b", "B", "orphan") {
		if g.isPath(c.operands[0]) {
			c.dashes = 0
		} else if len(c.operands) > 1 {
			c.dashes = 1
		}
	}
}

// spelling returns the flag as one word, in full.
func (f flag) spelling() call.Word {
	name := f.name
	switch plain, negative := strings.CutPrefix(name, "no-"); {
	case f.off && negative:
		name = plain
	case f.off:
		name = "no-" + name
	}
	word := call.Word("-" + name)
	if len(name) > 1 {
		word = "-" + word
	}
	if f.value != "" {
		word += "=" + f.value
	}
	return word
}
