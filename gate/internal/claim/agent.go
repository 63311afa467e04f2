package claim

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
)

// AgentVariable names the agent, and so the owner of its claims.
const AgentVariable = "SHGATE_AGENT"

// An Agent is whoever makes a call. A hook's payload names it exactly. The shim
// and the command line have only their environment, which says less.
type Agent struct {
	// Name is the owner of its claims; "" if it is not known.
	Name string `json:"owner"`
	// Session is the host's session, if Name is one of its subagents.
	Session string `json:"session,omitempty"`
	// Mark is what the environment of its commands holds: "NAME=value", or "NAME"
	// if the value is not known. It is "" unless a payload named the agent.
	Mark string `json:"mark,omitempty"`
}

const (
	claudeSession = "CLAUDE_CODE_SESSION_ID" // subagents have their parent's
	codexThread   = "CODEX_THREAD_ID"
	copilotAgent  = "COPILOT_AGENT_SESSION_ID" // a subagent's is in no payload
)

// AgentOf returns the agent that a payload names, or the zero Agent.
func AgentOf(e host.Event) Agent {
	a := Agent{Name: cmp.Or(e.AgentID, e.Session)}
	if a.Name == "" {
		return a
	}
	if a.Name != e.Session {
		a.Session = e.Session
	}
	switch e.Host {
	case host.Claude:
		a.Mark = claudeSession + "=" + e.Session
	case host.Codex:
		a.Mark = codexThread + "=" + a.Name
	case host.Copilot:
		a.Mark = copilotAgent
	case host.Gemini:
		a.Mark = "GEMINI_CLI"
	case host.Cursor:
		a.Mark = "CURSOR_AGENT"
	case host.Opencode:
		a.Mark = "OPENCODE"
	}
	return a
}

// In returns the agent of a process with the given environment: the one that
// [AgentVariable] names, else a, else the one whose id the host gives to commands.
func (a Agent) In(env config.Env) Agent {
	if name := env.Get(AgentVariable); name != "" {
		return Agent{Name: name, Mark: AgentVariable + "=" + name}
	}
	if a.Name != "" {
		return a
	}
	return Agent{Name: cmp.Or(env.Get(claudeSession), env.Get(codexThread), env.Get(copilotAgent), env.Get("GEMINI_SESSION_ID"))}
}

// For is [Agent.In] for a call, which may set [AgentVariable] itself.
func (a Agent) For(c call.Call, env config.Env) Agent {
	if v, ok := c.Lookup(AgentVariable); ok && v.Value.Known() {
		env = append(slices.Clip(env), v.Name+"="+string(v.Value))
	}
	return a.In(env)
}

// hasMark reports whether env may be that of a's commands.
func (a Agent) hasMark(env config.Env) bool {
	name, value, exact := strings.Cut(a.Mark, "=")
	found := env.Get(name)
	return a.Mark != "" && found != "" && (!exact || found == value)
}

// namedBy reports whether env is that of a's commands, and of nobody else's.
func (a Agent) namedBy(env config.Env) bool {
	name, _, exact := strings.Cut(a.Mark, "=")
	return exact && name != claudeSession && a.hasMark(env)
}

// owns reports whether a is known to be the owner of c.
func (g Registry) owns(a Agent, c Claim) bool {
	switch {
	case a.Name == c.Name:
		return true
	case a.Mark == "":
		return c.namedBy(g.Repo.Finder().Env)
	}
	// No hook saw the claim being taken, so all of the session's agents share it.
	return c.Mark == "" && a.Mark == claudeSession+"="+c.Name
}

// mayOwn reports whether a, known only by its environment, cannot be told from
// the owner of c. The hook can tell, and has judged the command already.
func (g Registry) mayOwn(a Agent, c Claim) bool {
	return a.Mark == "" && c.hasMark(g.Repo.Finder().Env) && (!g.bound(c) || c.WorktreeID == g.Repo.WorktreeID())
}
