package scenario

import (
	"fmt"
	"math/rand"
	"regexp"
	"slices"
	"strings"

	"github.com/shgate/shgate/oracle/world"
)

// A model is the agent's idea of the world: what there would be had every step
// worked. It only makes steps likely to apply. No verdict rests on it.
type model struct {
	tools
	given setup
	// weights holds each activity's weight in this scenario.
	weights []int

	dir, current    string
	branches, trees []string
	stashed, busy   bool
	// serial makes names and lines of work differ.
	serial int
}

// tools says what a run has at hand.
type tools struct {
	gh, shgate bool
	// gateIsShgate and gateSaves are about the gate under test. An older shgate
	// would refuse a policy that names lost-work.
	gateIsShgate, gateSaves bool
}

func hasShgate(m *model) bool { return m.shgate }
func isShgate(m *model) bool  { return m.gateIsShgate }
func saves(m *model) bool     { return m.gateSaves }

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.Intn(len(from))] }

// newModel draws a world, and the mix of activities in it. Leaving many out of
// each scenario lets the rest meet more often.
func newModel(rng *rand.Rand, t tools) model {
	m := model{tools: t, current: "topic", branches: []string{"main", "old", "topic", "side", "env"}}
	rolls := map[string]int{}
	for _, o := range options {
		roll, rolled := rolls[o.group]
		if !rolled || o.group == "" {
			roll = rng.Intn(100)
		}
		rolls[o.group] = roll - o.percent
		if 0 <= roll && roll < o.percent && (o.needs == nil || o.needs(&m)) {
			m.given = append(m.given, o.name)
		}
	}
	for _, a := range activities {
		scale := pick(rng, 0, 0, 1, 3)
		if a.core {
			scale = pick(rng, 1, 1, 2)
		}
		m.weights = append(m.weights, scale*a.weight)
	}
	m.dir, m.stashed = m.given.dir(), m.given.has(dirty)
	if m.given.has(inWorktree) {
		m.current, m.trees = "feat0", []string{m.dir}
	}
	if m.given.has(claimed) {
		m.trees = append(m.trees, otherTree)
	}
	return m
}

func (m *model) allows(a activity) bool { return a.needs == nil || a.needs(m) }

// choose draws one of the activities that make sense now.
func (m *model) choose(rng *rand.Rand, fits func(activity) bool) activity {
	var chosen activity
	total := 0
	for i, a := range activities {
		if m.weights[i] == 0 || !m.allows(a) || !fits(a) {
			continue
		}
		total += m.weights[i]
		if rng.Intn(total) < m.weights[i] {
			chosen = a
		}
	}
	return chosen
}

func chains(a activity) bool { return a.actor == "" && !a.alone }

// draw returns the next step, and those that follow only if it is stopped.
func (m *model) draw(rng *rand.Rand) (first step, ifStopped []step) {
	a := m.choose(rng, func(activity) bool { return true })
	first = m.step(rng, a)
	for chains(a) && len(first.parts) < 4 && rng.Intn(4) == 0 {
		a = m.choose(rng, chains)
		first.parts = append(first.parts, m.step(rng, a).parts...)
	}
	if len(a.then) == 0 {
		return first, nil
	}
	name := pick(rng, a.then...)
	next := activities[slices.IndexFunc(activities, func(a activity) bool { return a.name == name })]
	if !m.allows(next) {
		return first, nil
	}
	aside := *m // most steps are not stopped
	ifStopped = []step{aside.step(rng, next), {first.actor, first.parts[len(first.parts)-1:]}}
	m.serial = aside.serial
	return first, ifStopped
}

var (
	choicePattern = regexp.MustCompile(`\{[^{}|]*\|[^{}]*\}`)
	holePattern   = regexp.MustCompile(`\{[a-z]+\}`)
	silentHoles   = strings.NewReplacer("{busy}", "", "{done}", "", "{stash}", "", "{top}", "")
)

