// Package realtool runs the real git against scratch remotes with logging
// hooks, and the real gh against a mock GitHub, and reports what they did.
// Everything runs in oracle/sandbox. It imports nothing of gate.
package realtool

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/shgate/shgate/oracle/sandbox"
)

//go:embed lab.sh
var labScript string

//go:embed starts.sh
var startsScript string

const (
	root = "/work/lab"
	// probeScript logs how it was run, for commands that git or gh start.
	probeScript = `#!/bin/sh
echo "probe $(printf '<%s>' "$@") with $(git config probe.value)" >>"$LAB_LOG"
`
	// sshScript stands in for ssh, and serves GitHub's repository from the lab's origin.
	sshScript = `#!/bin/sh
eval "request=\${$#}"
exec "${request%% *}" "${LAB_LOG%/log}/case/origin.git"
`
)

// A Start is a state that the lab can be put in. In each, the work tree is on
// branch topic, beside the branches main and side and the tag v1. The remotes
// origin and fork have those branches and one called old; the remote github is
// acme/widgets on the mock.
type Start string

// The states.
const (
	Clean    Start = "clean"    // every push is a fast-forward
	Dirty    Start = "dirty"    // and staged.txt, modified.txt and new.txt are changed
	Diverged Start = "diverged" // no push of a branch is a fast-forward
	Stale    Start = "stale"    // and the remotes' commits were never fetched
)

// The states that have [Work] to lose. Each is built when it is first used.
const (
	Tidy     Start = "tidy"     // ignored files, two stashes, a worktree ../linked and a stale origin/gone
	Busy     Start = "busy"     // and staged, changed and untracked files, and a repository nest
	Nested   Start = "nested"   // changes here and in the submodule called module
	Detached Start = "detached" // HEAD is a commit that no ref has
	Merging  Start = "merging"  // a merge with the branch rival has stopped, and its conflict is settled
	Picking  Start = "picking"  // the same for git cherry-pick
	Applying Start = "applying" // for git am
	Rebasing Start = "rebasing" // for git rebase
	Hosted   Start = "hosted"   // git reaches the only remote, github, whose branch feature has diverged
)

// StartsWithWork returns the states that have [Work].
func StartsWithWork() []Start {
	return []Start{Tidy, Busy, Nested, Detached, Merging, Picking, Applying, Rebasing, Hosted}
}

// ErrLimit is the error, wrapped, for a call that the sandbox cut short. The lab
// works again after a [Lab.Reset].
var ErrLimit = errors.New("a call in the lab went past the limit")

// MirrorRef is a local ref that only a mirror push sends.
const MirrorRef = "refs/unlisted/marker"

// A Lab is a sandbox with a repository in it. It is not for concurrent use.
type Lab struct {
	// GitHub answers gh. Its fields may be changed between calls.
	GitHub *GitHub

	box    *sandbox.Sandbox
	server *http.Server
	hasGH  bool
	built  []Start // of those with work
}

// Options configure a [Lab].
type Options struct {
	// GH is the gh to run. The default is the one on PATH; without one, the lab
	// has only git.
	GH string
}

// Open starts a lab. Call [Lab.Reset] before the first call.
func Open(ctx context.Context, opts Options) (*Lab, error) {
	cfg := sandbox.Config{Scripts: map[string]string{"probe": probeScript, "lab-ssh": sshScript}, Listen: true, AllowLandlock: true}
	cfg.Limits = sandbox.Limits{Time: time.Minute, CPU: 10 * time.Second} // load stretches only the first
	if opts.GH == "" {
		opts.GH, _ = exec.LookPath("gh")
	}
	if opts.GH != "" {
		cfg.Programs = map[string]string{"gh": opts.GH}
	}
	box, err := sandbox.Open(ctx, cfg)
	if err != nil {
		return nil, err
	}
	l := &Lab{GitHub: NewGitHub(), box: box, hasGH: opts.GH != ""}
	l.server = &http.Server{Handler: l.GitHub, ReadHeaderTimeout: time.Minute}
	go l.server.Serve(box.Listener()) //nolint:errcheck // it ends with Close
	job := sandbox.Job{Argv: []string{"sh", "-c", labScript, "sh", box.Path(sandbox.Socket)}, Dirs: []string{root}}
	if _, err := l.output(ctx, job, root); err != nil {
		return nil, errors.Join(fmt.Errorf("building the lab: %w", err), l.Close())
	}
	return l, nil
}

// Close ends the sandbox and the mock.
func (l *Lab) Close() error {
	_ = l.server.Close() // the sandbox owns the listener
	return l.box.Close()
}

// HasGH reports whether the lab has a gh to run.
func (l *Lab) HasGH() bool { return l.hasGH }

// WorkTree returns the directory in which calls start, as they see it.
func (l *Lab) WorkTree() string { return l.box.Path(root + "/case/work") }

