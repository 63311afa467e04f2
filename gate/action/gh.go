package action

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// gh's own commands that have no actions. No alias can shadow them.
const (
	inertGH = `issue run auth workflow release search browse cache codespace cs completion config extension
		extensions ext gist gpg-key help label org project ruleset secret ssh-key status variable version`
	inertPR = `view list ls checks diff status`
)

// A ghAlias is an alias that an earlier call set, or deleted if text is "".
type ghAlias struct {
	name    string
	text    call.Word
	earlier *ghAlias
}

func (r *Reader) readGH(c call.Call) ([]Action, error) {
	args := c.Args[1:]
	for range maxAliasDepth {
		r.Commands = append(r.Commands, args)
		name, rest := nextCommand(args)
		if call.OneOf(name, "pr repo alias") {
			var sub string
			sub, rest = nextCommand(rest)
			name += " " + sub
		}
		if actions, builtin := r.ghCommand(c, name, rest); builtin {
			return actions, nil
		}
		text, err := r.ghAlias(c, name)
		if err != nil {
			return nil, fmt.Errorf("reading gh's aliases: %w", err)
		}
		if hasPrefix(text, "!") {
			return []Action{Shell{Text: text[1:], Params: rest, Dir: c.Dir, Env: c.Env}}, nil
		}
		if text != "" {
			args = expandGH(text, rest)
		} else if actions := unknownPRCommand(name, args); actions != nil {
			return actions, nil
		} else {
			args = emptied(args)
		}
	}
	return nil, nil
}

// ghCommand reads one of gh's own commands.
func (r *Reader) ghCommand(c call.Call, name string, args []call.Arg) (actions []Action, builtin bool) {
	group, sub, _ := strings.Cut(name, " ")
	switch {
	case name == "api":
		return api(c, args), true
	case name == "repo sync":
		return repoSync(c, args), true
	case name == "pr checkout" || name == "pr co":
		return []Action{Switch{Repo: Repo{Dir: c.Dir}, Command: "gh", To: call.Unknown}}, true
	case group == "pr":
		options, run := prCommand(sub)
		if run == nil {
			return nil, call.OneOf(sub, inertPR)
		}
		if parsed, ok := parseGH(options+" R,repo=", args); ok {
			actions = run(parsed)
		}
		return actions, true
	case group == "alias":
		r.rememberAlias(c, sub, args)
		return nil, true
	}
	return nil, name == "" || group == "repo" || call.OneOf(name, inertGH)
}

func (r *Reader) ghAlias(c call.Call, name string) (call.Word, error) {
	for a := r.aliases; a != nil; a = a.earlier {
		if a.name == name {
			return a.text, nil
		}
	}
	if r.Lookup == nil || name == "pr " {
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
	a := &ghAlias{name: string(parsed.operand(0, "")), text: parsed.operand(1, ""), earlier: r.aliases}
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

// repoSync moves a branch: of the named repository, or else of the local one.
func repoSync(c call.Call, args []call.Arg) []Action {
	parsed, ok := parseGH("b,branch= force s,source=", args)
	if !ok {
		return nil
	}
	if len(parsed.operands) == 0 {
		return []Action{MoveRef{Repo: Repo{Dir: c.Dir}, Command: "gh", Ref: branchRef(call.Unknown), To: call.Unknown}}
	}
	ref := RemoteRef{Commit: call.Unknown}
	if branch := parsed.value("branch"); branch != "" {
		ref.Ref = branchRef(branch)
	}
	return forceRef(ref, parsed.truth("force"))
}

func forceRef(ref RemoteRef, force truth) []Action {
	if ref.Force = force == yes; force == maybe {
		return []Action{ref, Unclear{May: Force, What: "whether the update is forced"}}
	}
	return []Action{ref}
}
