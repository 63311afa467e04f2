//go:build bench

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
)

const (
	small  = `cd src && go test ./... 2>&1 | tail -5 && git add -A && git commit -m "fix: read the last line"`
	forced = `git push --force origin topic`
	silent = `\A\z`

	policy = `protected_branches = ["main"]

[title]
conventional = true

[[forbid]]
command = "terraform destroy"
reason = "A person does this."
`
	reviews = policy + `
[[review]]
name = "code"
before = ["push", "stop"]

[stop]
enabled = true
`
)

var gateRows = []row{
	{"hook/small", hookRow(small, 0, silent), goal{must: 1.6, aim: 1.1}},
	{"hook/small-no-git", hookRow("ls -la src | head", 0, silent), goal{must: 1.6, aim: 1.1}},
	{"hook/small-denied", hookRow(forced, 2, "force-push"), goal{}},
	{"hook/108KB", hookRow(heredoc(108_000), 0, silent), goal{must: 2.2, aim: 1.65}},
	{"hook/108KB-code", hookRow(fill(small+"\n", 108_000)+forced, 2, "force-push"), goal{must: 40}},
	{"hook/1MiB", func(l *lab) comparison {
		c := hookRow(heredoc(1<<20), 0, silent)(l)
		c.baseline, c.against = l.hook(heredoc(108_000)).wanting(0, silent), "hook/108KB"
		return c
	}, goal{must: 12, megabytes: 100}},
	{"hook/rm", hookRow("rm -rf build && mkdir build && echo done >build/log", 0, silent), goal{}},
	{"hook/old-branch", oldBranchRow, goal{}},
	{"hook/edit", toolRow("Write", map[string]any{"file_path": "src/new.go", "content": fill(small+"\n", 4000)}, 0, silent), goal{}},
	{"hook/edit-policy", toolRow("Write", map[string]any{"file_path": ".shgate.toml", "content": ""}, 0, "tamper"), goal{}},
	{"hook/mcp", toolRow("mcp__github__get_issue", map[string]any{"issue_number": 1}, 0, silent), goal{}},
	{"hook/mcp-denied", toolRow("mcp__github__merge_pull_request", map[string]any{"pullNumber": 1}, 2, "pr-merge"), goal{}},
	{"allow/grant", allowRow, goal{}},
	{"hook/push-small", pushRow(10), goal{}},
	{"hook/push-50000", pushRow(50_000), goal{must: 8, aim: 4}},
	{"check/small", checkRow(small), goal{}},
	{"check/108KB", checkRow(heredoc(108_000)), goal{}},
	{"shim/status", shimRow(10, "status", "--short", "--branch"), goal{must: 1.5}},
	{"shim/status-1000", shimRow(1000, "status", "--short", "--branch"), goal{}},
	{"shim/push", shimRow(10, "push", "--dry-run", "origin", "topic"), goal{}},
	{"claim/acquire", acquireRow(1), goal{}},
	{"claim/acquire-200", acquireRow(200), goal{}},
	{"claim/commit", commitRow(1, 1), goal{}},
	{"claim/commit-5000", commitRow(200, 5000), goal{}},
	{"stop/small", stopRow(10, 10), goal{}},
	{"stop/50000", stopRow(50_000, 5000), goal{}},
}

func fill(line string, size int) string { return strings.Repeat(line, size/len(line)) }

// heredoc returns a command of just under size bytes, whose text mentions a
// forbidden call, so that no gate can pass it unread.
func heredoc(size int) string {
	const start, end = "cat > notes.md <<'EOF'\n", "EOF\ngit add notes.md"
	return start + fill("Never run `git push --force` on \"main\"; it costs $5 (or more).\n", size-len(start+end)) + end
}

// repository makes the work directory a clone with the given history on main,
// and one more commit, not yet pushed, on the branch topic.
func (l *lab) repository(policy string, commits, files int) {
	history := l.input(func(w io.Writer) error {
		var b strings.Builder
		const commit = "commit refs/heads/main\ncommitter Bench <bench@example.invalid> %d +0000\ndata 0\nM 644 inline %s\ndata %d\n%s\n"
		for i := range commits - 1 {
			fmt.Fprintf(&b, commit, 1e9+i, "count", len(strconv.Itoa(i)), strconv.Itoa(i))
		}
		fmt.Fprintf(&b, commit, 1e9+commits, ".shgate.toml", len(policy), policy)
		for i := range files {
			fmt.Fprintf(&b, "M 644 inline src/%d/%d.go\ndata 0\n", i%50, i)
		}
		_, err := io.WriteString(w, b.String())
		return err
	})
	l.sh(`git init -q --bare -b main "$2"; git -C "$2" fast-import --quiet <"$1"
		git clone -q "$2" .; git checkout -qb topic; echo new >new.go; git add .; git commit -qm topic`, history, l.fresh())
}

