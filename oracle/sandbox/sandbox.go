// Package sandbox runs programs, one job after another, in a long-lived
// confinement: bubblewrap, or where the caller allows it, Landlock. Nothing is
// ever run unconfined. Of this module it imports only oracle/stub.
//
// The first process in a sandbox is the supervisor, which is the calling
// program started again under another name. So a program that imports this
// package needs no other file at hand.
package sandbox

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/shgate/shgate/oracle/stub"
)

// Paths inside every sandbox; see [Sandbox.Path].
const (
	Dir    = "/work/repo"  // where a job starts by default
	Home   = "/home/agent" // $HOME
	Socket = "/run/host.sock"
)

// ErrUnavailable means that this machine offers no confinement.
var ErrUnavailable = errors.New("no sandbox")

// A Config says what a sandbox holds besides the system's shells, wrappers and
// text tools. Each name is a program on PATH, and hides the system's.
type Config struct {
	// Programs maps names to programs on the host.
	Programs map[string]string
	// Scripts maps names to the text of scripts.
	Scripts map[string]string
	// Stubs names the programs whose calls are recorded and not run. If git or
	// gh is among them, the real one cannot be reached by any path.
	Stubs []string
	// Logged names the programs whose calls are recorded and then run. One that
	// is not installed, or is among Stubs, is a stub.
	Logged []string
	// ToolsOnly leaves the system's other programs off PATH.
	ToolsOnly bool
	// Listen makes [Sandbox.Listener] accept connections to [Socket].
	Listen bool
	// AllowLandlock accepts Landlock's weaker guarantees where bubblewrap does not work.
	AllowLandlock bool
	Limits        Limits
}

// Limits bound each job, with all its children. Zero means the default.
type Limits struct {
	Time      time.Duration // default 10 s
	CPU       time.Duration // processor time, which load does not stretch; default none
	Output    int           // bytes printed and recorded; default 4 MiB
	Memory    int           // resident bytes; default 1 GiB
	Processes int           // default 128
}

// maxDisk bounds the files of a job.
const maxDisk = 128 << 20

func (l Limits) orDefault() Limits {
	l.Time = cmp.Or(l.Time, 10*time.Second)
	l.Output = cmp.Or(l.Output, 4<<20)
	l.Memory = cmp.Or(l.Memory, 1<<30)
	l.Processes = cmp.Or(l.Processes, 128)
	return l
}

// A Limit names one of [Limits].
type Limit string

// The limits that end a job.
const (
	Time      Limit = "time"
	Output    Limit = "output"
	Memory    Limit = "memory"
	Processes Limit = "processes"
)

// A Job is one program to run. Relative paths start at Dir.
type Job struct {
	// Program is a name from the sandbox's PATH, or a path. The default is Argv[0].
	Program string
	Argv    []string
	// Env adds to and overrides [Environ].
	Env []string
	// Dir is created if need be. The default is [Dir].
	Dir   string
	Stdin string
	Files []File
	Dirs  []string
	// Stubs names more stubs, which come last on PATH.
	Stubs   []string
	Replies []stub.Reply
	// Watch names the paths that [Result.Changed] is about.
	Watch []string
	// List names the directories that [Result.Listed] is about, by relative paths.
	List []string
	// Lap is text that a job of several parts prints after each. The limits on time
	// and processor time then start anew, at most Laps times.
	Lap  string
	Laps int
	// Keep keeps the files of the job before, which are otherwise wiped.
	Keep bool
}

// A File is laid out before a job starts.
type File struct {
	Path string
	Text string
	Exec bool
}

// MaxListed is how much of a file's text a [Result] holds.
const MaxListed = 4 << 10

// A Result is what a job did, up to the end of its last child.
type Result struct {
	// Status is the exit status, or 128 plus the signal that ended the program.
	Status         int
	Stdout, Stderr string
	Calls          []stub.Call
	// Changed holds the paths of [Job.Watch] that were made, written or removed.
	Changed []string
	// Listed holds the first few regular files below each of [Job.List], with up
	// to [MaxListed] bytes of each.
	Listed []File
	// Exceeded is the limit that ended the job, if one did.
	Exceeded Limit
}

