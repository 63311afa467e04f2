package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/stop"
)

const hookUsage = `Usage: shgate hook < PAYLOAD

Answers one hook event of Claude Code, Codex, Gemini CLI, Cursor, Copilot CLI
or the opencode plugin. The host is recognised from the payload. A command that
passes gets exit 0 and no output; a denial gets exit 2 and a reason on stderr.
shgate init installs it.

Example:
  echo '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"git push -f"}}' | shgate hook
`

func runHook(args []string) error {
	var err error
	if len(args) > 0 {
		if err = parseOptions(newFlags("hook", hookUsage), args); errors.Is(err, exitCode(0)) {
			return err
		}
	}
	event := host.Event{Host: host.Claude, Kind: host.Shell}
	if err == nil {
		event, err = readEvent()
	}
	return send(event, answer(event, err))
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
	payload, failed := readStdin(host.MaxPayload + 1)
	event, err := host.Decode(payload, os.Getenv)
	if failed != nil {
		err = failed
	}
	if err != nil {
		return event, fmt.Errorf("the hook's payload is unreadable: %w", err)
	}
	event.Dir, err = filepath.Abs(event.Dir)
	return event, err
}

func answer(event host.Event, unreadable error) (a host.Answer) {
	defer func() {
		if cause := recover(); cause != nil {
			a = failure(event, fmt.Errorf("internal error: %v", cause))
		}
	}()
	switch {
	case event.Kind == host.Other:
		return host.Answer{}
	case unreadable != nil:
		return failure(event, unreadable)
	case event.Kind == host.Shell:
		req := request(event)
		return respond(event, req, judge(req, func(v gate.Verdict) error { return send(event, respond(event, req, v)) }))
	case event.Kind == host.Stop:
		return stop.Run(event, os.Environ())
	case event.Kind == host.SubagentStop:
		return answerSubagent(event)
	}
	return host.Answer{}
}

// failure denies a command, and lets an agent stop.
func failure(event host.Event, err error) host.Answer {
	if event.Kind == host.Shell {
		return respond(event, request(event), gate.Failure(err))
	}
	return host.Answer{Outcome: host.Fault, Text: "shgate: " + err.Error()}
}

func request(event host.Event) gate.Request {
	return gate.Request{Command: event.Command, Dir: event.Dir, Env: os.Environ(), Session: event.Session}
}

func respond(event host.Event, req gate.Request, v gate.Verdict) host.Answer {
	if v.Decision == gate.Ask && !event.CanAsk {
		v.Decision, v.Reason = gate.Deny, v.Reason+"\n  "+event.Host.Title()+" cannot ask the user here, so the command is denied."
	}
	gate.Record(req, v, "hook")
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