// Reset puts the lab in a state, with some more files in its work tree.
func (l *Lab) Reset(ctx context.Context, start Start, files map[string]string) error {
	if slices.Contains(StartsWithWork(), start) && !slices.Contains(l.built, start) {
		job := sandbox.Job{Argv: []string{"sh", "-c", startsScript, "sh", string(start)}, Keep: true}
		if _, err := l.output(ctx, job, root); err != nil {
			return fmt.Errorf("building the state %s: %w", start, err)
		}
		l.built = append(l.built, start)
	}
	const script = `rm -rf case && cp -a "$1" case && : >log && shift &&
		while [ $# -gt 0 ]; do printf %s "$2" >"case/work/$1" && shift 2 || exit; done`
	argv := []string{"sh", "-c", script, "sh", string(start)}
	for name, text := range files {
		argv = append(argv, name, text)
	}
	_, err := l.output(ctx, sandbox.Job{Argv: argv, Keep: true}, root)
	return err
}

// A Call is one run of a program in the lab.
type Call struct {
	Argv  []string
	Env   []string
	Stdin string
}

// A Result is what a call did.
type Result struct {
	Status         int
	Stdout, Stderr string
	Hooks          []string // the local hooks that ran
	Updates        []Update // what the remotes received
	Probes         []string // one line for each run of the program probe
	Events         []Event  // what GitHub was asked to do
	TouchedPR      bool     // it was asked to change a pull request in any way
}

// An Update is a change to a ref of a remote. An id is "" where there is no ref.
type Update struct{ Remote, Ref, Old, New string }

// Run makes a call in the work tree.
func (l *Lab) Run(ctx context.Context, c Call) (Result, error) {
	const (
		separator = "\n-- log --\n"
		script    = `: >"$LAB_LOG"; "$@"; status=$?; printf %s '` + separator + `'
			while IFS= read -r line; do printf '%s\n' "$line"; done <"$LAB_LOG"; exit $status`
	)
	if c.Argv[0] == "gh" { // it opens a pull request only from a branch that tracks GitHub's
		c.Env = append([]string{"GIT_CONFIG_PARAMETERS='branch.topic.remote=github'"}, c.Env...)
	}
	job := sandbox.Job{Argv: append([]string{"sh", "-c", script, "sh"}, c.Argv...), Env: c.Env, Stdin: c.Stdin, Keep: true}
	ran, err := l.run(ctx, job, root+"/case/work")
	if err != nil {
		return Result{}, err
	}
	stdout, log, _ := strings.Cut(ran.Stdout, separator)
	r := Result{Status: ran.Status, Stdout: stdout, Stderr: ran.Stderr, Events: l.GitHub.TakeEvents()}
	r.TouchedPR = l.GitHub.touched.Swap(false)
	for line := range strings.Lines(log) {
		switch kind, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); kind {
		case "hook":
			r.Hooks = append(r.Hooks, rest)
		case "probe":
			r.Probes = append(r.Probes, rest)
		case "update":
			f := strings.Fields(rest)
			r.Updates = append(r.Updates, Update{strings.TrimSuffix(f[0], ".git"), f[3], objectID(f[1]), objectID(f[2])})
		}
	}
	return r, nil
}

func objectID(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// Output returns what a program prints in the work tree. It must succeed.
func (l *Lab) Output(ctx context.Context, argv ...string) (string, error) {
	return l.output(ctx, sandbox.Job{Argv: argv, Keep: true}, root+"/case/work")
}

func (l *Lab) output(ctx context.Context, job sandbox.Job, dir string) (string, error) {
	r, err := l.run(ctx, job, dir)
	if err == nil && r.Status != 0 {
		err = fmt.Errorf("%s: exit status %d: %s", job.Argv[0], r.Status, strings.TrimSpace(r.Stderr))
	}
	return r.Stdout, err
}

func (l *Lab) run(ctx context.Context, job sandbox.Job, dir string) (sandbox.Result, error) {
	lab := l.box.Path(root)
	job.Dir = dir
	job.Env = append([]string{
		"LAB_LOG=" + path.Join(lab, "log"),
		"GIT_CONFIG_GLOBAL=" + path.Join(lab, "case/home/gitconfig"), "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true",
		"GIT_AUTHOR_DATE=2021-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2021-01-01T00:00:00Z", // the same call makes the same commits
		"GIT_SSH_COMMAND=lab-ssh", "GIT_SSH_VARIANT=simple", // which connects to nothing
		"GIT_ALLOW_PROTOCOL=file:ssh", "GOGC=off", "GOMAXPROCS=1", // gh is over before it would collect
		"GH_CONFIG_DIR=" + path.Join(lab, "case/home/gh"), "GH_TOKEN=mock", "GH_BROWSER=true",
		"GH_NO_UPDATE_NOTIFIER=1", "DO_NOT_TRACK=1", "XDG_CACHE_HOME=" + path.Join(lab, "case/home"),
	}, job.Env...)
	r, err := l.box.Run(ctx, job)
	if err == nil && r.Exceeded != "" {
		err = fmt.Errorf("%w on %s", ErrLimit, r.Exceeded)
	}
	return r, err
}
