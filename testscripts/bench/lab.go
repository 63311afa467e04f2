//go:build bench

package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A lab is a temporary directory in which rows make their inputs. It keeps the
// first error of a row's set-up, so that the set-up reads as a list of steps.
type lab struct {
	root, bin string
	env       []string
	files     int
	cleanUps  []func() error
	err       error
}

func newLab(bin string) (*lab, error) {
	root, err := os.MkdirTemp("", "shgate-bench-")
	l := &lab{root: root, bin: filepath.Join(root, "bin")}
	l.env = []string{
		"PATH=" + l.bin + string(filepath.ListSeparator) + os.Getenv("PATH"), "HOME=" + root, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Bench", "GIT_AUTHOR_EMAIL=bench@example.invalid",
		"GIT_COMMITTER_NAME=Bench", "GIT_COMMITTER_EMAIL=bench@example.invalid",
	}
	if err != nil {
		return l, err
	}
	for _, helper := range []string{"empty", "peak"} {
		out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", l.path(helper), "testscripts/bench/testdata/"+helper+".go").CombinedOutput()
		if err != nil {
			return l, fmt.Errorf("building the helpers, from the top of the checkout: %w\n%s", err, out)
		}
	}
	// How a file was written decides how many page faults it takes to start,
	// so the programs and their baseline are all copied alike.
	l.check(os.Mkdir(l.bin, 0o755))
	for _, file := range []string{bin + "/shgate", bin + "/shgate-mcp", bin + "/shgate-fuzz", bin + "/shgate-replay", l.path("empty")} {
		program, err := os.ReadFile(file)
		l.check(errors.Join(err, os.WriteFile(filepath.Join(l.bin, filepath.Base(file)), program, 0o755)))
	}
	if l.err == nil {
		l.reset()
	}
	return l, l.err
}

func (l *lab) close() { os.RemoveAll(l.root) }

// reset gives the next row an empty directory to work in.
func (l *lab) reset() {
	l.err = nil
	for _, cleanUp := range l.cleanUps {
		l.check(cleanUp())
	}
	l.cleanUps = nil
	l.check(errors.Join(os.RemoveAll(l.path("row")), os.MkdirAll(l.work(), 0o755)))
}

func (l *lab) check(err error) { l.err = cmp.Or(l.err, err) }

func (l *lab) path(name string) string { return filepath.Join(l.root, name) }

// work is where commands run.
func (l *lab) work() string { return l.path("row/work") }

// fresh returns a new name beside the work directory.
func (l *lab) fresh() string {
	l.files++
	return l.path("row/" + strconv.Itoa(l.files))
}

// input writes a new file, and returns its name.
func (l *lab) input(write func(io.Writer) error) string {
	name := l.fresh()
	f, err := os.Create(name)
	if err == nil {
		w := bufio.NewWriter(f)
		err = errors.Join(write(w), w.Flush(), f.Close())
	}
	l.check(err)
	return name
}

func (l *lab) text(text string) string {
	return l.input(func(w io.Writer) error { _, err := io.WriteString(w, text); return err })
}

// sh runs a step of a row's set-up.
func (l *lab) sh(script string, args ...string) {
	_, err := l.command(slices.Concat([]string{"sh", "-ec", script, "sh"}, args)...).time()
	l.check(err)
}

// A command is a whole process to time. By default it must exit with 0.
type command struct {
	lab    *lab
	argv   []string
	env    []string
	stdin  string
	status int
	output *regexp.Regexp // must match what it prints, if set
	lines  int            // how many it must print, if set
}

func (l *lab) command(argv ...string) *command {
	if strings.HasPrefix(argv[0], "shgate") {
		argv[0] = filepath.Join(l.bin, argv[0])
	}
	var err error
	argv[0], err = exec.LookPath(argv[0])
	l.check(err)
	return &command{lab: l, argv: argv, env: l.env, stdin: os.DevNull}
}

func (c *command) reading(file string) *command { c.stdin = file; return c }

func (c *command) printing(lines int) *command { c.lines = lines; return c }

func (c *command) with(env ...string) *command { c.env = slices.Concat(c.env, env); return c }

func (c *command) wanting(status int, output string) *command {
	c.status, c.output = status, regexp.MustCompile(output)
	return c
}

func (c *command) time() (time.Duration, error) { return c.run(c.argv, nil) }

// peak runs the command once more, and returns its peak memory in megabytes.
func (c *command) peak() (float64, error) {
	report, err := os.Create(c.lab.fresh())
	if err != nil {
		return 0, err
	}
	defer report.Close()
	if _, err := c.run(append([]string{c.lab.path("peak")}, c.argv...), report); err != nil {
		return 0, err
	}
	text, err1 := os.ReadFile(report.Name())
	bytes, err2 := strconv.ParseFloat(string(text), 64)
	return bytes / 1e6, errors.Join(err1, err2)
}

// run gives the process plain files, so that nothing else is timed with it.
func (c *command) run(argv []string, extra *os.File) (time.Duration, error) {
	stdin, err := os.Open(c.stdin)
	if err != nil {
		return 0, err
	}
	defer stdin.Close()
	out, err := os.CreateTemp(c.lab.root, "")
	if err != nil {
		return 0, err
	}
	defer os.Remove(out.Name())
	defer out.Close()

	start := time.Now()
	p, err := os.StartProcess(argv[0], argv, &os.ProcAttr{Dir: c.lab.work(), Env: c.env, Files: []*os.File{stdin, out, out, extra}})
	if err != nil {
		return 0, err
	}
	state, err1 := p.Wait()
	took := time.Since(start)

	printed, err2 := os.ReadFile(out.Name())
	if err := errors.Join(err1, err2); err != nil {
		return 0, err
	}
	lines := strings.Count(string(printed), "\n")
	if state.ExitCode() != c.status || c.output != nil && !c.output.Match(printed) || c.lines != 0 && lines != c.lines {
		return 0, fmt.Errorf("wrong answer from %.200q: %v, %d lines:\n%.2000s", c.argv, state, lines, printed)
	}
	return took, nil
}
