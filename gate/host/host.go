// Package host speaks the hook protocol of each agent host: it decodes their
// payloads, encodes answers, and edits their settings. It holds no policy and
// imports nothing of this module.
package host

// A Name identifies an agent host.
type Name string

// The hosts that the gate knows.
const (
	Claude   Name = "claude"
	Codex    Name = "codex"
	Gemini   Name = "gemini"
	Cursor   Name = "cursor"
	Copilot  Name = "copilot"
	Opencode Name = "opencode"
)

// A Kind is what an event is about.
type Kind int

// The kinds of event.
const (
	Other        Kind = iota // nothing that the gate has an opinion on
	Shell                    // a shell command is about to run
	Stop                     // the agent wants to end its turn
	SubagentStop             // a subagent has finished
	FileEdit                 // one of the host's own tools is about to change files
	MCP                      // a tool of an MCP server is about to be called

	kinds = iota
)

// Guards reports whether the event comes before a tool call, which the answer
// can deny or put to the user.
func (k Kind) Guards() bool { return k == Shell || k == FileEdit || k == MCP }

// How long the hosts are told to wait for the hook, in seconds.
const (
	ShellTimeout = 30
	StopTimeout  = 600
)

// An Event is one payload, in the terms that all hosts share.
type Event struct {
	Host Name
	Kind Kind
	// Name is the host's own for the event; "" if not sent.
	Name string
	// CallID tells a tool call from all others; "" if not sent.
	CallID string
	// Dir is where the command starts or the agent stands; "" if not sent.
	Dir string
	// Project is the directory that the session was started for, wherever the
	// agent has gone since; "" if the host does not name it.
	Project string
	// Session is the host's session id. For a subagent with an AgentID it is the parent's.
	Session string
	// AgentID tells a subagent from its parent and its siblings; "" for the main
	// agent, and where the host does not tell them apart.
	AgentID string
	// Command is the shell text of a Shell event.
	Command string
	// Tool is the call of a FileEdit or MCP event.
	Tool Tool
	// Plan reports that the agent is in plan mode, where it may change nothing.
	Plan bool
	// Aborted reports a turn that the user or an error ended.
	Aborted bool
	// Subagent describes the subagent of a SubagentStop event.
	Subagent Subagent
	// CanAsk reports that the host has an answer that puts the tool call to the
	// user. See also [Event.Asks].
	CanAsk bool
	// Trial reports a payload that no host sent, and after which nothing runs. It
	// gets the same answer, and leaves no record.
	Trial bool

	tasks string // JSON
}

// A Tool is a call of a tool other than the shell.
type Tool struct {
	Server string // the user's name for the MCP server; "" if there is none, or it is not sent
	Name   string // without the server
	Input  string // the arguments: a JSON object, or the text of a patch
}

// A Task is work that goes on in the background.
type Task struct {
	ID        string
	Subagent  bool   // else it is a command or a monitor
	AgentType string // of a subagent
}

// A Subagent is one that has just finished.
type Subagent struct {
	Type       string
	Name       string // Copilot CLI sends a custom agent's name beside its type
	Transcript string // path of its own transcript; "" if not sent
	Message    string // its last message
}

// An Outcome is what the gate wants the host to do.
type Outcome int

// The outcomes. The exit codes are those for Claude Code.
const (
	Pass  Outcome = iota // no opinion: exit 0, silent
	Block                // deny the tool call, or keep the agent working: exit 2
	Ask                  // let the user decide on a tool call; Block where the host cannot ask
	Warn                 // go on, and show the text to the user: exit 0
	Fault                // let the agent stop, and report what only a person can mend: exit 1
)

// An Answer is the gate's response to an [Event].
type Answer struct {
	Outcome Outcome
	Text    string
}
