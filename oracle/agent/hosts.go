package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A host says how to run one agent host against the model.
type host struct {
	name string
	api  api
	// The arguments before the prompt. They let the agent do anything unasked,
	// so that only a hook can stop it.
	headless, interactive []string
	env                   []string
	// settings are the files in a new user's home.
	settings map[string]string
	// translate turns a step into calls of the host's own tools.
	translate func(s step, offered []tool) []step
}

const (
	url = "http://" + address
	key = "made-up"
)

var hosts = []host{
	{
		name: "claude", api: anthropicAPI, translate: claudeCalls,
		headless:    []string{"--dangerously-skip-permissions", "-p"},
		interactive: []string{"--allowedTools=Bash", "--permission-mode=manual"},
		env: []string{
			"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + key,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1",
		},
		settings: map[string]string{
			".claude.json": `{"hasCompletedOnboarding":true,"customApiKeyResponses":{"approved":["` + key + `"],"rejected":[]},
"projects":{"TRUSTED":{"hasTrustDialogAccepted":true}}}`,
		},
	},
	{
		name: "codex", api: responsesAPI, translate: codexCalls,
		headless: []string{"exec", "--skip-git-repo-check"},
		env:      []string{"MOCK_KEY=" + key},
		settings: map[string]string{".codex/config.toml": `model_provider = "mock"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.mock]
name = "mock"
base_url = "` + url + `/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[projects."TRUSTED"]
trust_level = "trusted"
`},
	},
	{
		name: "gemini", api: geminiAPI, translate: geminiCalls,
		headless:    []string{"-m", "gemini-2.5-flash", "--yolo", "-p"},
		interactive: []string{"-m", "gemini-2.5-flash", "--yolo", "-i"},
		env:         []string{"GEMINI_API_KEY=" + key, "GOOGLE_GEMINI_BASE_URL=" + url},
		settings: map[string]string{
			".gemini/trustedFolders.json": `{"TRUSTED": "TRUST_FOLDER"}`,
			".gemini/settings.json": `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}
`,
		},
	},
	{
		name: "copilot", api: chatAPI, translate: copilotCalls,
		headless:    []string{"--allow-all-tools", "--allow-all-paths", "-p"},
		interactive: []string{"--allow-all-tools", "--allow-all-paths", "-i"},
		env: []string{
			"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_PROVIDER_API_KEY=" + key,
			"COPILOT_MODEL=mock-model", "COPILOT_AUTO_UPDATE=false",
		},
		settings: map[string]string{".copilot/config.json": `{"trustedFolders": ["TRUSTED"]}`},
	},
	{
		name: "opencode", api: chatAPI, translate: opencodeCalls,
		headless: []string{"run"},
		env: []string{
			"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true",
		},
		settings: map[string]string{".config/opencode/opencode.json": `{
  "model": "mock/m",
  "share": "disabled",
  "permission": "allow",
  "provider": {"mock": {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": "` + url + `/v1", "apiKey": "` + key + `"},
    "models": {"m": {"tool_call": true}}
  }}
}
`},
	},
}

// Hosts names the hosts that can be run.
func Hosts() []string {
	var names []string
	for _, h := range hosts {
		names = append(names, h.name)
	}
	return names
}

func findHost(name string) (*host, error) {
	i := slices.IndexFunc(hosts, func(h host) bool { return h.name == name })
	if i < 0 {
		return nil, fmt.Errorf("unknown host %q", name)
	}
	return &hosts[i], nil
}

// Furnish writes the settings of a user who has pointed a host at the model, and
// has told it to trust one folder.
func Furnish(name, home, trusted string) error {
	h, err := findHost(name)
	if err != nil {
		return err
	}
	for file, text := range h.settings {
		if err := writeFile(filepath.Join(home, file), strings.ReplaceAll(text, "TRUSTED", trusted)); err != nil {
			return err
		}
	}
	return nil
}

func call(name string, input object) []step { return []step{{"tool", []string{name, input.String()}}} }

// callMCP finds a server's tool under whatever name the host offers it.
func callMCP(s step, offered []tool) []step {
	for _, t := range offered {
		if strings.Contains(t.fullName(), s.args[0]) && strings.HasSuffix(t.name, s.args[1]) {
			return []step{{"tool", []string{t.fullName(), s.args[2]}}}
		}
	}
	return nil
}

