package driver

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/rules"
)

// Builtin asks [gate.Check] in process.
type Builtin struct {
	// Request is the pattern of every request. Its Dir is the repository's root.
	// Unless it sets Replay, the gate sees a disk that holds only the query's
	// files and directories.
	Request gate.Request
	// Hosted sends the command and the verdict through gate/host, as the hook does.
	Hosted bool
	// Protocols holds those that Hosted goes through; nil is all. A command's
	// hash picks one, unless the query names it.
	Protocols []Protocol
}

// Ask implements [Gate]. A panic, or a denial for an internal error, is a
// [Crash]. Reaching the request's own time-out is a [Timeout].
func (b Builtin) Ask(ctx context.Context, q Query) (a Answer, err error) {
	if err := ctx.Err(); err != nil {
		return Answer{}, err
	}
	req := b.Request
	req.Command = q.Command
	if !req.Replay {
		req.Files = disk{root: req.Dir, q: q}
		if req.Dir = path.Join(req.Dir, q.Dir); path.IsAbs(q.Dir) {
			req.Dir = q.Dir
		}
	}
	start := time.Now()
	defer func() {
		if p := recover(); p != nil {
			a = Answer{Decision: Deny, Fault: Crash, Reason: fmt.Sprint("panic: ", p)}
		}
		if a.Took = time.Since(start); req.Timeout > 0 && a.Took >= req.Timeout {
			a.Fault, a.Reason = Timeout, "no answer within "+req.Timeout.String()
		}
	}()
	if b.Hosted && utf8.ValidString(q.Command) { // JSON carries nothing else
		return hosted(req, b.protocol(q)), nil
	}
	return answer(gate.Check(req)), nil
}

func (b Builtin) protocol(q Query) Protocol {
	protocols := b.Protocols
	if protocols == nil {
		protocols, _ = Protocols("") // only a name can be wrong
	}
	return cmp.Or(q.Protocol, protocols[crc32.ChecksumIEEE([]byte(q.Command))%uint32(len(protocols))])
}

func answer(v gate.Verdict) Answer {
	a := Answer{Decision: Decision(v.Decision.String()), Rule: v.Rule, Reason: v.Reason, Verdict: &v}
	if v.Rule == rules.Internal {
		a.Fault = Crash
	}
	return a
}

// hosted judges the command that gate/host finds in a payload, and takes the
// decision from its reply.
func hosted(req gate.Request, p Protocol) Answer {
	event, err := receive(req.Command, req.Dir, p)
	if err != nil {
		return answer(gate.Failure(err))
	}
	var v gate.Verdict
	if event.Kind == host.Shell {
		req.Command, req.Dir = event.Command, event.Dir
		v = gate.Check(req)
	}
	outcome := [...]host.Outcome{gate.Pass: host.Pass, gate.Ask: host.Ask, gate.Deny: host.Block}[v.Decision]
	reply := event.Reply(host.Answer{Outcome: outcome, Text: v.Reason})
	a, heard := answer(v), p.hear(reply.Code, reply.Stdout, reply.Stderr)
	if v.Decision == gate.Ask && !event.Asks() && heard.Decision == Deny {
		return a // a denial is the right way to say it to this host
	}
	a.Decision, a.Allow, a.Reason, a.Fault = heard.Decision, heard.Allow, heard.Reason, cmp.Or(heard.Fault, a.Fault)
	return a
}

// receive decodes a command's payload. gate/host reads a long payload in another
// way, so it also gets the same one padded.
func receive(command, dir string, p Protocol) (host.Event, error) {
	const padding = 8 << 10
	noEnv := func(string) string { return "" }
	payload := p.payload(command, session{dir: dir, project: dir}, "")
	event, err := host.Decode(payload, noEnv)
	if err != nil {
		return event, fmt.Errorf("in the payload of %s: %w", p.Title(), err)
	}
	if string(event.Host) != p.Host() {
		return event, fmt.Errorf("the payload of %s is taken for %s's", p.Title(), event.Host)
	}
	long, err := host.Decode(payload+strings.Repeat(" ", padding), noEnv)
	if err == nil && long != event {
		err = fmt.Errorf("in a long payload the command reads as %q", long.Command)
	}
	return event, err
}

// Forbidding returns the text of a policy with a forbid entry added for each command.
func Forbidding(policy []byte, commands []string) ([]byte, error) {
	if commands == nil {
		return policy, nil
	}
	file := map[string]any{}
	if err := toml.Unmarshal(bytes.TrimPrefix(policy, []byte("\ufeff")), &file); err != nil {
		return nil, err
	}
	entries, _ := file["forbid"].([]any)
	for _, command := range commands {
		entries = append(entries, map[string]any{"command": command})
	}
	file["forbid"] = entries
	return toml.Marshal(file)
}

// Close implements [Gate].
func (Builtin) Close() error { return nil }

// disk shows a query's files below root.
type disk struct {
	root string
	q    Query
}

func (d disk) ReadFile(name string) (string, bool) {
	for rel, text := range d.q.Files {
		if path.Join(d.root, rel) == path.Clean(name) {
			return text, true
		}
	}
	return "", false
}

func (d disk) IsDir(name string) bool {
	prefix := strings.TrimSuffix(path.Clean(name), "/") + "/"
	within := func(dir string) bool { return strings.HasPrefix(path.Join(d.root, dir)+"/", prefix) }
	for rel := range d.q.Files {
		if within(path.Dir(rel)) {
			return true
		}
	}
	return within(d.q.Dir) || slices.ContainsFunc(d.q.Dirs, within)
}