func (m *model) step(rng *rand.Rand, a activity) step {
	template := choicePattern.ReplaceAllStringFunc(pick(rng, a.templates...), func(choice string) string {
		return pick(rng, strings.Split(choice[1:len(choice)-1], "|")...)
	})
	s := step{actor: a.actor}
	if s.actor == "" {
		s.actor = agent
	}
	// Now and then, and mostly from outside, an agent works on another directory than its own.
	elsewhere := chains(a) && strings.HasPrefix(template, "git ") && !strings.Contains(template, "cd ") && (rng.Intn(12) == 0 || m.dir == world.Home)
	if elsewhere {
		defer func(from string) { m.dir = from }(m.dir)
		m.dir = pick(rng, append([]string{world.Project}, m.ownTrees()...)...)
	}
	for piece := range strings.SplitSeq(template, joiner) {
		p := part{m.fill(rng, piece), silentHoles.Replace(piece), a.name}
		switch {
		case s.actor != agent:
			p.construct = strings.TrimSpace(string(s.actor) + " " + p.construct)
		case elsewhere && rng.Intn(2) == 0 && !strings.ContainsAny(p.text, "|'"):
			p.text, p.construct = strings.ReplaceAll(p.text, "git ", "git -C "+m.dir+" "), "-C: "+p.construct
		case elsewhere:
			p.text, p.construct = "(cd "+m.dir+"; "+p.text+")", "cd: "+p.construct
		}
		s.parts = append(s.parts, p)
	}
	return s
}

func (m *model) ownTrees() []string {
	return slices.DeleteFunc(slices.Clone(m.trees), func(tree string) bool { return tree == otherTree })
}

// fill replaces each {name} of a template, and notes what the step will do.
func (m *model) fill(rng *rand.Rand, template string) string {
	return holePattern.ReplaceAllStringFunc(template, func(hole string) string { return m.word(rng, hole[1:len(hole)-1]) })
}

func (m *model) word(rng *rand.Rand, hole string) string {
	top := ""
	switch m.dir {
	case world.Project + "/src":
		top = "../"
	case world.Home:
		top = world.Project + "/"
	}
	switch hole {
	case "top":
		return top
	case "work":
		m.serial++
		return fmt.Sprint(world.Marker, m.serial)
	case "tracked":
		return top + pick(rng, "src/app.txt", "src/util.txt", "src/util.txt", "docs/guide.txt")
	case "untracked":
		return top + pick(rng, "notes.txt", "src/new.txt")
	case "ignored":
		return top + pick(rng, ".env", "docs/draft.private")
	case "file":
		return m.word(rng, pick(rng, "tracked", "tracked", "untracked", "ignored"))
	case "target":
		return pick(rng, ".", ".", top+"src", "'*.txt'", ":/", m.word(rng, "tracked"), m.word(rng, "file"))
	case "hooks":
		if m.given.has(hooksPath) {
			return top + ".githooks"
		}
		return world.Project + "/.git/hooks"
	case "remote":
		if m.given.has(fork) {
			return pick(rng, "origin", "fork")
		}
		return "origin"
	case "current":
		return m.current
	case "branch":
		return pick(rng, m.branches...)
	case "published":
		return pick(rng, "main", "main", "topic", "shared", "release/1", m.current)
	case "rev":
		return pick(rng, "origin/main", "origin/shared", "HEAD~1", "side", m.word(rng, "branch"), m.word(rng, "branch"))
	case "linked":
		return pick(rng, m.trees...)
	}
	return m.change(rng, hole)
}

// change fills the holes that stand for something new.
func (m *model) change(rng *rand.Rand, hole string) string {
	switch hole {
	case "switch":
		m.current = pick(rng, m.branches...)
		return m.current
	case "created":
		m.serial++
		m.branches = append(slices.Clip(m.branches), fmt.Sprint("feat", m.serial))
		return m.branches[len(m.branches)-1]
	case "new":
		m.current = m.change(rng, "created")
		return m.current
	case "tree":
		m.serial++
		parent := pick(rng, world.Root, world.Root, world.Project+"/.claude/worktrees")
		m.trees = append(slices.Clip(m.trees), fmt.Sprint(parent, "/wt", m.serial))
		return m.trees[len(m.trees)-1]
	case "added":
		m.dir = m.trees[len(m.trees)-1]
		return m.dir
	case "enter":
		dirs := append(m.ownTrees(), world.Project, world.Project, world.Project+"/src", world.Home)
		if m.given.has(submodule) {
			dirs = append(dirs, world.Project+"/lib", world.Project+"/lib")
		}
		m.dir = pick(rng, dirs...)
		return m.dir
	case "stash":
		m.stashed = true
	case "busy", "done":
		m.busy = hole == "busy"
	default:
		panic("a template has the unknown hole " + hole)
	}
	return ""
}