// Environ returns the variables that every job starts with, besides PATH and PWD.
func Environ() []string { return environ("") }

// environ sets only the locale's character set. LANG would add nothing, and
// make each shell open a dozen more files.
func environ(root string) []string {
	return []string{
		"HOME=" + root + Home, "TMPDIR=" + root + "/tmp", "TMPPREFIX=" + root + "/tmp/zsh",
		"USER=agent", "SHELL=/bin/sh", "LC_CTYPE=C.UTF-8", "TERM=dumb",
	}
}

// settings is the first message to the supervisor.
type settings struct {
	Root     string   // prefix of all scratch paths; empty under bubblewrap
	Path     []string // the directories on PATH, the sandbox's own first
	StubDir  string   // holds the stub, and what it needs
	Logged   []string // the stubs that go on to run the real program
	Listen   bool     // bind descriptor 3 to Socket
	Readable []string // under Landlock, all that may be read outside Root
	Limits   Limits
}

// response is the supervisor's answer to the settings, and to each job.
type response struct {
	Result Result
	Err    string
}

// A supervisorError comes from inside, so confinement itself works.
type supervisorError string

func (e supervisorError) Error() string { return string(e) }

// A Sandbox runs one job at a time. It is not safe for concurrent use.
type Sandbox struct {
	root      string
	temp      string // the host's directory to remove at the end, if any
	cmd       *exec.Cmd
	stderr    strings.Builder
	requests  io.Closer
	encoder   *gob.Encoder
	decoder   *gob.Decoder
	listener  net.Listener
	isStopped bool
}

// Full reports whether the sandbox is bubblewrap's, and not Landlock's.
func (s *Sandbox) Full() bool { return s.root == "" }

// Path returns the name by which a job's own arguments and variables must
// refer to an absolute scratch path. Only under Landlock does it differ. The
// paths in a [Job] and in recorded calls need no such translation.
func (s *Sandbox) Path(name string) string { return s.root + name }

// Listener returns the listener on [Socket], or nil without [Config.Listen].
func (s *Sandbox) Listener() net.Listener { return s.listener }

// Run runs a job and waits for all its children. Cancelling ctx stops the
// sandbox for good.
func (s *Sandbox) Run(ctx context.Context, job Job) (Result, error) {
	return s.exchange(ctx, &job)
}

func (s *Sandbox) exchange(ctx context.Context, request any) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	defer context.AfterFunc(ctx, func() { s.requests.Close() })()
	var r response
	err := s.encoder.Encode(request)
	if err == nil {
		err = s.decoder.Decode(&r)
	}
	switch {
	case err != nil:
		s.stop()
		return Result{}, cmp.Or(ctx.Err(), fmt.Errorf("the sandbox stopped: %s", cmp.Or(strings.TrimSpace(s.stderr.String()), err.Error())))
	case r.Err != "":
		return Result{}, supervisorError(r.Err)
	}
	return r.Result, nil
}

// Stopped reports whether the sandbox can run no more jobs.
func (s *Sandbox) Stopped() bool { return s.isStopped }

// stop ends the supervisor, which ends the job when its input closes.
func (s *Sandbox) stop() {
	if s.isStopped || s.cmd == nil {
		return
	}
	s.isStopped = true
	s.requests.Close()
	_ = s.cmd.Wait() // what went wrong, if anything, is in s.stderr
}

// Close ends every process in the sandbox and removes its files.
func (s *Sandbox) Close() error {
	s.stop()
	if s.listener != nil {
		s.listener.Close()
	}
	return removeAll(s.temp)
}

// removeAll is [os.RemoveAll], also for directories that a job made unwritable.
func removeAll(name string) error {
	if os.RemoveAll(name) == nil {
		return nil
	}
	_ = os.Chmod(name, 0o700) // if this fails, so does the removal
	entries, _ := os.ReadDir(name)
	for _, entry := range entries {
		if err := removeAll(name + "/" + entry.Name()); err != nil {
			return err
		}
	}
	return os.Remove(name)
}
