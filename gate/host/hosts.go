package host

import "path/filepath"

// A description is all that differs between hosts, the shape of their payloads aside.
type description struct {
	name  Name
	title string

	// The settings files that init writes. The first two are in a checkout, and
	// the user's is in home.
	local, shared, user string
	home                home
	// others are further files that can hold the hook or switch it off.
	others []place
	format format
	// reads returns the directories in which a session finds the shared file.
	reads func(Site) []string
	// mainLocal reports that the main checkout's uncommitted file counts in every
	// worktree.
	mainLocal bool
	// merges reports that equal commands in several files run once.
	merges bool
	// trusts reports whether the host runs a checkout's hooks; nil if it always does.
	trusts func(Site) bool
	// off returns why no hook runs at all, beyond the switches in JSON settings.
	off func(Site) string
	// onFailure holds, by the event's first kind, what ends the command.
	onFailure [kinds]string
	mcp       mcpSettings
	reviewer  reviewerFile

	// projectVariable names the project directory in the hook's environment.
	projectVariable string
	// asks reports that the host can put a tool call to the user.
	asks    bool
	answers dialect

	// The names of the tools that the hook must see. Those of shells begin with
	// the one that payloads of [Name.ShellPayload] name.
	shells, fileTools []string
	mcpNames          []mcpName
	// wholeMatch reports that a matcher must match all of a tool's name.
	wholeMatch func(matcher string) bool
	hooks      []hook
	// borrows is a host whose hooks in a checkout this one runs too.
	borrows Name
}

// A home is a host's folder of user settings.
type home struct {
	variable string // moves it
	inside   string // its path from the variable's directory
	usual    string // its path from HOME
}

func (h home) dir(getenv func(string) string) string {
	if h.variable != "" && getenv(h.variable) != "" {
		return filepath.Join(getenv(h.variable), h.inside)
	}
	return filepath.Join(getenv("HOME"), h.usual)
}

// A format is the syntax of the files that hold a host's hooks.
type format int

const (
	plainJSON     format = iota
	commentedJSON        // comments are allowed
	versionedJSON        // the root has "version": 1
	pluginSource         // the file is a program, and all the gate's
)

// An mcpName is how a host names a server's tool: prefix, server, separator,
// tool. Without a separator the server is left out.
type mcpName struct{ prefix, separator string }

// A hook is the gate's entry for one event.
type hook struct {
	event   string
	kinds   []Kind
	matcher string
	// entry is JSON, with verbs for the matcher, the command and the timeout.
	entry   string
	timeout int
}

// The entries. One before a tool call fails closed where the host offers that,
// except on Cursor, where silence would then block too. One for a stop never
// does: a missing gate would keep the agent for ever.
const (
	claudeGuard  = `{"matcher":%[1]s,"hooks":[{"type":"command","command":%[2]s,"timeout":%[3]d,"onFailure":"block"}]}`
	claudeStop   = `{"hooks":[{"type":"command","command":%[2]s,"timeout":%[3]d}]}`
	geminiGuard  = `{"matcher":%[1]s,"hooks":[{"type":"command","name":"shgate","command":%[2]s,"timeout":%[3]d}]}`
	geminiStop   = `{"hooks":[{"type":"command","name":"shgate","command":%[2]s,"timeout":%[3]d}]}`
	cursorGuard  = `{"matcher":%[1]s,"command":%[2]s,"timeout":%[3]d}`
	cursorEvent  = `{"command":%[2]s,"timeout":%[3]d}`
	copilotGuard = `{"type":"command","matcher":%[1]s,"bash":%[2]s,"timeoutSec":%[3]d}`
	copilotStop  = `{"type":"command","bash":%[2]s,"timeoutSec":%[3]d}`
)

