//go:build bench

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/testscripts/mutants/probe"
)

// A hunter runs campaigns on the faults of one build.
type hunter struct {
	options
	dir     string
	workers int

	mu sync.Mutex
	// unplanted holds the findings that the gate shows with no fault on. They
	// catch nothing, and later campaigns move past them.
	unplanted result.Known
}

type outcome struct {
	caught  bool
	reached bool
	after   time.Duration
	by      string
}

func (o outcome) String() string {
	switch {
	case o.caught:
		return fmt.Sprintf("caught after %4.1f s: %s", o.after.Seconds(), quote.Line(quote.Clip(o.by, 70)))
	case o.reached:
		return "SURVIVED"
	}
	return "SURVIVED, and the condition never held"
}

// control runs the first campaign with no fault on, so that its findings end no other.
func (h *hunter) control(ctx context.Context) error {
	out := h.dir + "/control"
	if h.scenarios {
		status, output, err := h.run(ctx, nil, "scenarios", "--seed", strconv.FormatUint(h.seed, 10), "--time", (2 * h.time).String(),
			"--baseline", h.dir+"/scenarios.json", "--update-baseline", "--out", out+"-scenarios")
		if err != nil || status != 0 {
			return errors.Join(err, fmt.Errorf("the scenarios fail with no fault on:\n%s", output))
		}
	}
	status, output, err := h.run(ctx, nil, "--seed", strconv.FormatUint(h.seed, 10), "--time", h.time.String(), "--out", out)
	if err != nil || status == 0 {
		return err
	}
	r, err := result.Load(out)
	if err != nil || status != 1 {
		return fmt.Errorf("the campaign fails with no fault on:\n%s", output)
	}
	h.unplanted = h.unplanted.With(r)
	fmt.Printf("With no fault on there are %d findings, which catch nothing\n", len(r.Findings))
	return nil
}

func (h *hunter) hunt(ctx context.Context, s site) (o outcome, err error) {
	dir := filepath.Join(h.dir, "fault-"+strconv.Itoa(s.number))
	if err := os.Mkdir(dir, 0o777); err != nil {
		return o, err
	}
	env := []string{probe.FaultVariable + "=" + strconv.Itoa(s.number), probe.ReachedVariable + "=" + dir + "/reached"}
	start := time.Now()
	o.by, err = h.campaign(ctx, dir, env, h.seed, h.time, "--fail-fast")
	// A finding that is not the fault's has ended the campaign. Each new start would
	// spend time on the first pass, so the second campaign goes on to the end.
	if left := h.time - time.Since(start); o.by == "" && err == nil && left > h.time/10 {
		o.by, err = h.campaign(ctx, dir, env, h.seed+1, left)
	}
	if o.by == "" && err == nil && h.scenarios {
		o.by, err = h.scenario(ctx, dir, env)
	}
	_, missing := os.Stat(dir + "/reached")
	o.caught, o.reached, o.after = o.by != "", missing == nil, time.Since(start)
	return o, err
}

// campaign runs one, and describes the first finding of which the fault is the cause.
func (h *hunter) campaign(ctx context.Context, dir string, env []string, seed uint64, left time.Duration, flags ...string) (by string, err error) {
	known, err := fuzz.KnownDifferences()
	if err != nil {
		return "", err
	}
	h.mu.Lock()
	known = slices.Concat(known, h.unplanted)
	h.mu.Unlock()
	if err := known.Save(dir + "/known.txt"); err != nil {
		return "", err
	}
	out := dir + "/" + strconv.FormatUint(seed, 10)
	status, output, err := h.run(ctx, env, append(flags, "--known", dir+"/known.txt", "--seed", strconv.FormatUint(seed, 10),
		"--time", left.String(), "--workers", strconv.Itoa(h.workers), "--out", out)...)
	if err != nil || status == 0 {
		return "", err
	}
	by, unplanted, err := h.blame(ctx, out, output)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.unplanted = append(h.unplanted, unplanted...)
	return by, err
}

// died reports whether Go's runtime ended a program, as on endless recursion.
func died(output []byte) bool {
	return bytes.Contains(output, []byte("fatal error: ")) || bytes.Contains(output, []byte("\ngoroutine "))
}

// scenario runs the second campaign. Its hook runs in a sandbox, to which the
// fault is passed on.
func (h *hunter) scenario(ctx context.Context, dir string, env []string) (by string, err error) {
	out := dir + "/scenarios"
	status, output, err := h.run(ctx, append(env, "SHGATE_FUZZ_ENV="+env[0]), "scenarios", "--fail-fast", "--baseline", h.dir+"/scenarios.json",
		"--seed", strconv.FormatUint(h.seed, 10), "--time", h.time.String(), "--workers", strconv.Itoa(h.workers), "--out", out)
	if err != nil || status == 0 {
		return "", err
	}
	by, _, err = h.blame(ctx, out, output)
	return by, err
}

// blame describes the first finding in a report that goes away with the fault
// off, and returns those before it.
func (h *hunter) blame(ctx context.Context, out string, output []byte) (by string, unplanted []result.Finding, err error) {
	if died(output) {
		return "the gate brings the program down", nil, nil
	}
	r, err := result.Load(out)
	if err != nil || len(r.Findings) == 0 {
		return "", nil, fmt.Errorf("the campaign failed:\n%s", output)
	}
	for _, f := range r.Findings {
		status, output, err := h.run(ctx, nil, "test", filepath.Join(out, f.Script))
		switch {
		case err != nil:
			return "", nil, err
		case status == 0:
			return check(f) + ": " + f.Command, unplanted, nil
		case status != 1:
			return "", nil, fmt.Errorf("the rerun failed:\n%s", output)
		}
		unplanted = append(unplanted, f.Forms()...)
	}
	return "", unplanted, nil
}

// check names the check that made a finding.
func check(f result.Finding) string {
	switch {
	case f.MaxWork > 0:
		return "recorded work"
	case f.Claim != "" || f.NoClaim != "":
		return "recorded answer"
	}
	return string(f.Kind)
}

// run runs the planted shgate-fuzz, and returns its exit status.
func (h *hunter) run(ctx context.Context, env []string, args ...string) (status int, output []byte, err error) {
	// A fault may make the gate take memory without end.
	const limited = `ulimit -d 4000000; exec "$@"`
	cmd := exec.CommandContext(ctx, "sh", append([]string{"-c", limited, "sh", h.dir + "/shgate-fuzz"}, args...)...)
	cmd.Env = append(append(os.Environ(), "PATH="+h.dir+":"+os.Getenv("PATH"), probe.FaultVariable+"="), env...)
	output, err = cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), output, ctx.Err()
	}
	return 0, output, err
}
