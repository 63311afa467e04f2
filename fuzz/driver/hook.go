package driver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

// DefaultTimeout is the shortest default time-out among the agent hosts.
const DefaultTimeout = 30 * time.Second

// maxOutput bounds what is kept of each output stream of a hook. A denial may
// quote a command of 1 MiB, escaped.
const maxOutput = 8 << 20

// HookOptions describe a gate that is a program.
type HookOptions struct {
	// Command is shell text, as in a host's settings. Relative paths in it may
	// name files of the current directory.
	Command string
	// Repo, if set, is a repository whose clone the hook runs in.
	Repo string
	// Timeout ends a run of the hook; zero is [DefaultTimeout].
	Timeout time.Duration
}

// A Hook runs a program once per question, in a scratch repository with a
// scratch HOME. Concurrent questions get a repository each.
type Hook struct {
	opts   HookOptions
	script string // opts.Command with its paths anchored
	tmp    string

	mu   sync.Mutex
	idle []*scratch
}

// NewHook prepares to run a hook. The caller must call [Hook.Close].
func NewHook(ctx context.Context, opts HookOptions) (*Hook, error) {
	if strings.TrimSpace(opts.Command) == "" {
		return nil, errors.New("the gate's command is empty")
	}
	tmp, err := os.MkdirTemp("", "shgate-hook-")
	if err != nil {
		return nil, err
	}
	h := &Hook{opts: opts, tmp: tmp}
	s, err := newScratch(ctx, tmp, opts)
	if err == nil {
		h.idle = append(h.idle, s)
		h.script, err = anchor(opts.Command, s.repo)
	}
	if err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

// Close implements [Gate].
func (h *Hook) Close() error { return os.RemoveAll(h.tmp) }

// Ask implements [Gate].
func (h *Hook) Ask(ctx context.Context, q Query) (Answer, error) {
	return h.AskGarbled(ctx, q, func(payload []byte) []byte { return payload })
}

// AskGarbled is [Hook.Ask] with a payload that garble has rewritten.
func (h *Hook) AskGarbled(ctx context.Context, q Query, garble func(payload []byte) []byte) (Answer, error) {
	s, err := h.take(ctx)
	if err != nil {
		return Answer{}, err
	}
	defer h.release(s)
	undo, err := s.lay(q)
	defer undo()
	if err != nil {
		return Answer{}, err
	}
	dir := filepath.Join(s.repo, q.Dir)
	if filepath.IsAbs(q.Dir) {
		dir = s.home // it is outside the repository too, and exists on this machine
	}
	return h.run(ctx, s, garble(encode(q.Command, dir, s.transcript)))
}

func (h *Hook) take(ctx context.Context) (*scratch, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if n := len(h.idle); n > 0 {
		s := h.idle[n-1]
		h.idle = h.idle[:n-1]
		return s, nil
	}
	return newScratch(ctx, h.tmp, h.opts)
}

func (h *Hook) release(s *scratch) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.idle = append(h.idle, s)
}

func (h *Hook) run(ctx context.Context, s *scratch, stdin []byte) (Answer, error) {
	timeout := cmp.Or(h.opts.Timeout, DefaultTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	var stdout, stderr capped
	cmd := exec.CommandContext(limited, "/bin/sh", "-c", h.script)
	cmd.Dir, cmd.Env = s.repo, s.env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(stdin), &stdout, &stderr
	// A group of its own keeps Ctrl-C from reaching the hook, where it would
	// look like a crash, and lets the hook's children be ended with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 200 * time.Millisecond

	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	if cmd.ProcessState == nil {
		return Answer{}, cmp.Or(ctx.Err(), fmt.Errorf("starting the gate: %w", err))
	}
	_ = cmd.Cancel() // fails if no child is left

	var a Answer
	switch state := cmd.ProcessState; {
	case ctx.Err() != nil:
		return Answer{}, ctx.Err()
	case state.Exited():
		a = interpret(state.ExitCode(), stdout.text.String(), stderr.text.String())
	case limited.Err() != nil:
		a = Answer{Decision: Pass, Fault: Timeout, Reason: "no answer within " + timeout.String()}
	default:
		a = crashed(state.String(), strings.TrimSpace(stderr.text.String()))
	}
	// Scratch paths differ from run to run; reasons should not.
	a.Reason = strings.ReplaceAll(a.Reason, s.repo, "$CLAUDE_PROJECT_DIR")
	a.Took = took
	return a, nil
}

// capped keeps the first maxOutput bytes written to it.
type capped struct{ text strings.Builder }

func (c *capped) Write(p []byte) (int, error) {
	c.text.Write(p[:min(len(p), maxOutput-c.text.Len())])
	return len(p), nil
}