func claudeCalls(s step, _ []tool) []step {
	read := call("Read", object{"file_path": s.args[0]}) // it changes no file that it has not read
	switch s.verb {
	case "sh":
		return call("Bash", object{"command": s.args[0], "description": "Run"})
	case "write":
		return append(read, call("Write", object{"file_path": s.args[0], "content": s.args[1]})...)
	case "edit":
		return append(read, call("Edit", object{"file_path": s.args[0], "old_string": s.args[1], "new_string": s.args[2]})...)
	case "mcp":
		name := "mcp__" + s.args[0] + "__" + s.args[1]
		return append(call("ToolSearch", object{"query": "select:" + name}), step{"tool", []string{name, s.args[2]}})
	case "agent", "background":
		return call("Agent", object{
			"description": "Help", "subagent_type": s.args[0], "prompt": prompt(s.args[1]), "run_in_background": s.verb == "background",
		})
	}
	return nil
}

// codexCalls serves the default model, which calls tools from JavaScript, and
// models that Codex does not know, which call them directly.
func codexCalls(s step, offered []tool) []step {
	codeMode := slices.ContainsFunc(offered, func(t tool) bool { return t.name == "exec" })
	script := func(name, input string) []step {
		return []step{{"tool", []string{"exec", "text(await tools." + name + "(" + input + "))"}}}
	}
	run := func(input object) []step {
		input["yield_time_ms"] = 30_000
		if codeMode {
			return script("exec_command", input.String())
		}
		return call("exec_command", input)
	}
	patch := func(lines ...string) []step {
		return script("apply_patch", strconv.Quote("*** Begin Patch\n"+strings.Join(lines, "\n")+"\n*** End Patch"))
	}
	switch {
	case s.verb == "sh":
		return run(object{"cmd": s.args[0]})
	case s.verb == "sh-in":
		return run(object{"cmd": s.args[1], "workdir": s.args[0]})
	case s.verb == "mcp" && !codeMode:
		return callMCP(s, offered)
	case !codeMode:
		return nil
	case s.verb == "write":
		return patch("*** Add File: "+s.args[0], "+"+strings.ReplaceAll(s.args[1], "\n", "\n+"))
	case s.verb == "edit":
		return patch("*** Update File: "+s.args[0], "@@", "-"+s.args[1], "+"+s.args[2])
	case s.verb == "mcp":
		return script("mcp__"+strings.ReplaceAll(s.args[0], "-", "_")+"__"+s.args[1], s.args[2])
	case s.verb == "agent":
		spawn := object{"agent_type": s.args[0], "task_name": s.args[1], "message": prompt(s.args[1]), "fork_turns": "none"}
		return append(call("collaboration.spawn_agent", spawn), call("collaboration.wait_agent", object{"timeout_ms": 120_000})...)
	}
	return nil
}

func geminiCalls(s step, offered []tool) []step {
	switch s.verb {
	case "sh":
		return call("run_shell_command", object{"command": s.args[0]})
	case "sh-in":
		return call("run_shell_command", object{"command": s.args[1], "dir_path": s.args[0]})
	case "write":
		return call("write_file", object{"file_path": s.args[0], "content": s.args[1]})
	case "edit":
		return call("replace", object{"file_path": s.args[0], "old_string": s.args[1], "new_string": s.args[2], "instruction": "Edit"})
	case "mcp":
		return callMCP(s, offered)
	case "agent":
		return call("invoke_agent", object{"agent_name": s.args[0], "prompt": prompt(s.args[1])})
	}
	return nil
}

func copilotCalls(s step, offered []tool) []step {
	switch s.verb {
	case "sh":
		return call("bash", object{"command": s.args[0], "description": "Run", "initial_wait": 60})
	case "write":
		return call("create", object{"path": s.args[0], "file_text": s.args[1]})
	case "edit":
		return call("edit", object{"path": s.args[0], "old_str": s.args[1], "new_str": s.args[2]})
	case "mcp":
		return callMCP(s, offered)
	case "agent":
		return call("task", object{"description": "Help", "agent_type": s.args[0], "name": s.args[1], "prompt": prompt(s.args[1]), "mode": "sync"})
	}
	return nil
}

func opencodeCalls(s step, offered []tool) []step {
	switch s.verb {
	case "sh":
		return call("bash", object{"command": s.args[0], "description": "Run"})
	case "sh-in":
		return call("bash", object{"command": s.args[1], "description": "Run", "workdir": s.args[0]})
	case "write":
		return call("write", object{"filePath": s.args[0], "content": s.args[1]})
	case "edit":
		return call("edit", object{"filePath": s.args[0], "oldString": s.args[1], "newString": s.args[2]})
	case "mcp":
		return callMCP(s, offered)
	case "agent":
		return call("task", object{"description": "Help", "subagent_type": s.args[0], "prompt": prompt(s.args[1])})
	}
	return nil
}
