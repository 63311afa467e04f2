// Package agent is the host oracle. It runs a real agent host against a scripted
// model, so that a test can see whether a hook is called and obeyed. Host and
// model share a bubblewrap sandbox that has only loopback and an empty
// environment. It imports nothing of this module.
package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A Session is one run of a host, from its prompt to its exit.
type Session struct {
	Host string // one of [Hosts]
	// Script is what the model does; see [parseScript].
	Script string
	// Args and Env add to those that run the host headless.
	Args, Env []string
	// Tools is the folder that .ci/hosts-install filled.
	Tools string
	// Work is the only folder that outlives the run. It holds Home and Dir.
	Work, Home, Dir string
	// Path is the start of PATH. Its folders can be read in the sandbox.
	Path []string
	// Keys, if there are any, are typed into a terminal that the host then runs in.
	Keys    []Key
	Timeout time.Duration
}

// A Key is text that the user types once the terminal has shown After.
type Key struct{ After, Text string }

// A Result is what the model and the user saw of a session.
type Result struct {
	Turns    []Turn
	Output   string // the host's own
	Status   int
	TimedOut bool
}

// A Turn is what the host told the model in answer to one step.
type Turn struct {
	Agent string // "main", or the name of a subagent's script
	Step  int    // from 1; past the script's end the model only says "done"
	Heard string
}

// InsideName is the name under which the calling program must run [Inside].
const InsideName = "inside-sandbox"

// Run runs a session. Inside is a program that calls [Inside].
func Run(ctx context.Context, inside string, s Session) (Result, error) {
	var result Result
	args, err := s.bubblewrap()
	if err != nil {
		return result, err
	}
	request, err := json.Marshal(s)
	if err != nil {
		return result, err
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "bwrap", append(args, "--ro-bind", inside, "/"+InsideName, "/"+InsideName)...)
	cmd.Env, cmd.Stdin, cmd.Stderr = []string{}, bytes.NewReader(request), &stderr
	out, err := cmd.Output()
	if err != nil {
		return result, fmt.Errorf("%w: %s", err, stderr.String())
	}
	return result, json.Unmarshal(out, &result)
}

// bubblewrap returns the options that lay out the sandbox. The sandbox of
// package sandbox does not fit: hosts need hundreds of megabytes and a terminal,
// and the test looks at the same files before and after.
func (s Session) bubblewrap() ([]string, error) {
	args := []string{
		"--unshare-all", "--unshare-user", "--die-with-parent", "--new-session", "--cap-drop", "ALL",
		"--uid", "1000", "--gid", "1000", "--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp",
	}
	for _, dir := range []string{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/ssl/certs"} {
		if target, err := os.Readlink(dir); err == nil {
			args = append(args, "--symlink", target, dir)
		} else {
			args = append(args, "--ro-bind-try", dir, dir)
		}
	}
	for _, dir := range append([]string{s.Tools}, s.Path...) {
		args = append(args, "--ro-bind-try", dir, dir)
	}
	args = append(args, "--bind", s.Work, s.Work)
	for name, text := range map[string]string{
		"passwd": "agent:x:1000:1000::" + s.Home + ":/bin/bash\n",
		"group":  "agent:x:1000:\n",
		"hosts":  "127.0.0.1 localhost sandbox\n",
	} {
		file := filepath.Join(s.Work, ".etc", name)
		if err := writeFile(file, text); err != nil {
			return nil, err
		}
		args = append(args, "--ro-bind", file, "/etc/"+name)
	}
	return args, nil
}

func writeFile(name, text string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, []byte(text), 0o644)
}

// address is the model's. It can be fixed, since each sandbox has its own loopback.
const address = "127.0.0.1:8420"

// Inside is the first process in the sandbox. It reads a session from stdin,
// and prints the result.
func Inside() {
	var s Session
	err := json.NewDecoder(os.Stdin).Decode(&s)
	var result Result
	if err == nil {
		result, err = s.run()
	}
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(result)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func (s Session) run() (Result, error) {
	h, err := findHost(s.Host)
	if err != nil {
		return Result{}, err
	}
	m, err := newModel(h, s.Script)
	if err != nil {
		return Result{}, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return Result{}, err
	}
	go http.Serve(listener, m) //nolint:errcheck // it serves until the sandbox ends

	ctx, cancel := context.WithTimeout(context.Background(), s.Timeout)
	defer cancel()
	args := h.headless
	if len(s.Keys) > 0 {
		args = h.interactive
	}
	args = append(append(args, prompt(mainAgent)), s.Args...)
	cmd := exec.CommandContext(ctx, filepath.Join(s.Tools, "bin", s.Host), args...)
	path := strings.Join(append(s.Path, filepath.Join(s.Tools, "bin"), "/usr/local/bin", "/usr/bin", "/bin"), ":")
	cmd.Env = append(append([]string{
		"PATH=" + path, "HOME=" + s.Home, "PWD=" + s.Dir, "USER=agent", "SHELL=/bin/bash", "LANG=C.UTF-8", "TERM=xterm",
	}, h.env...), s.Env...)
	cmd.Dir, cmd.WaitDelay = s.Dir, time.Second

	var output []byte
	if len(s.Keys) > 0 {
		output, err = runInTerminal(cmd, s.Keys, m.finished)
	} else {
		output, err = cmd.CombinedOutput()
	}
	if cmd.ProcessState == nil {
		return Result{}, err
	}
	turns, err := m.result()
	if err != nil {
		err = fmt.Errorf("%w\n%+v\n%s", err, turns, output)
	}
	return Result{turns, string(output), cmd.ProcessState.ExitCode(), errors.Is(ctx.Err(), context.DeadlineExceeded)}, err
}
