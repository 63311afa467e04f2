package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/internal/install"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/stop"
)

const hookUsage = `Usage: shgate hook < PAYLOAD

Answers one hook event of Claude Code, Codex, Gemini CLI, Cursor, Copilot CLI
or the opencode plugin. The host is recognised from the payload. A command that
passes gets exit 0 and no output; a denial gets exit 2 and a reason on stderr.
shgate init installs it.

Example:
  echo '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"git push -f"}}' | shgate hook
`

// A hook is one event being answered.
type hook struct {
	event    host.Event
	finder   *repo.Finder
	started  time.Time
	deadline *deadline
	turn     *install.Turn
}

func runHook(args []string) error {
	// Parsing flags would cost each call of an installed hook.
	enrolledOnly := len(args) == 1 && args[0] == "--enrolled"
	var unreadable error
	if len(args) > 0 && !enrolledOnly {
		flags := newFlags("hook", hookUsage)
		flags.BoolVar(&enrolledOnly, "enrolled", false, "act only in the repositories where shgate init was run")
		if unreadable = parseOptions(flags, args); errors.Is(unreadable, exitCode(0)) {
			return unreadable
		}
	}
	h := &hook{event: host.Event{Host: host.Claude, Kind: host.Shell}, finder: newFinder(), started: time.Now()}
	h.deadline = startDeadline(h.started.Add(checkTime), giveUp(h.event, "no whole payload came on stdin"))
	if unreadable == nil {
		h.event, unreadable = readEvent()
	}
	limit := answerTime
	if !h.event.Kind.Guards() {
		limit = host.StopTimeout*time.Second - answerTime
	}
	h.deadline.set(h.started.Add(limit), giveUp(h.event, "there was no answer"))
	if enrolledOnly && !install.Enrolled(h.finder, h.event) {
		return nil
	}
	h.turn = install.TakeTurn(h.finder, h.event, os.Args)
	if earlier, ok := h.turn.Earlier(); ok {
		return h.send(earlier)
	}
	return h.answer(unreadable)
}

// send answers the host, and any twin of this hook that has the same event.
func (h *hook) send(a host.Answer) error {
	outcome := send(h.event, a)
	h.turn.Share(a)
	return outcome
}

// giveUp returns the last resort of a hook that is stuck. It touches no file.
func giveUp(event host.Event, what string) func() error {
	return func() error { return send(event, failure(event, errors.New(what+" in time"))) }
}

func send(event host.Event, a host.Answer) error {
	reply := event.Reply(a)
	if reply.Stdout != "" {
		fmt.Print(reply.Stdout)
	}
	if reply.Stderr != "" {
		fmt.Fprint(os.Stderr, reply.Stderr)
	}
	return exitCode(reply.Code)
}

func readEvent() (host.Event, error) {
	payload, failed := readStdin(host.MaxPayload+1, func(text string) bool {
		return json.Valid([]byte(strings.TrimPrefix(text, "\ufeff")))
	})
	event, err := host.Decode(payload, os.Getenv)
	var noDir error
	event.Dir, noDir = filepath.Abs(event.Dir)
	if err = cmp.Or(failed, err); err != nil {
		return event, fmt.Errorf("the hook's payload is unreadable: %w", err)
	}
	return event, noDir
}

// answer replies to the event, and returns the exit code.
func (h *hook) answer(unreadable error) (outcome error) {
	defer func() {
		if cause := recover(); cause != nil {
			outcome = h.send(failure(h.event, fmt.Errorf("internal error: %v", cause)))
		}
	}()
	switch kind := h.event.Kind; {
	case kind == host.Other:
		return nil
	case kind.Guards() && unreadable != nil:
		return h.respond(h.request(), gate.Failure(unreadable))
	case unreadable != nil:
		return h.send(failure(h.event, unreadable))
	case kind == host.Stop:
		return h.send(stop.Run(h.event, os.Environ()))
	case kind == host.SubagentStop:
		return h.send(answerSubagent(h.event))
	}
	req := h.request()
	req.Timeout = max(checkTime-time.Since(h.started), time.Second)
	req.Late = func(v gate.Verdict) { exit(h.respond(req, v)) }
	return h.respond(req, gate.Check(req))
}

// failure denies a tool call, and lets an agent stop.
func failure(event host.Event, err error) host.Answer {
	if event.Kind.Guards() {
		return answerFor(gate.Failure(err))
	}
	return host.Answer{Outcome: host.Fault, Text: "shgate: " + err.Error()}
}

func (h *hook) request() gate.Request {
	e := h.event
	req := gate.Request{Command: e.Command, Dir: e.Dir, Project: e.Project, Env: h.finder.Env, Session: e.Session, Agent: claim.AgentOf(e), Finder: h.finder}
	req.InputUnseen = e.Host == host.Codex
	req.Turn.CallID, req.Turn.Hook = e.CallID, strings.Join(os.Args, " ")
	if e.Kind != host.Shell {
		req.Tool = &gate.Tool{Tool: e.Tool, Edits: e.Changes()}
	}
	return req
}

// respond answers first, so that the bookkeeping can be cut short.
func (h *hook) respond(req gate.Request, v gate.Verdict) error {
	if h.event.Trial {
		return h.send(answerFor(v))
	}
	v = gate.Enforce(req, v, h.event.Host.Title(), h.event.Asks)
	outcome := h.send(answerFor(v))
	h.deadline.set(time.Now().Add(bookkeepingTime), func() error { return outcome })
	gate.Record(req, v, "hook")
	if h.event.Kind == host.MCP && v.Decision != gate.Deny {
		claim.AnnounceTool(h.finder, h.event)
	}
	return outcome
}

func answerFor(v gate.Verdict) host.Answer {
	switch {
	case v.Decision == gate.Deny:
		return host.Answer{Outcome: host.Block, Text: v.Reason}
	case v.Decision == gate.Ask:
		return host.Answer{Outcome: host.Ask, Text: strings.Join(append([]string{v.Reason}, v.Notes...), "\n")}
	case len(v.Notes) > 0:
		return host.Answer{Outcome: host.Warn, Text: strings.Join(v.Notes, "\n")}
	}
	return host.Answer{}
}
