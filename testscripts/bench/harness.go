//go:build bench

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/sandbox"
	"github.com/shgate/shgate/oracle/stub"
	"github.com/shgate/shgate/replay/synthetic"
)

var harnessRows = []row{
	{"oracle/2-calls", oracleRow(1), goal{must: 3, aim: 5, faster: true}},
	{"oracle/40-calls", oracleRow(20), goal{faster: true}},
	{"campaign/pace", paceRow, goal{must: 3, faster: true}},
	{"campaign/1000", campaignRow(1000, 100), goal{}},
	{"oracle/preview", previewRow, goal{must: 5, faster: true}},
	{"shrink", shrinkRow, goal{}},
	{"replay/gate", replayRow(200_000, 20_000), goal{must: 12, rate: 50_000}},
	{"replay/read", readRow(10_000), goal{must: 5, faster: true}},
	{"replay/2GB", hugeRow, goal{must: 12, megabytes: 200}},
}

// A job is a probe that runs in this process.
type job func() error

func (j job) time() (time.Duration, error) {
	start := time.Now()
	err := j()
	return time.Since(start), err
}

// oracleRow runs a line with two git calls, repeated, in every shell, with a
// worker on each core.
func oracleRow(repeats int) func(*lab) comparison {
	return func(l *lab) comparison {
		const runsEach = 20
		text, calls := fill(oracleLine, repeats*len(oracleLine)), 2*repeats
		shells, _, err := oracle.FindShells(nil)
		l.check(err)
		oracles := make([]*oracle.Oracle, runtime.NumCPU())
		for i := range oracles {
			if oracles[i], err = oracle.Open(context.Background(), oracle.Options{Shells: shells}); err != nil {
				l.check(err)
				return comparison{}
			}
			l.cleanUps = append(l.cleanUps, oracles[i].Close)
		}
		confinement := l.confinement()

		everyWorker := func(run func(worker int, shell oracle.Shell) (int, error)) job {
			return func() error {
				var workers errgroup.Group
				for worker := range oracles {
					workers.Go(func() error {
						for i := range runsEach {
							if got, err := run(worker, shells[i%len(shells)]); err != nil || got != calls {
								return errors.Join(err, fmt.Errorf("%d calls, want %d", got, calls))
							}
						}
						return nil
					})
				}
				return workers.Wait()
			}
		}
		return comparison{
			subject: everyWorker(func(worker int, shell oracle.Shell) (int, error) {
				r, err := oracles[worker].Run(context.Background(), shell, oracle.Case{Command: text})
				return len(r.Calls), err
			}),
			baseline: everyWorker(func(_ int, shell oracle.Shell) (int, error) { return inNewSandbox(confinement, shell, text) }),
			against:  "a new sandbox",
			items:    runsEach * len(oracles),
		}
	}
}

const oracleLine = "cd /tmp && git add . && git push origin topic\n"

// confinement returns bubblewrap's arguments for the oracle's guarantees, with
// the fewest mounts that give them. The stub is a one-line script for the same
// shell as the oracle's.
func (l *lab) confinement() []string {
	script := l.text("#!" + stub.FindShell() + "\necho \"$PWD $*\"\n")
	l.check(os.Chmod(script, 0o755))
	args := strings.Fields(`--unshare-all --unshare-user --new-session --die-with-parent --cap-drop ALL --uid 1000 --gid 1000 --hostname sandbox
		--size 134217728 --tmpfs / --proc /proc --dev /dev --remount-ro /dev
		--ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 --symlink usr/bin /bin --ro-bind-try /etc/ld.so.cache /etc/ld.so.cache`)
	for _, file := range []string{"/usr/bin/git", "/usr/bin/gh", "/usr/local/bin/git", "/usr/local/bin/gh"} {
		if _, err := os.Stat(file); err == nil {
			args = append(args, "--ro-bind", script, file)
		}
	}
	for _, dir := range []string{"/usr/lib/git-core", "/usr/libexec/git-core"} {
		if _, err := os.Stat(dir); err == nil {
			args = append(args, "--tmpfs", dir, "--remount-ro", dir)
		}
	}
	return append(args, "--dir", "/tmp", "--dir", oracle.Home, "--dir", oracle.Dir, "--chdir", oracle.Dir)
}

// inNewSandbox is the oracle's baseline: one bubblewrap, with no supervisor. It
// returns the number of calls.
func inNewSandbox(confinement []string, shell oracle.Shell, text string) (int, error) {
	cmd := exec.Command("bwrap", slices.Concat(confinement, []string{shell.Path, "-c", text})...)
	cmd.Env = append(oracle.Environ(), "PATH=/usr/bin")
	out, err := cmd.Output()
	return bytes.Count(out, []byte("\n")), err
}

func campaignRow(cases, fewer int) func(*lab) comparison {
	return func(l *lab) comparison {
		s, err := sandbox.Open(context.Background(), sandbox.Config{AllowLandlock: true})
		l.check(err)
		if err == nil {
			l.check(s.Close())
		}
		campaign := func(n int) *command {
			return l.command("sh", "-c", findingsOrNone, "sh", "shgate-fuzz", "--seed", "1", "--cases", strconv.Itoa(n), "--out", l.fresh()).wanting(0, `(?m)^[\d,]+ cases`)
		}
		return comparison{subject: campaign(cases), baseline: campaign(fewer), against: fmt.Sprint(fewer, " cases"), items: cases}
	}
}

