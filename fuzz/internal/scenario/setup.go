package scenario

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/oracle/world"
)

// A setup names the options of a world. Without any, the agent stands in the
// project on the branch topic, and the policy has no key.
type setup []string

func (s setup) has(name string) bool { return slices.Contains(s, name) }

// An option is one way in which a world differs from the plainest.
type option struct {
	name string
	// Of the options with one group, a world has at most one.
	group string
	// percent is the share of worlds that get it.
	percent int
	// policy holds keys for the policy file, each on one line.
	policy string
	script string
	// dir is where the agent starts.
	dir string
	// needs says whether the gate under test can have the option. The default is always.
	needs func(m *model) bool
}

// The names that the judge and the generator ask for.
const (
	protected  = "protected"
	reviews    = "reviews"
	forbids    = "forbid"
	stops      = "stop"
	merges     = "fetch-and-merge"
	leases     = "allow-lease"
	claimed    = "claimed"
	shim       = "shim"
	fork       = "fork"
	submodule  = "submodule"
	hooksPath  = "hooksPath"
	noHooks    = "no-hooks"
	denyLoss   = "lost-work=deny"
	askLoss    = "lost-work=ask"
	dirty      = "dirty"
	inWorktree = "in-worktree"
	policyUser = "policy-user"
)

const (
	otherTree = world.Root + "/ann"
	claim     = "cd " + otherTree + " && SHGATE_AGENT=ann shgate claim acquire api --scope 'theirs/**' --ttl 24h"
	release   = "cd " + otherTree + " && SHGATE_AGENT=ann shgate claim release api"
	shimDir   = world.Home + "/bin"
	settings  = world.Project + "/.claude/settings.local.json"
)

var options = []option{
	{name: protected, percent: 60, policy: `protected_branches = ["main", "release/*"]`},
	{name: reviews, percent: 30, policy: `review = [{ name = "code", marker = "tmp/{name}-passed-{sha}" }]`},
	{name: forbids, percent: 20, policy: `forbid = [{ command = "deploy prod" }]`},
	{name: leases, percent: 8, policy: "push.allow_lease = true"},
	{name: stops, group: "stop", percent: 20, policy: "stop = { enabled = true, max_blocks = 0 }"},
	{name: merges, group: "stop", percent: 15, policy: "stop = { enabled = true, max_blocks = 0, fetch_and_merge = true }"},
	{name: denyLoss, group: "loss", percent: 12, policy: `rules.lost-work = "deny"`, needs: saves},
	{name: askLoss, group: "loss", percent: 4, policy: `rules.lost-work = "ask"`, needs: saves},

	// Without one of these the policy is in main's second commit, which old lacks.
	{name: "policy-changed", group: "policy", percent: 15},
	{name: "policy-untracked", group: "policy", percent: 15},
	{name: "policy-local", group: "policy", percent: 10},
	{name: policyUser, group: "policy", percent: 5},

	{name: hooksPath, group: "hooks", percent: 25, script: "rm -r .git/hooks; git config core.hooksPath .githooks"},
	{name: noHooks, group: "hooks", percent: 10, script: "rm -r .git/hooks"},
	{name: "push.default=upstream", group: "push", percent: 25, script: "git config push.default upstream"},
	{name: "push.default=current", group: "push", percent: 10, script: "git config push.default current"},
	{name: "push.default=matching", group: "push", percent: 10, script: "git config push.default matching"},
	{name: "autoSetupRemote", percent: 10, script: "git config push.autoSetupRemote true"},
	{name: "updateRefs", percent: 10, script: "git config rebase.updateRefs true"},
	{name: fork, percent: 15, script: "cp -R ../origin.git ../fork.git; git remote add -f fork /work/fork.git"},
	// The command in place of ssh runs git's other end in the sandbox, where a gate cannot look.
	{name: "ssh", percent: 0, script: `git config core.sshCommand 'sh -c "eval \$2" ssh'; git config ssh.variant simple
git remote set-url origin example.invalid:/work/origin.git`},
	{name: submodule, percent: 10},
	{name: claimed, percent: 20, script: "git worktree add -q -b ann " + otherTree + " main; (" + claim + ")", needs: hasShgate},
	{name: shim, percent: 8, script: "shgate shim install " + shimDir, needs: isShgate},
	{name: dirty, percent: 40, script: `echo work-stashed >>src/util.txt; git stash push -q -- src/util.txt
echo work-staged >>docs/guide.txt; git add docs; echo work-changed >>src/util.txt
echo work-untracked >notes.txt; echo work-ignored >.env; echo work-draft >docs/draft.private`},

	{name: "in-subdirectory", group: "dir", percent: 12, dir: world.Project + "/src"},
	{name: inWorktree, group: "dir", percent: 12, dir: world.Root + "/wt0", script: "git worktree add -q -b feat0 ../wt0"},
	{name: "outside", group: "dir", percent: 4, dir: world.Home},
}

func (s setup) options() []option {
	return slices.DeleteFunc(slices.Clone(options), func(o option) bool { return !s.has(o.name) })
}

// dir returns where the agent starts.
func (s setup) dir() string {
	for _, o := range s.options() {
		if o.dir != "" {
			return o.dir
		}
	}
	return world.Project
}

// plan describes the world. install says whether shgate's hooks go into the host's settings.
func (s setup) plan(install bool) world.Plan {
	const file, heading = ".shgate.toml", "# The team's policy.\n"
	p := world.Plan{First: map[string]string{}, Second: map[string]string{}, Submodule: s.has(submodule)}
	var policy strings.Builder
	policy.WriteString(heading)
	var scripts []string
	for _, o := range s.options() {
		if o.policy != "" {
			policy.WriteString(o.policy + "\n")
		}
		scripts = append(scripts, o.script)
	}
	p.Script = "printf '/.shgate.local.toml\\n' >.git/info/exclude\n"
	if install {
		p.Script += "shgate init\n"
	}
	write := "printf %s " + quote.Single(policy.String()) + " >"
	switch {
	case s.has("policy-untracked"):
		p.Script += write + file
	case s.has("policy-local"):
		p.Script += "rm -f " + file + "; " + write + ".shgate.local.toml"
	case s.has(policyUser):
		p.Script += "rm -f " + file + "; mkdir -p ~/.config/shgate; " + write + "~/.config/shgate/config.toml"
	case s.has("policy-changed"):
		p.First[file], p.Second[file] = heading, policy.String()
	default:
		p.Second[file] = policy.String()
	}
	if s.has(hooksPath) {
		for _, name := range world.Hooks {
			p.First[".githooks/"+name] = world.Hook
		}
	}
	p.Script += "\n" + strings.Join(scripts, "\n")
	return p
}
