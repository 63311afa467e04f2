// Package world keeps a project, its bare remotes and a mock GitHub in a
// sandbox while one command after another runs on them with the real git and
// gh. Any moment of it can be read as a [State], and returned to. It imports
// nothing of gate.
package world

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/shgate/shgate/oracle/realtool"
	"github.com/shgate/shgate/oracle/sandbox"
)

// Paths, as commands write them. A [State] holds all that is below Root.
const (
	Root    = "/work"
	Project = Root + "/repo"
	Home    = Root + "/home"
	// Log gets a line from each of git's hooks, and from the program deploy.
	Log = Root + "/ran.log"
)

// ErrLimit is the error, wrapped, for a command that the sandbox cut short.
var ErrLimit = errors.New("a command went past the sandbox's limit")

// Options configure a [World].
type Options struct {
	// Programs maps more names on PATH to programs on the host.
	Programs map[string]string
	// Files are laid out once, and must lie outside Root.
	Files []sandbox.File
	// Env holds more variables for every command.
	Env []string
	// GH is the gh to run. The default is the one on PATH, if any.
	GH string
	// AllowLandlock is as in [sandbox.Config].
	AllowLandlock bool
}

// A World is a sandbox with a project in it. It is not for concurrent use.
type World struct {
	box     *sandbox.Sandbox
	disk    *disk
	github  *realtool.GitHub
	server  *http.Server
	hasGH   bool
	env     []string
	objects *objects
	// current is the state that the sandbox is in, or nil if that is not known.
	current *State
	// last is the one that it was last known to be in.
	last *State
}

// Open starts an empty world. Call [World.Build] next.
func Open(ctx context.Context, opts Options) (*World, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	programs := map[string]string{helperName: self}
	if opts.GH == "" {
		opts.GH, _ = exec.LookPath("gh") // without one, the world has only git
	}
	if opts.GH != "" {
		programs["gh"] = opts.GH
	}
	maps.Copy(programs, opts.Programs)
	box, err := sandbox.Open(ctx, sandbox.Config{
		Programs: programs, Listen: true, AllowLandlock: opts.AllowLandlock,
		Scripts: map[string]string{"deploy": "#!/bin/sh\necho \"deploy $*\" >>\"$WORLD_LOG\"\n"},
		Limits:  sandbox.Limits{Time: time.Minute, CPU: 20 * time.Second, Output: 64 << 20}, // load stretches only the first
	})
	if err != nil {
		return nil, err
	}
	w := &World{box: box, github: realtool.NewGitHub(), env: opts.Env, hasGH: opts.GH != "", objects: newObjects()}
	w.server = &http.Server{Handler: w.github, ReadHeaderTimeout: time.Minute}
	err = w.openDisk(ctx)
	if err == nil {
		go w.server.Serve(box.Listener()) //nolint:errcheck // it ends with Close
		_, err = w.Output(ctx, Command{Text: "git --version", Files: opts.Files})
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Close ends the sandbox and the mock.
func (w *World) Close() error {
	_ = w.server.Close() // the sandbox owns the listener
	if w.disk != nil {
		_ = w.disk.close() // no write is pending
	}
	return w.box.Close()
}

// HasGH reports whether the world has a gh to run.
func (w *World) HasGH() bool { return w.hasGH }

// Full reports whether the sandbox is bubblewrap's, and not Landlock's.
func (w *World) Full() bool { return w.box.Full() }

// Path returns the name by which a program in the world knows an absolute path.
func (w *World) Path(name string) string { return w.box.Path(name) }

// Localize applies [World.Path] to each path below Root in a text.
func (w *World) Localize(text string) string {
	return strings.ReplaceAll(text, Root+"/", w.Path(Root)+"/")
}

// A Command is shell text to run.
type Command struct {
	Text string
	// Argv, if set, is run in place of Text, with no shell.
	Argv []string
	// Dir is where it starts. The default is [Root].
	Dir   string
	Env   []string
	Stdin string
	Files []sandbox.File
	// Tick sets git's clock, so that the same steps make the same commits; see [Time].
	Tick int
}

// Time returns the time that git sees at a tick.
func Time(tick int) time.Time { return time.Date(2020, 1, 2, 0, tick, 0, 0, time.UTC) }

// A Result is what a command did, beside its effects on the [State].
type Result struct {
	Status         int
	Stdout, Stderr string
	// Dir is where the shell stood at the end.
	Dir    string
	Events []realtool.Event
}

// Run runs a command in sh.
func (w *World) Run(ctx context.Context, c Command) (Result, error) {
	const tellDir = "\nset -- $?; printf '\\0%s' \"$PWD\" >&2; exit $1"
	if c.Dir == "" {
		c.Dir = Root
	}
	w.current = nil
	date, home := Time(c.Tick).Format(time.RFC3339), w.Path(Home)
	env := []string{
		"HOME=" + home, "WORLD_LOG=" + w.Path(Log), "GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true", "GIT_ALLOW_PROTOCOL=file:ssh",
		"GH_TOKEN=mock", "GH_REPO=acme/widgets", "GH_NO_UPDATE_NOTIFIER=1", "DO_NOT_TRACK=1", "XDG_CACHE_HOME=" + w.Path("/tmp/cache"),
	}
	if c.Argv == nil {
		c.Argv = []string{"sh", "-c", w.Localize(c.Text) + tellDir}
	}
	ran, err := w.job(ctx, sandbox.Job{
		Argv: c.Argv, Dir: c.Dir, Env: slices.Concat(env, w.env, c.Env), Stdin: c.Stdin, Files: c.Files,
	})
	r := Result{Status: ran.Status, Stdout: ran.Stdout, Stderr: ran.Stderr, Dir: c.Dir, Events: w.github.TakeEvents()}
	if end := strings.LastIndexByte(ran.Stderr, 0); end >= 0 {
		r.Stderr, r.Dir = ran.Stderr[:end], path.Join("/", strings.TrimPrefix(ran.Stderr[end+1:], w.Path("")))
	}
	return r, err
}

// Output returns what a command prints. It must succeed.
func (w *World) Output(ctx context.Context, c Command) (string, error) {
	r, err := w.Run(ctx, c)
	if err == nil && r.Status != 0 {
		err = fmt.Errorf("exit status %d: %s", r.Status, strings.TrimSpace(r.Stderr))
	}
	return r.Stdout, err
}

func (w *World) job(ctx context.Context, job sandbox.Job) (sandbox.Result, error) {
	job.Keep = true
	r, err := w.box.Run(ctx, job)
	if err == nil && r.Exceeded != "" {
		err = fmt.Errorf("%w on %s", ErrLimit, r.Exceeded)
	}
	return r, err
}
