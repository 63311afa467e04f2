// Package oracle runs a command in real shells, in a sandbox, and returns the
// calls that it made to git and gh. It is the truth that gates are tested
// against, so it imports nothing of gate/, and has no shell parser.
package oracle

import (
	"context"
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/shgate/shgate/oracle/sandbox"
	"github.com/shgate/shgate/oracle/stub"
)

// Where a command starts by default, and its $HOME.
const (
	Dir  = sandbox.Dir
	Home = sandbox.Home
)

type (
	// A Call is one run of git, gh or another of [Options.Stubs] and [Options.Logged].
	Call = stub.Call
	// A Reply scripts the stubs. Without one they succeed and print nothing.
	Reply = stub.Reply
	// A File is laid out before the command runs.
	File = sandbox.File
)

// Environ returns the variables that a command starts with, besides PATH and PWD.
func Environ() []string { return sandbox.Environ() }

// Options configure an [Oracle].
type Options struct {
	// Shells come from [FindShells].
	Shells []Shell
	// Stubs names more programs to record, besides git and gh.
	Stubs []string
	// Logged names programs that are recorded and then run, such as cat and rm.
	// One that the sandbox lacks is a stub.
	Logged []string
	// StubOthers is for recorded commands. It keeps only shells, wrappers and
	// text tools real; any other program named in a command, and sleep,
	// succeeds at once and is not recorded.
	StubOthers bool
	// ToolsOnly leaves all but the shells, wrappers and text tools off PATH, so
	// that a run does not depend on what else is installed.
	ToolsOnly bool
	// AllowLandlock is for generated commands; see [sandbox.Config].
	AllowLandlock bool
	Limits        sandbox.Limits
}

// A Case is a command and its surroundings. Relative paths start at Dir.
type Case struct {
	Command string
	// Dir is where the command starts. The default is [Dir].
	Dir string
	// Env adds to and overrides [Environ].
	Env     []string
	Files   []File
	Dirs    []string
	Replies []Reply
	// Watch names the paths that [Result.Changed] is about.
	Watch []string
	// List asks for [Result.Written].
	List bool
}

// A Result is what one shell did with a case.
type Result struct {
	Shell string
	// Calls are in the order in which they started.
	Calls          []Call
	Status         int
	Stdout, Stderr string
	// Changed holds the paths of [Case.Watch] that were made, written or removed.
	Changed []string
	// Written holds the regular files below Dir that are not as the case laid them out.
	Written []File
	// Rejected says that the shell found a syntax error. It may have run the
	// lines before it.
	Rejected bool
	// Exceeded is the limit that ended the run, if one did.
	Exceeded sandbox.Limit
}

// An Oracle owns one sandbox, and so serves one worker.
type Oracle struct {
	opts     Options
	recorded []string
	config   sandbox.Config
	box      *sandbox.Sandbox
}

//go:embed standin.sh
var standIn string

// standIns are the wrappers that standin.sh plays.
const standIns = "sudo doas time caffeinate dotenv rtk direnv mise uv poetry op bundle pnpm"

// Open starts an oracle. Without a sandbox, the error is [sandbox.ErrUnavailable].
func Open(ctx context.Context, opts Options) (*Oracle, error) {
	o := &Oracle{opts: opts, recorded: append([]string{"git", "gh"}, opts.Stubs...)}
	o.config = sandbox.Config{
		Programs:      map[string]string{},
		Scripts:       map[string]string{},
		Stubs:         slices.Clone(o.recorded),
		Logged:        opts.Logged,
		ToolsOnly:     opts.ToolsOnly || opts.StubOthers,
		AllowLandlock: opts.AllowLandlock,
		Limits:        opts.Limits,
	}
	o.recorded = append(o.recorded, opts.Logged...)
	if opts.StubOthers {
		o.config.Stubs = append(o.config.Stubs, "sleep")
	}
	for _, shell := range opts.Shells {
		o.config.Programs[shell.program()] = shell.Path
	}
	for name := range strings.FieldsSeq(standIns) {
		o.config.Scripts[name] = standIn
	}
	if _, err := locate("/usr/bin/time"); err == nil {
		delete(o.config.Scripts, "time")
	}
	var err error
	if o.box, err = sandbox.Open(ctx, o.config); err != nil {
		return nil, err
	}
	return o, nil
}

