// Package shim stands in for git and gh on PATH, so that the gate sees each real
// call of an agent, whatever program makes it. It imports gate and its packages.
package shim

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/audit"
	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/rules"
)

// The shim's own exit codes. The last two are those that shells use.
const (
	exitDenied     = 2
	exitCannotExec = 126
	exitNotFound   = 127
)

// Name returns "git" or "gh" if that is the name the program runs under, else "".
func Name(argv0 string) string {
	if name := filepath.Base(argv0); action.Watches(name) {
		return name
	}
	return ""
}

// Main judges a call and replaces the process by the real program. If it
// returns, it is with the exit code.
func Main(name string, args []string) int {
	env := config.Env(os.Environ())
	program, onward, err := next(name, args, env)
	if err != nil {
		fmt.Fprintln(os.Stderr, "shgate:", err)
		return exitNotFound
	}
	if IsAgent(env) && !allow(append([]string{name}, args...), env) {
		return exitDenied
	}
	err = syscall.Exec(program, append([]string{program}, args...), onward)
	fmt.Fprintf(os.Stderr, "shgate: running %s: %v\n", program, err)
	return exitCannotExec
}

// IsAgent goes by what hosts set for an agent's commands. CLAUDECODE is left
// out, since editors also set it in a person's terminal.
func IsAgent(env config.Env) bool {
	markers := [...]string{
		claim.AgentVariable, "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "CODEX_CI",
		"CODEX_SANDBOX", "GEMINI_CLI", "CURSOR_AGENT", "COPILOT_CLI", "COPILOT_AGENT_SESSION_ID", "OPENCODE",
	}
	return slices.ContainsFunc(markers[:], func(name string) bool { return env.Get(name) != "" })
}

// allow judges an agent's call, and tells it why if the call may not run.
func allow(argv []string, env config.Env) bool {
	dir, err := syscall.Getwd()
	if err != nil {
		dir = "/" // it was removed, so only -C or GIT_DIR can lead to a repository
	}
	c := describe(argv, dir, env)
	req := gate.Request{Call: &c, Dir: dir, Env: env}
	v := gate.Check(req)
	bypass := env.Get(rules.BypassVariable) == "1"
	if v.Decision != gate.Pass || bypass || v.AtRisk() != nil {
		f := repo.NewFinder(env)
		if !slices.ContainsFunc(append(v.Repos(f, dir), v.AtRisk()...), guarded) {
			return true
		}
		if bypass {
			v.Log(f, dir).Append(audit.Record{
				Event: audit.Bypass, Via: "shim", Rule: v.Rule, Agent: claim.Agent{}.In(env).Name, Dir: dir, Command: c.String(),
			}, env...)
			v.Decision = gate.Pass
		}
	}
	v = gate.Enforce(req, v, "The shim", func() bool { return false })
	gate.Record(req, v, "shim")
	if v.Decision == gate.Deny {
		fmt.Fprintln(os.Stderr, v.Reason)
		return false
	}
	if len(v.Notes) > 0 {
		fmt.Fprintln(os.Stderr, strings.Join(v.Notes, "\n"))
	}
	return true
}

// guarded reports whether a repository has a policy file or a claim. Any other,
// such as a test suite's, is left alone.
func guarded(r *repo.Repo) bool {
	policy, _ := r.Policy() // a broken file is a file
	claims, err := claim.Registry{Repo: r}.Live()
	return policy.InRepo || len(claims) > 0 || err != nil
}
