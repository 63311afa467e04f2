package action

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// ghGroups lists gh's own commands, but for api. An alias can stand below one,
// and cannot take its name.
const ghGroups = `pr issue repo run auth workflow release search alias browse cache codespace cs completion config extension
	extensions ext gist gpg-key help label org project ruleset rs secret ssh-key status variable version`

// isInert reports whether a command is one of gh's own that have no actions. It
// knows the common ones, which are spared the look for an alias.
func isInert(group, verb string) bool {
	switch group {
	case "pr":
		return call.OneOf(verb, "view list ls checks diff status")
	case "issue":
		return call.OneOf(verb, "view list ls create new comment edit close reopen status")
	case "run":
		return call.OneOf(verb, "view list ls watch rerun cancel download")
	case "repo":
		return call.OneOf(verb, "view list ls clone fork edit")
	case "release", "workflow", "gist":
		return call.OneOf(verb, "view list ls")
	case "auth":
		return call.OneOf(verb, "status token login")
	}
	return call.OneOf(group, "browse completion help status version")
}

// A ghAlias is an alias that an earlier call set, or deleted if text is "".
type ghAlias struct {
	name    string
	text    call.Word
	earlier *ghAlias
}

func (r *Reader) readGH(c call.Call) ([]Action, error) {
	g := r.newGit(c)
	g.command = "gh"
	g.repo = g.target()
	return g.follow((*git).dispatchGH, c.Args[1:])
}

// maxGHWords is the length of gh's longest command, as in "repo autolink list".
const maxGHWords = 3

// dispatchGH reads a call to gh. It may return arguments to read in its place,
// such as those of a plain alias.
func (g *git) dispatchGH(args []call.Arg) (again []call.Arg) {
	g.reader.Commands = append(g.reader.Commands, args)
	group, rest := nextCommand(args)
	name := group
	for range maxGHWords {
		if name != group || !call.OneOf(group, ghGroups) {
			if g.ghCommand(name, rest) {
				return nil
			}
			text, err := g.reader.ghAlias(g.call, name)
			switch {
			case err != nil:
				g.err = fmt.Errorf("reading gh's aliases: %w", err)
				return nil
			case hasPrefix(text, "!"):
				g.emit(Shell{Text: text[1:], Params: rest, Dir: g.call.Dir, Env: g.call.Env})
				return nil
			case text != "":
				return expandGH(text, rest)
			case name == "stack" || call.OneOf(group, "extension extensions ext") && name == group+" exec stack":
				g.stack(rest)
				return nil
			}
		}
		var word string
		word, rest = nextCommand(rest)
		if word == "" || !call.OneOf(group, ghGroups) {
			break
		}
		name += " " + word
	}
	if actions := unknownPRCommand(group, args); actions != nil {
		g.emit(actions...)
		return nil
	}
	return emptied(args)
}

// ghCommand reads one of gh's own commands, and reports whether name is one.
func (g *git) ghCommand(name string, args []call.Arg) bool {
	group, verb, _ := strings.Cut(name, " ")
	options, run := localCommand(name)
	if group == "pr" && run == nil {
		options, run = prCommand(verb)
	}
	switch {
	case run != nil:
		if c, ok := parseGH(options, args); ok {
			run(g, c)
		}
	case name == "api":
		g.emit(api(requester{Call: g.call, branch: g.currentBranch}, args)...)
	case group == "alias":
		g.reader.rememberAlias(g.call, verb, args)
	default:
		return name == "" || isInert(group, verb)
	}
	return true
}

// currentBranch is unknown where there is none, since gh then fails or the gate cannot see it.
func (g *git) currentBranch() call.Word {
	branch, err := g.reader.branch(g.repo)
	g.fail(err)
	return cmp.Or(branch, call.Unknown)
}

func (r *Reader) ghAlias(c call.Call, name string) (call.Word, error) {
	for a := r.aliases; a != nil; a = a.earlier {
		if a.name == name {
			return a.text, nil
		}
	}
	if r.Lookup == nil {
		return "", nil
	}
	stored, err := r.Lookup.GHAliases(c.Env)
	return call.Word(stored[name]), err
}

func (r *Reader) rememberAlias(c call.Call, verb string, args []call.Arg) {
	parsed, ok := parseGH("s,shell clobber all", args)
	if !ok || verb != "set" && verb != "delete" {
		return
	}
	a := &ghAlias{name: strings.Join(strings.Fields(string(parsed.operand(0, ""))), " "), text: parsed.operand(1, ""), earlier: r.aliases}
	if a.text == "-" {
		a.text = c.Stdin
	}
	if parsed.on("shell") && !hasPrefix(a.text, "!") {
		a.text = "!" + a.text
	}
	r.aliases = a
}

// maxAliasText bounds an expansion, which doubles with each alias that repeats $1.
const maxAliasText = 4 << 20

// expandGH fills in an alias. gh pastes arguments over $1, $2 ... before it
// splits the text, and appends those that come when no "$" is left.
func expandGH(alias call.Word, args []call.Arg) []call.Arg {
	text, used := string(alias), 0
	for ; used < len(args) && strings.Contains(text, "$"); used++ {
		param, value := "$"+strconv.Itoa(used+1), string(args[used].Word)
		if strings.Count(text, param)*len(value) > maxAliasText {
			value = call.Hole
		}
		text = strings.ReplaceAll(text, param, value)
	}
	expanded, ok := splitAlias(call.Word(text), true)
	if !ok {
		return nil
	}
	return append(expanded, args[used:]...)
}
