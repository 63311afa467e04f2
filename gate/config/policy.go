// Package config reads the policy: its files, the variables that override them,
// and where each value came from. Of this module it imports only gate/internal/disk.
package config

import (
	"path"
	"slices"
	"strings"
	"time"
)

// The names of the policy files at the root of a repository.
const (
	SharedFile = ".shgate.toml"
	LocalFile  = ".shgate.local.toml"
)

// A Policy holds the values in force. Get one from [Load], [Parse] or [Default].
type Policy struct {
	// BaseBranch is "" where the repository decides.
	BaseBranch string
	// ProtectedBranches holds short branch names, which may be globs.
	ProtectedBranches []string
	// Wrappers names more programs that run their arguments.
	Wrappers []string
	Push     Push
	Title    Title
	Reviews  []Review
	Forbids  []Forbid
	Stop     Stop
	Claim    Claim
	// InRepo reports that the repository has a policy file, sound or not.
	InRepo bool
	// Files names the repository's files that are in force, as [File.Name] does.
	Files []string

	modes   [len(rules)]Mode
	origins []keyOrigin
}

// Push is the [push] table.
type Push struct {
	AllowLease bool
}

// Title is the [title] table. A title must pass each check that is set.
type Title struct {
	Conventional bool
	Types        []string
	Pattern      string // a valid regular expression, or ""
	MaxLength    int    // in characters; 0 for no limit
}

// The values of [Review.Per].
const (
	PerCommit = "commit"
	PerBranch = "branch"
)

// The values of [Review.Before].
const (
	BeforePush = "push"
	BeforeStop = "stop"
)

// A Review is one [[review]] entry.
type Review struct {
	Name   string
	Per    string
	Before []string
	How    string
	// Marker is the path of another tool's marker file within the work tree,
	// with {name}, {sha} and {branch} to fill in; "" if there is none.
	Marker string
	// Skippable says that shgate review skip may stand in for it.
	Skippable bool
	Origin    Origin
}

// A Forbid is one [[forbid]] entry.
type Forbid struct {
	Command string
	Reason  string
	// Mode is [Deny] or [Ask], or "" for the mode of [RuleForbid].
	Mode Mode
	// Except holds commands, written as Command is, that the entry lets through.
	Except []string
	Origin Origin
}

// Stop is the [stop] table.
type Stop struct {
	Enabled          bool
	RequireCommitted bool
	SkipPaths        []string
	RequirePR        bool
	RequireCI        bool
	FetchAndMerge    bool
	MaxBlocks        int
	// CITimeout is how long to wait for checks, and CIInterval how often to ask.
	CITimeout, CIInterval time.Duration
}

// Claim is the [claim] table.
type Claim struct {
	// TTL is how long a claim lives after its last heartbeat.
	TTL time.Duration
}

// Default returns the policy that holds with no file and no variable.
func Default() *Policy {
	p := builtin()
	p.derive()
	return p
}

func builtin() *Policy {
	return &Policy{
		Title: Title{
			Types:     []string{"feat", "fix", "docs", "refactor", "test", "chore", "ci", "deps", "build", "perf", "revert", "style"},
			MaxLength: 72,
		},
		Stop:  Stop{RequireCommitted: true, MaxBlocks: 3, CITimeout: 8 * time.Minute, CIInterval: 10 * time.Second},
		Claim: Claim{TTL: 30 * time.Minute},
	}
}

// derive fills in the defaults that depend on other keys, and shortens the names
// that would match nothing as they are written.
func (p *Policy) derive() {
	p.BaseBranch = branchName(p.BaseBranch)
	for i, name := range p.ProtectedBranches {
		p.ProtectedBranches[i] = branchName(name)
	}
	for i, command := range p.Wrappers {
		program, _, _ := strings.Cut(strings.TrimSpace(command), " ")
		p.Wrappers[i] = path.Base(program)
	}
	if !p.isSet("title.conventional") {
		p.Title.Conventional = p.isSet("title.types") || p.Title.Pattern == "" && !p.isSet("title.max_length")
	}
	titled := p.Title.Pattern != "" || p.isSet("title.max_length") ||
		p.Title.Conventional && (p.isSet("title.conventional") || p.isSet("title.types"))
	for i, rule := range rules {
		if p.modes[i] != "" {
			continue
		}
		switch {
		case rule == RuleTamper:
			p.modes[i] = Ask
		case rule == RuleLostWork:
			p.modes[i] = Save
		case rule == RulePRTitle && !titled,
			rule == RuleReview && len(p.Reviews) == 0,
			rule == RuleProtectedBranch && len(p.ProtectedBranches) == 0,
			rule == RuleForbid && len(p.Forbids) == 0:
			p.modes[i] = Off
		default:
			p.modes[i] = Deny
		}
	}
}

func branchName(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "refs/heads/"), "origin/")
}

// ReviewsBefore returns the reviews that are due before [BeforePush] or [BeforeStop].
func (p *Policy) ReviewsBefore(event string) []Review {
	var due []Review
	for _, r := range p.Reviews {
		if slices.Contains(r.Before, event) {
			due = append(due, r)
		}
	}
	return due
}

// MarkerPath fills in the Marker of a review.
func (r Review) MarkerPath(sha, branch string) string {
	return strings.NewReplacer("{name}", r.Name, "{sha}", sha, "{branch}", branch).Replace(r.Marker)
}
