package host

// ShellPayload returns what the host sends before it runs a command in dir.
func (n Name) ShellPayload(command, dir string) string { return n.shellPayload(command, dir).String() }

// TrialPayload is [Name.ShellPayload] for a command that will not run; see [Event.Trial].
func (n Name) TrialPayload(command, dir string) string {
	p := n.shellPayload(command, dir)
	p[trialKey] = true
	return p.String()
}

func (n Name) shellPayload(command, dir string) fields {
	host, input := n.describe(), fields{"command": command}
	p := fields{"hook_event_name": host.hooks[0].event, "cwd": dir, "tool_name": host.shells[0], "tool_input": input}
	switch n {
	case Codex:
		p["turn_id"] = "0"
	case Cursor:
		p = fields{"hook_event_name": host.hooks[0].event, "cwd": dir, "command": command}
	case Copilot:
		p = fields{"cwd": dir, "toolName": host.shells[0], "toolArgs": input.String()}
	}
	return p
}

// ProjectVariable names the variable that holds the project directory in a
// hook's environment, or is "".
func (n Name) ProjectVariable() string { return n.describe().projectVariable }