// event is the hook, given one of Claude Code's events.
func (l *lab) event(fields map[string]any) *command {
	fields["cwd"], fields["session_id"], fields["transcript_path"] = l.work(), "bench", l.text("")
	return l.command("shgate", "hook").reading(l.input(func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(fields)
	}))
}

func (l *lab) hook(command string) *command {
	return l.event(map[string]any{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": map[string]string{"command": command}})
}

// once runs a command during set-up, to show that the rule to be timed is in force.
func (l *lab) once(c *command) {
	_, err := c.time()
	l.check(err)
}

func hookRow(command string, status int, output string) func(*lab) comparison {
	return func(l *lab) comparison {
		l.repository(policy, 10, 10)
		l.once(l.hook("terraform destroy").wanting(2, "forbid"))
		return comparison{subject: l.hook(command).wanting(status, output)}
	}
}

func toolRow(name string, input map[string]any, status int, output string) func(*lab) comparison {
	return func(l *lab) comparison {
		l.repository(policy, 10, 10)
		event := l.event(map[string]any{"hook_event_name": "PreToolUse", "tool_name": name, "tool_input": input})
		return comparison{subject: event.wanting(status, output)}
	}
}

// oldBranchRow times a call on a branch that lacks the policy.
func oldBranchRow(l *lab) comparison {
	l.repository(policy, 10, 10)
	l.sh("git checkout -qb old main~")
	l.once(l.hook("terraform destroy").wanting(2, "forbid"))
	return comparison{subject: l.hook(small).wanting(0, silent)}
}

func allowRow(l *lab) comparison {
	l.repository(policy, 10, 10)
	l.once(l.hook(forced).wanting(2, "shgate allow"))
	return comparison{subject: l.command("shgate", "allow", "--yes").wanting(0, "allowed once")}
}

func checkRow(command string) func(*lab) comparison {
	return func(l *lab) comparison {
		l.repository(policy, 10, 10)
		return comparison{subject: l.command("shgate", "check", command)}
	}
}

func pushRow(commits int) func(*lab) comparison {
	return func(l *lab) comparison {
		const push = "git push -u origin topic"
		l.repository(reviews, commits, 10)
		l.once(l.hook(push).wanting(2, "review"))
		l.sh("shgate review record code")
		return comparison{subject: l.hook(push).wanting(0, silent)}
	}
}

// shimRow times what the shim adds to an agent's call.
func shimRow(files int, args ...string) func(*lab) comparison {
	return func(l *lab) comparison {
		dir := l.fresh()
		l.repository(policy, 10, files)
		l.sh(`shgate shim install "$1"; sleep 1; git status`, dir) // lets git trust its index
		shimmed := func(args ...string) *command {
			return l.command(append([]string{dir + "/git"}, args...)...).with("SHGATE_AGENT=bench")
		}
		l.once(shimmed("push", "--force").wanting(2, "force-push"))
		return comparison{
			subject: shimmed(args...).wanting(0, "topic"),
			floor:   l.command(append([]string{"git"}, args...)...).wanting(0, "topic"),
		}
	}
}

// claims has other agents claim a directory each.
func (l *lab) claims(n int) {
	l.sh(`for i in $(seq "$1"); do SHGATE_AGENT=agent-$i shgate claim acquire task-$i --scope "theirs/$i/**"; done`, strconv.Itoa(n))
}

func acquireRow(claims int) func(*lab) comparison {
	return func(l *lab) comparison {
		l.repository(policy, 10, 10)
		l.claims(claims)
		return comparison{subject: l.command("shgate", "claim", "acquire", "mine", "--scope", "src/**").with("SHGATE_AGENT=bench").wanting(0, "mine")}
	}
}

func commitRow(claims, files int) func(*lab) comparison {
	return func(l *lab) comparison {
		l.repository(policy, 10, files)
		l.claims(claims)
		l.sh(`mkdir -p theirs/1; echo x >theirs/1/a; git add .`)
		l.once(l.hook("git commit -m x").wanting(2, "claim"))
		l.sh(`git rm -qrf theirs; find src -type f | while read -r f; do echo x >"$f"; done; git add .`)
		return comparison{subject: l.hook("git commit -m x").wanting(0, silent)}
	}
}

func stopRow(commits, files int) func(*lab) comparison {
	return func(l *lab) comparison {
		stop := func() *command { return l.event(map[string]any{"hook_event_name": "Stop"}) }
		l.repository(reviews, commits, files)
		l.once(stop().wanting(2, "review"))
		l.sh("shgate review record code; sleep 1; git status") // lets git trust its index
		return comparison{subject: stop().wanting(0, silent)}
	}
}
