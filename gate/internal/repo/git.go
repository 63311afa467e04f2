package repo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/shgate/shgate/gate/config"
)

// queryTimeout bounds one query, well within the time that hosts give a hook.
const queryTimeout = 15 * time.Second

// A Command is one run of git or gh.
type Command struct {
	// Args starts with the subcommand. Text from users must follow "--" or
	// "--end-of-options", or go in Stdin.
	Args  []string
	Stdin string
	// Env is added to the environment.
	Env []string
	// AtTop runs it at the top of the work tree, and not in [Repo.Dir].
	AtTop bool
	// ReadsFiles marks a query that compares files with the index, for which
	// git would run the filters in the repository's configuration.
	ReadsFiles bool
	// Timeout is 15 s if it is zero.
	Timeout time.Duration
}

// An ExitError is a run that ended with a status other than 0.
type ExitError struct {
	Command string // such as "git diff"
	Code    int
	Stderr  string
}

func (e *ExitError) Error() string {
	return e.Command + ": " + cmp.Or(e.Stderr, fmt.Sprint("exit status ", e.Code))
}

// Exited reports whether err is an [ExitError] with the given status.
func Exited(err error, code int) bool {
	exit, ok := errors.AsType[*ExitError](err)
	return ok && exit.Code == code
}

// Git runs a [Repo.Query] and returns its output without the last newline.
func (r *Repo) Git(args ...string) (string, error) {
	out, err := r.Query(Command{Args: args})
	return strings.TrimSuffix(out, "\n"), err
}

// Query asks the real git, and returns its output even if it fails. Git takes
// no optional lock, uses no network and runs no hook, monitor or filter of the
// repository's. For diffs use the plumbing, which runs no external driver.
func (r *Repo) Query(c Command) (string, error) {
	options := []string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "log.showSignature=false"}
	if c.ReadsFiles {
		stored, err := r.storedConfig()
		if err != nil {
			return "", err
		}
		for _, filter := range stored.filters {
			options = append(options, "-c", filter+".clean=", "-c", filter+".process=", "-c", filter+".required=false")
		}
	}
	c.Env = append(slices.Clip(c.Env), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	return r.finder.runGit(r.dirFor(c), r.env, options, c)
}

// Change runs the real git as the user would, hooks and network included.
func (r *Repo) Change(c Command) (string, error) {
	if r.finder.ReadOnly {
		return "", ErrReadOnly
	}
	return r.finder.runGit(r.dirFor(c), r.env, nil, c)
}

// GH runs the real gh.
func (r *Repo) GH(c Command) (string, error) {
	gh, err := RealProgram("gh", r.finder.Env)
	if err != nil {
		return "", err
	}
	c.Env = append(slices.Clip(c.Env), "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "GH_FORCE_TTY=", "CLICOLOR_FORCE=0")
	return r.finder.run(gh, r.dirFor(c), r.env, nil, c)
}

func (r *Repo) dirFor(c Command) string {
	if c.AtTop {
		return r.Top()
	}
	return r.Dir
}

func (f *Finder) runGit(dir string, env config.Env, options []string, c Command) (string, error) {
	git, err := f.git()
	if err != nil {
		return "", err
	}
	return f.run(git, dir, env, options, c)
}

func (f *Finder) run(program, dir string, env config.Env, options []string, c Command) (string, error) {
	timeout := cmp.Or(c.Timeout, queryTimeout)
	if !f.Deadline.IsZero() {
		timeout = min(timeout, time.Until(f.Deadline))
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, slices.Concat(options, c.Args)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = slices.Concat(env, c.Env, []string{"LC_ALL=C", "GIT_TERMINAL_PROMPT=0"})
	if c.Stdin != "" {
		cmd.Stdin = strings.NewReader(c.Stdin)
	}
	// In a session of its own it cannot prompt, and its children end with it.
	// SIGTERM lets git remove its lock files.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = time.Second

	err := cmd.Run()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) { // a daemon, such as ssh's, kept the pipe
		return stdout.String(), nil
	}
	name := program[strings.LastIndexByte(program, '/')+1:] + " " + c.Args[0]
	if ctx.Err() != nil {
		return "", fmt.Errorf("%s did not answer in time: %w", name, ctx.Err())
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return stdout.String(), &ExitError{name, exit.ExitCode(), strings.TrimSpace(stderr.String())}
	}
	return "", fmt.Errorf("%s: %w", name, err)
}

// Fields splits the output of a -z option.
func Fields(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