// hosts is laid out by the linker, so it costs nothing at start-up.
var hosts = [...]description{
	{
		name: Claude, title: "Claude Code",
		local: ".claude/settings.local.json", shared: ".claude/settings.json", user: "settings.json",
		home: home{variable: "CLAUDE_CONFIG_DIR", usual: ".claude"},
		others: []place{
			{onSystem, "/etc/claude-code/managed-settings.json", holdsHooks},
			{onSystem, "/Library/Application Support/ClaudeCode/managed-settings.json", holdsHooks},
		},
		projectVariable: "CLAUDE_PROJECT_DIR",
		asks:            true,
		answers:         dialect{permission: claudePermission, block: claudeBlock, systemMessage: true, context: claudeContext},
		shells:          []string{"Bash", "Monitor"},
		fileTools:       []string{"Write", "Edit", "MultiEdit", "NotebookEdit"},
		mcpNames:        []mcpName{{"mcp__", "__"}},
		wholeMatch:      onlyNames,
		reads:           startOnly, mainLocal: true, merges: true,
		mcp:      mcpSettings{checkout: ".mcp.json", user: ".claude.json", besideHome: true, key: "mcpServers", entry: `{"command":%s}`},
		reviewer: reviewerFile{".claude/agents/%s.md", "agents/%s.md", markdownAgent},
		hooks: []hook{
			{"PreToolUse", []Kind{Shell, FileEdit, MCP}, "^(Bash|Monitor|Write|Edit|MultiEdit|NotebookEdit|mcp__.+)$", claudeGuard, ShellTimeout},
			{"Stop", []Kind{Stop}, "", claudeStop, StopTimeout},
			{"SubagentStop", []Kind{SubagentStop}, "", claudeStop, ShellTimeout},
		},
	},
	{
		name: Codex, title: "Codex",
		shared: ".codex/hooks.json", user: "hooks.json",
		home: codexHome,
		others: []place{
			{inCheckout, ".codex/config.toml", codexConfig},
			{inHome, "config.toml", codexConfig},
			{onSystem, "/etc/codex/config.toml", codexConfig},
		},
		projectVariable: "PWD", // it runs hooks there, whatever a command's own directory
		answers:         dialect{block: claudeBlock, systemMessage: true, context: claudeContext},
		shells:          []string{"Bash"},
		fileTools:       []string{"apply_patch"},
		mcpNames:        []mcpName{{"mcp__", "__"}},
		wholeMatch:      onlyNames,
		reads:           codexReads, mainLocal: true, trusts: codexTrusts, off: codexOff,
		mcp:      mcpSettings{checkout: ".codex/config.toml", user: "config.toml"},
		reviewer: reviewerFile{".codex/agents/%s.toml", "agents/%s.toml", tomlAgent},
		hooks: []hook{
			{"PreToolUse", []Kind{Shell, FileEdit, MCP}, "^(Bash|apply_patch|mcp__.+)$", claudeGuard, ShellTimeout},
			{"Stop", []Kind{Stop}, "", claudeStop, StopTimeout},
			{"SubagentStop", []Kind{SubagentStop}, "", claudeStop, ShellTimeout},
		},
	},
	{
		name: Gemini, title: "Gemini CLI",
		shared: ".gemini/settings.json", user: "settings.json",
		home: geminiHome,
		others: []place{
			{inHome, "trustedFolders.json", holdsTrust},
			{onSystem, "/etc/gemini-cli/settings.json", holdsHooks},
			{onSystem, "/Library/Application Support/GeminiCli/settings.json", holdsHooks},
		},
		format:          commentedJSON,
		projectVariable: "GEMINI_PROJECT_DIR",
		asks:            true,
		answers:         dialect{permission: geminiPermission, block: geminiBlock, systemMessage: true},
		shells:          []string{"run_shell_command"},
		fileTools:       []string{"write_file", "replace"},
		mcpNames:        []mcpName{{"mcp_", "_"}},
		wholeMatch:      never,
		reads:           startOnly, merges: true, trusts: geminiTrusts, off: geminiOff,
		// It blocks on text with a status above 1. So a gate that is killed would
		// let the call through, and a missing one would keep the agent for ever. A
		// stop that is blocked on purpose is JSON, which counts under any status.
		onFailure: [kinds]string{Shell: thenBlock, Stop: neverBlock},
		mcp:       mcpSettings{checkout: ".gemini/settings.json", user: "settings.json", key: "mcpServers", entry: `{"command":%s}`},
		hooks: []hook{
			{"BeforeTool", []Kind{Shell, FileEdit, MCP}, "^(run_shell_command|write_file|replace|mcp_.+)$", geminiGuard, ShellTimeout * 1000},
			{"AfterAgent", []Kind{Stop}, "", geminiStop, StopTimeout * 1000},
		},
	},
	{
		name: Cursor, title: "Cursor",
		shared: ".cursor/hooks.json", user: "hooks.json",
		home: home{usual: ".cursor"},
		others: []place{
			{onSystem, "/etc/cursor/hooks.json", holdsHooks},
			{onSystem, "/Library/Application Support/Cursor/hooks.json", holdsHooks},
		},
		format:          versionedJSON,
		projectVariable: "CURSOR_PROJECT_DIR",
		asks:            true,
		answers:         dialect{permission: cursorPermission, jsonDenial: true, block: cursorBlock},
		shells:          []string{""}, // its matcher is tried on the command's text
		fileTools:       []string{"Write", "StrReplace", "Delete", "EditNotebook"},
		mcpNames:        []mcpName{{"mcp__", "__"}, {"MCP:", ""}},
		wholeMatch:      never,
		reads:           startOnly,
		mcp:             mcpSettings{checkout: ".cursor/mcp.json", user: "mcp.json", key: "mcpServers", entry: `{"command":%s}`},
		reviewer:        reviewerFile{".cursor/agents/%s.md", "agents/%s.md", markdownAgent},
		borrows:         Claude,
		hooks: []hook{
			{"beforeShellExecution", []Kind{Shell}, "", cursorEvent, ShellTimeout},
			{"preToolUse", []Kind{FileEdit}, "^(Write|StrReplace|Delete|EditNotebook)$", cursorGuard, ShellTimeout},
			{"beforeMCPExecution", []Kind{MCP}, "", cursorEvent, ShellTimeout},
			{"stop", []Kind{Stop}, "", cursorEvent, StopTimeout},
			{"subagentStop", []Kind{SubagentStop}, "", cursorEvent, ShellTimeout},
		},
	},
	{
		name: Copilot, title: "Copilot CLI",
		local: ".github/copilot/settings.local.json", shared: ".github/hooks/shgate.json", user: "hooks/shgate.json",
		home: copilotHome,
		others: []place{
			{inCheckout, ".github/copilot/settings.json", holdsHooks},
			{inHome, "settings.json", holdsHooks},
			{inHome, "config.json", holdsTrust},
		},
		format:          versionedJSON,
		projectVariable: "COPILOT_PROJECT_DIR",
		asks:            true,
		answers:         dialect{permission: copilotPermission, jsonDenial: true, block: copilotBlock, context: copilotContext},
		shells:          []string{"bash"},
		fileTools:       []string{"create", "edit", "str_replace_editor", "apply_patch"},
		mcpNames:        []mcpName{{"", "-"}, {"mcp__", "__"}},
		wholeMatch:      always,
		reads:           rootOnly, trusts: copilotTrusts,
		mcp:      mcpSettings{checkout: ".github/mcp.json", user: "mcp-config.json", key: "mcpServers", entry: `{"command":%s,"args":[],"tools":["*"]}`},
		reviewer: reviewerFile{".github/agents/%s.agent.md", "agents/%s.agent.md", markdownAgent},
		borrows:  Claude,
		hooks: []hook{
			{"preToolUse", []Kind{Shell, FileEdit, MCP}, "bash|create|edit|str_replace_editor|apply_patch|.+-.+", copilotGuard, ShellTimeout},
			{"agentStop", []Kind{Stop}, "", copilotStop, StopTimeout},
			{"subagentStop", []Kind{SubagentStop}, "", copilotStop, ShellTimeout},
		},
	},
	{
		name: Opencode, title: "opencode",
		shared: ".opencode/plugins/shgate.js", user: "plugins/shgate.js",
		home:    home{variable: "XDG_CONFIG_HOME", inside: "opencode", usual: ".config/opencode"},
		format:  pluginSource,
		answers: dialect{block: claudeBlock},
		shells:  []string{"bash"},
		reads:   upToRoot, off: opencodeOff,
		mcp:   mcpSettings{checkout: ".opencode/opencode.json", user: "opencode.json", key: "mcp", entry: `{"type":"local","command":[%s]}`},
		hooks: []hook{{event: opencodeEvent, kinds: []Kind{Shell, FileEdit, MCP}}},
	},
}

// The homes that the table's own functions read, and so cannot look up in it.
var (
	codexHome   = home{variable: "CODEX_HOME", usual: ".codex"}
	geminiHome  = home{variable: "GEMINI_CLI_HOME", inside: ".gemini", usual: ".gemini"}
	copilotHome = home{variable: "COPILOT_HOME", usual: ".copilot"}
)

func (n Name) describe() *description {
	for i := range hosts {
		if hosts[i].name == n {
			return &hosts[i]
		}
	}
	panic("unknown host " + string(n))
}

// Names lists the hosts.
func Names() []Name {
	names := make([]Name, len(hosts))
	for i := range hosts {
		names[i] = hosts[i].name
	}
	return names
}

// Merges reports whether the host runs a command once that several files name.
func (n Name) Merges() bool { return n.describe().merges }

// Title returns the host's product name.
func (n Name) Title() string { return n.describe().title }