// findingsOrNone runs a campaign, which has done its job if it exits 0 or 1.
const findingsOrNone = `"$@" || [ $? = 1 ]`

// paceRelease is the release whose pace a campaign is compared with.
const paceRelease = "15ff292"

// paceRow compares default campaigns by the time that they take for 1,000 cases.
// It builds the older release from the repository's history.
func paceRow(l *lab) comparison {
	old := l.fresh()
	build := exec.Command("sh", "-ec", `mkdir -p "$1"; git archive "$0" | tar -x -C "$1"; cd "$1"; go build -buildvcs=false ./fuzz/cmd/shgate-fuzz`, paceRelease, old)
	if out, err := build.CombinedOutput(); err != nil {
		l.check(fmt.Errorf("building release %s: %w\n%s", paceRelease, err, out))
	}
	campaign := func(program string) pace {
		out := l.fresh()
		return pace{l.command("sh", "-c", findingsOrNone, "sh", program, "--seed", "1", "--out", out), out}
	}
	return comparison{subject: campaign("shgate-fuzz"), baseline: campaign(old + "/shgate-fuzz"), against: "release " + paceRelease, items: 1000}
}

// A pace is a campaign of fixed length, and the directory of its report.
type pace struct {
	campaign *command
	out      string
}

func (p pace) time() (time.Duration, error) {
	took, err := p.campaign.time()
	if err != nil {
		return 0, err
	}
	r, err := result.Load(p.out)
	if err != nil {
		return 0, err
	}
	return took * 1000 / time.Duration(max(r.Cases, 1)), nil
}

// previewRow previews the line with 40 calls in every shell, on one core.
func previewRow(l *lab) comparison {
	const count, calls = 20, 40
	text := fill(oracleLine, calls/2*len(oracleLine))
	shells, _, err := oracle.FindShells(nil)
	l.check(err)
	o, err := oracle.Open(context.Background(), oracle.Options{Shells: shells})
	if err != nil {
		l.check(err)
		return comparison{}
	}
	l.cleanUps = append(l.cleanUps, o.Close)
	confinement := l.confinement()
	preview := func() error {
		previews, err := o.Preview(context.Background(), shells, slices.Repeat([]oracle.Case{{Command: text}}, count), nil)
		for _, r := range slices.Concat(previews...) {
			if len(r.Calls) != calls {
				return fmt.Errorf("%d calls, want %d", len(r.Calls), calls)
			}
		}
		return err
	}
	oneByOne := func() error {
		for _, shell := range slices.Repeat(shells, count) {
			if got, err := inNewSandbox(confinement, shell, text); err != nil || got != calls {
				return errors.Join(err, fmt.Errorf("%d calls, want %d", got, calls))
			}
		}
		return nil
	}
	return comparison{subject: job(preview), baseline: job(oneByOne), against: "a new sandbox", items: count * len(shells)}
}

// shrinkRow shrinks cases of the grammar for as long as they keep a default value.
func shrinkRow(*lab) comparison {
	const cases = 50
	live := func(c *gen.Case) bool { return strings.Contains(c.Text, ":-") }
	each := func(do func(*gen.Case) *gen.Case) job {
		return func() error {
			for n, found := 0, 0; found < cases; n++ {
				if c := gen.Draw(gen.Grammar(), 1, n); live(c) {
					found++
					if !live(do(c)) {
						return fmt.Errorf("case %d lost its default", n)
					}
				}
			}
			return nil
		}
	}
	return comparison{
		subject:  each(func(c *gen.Case) *gen.Case { return gen.Minimize(c, live) }),
		baseline: each(func(c *gen.Case) *gen.Case { return c }),
		against:  "generating them",
		items:    cases,
	}
}

// replay replays a made-up transcript through the built-in gate.
func (l *lab) replay(write func(io.Writer, int) error, commands int) *command {
	file := l.input(func(w io.Writer) error { return write(w, commands) })
	// Its count of commands, with or without commas.
	count := strings.Join(strings.Split(strconv.Itoa(commands), ""), ",?")
	return l.command("shgate-replay", "--out", l.fresh(), file).wanting(0, `\b`+count+` commands`)
}

func replayRow(commands, fewer int) func(*lab) comparison {
	return func(l *lab) comparison {
		return comparison{
			subject: l.replay(synthetic.Plain, commands), baseline: l.replay(synthetic.Plain, fewer),
			against: fmt.Sprint(fewer, " commands"), items: commands,
		}
	}
}

func readRow(commands int) func(*lab) comparison {
	return func(l *lab) comparison {
		file := l.input(func(w io.Writer) error { return synthetic.Claude(w, commands) })
		return comparison{
			subject:  l.command("shgate-replay", "--list", file).printing(commands),
			baseline: l.command("jq", "-c", synthetic.JQ, file).printing(commands),
			against:  "jq", items: commands,
		}
	}
}

// hugeRow replays 2 GB of transcript, which it writes to the temporary directory.
func hugeRow(l *lab) comparison {
	const sample = 1000
	var b bytes.Buffer
	l.check(synthetic.Claude(&b, sample))
	tenth := 200e6*sample/max(b.Len(), 1) + 1
	return comparison{
		subject: l.replay(synthetic.Claude, 10*tenth), baseline: l.replay(synthetic.Claude, tenth),
		against: "200 MB", items: 10 * tenth,
	}
}
