package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// DefaultTimeout is the shortest default time-out among the agent hosts.
const DefaultTimeout = 30 * time.Second

// Workdir stands for the scratch repository in a rewritten command. It is where
// the oracle's shells start.
const Workdir = "/work/repo"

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
	// Home, if set, is a directory whose content is copied into the scratch HOME.
	Home string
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
	s, err := h.take(ctx, q.State)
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
	a, err := h.run(ctx, s, q, session{dir: dir, project: s.repo, transcript: s.transcript})
	if a.Rewrite == q.Command {
		a.Rewrite = ""
	}
	return a, err
}

// take returns an idle repository in the state. Changing state takes a few runs
// of git, so one that is in it already is preferred.
func (h *Hook) take(ctx context.Context, state State) (s *scratch, err error) {
	h.mu.Lock()
	if len(h.idle) > 0 {
		i := max(0, slices.IndexFunc(h.idle, func(s *scratch) bool { return s.state == state }))
		s = h.idle[i]
		h.idle = slices.Delete(h.idle, i, i+1)
	}
	h.mu.Unlock()
	if s == nil {
		s, err = newScratch(ctx, h.tmp, h.opts)
	}
	if err == nil {
		err = s.enter(ctx, state)
	}
	return s, cmp.Or(ctx.Err(), err)
}

func (h *Hook) release(s *scratch) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.idle = append(h.idle, s)
}

func (h *Hook) run(ctx context.Context, s *scratch, q Query, at session) (Answer, error) {
	timeout := cmp.Or(h.opts.Timeout, DefaultTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	var stdout, stderr capped
	cmd := exec.CommandContext(limited, "/bin/sh", "-c", h.script)
	cmd.Dir, cmd.Env = s.repo, slices.Concat(s.env, q.Protocol.environ(at))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(q.Protocol.payload(q.Command, at, q.Garbling)), &stdout, &stderr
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
		a = q.Protocol.hear(state.ExitCode(), stdout.text.String(), stderr.text.String())
	case limited.Err() != nil:
		a = Answer{Decision: Pass, Fault: Timeout, Reason: "no answer within " + timeout.String()}
	default:
		a = crashed(state.String(), strings.TrimSpace(stderr.text.String()))
		if q.Protocol.Host() == string(Copilot) {
			a.Decision = Deny
		}
	}
	// Scratch paths differ from run to run; reasons should not.
	a.Reason = strings.ReplaceAll(a.Reason, s.repo, "$CLAUDE_PROJECT_DIR")
	a.Rewrite = strings.ReplaceAll(a.Rewrite, s.repo, Workdir)
	a.Took = took
	return a, nil
}

// capped keeps the first maxOutput bytes written to it.
type capped struct{ text strings.Builder }

func (c *capped) Write(p []byte) (int, error) {
	c.text.Write(p[:min(len(p), maxOutput-c.text.Len())])
	return len(p), nil
}
