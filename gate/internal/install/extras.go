package install

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/review"
)

// mcp registers shgate-mcp, or takes it out. By default it goes in a file of the
// checkout, since the user's own would offer its tools in every repository.
func (p *planner) mcp(h host.Name) {
	if p.MCPProgram == "" && !p.Remove {
		return
	}
	root := p.site().Root
	path, program := h.MCPSettings(p.Scope, root, p.getenv), p.MCPProgram
	committed := p.Scope == host.Local && p.committed(root, path)
	switch {
	case p.Remove:
		if !committed && h.MCPProgram(p.text(path)) != "" {
			p.edit(path, h.RemoveMCP)
			if p.Scope == host.Local {
				p.releaseIfNotPrivate(root, path)
			}
		}
		return
	case committed && h.MCPProgram(p.text(path)) != "":
		return
	case committed:
		p.err = cmp.Or(p.err, fmt.Errorf("%s is committed; add --shared to register the MCP server there, or --user; nothing was changed", path))
	case p.Scope == host.Shared:
		program = filepath.Base(program)
		p.exclude(root, path, false)
	case p.Scope == host.Local:
		p.excludeIfOwn(root, path)
	}
	p.edit(path, func(text string) (string, error) { return h.AddMCP(text, program) })
}

// reviewers defines subagents whose reports earn markers. A definition that
// exists is the user's, and stays.
func (p *planner) reviewers(h host.Name) {
	for _, name := range p.Reviewers {
		description, instructions := review.Definition(config.Review{Name: name})
		path, text := h.Reviewer(p.Scope, p.site().Root, p.getenv, name, description, instructions)
		if path == "" {
			p.note("Subagents of %s earn no marker, so it gets no reviewer.", h.Title())
			continue
		}
		p.edit(path, func(own string) (string, error) { return cmp.Or(own, text), nil })
		policy, _ := p.Finder.Policy(p.Repo) // a faulty one is doctor's to report
		if !slices.ContainsFunc(policy.Reviews, func(r config.Review) bool { return r.Name == name }) {
			p.note("To require that review, add to %s:\n  [[review]]\n  name = %q", config.SharedFile, name)
		}
	}
}
