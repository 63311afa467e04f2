package action

import (
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// A Repo says which repository a git call acts on, and how it is configured.
type Repo struct {
	// Dir is the directory after all -C options: absolute, where it is known.
	// It keeps "..", which git resolves after symbolic links.
	Dir call.Word
	// GitDir, WorkTree and IndexFile come from options or variables. Each is
	// absolute, or "" if git finds it from Dir.
	GitDir, WorkTree, IndexFile call.Word
	// Env holds the call's changes to the variables that choose git's
	// configuration files (HOME, GIT_CONFIG_GLOBAL ...) or the reading of
	// pathspecs (GIT_LITERAL_PATHSPECS ..., also when given as options).
	Env []call.Var
	// Config holds the settings of -c, --config-env and GIT_CONFIG_*.
	Config Config
	// Added is the worktree that Dir is in, if an earlier call adds it.
	Added *Worktree
}

// Known reports whether it is known which repository r is.
func (r Repo) Known() bool {
	if r.GitDir != "" {
		return r.GitDir.Known()
	}
	return r.Dir.Known()
}

// A Lookup gives read-only facts about the machine. It is asked only when the
// answer matters, and may be asked the same thing again.
type Lookup interface {
	// GitConfig returns the stored settings in the order of git config --list,
	// without repo.Config. For a repository that is not known or does not exist
	// it returns those that hold outside any.
	GitConfig(repo Repo) (Config, error)
	// Branch returns the current branch's short name, or "" if there is none.
	Branch(repo Repo) (string, error)
	// CommonDir returns the directory that the repository's worktrees share,
	// or "" if there is no repository.
	CommonDir(repo Repo) (string, error)
	// GHAliases returns the aliases in gh's configuration, given the call's
	// changes to the environment. A shell alias starts with "!".
	GHAliases(env []call.Var) (map[string]string, error)
}

// A Reader reads the calls of one command, in order. It remembers those that
// change how later ones are read, such as git config and gh alias set. A copy
// goes on independently. The zero value knows of no stored configuration.
type Reader struct {
	Lookup Lookup
	// Env is the environment that Lookup runs in, as from [os.Environ].
	Env []string
	// Branch, if not nil, tells the current branch after the earlier calls, as
	// Lookup does before them.
	Branch func(Repo) (call.Word, error)
	// Commands holds the arguments of the git or gh call read last, from the
	// subcommand on: as typed, then after each alias.
	Commands [][]call.Arg

	// last is the git or gh call that was read last, and discards what it may
	// destroy, once that has been asked.
	last     *git
	discards []Discard

	edits     []edit
	aliases   *ghAlias
	worktrees []Worktree
}

// branch returns the current branch's short name, or "" if there is none.
func (r *Reader) branch(repo Repo) (call.Word, error) {
	switch {
	case r.Branch != nil:
		return r.Branch(repo)
	case r.Lookup == nil || !repo.Known():
		return "", nil
	}
	name, err := r.Lookup.Branch(repo)
	return call.Word(name), err
}

// maxAliasDepth bounds a chain of aliases. A longer one is in practice a loop,
// which git and gh never get out of either.
const maxAliasDepth = 100

// Watches reports whether calls to a program, by base name, can have actions.
func Watches(program string) bool {
	sub, dashed := strings.CutPrefix(program, "git-")
	return program == "git" || program == "gh" || dashed && gitCommand(sub) != nil
}

// Read returns what a call may do, in order. A call that git or gh rejects,
// that asks for help or that is a dry run does nothing. A call to an unknown
// program is read as both git and gh. If a lookup fails, Read returns the
// error along with the actions that were certain without it.
func (r *Reader) Read(c call.Call) ([]Action, error) {
	r.Commands, r.last, r.discards = nil, nil, nil
	switch program := c.Program(); {
	case program == "git":
		return r.readGit(c, c.Args[1:])
	case program == "gh":
		return r.readGH(c)
	case program == "":
		return readUnknown(c), nil
	case Watches(program):
		return r.readGit(c, append(call.Literal(program[len("git-"):]), c.Args[1:]...))
	}
	return nil, nil
}

// readUnknown goes by the arguments alone. Stored aliases and configuration
// would be a guess upon a guess, so nothing is looked up and nothing can fail.
func readUnknown(c call.Call) []Action {
	name := c.Args[0].Word
	name = name[strings.LastIndexByte(string(name), '/')+1:]
	var all []Action
	for _, program := range [...]string{"git", "gh"} {
		if name.Covers(program) || name.Covers("/"+program) {
			c.Args = append(call.Literal(program), c.Args[1:]...)
			actions, _ := new(Reader).Read(c)
			all = append(all, actions...)
		}
	}
	return all
}

// doubt turns the effects of some actions into a single [Unclear].
func doubt(actions []Action, what string) []Action {
	if may := possible(actions...); may != 0 {
		return []Action{Unclear{May: may, What: what}}
	}
	return nil
}

// possible returns the effects that some actions have or may have.
func possible(actions ...Action) Effect {
	var may Effect
	for _, a := range actions {
		may |= a.Effects()
		if u, ok := a.(Unclear); ok {
			may |= u.May
		}
	}
	return may
}