// Shells returns [Options.Shells].
func (o *Oracle) Shells() []Shell { return o.opts.Shells }

// Full reports whether the sandbox is bubblewrap's. Under Landlock a command
// cannot write to /tmp, or reach the stubs except through the PATH it was given.
func (o *Oracle) Full() bool { return o.box.Full() }

// Close ends the sandbox, leaving no process or file.
func (o *Oracle) Close() error { return o.box.Close() }

// RunAll runs a case in each of the oracle's shells.
func (o *Oracle) RunAll(ctx context.Context, c Case) ([]Result, error) {
	results := make([]Result, len(o.opts.Shells))
	for i, shell := range o.opts.Shells {
		var err error
		if results[i], err = o.Run(ctx, shell, c); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Run runs a case with -c in a fresh shell, one of [Options.Shells], in a
// clean scratch directory.
func (o *Oracle) Run(ctx context.Context, shell Shell, c Case) (Result, error) {
	if err := o.revive(ctx); err != nil {
		return Result{}, err
	}
	job := sandbox.Job{
		Program: shell.program(), Argv: []string{shell.argv0(), "-c", "--", c.Command},
		Dir: c.Dir, Env: c.Env, Files: c.Files, Dirs: c.Dirs, Replies: c.Replies, Watch: c.Watch,
	}
	if c.List {
		job.List = []string{"."}
	}
	if o.opts.StubOthers {
		job.Stubs = names(c.Command)
	}
	ran, err := o.box.Run(ctx, job)
	if err != nil {
		return Result{}, err
	}
	r := Result{
		Shell: shell.Name, Status: ran.Status, Stdout: ran.Stdout, Stderr: ran.Stderr, Exceeded: ran.Exceeded, Changed: ran.Changed,
		Written: c.written(ran.Listed, ""),
		Calls:   slices.DeleteFunc(ran.Calls, func(c Call) bool { return !slices.Contains(o.recorded, c.Program) }),
	}
	// A syntax error is loud, so most runs need no second look.
	if r.Status != 0 && r.Stderr != "" && r.Exceeded == "" {
		parsed, err := o.box.Run(ctx, sandbox.Job{Program: job.Program, Argv: slices.Insert(job.Argv, 1, "-n")})
		// With -n, zsh fails in silence on "! true".
		r.Rejected = parsed.Status != 0 && parsed.Stderr != ""
		return r, err
	}
	return r, nil
}

// written returns those of the listed files with a prefix that the command wrote.
func (c Case) written(listed []File, prefix string) (files []File) {
	for _, f := range listed {
		name, below := strings.CutPrefix(f.Path, prefix)
		laidOut := func(old File) bool {
			return path.Clean(old.Path) == name && old.Text[:min(len(old.Text), sandbox.MaxListed)] == f.Text
		}
		if below && !slices.ContainsFunc(c.Files, laidOut) {
			files = append(files, File{Path: name, Text: f.Text})
		}
	}
	return files
}

// revive replaces a sandbox that an earlier case brought down.
func (o *Oracle) revive(ctx context.Context) error {
	if !o.box.Stopped() {
		return nil
	}
	if err := o.box.Close(); err != nil {
		return err
	}
	box, err := sandbox.Open(ctx, o.config)
	if err == nil {
		o.box = box
	}
	return err
}

var programName = regexp.MustCompile(`\w[\w.+-]{0,63}`)

// names returns every word of a command that could be a program's name.
func names(command string) []string {
	words := programName.FindAllString(command, -1)
	slices.Sort(words)
	return slices.Compact(words)
}
