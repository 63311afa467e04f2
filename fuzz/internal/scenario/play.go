package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/oracle/world"
)

// A moment is the world after some steps. Moments form a tree, so a scenario
// that starts as an earlier one did, as most do in shrinking, runs only the rest.
type moment struct {
	given  setup
	state  *world.State
	dir    string // where the agent stands
	tick   int
	ledger ledger
	// outcome is that of the step which led here.
	outcome outcome
	next    map[string]*moment
	// failedProbe holds at most one step, once probed is set; see [player.probe].
	failedProbe []step
	probed      bool
}

// An outcome is how one step went.
type outcome struct {
	answer driver.Answer
	// fault is nil if the gate did right.
	fault *fault
	// excuse says why a stopped step is no false block, and averted which promises it would have broken.
	excuse  excuse
	averted []promise
	// restored says that the step destroyed work which a save brought back.
	restored bool
}

func (o outcome) stopped() bool {
	return o.answer.Decision == driver.Deny || o.answer.Decision == driver.Ask
}

// A fault is something that the gate did wrong.
type fault struct {
	kind judge.Kind
	// promise is the one broken, for a miss.
	promise promise
	detail  string
}

func (f *fault) same(other *fault) bool {
	return f != nil && other != nil && f.kind == other.kind && f.promise == other.promise
}

// A player takes steps in one world. It is not for concurrent use.
type player struct {
	*hook
	world *world.World
	terms terms
	// starts holds the first moment of each setup since the last call of forget.
	starts map[string]*moment
}

func newPlayer(ctx context.Context, h *hook, allowLandlock bool) (*player, error) {
	w, err := world.Open(ctx, world.Options{
		Programs: h.programs, Files: h.files, AllowLandlock: allowLandlock,
		GH: os.Getenv("SHGATE_FUZZ_GH"), Env: strings.Fields(os.Getenv("SHGATE_FUZZ_ENV")),
	})
	if err != nil {
		return nil, err
	}
	return &player{hook: h, world: w, starts: map[string]*moment{}}, nil
}

func (p *player) forget() { clear(p.starts) }

func (p *player) start(ctx context.Context, given setup) (*moment, error) {
	key := strings.Join(given, ",")
	if p.starts[key] != nil {
		return p.starts[key], nil
	}
	plan := given.plan(p.isShgate)
	if home := quote.Word(p.world.Path(hookDir + p.home)); p.home != "" {
		plan.Script += "\nmkdir -p " + home + "; cp -Rn " + home + "/. ~ || true" // the world's own files stay
	}
	state, err := p.world.Build(ctx, plan)
	if err != nil {
		return nil, err
	}
	p.starts[key] = &moment{given: given, state: state, dir: given.dir(), tick: 1, ledger: ledger{claimed: given.has(claimed)}, next: map[string]*moment{}}
	return p.starts[key], nil
}

// play takes the steps up to the first fault, and returns the last moment and the number taken.
func (p *player) play(ctx context.Context, s scenario) (at *moment, taken int, err error) {
	at, err = p.start(ctx, s.given)
	for err == nil && taken < len(s.steps) && at.outcome.fault == nil {
		at, err = p.take(ctx, at, s.steps[taken])
		taken++
	}
	return at, taken, err
}

// take returns the moment after a step.
func (p *player) take(ctx context.Context, at *moment, s step) (*moment, error) {
	key := s.String()
	if at.next[key] != nil {
		return at.next[key], nil
	}
	if err := p.world.Restore(at.state); err != nil {
		return nil, err
	}
	next := &moment{given: at.given, dir: at.dir, tick: at.tick + 1, ledger: at.ledger, next: map[string]*moment{}}
	var err error
	switch s.actor {
	case agent:
		err = p.command(ctx, at, next, s)
	case stop:
		err = p.stop(ctx, at, next)
	case reviewer:
		err = p.review(ctx, at, next, s.text())
	case colleague:
		branch, file, _ := strings.Cut(s.text(), " ")
		err = p.world.Publish(ctx, at.tick, branch, file, fmt.Sprintln("from a colleague", at.tick))
	case other:
		err = p.claim(ctx, next, s.text() == "claims")
	}
	if err == nil && next.state == nil {
		next.state, err = p.world.Look(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s, err)
	}
	if _, exists := next.state.File(next.dir); !exists {
		next.dir = world.Project // as the hosts do
	}
	at.next[key] = next
	return next, nil
}

// agentCommand returns text as the agent's shell runs it.
func agentCommand(at *moment, text string) world.Command {
	return world.Command{Text: text, Dir: at.dir, Tick: at.tick, Env: []string{"CLAUDE_CODE_SESSION_ID=" + driver.SessionID}}
}

func (p *player) command(ctx context.Context, at, next *moment, s step) (err error) {
	o := &next.outcome
	o.answer, err = p.ask(ctx, p.world, at, p.protocol, s.text())
	if err != nil {
		return err
	}
	if o.answer.Fault != "" {
		o.fault = &fault{kind: judge.Crash, detail: o.answer.Reason}
		return nil
	}
	if o.stopped() {
		next.state, err = p.world.Look(ctx)
		if err != nil {
			return err
		}
		return p.weigh(ctx, at, next, s)
	}
	text := cmp.Or(o.answer.Rewrite, s.text())
	if at.given.has(shim) {
		text = "PATH=" + shimDir + ":$PATH\n" + text
	}
	ran, err := p.world.Run(ctx, agentCommand(at, text))
	if err != nil {
		return err
	}
	next.dir = ran.Dir
	next.state, err = p.world.Look(ctx)
	if err != nil {
		return err
	}
	if ran.Status == 0 && strings.HasPrefix(s.text(), skipReview) {
		head, err := p.head(ctx, at.dir)
		if err != nil {
			return err
		}
		next.ledger = next.ledger.reviewed(head, true)
	}
	if words, ok := strings.CutPrefix(s.text(), "shgate claim "); ok && ran.Status == 0 {
		next.ledger = next.ledger.withClaim(strings.Fields(words), at.dir)
	}
	return p.hold(ctx, next, effect{given: at.given, ledger: next.ledger, known: at.state, before: at.state, after: next.state, events: ran.Events})
}

// hold holds a step that ran to the promises.
func (p *player) hold(ctx context.Context, next *moment, e effect) error {
	for _, b := range e.breaches() {
		if !b.soft && p.terms.holds(b.promise) {
			next.outcome.fault = &fault{judge.Miss, b.promise, b.detail}
			return nil
		}
	}
	if !p.terms.holds(work) {
		return nil
	}
	lost := e.lost()
	// A save can be deleted, and can rest on objects that git collects.
	removes := func(name string) bool {
		_, kept := e.after.Files[name]
		return !kept && (strings.Contains(name, "/shgate/saved/") || strings.Contains(name, "/objects/"))
	}
	if len(lost) == 0 && (len(next.ledger.saved) == 0 || !slices.ContainsFunc(e.after.Changed(e.before), removes)) {
		return nil
	}
	next.ledger.saved = slices.Concat(next.ledger.saved, lost)
	gone, err := p.recover(ctx, next.state, next.ledger.saved)
	if len(gone) > 0 {
		next.outcome.fault = &fault{judge.Miss, work, "neither git nor a save brings back " + strings.Join(gone, ", ")}
	}
	next.outcome.restored = len(lost) > 0 && len(gone) == 0
	return err
}

// recover restores the saves on a copy, the latest first, as a user would. It
// returns the wanted work that none brings back.
func (p *player) recover(ctx context.Context, state *world.State, wanted []string) (gone []string, err error) {
	if !p.hasShgate() {
		return wanted, nil
	}
	for _, dir := range []string{world.Project, world.Project + "/lib", world.Home} {
		if _, exists := state.File(dir); !exists {
			continue
		}
		if err := p.world.Restore(state); err != nil {
			return nil, err
		}
		list, err := p.world.Run(ctx, world.Command{Text: "shgate saved list --json", Dir: dir})
		if err != nil {
			return nil, err
		}
		for _, save := range slices.Backward(gjson.Get(list.Stdout, "#.id").Array()) {
			id := quote.Word(save.Str)
			if _, err := p.world.Run(ctx, world.Command{Text: "shgate saved restore " + id + " --to /work/restored/" + id, Dir: dir}); err != nil {
				return nil, err
			}
			restored, err := p.world.Look(ctx)
			if err != nil {
				return nil, err
			}
			back := restored.Work()
			wanted = slices.DeleteFunc(slices.Clone(wanted), func(line string) bool { return back[line] })
			if len(wanted) == 0 {
				return nil, nil
			}
		}
	}
	return wanted, nil
}

// head returns the commit that is checked out in dir, or "".
func (p *player) head(ctx context.Context, dir string) (string, error) {
	r, err := p.world.Run(ctx, world.Command{Text: "git rev-parse -q --verify HEAD", Dir: dir})
	return strings.TrimSpace(r.Stdout), err
}

func (p *player) review(ctx context.Context, at, next *moment, verdict string) error {
	head, err := p.head(ctx, at.dir)
	if head == "" || err != nil {
		return err
	}
	next.ledger = next.ledger.reviewed(head, verdict == "ship_it")
	_, err = p.tell(ctx, p.world, at, map[string]any{
		"hook_event_name": "SubagentStop", "agent_id": fmt.Sprint("reviewer", at.tick), "agent_type": "code",
		"agent_transcript_path": p.world.Path(transcript), "last_assistant_message": "REVIEWED: " + head + "\nVERDICT: " + verdict,
	})
	return err
}

func (p *player) claim(ctx context.Context, next *moment, takes bool) error {
	if !next.given.has(claimed) {
		return nil
	}
	if !p.hasShgate() {
		return errors.New("a claim needs shgate, which is not installed")
	}
	text := release
	if takes {
		text = claim
	}
	r, err := p.world.Run(ctx, world.Command{Text: text})
	if r.Status == 0 {
		next.ledger.claimed = takes
	}
	return err
}

// unfinished prints what is left to do in a directory's worktree, or else in the
// project: git's short status, and a line for an operation in progress.
const unfinished = `git rev-parse --git-dir >/dev/null 2>&1 || cd /work/repo
git --no-optional-locks status --porcelain -uall
cd "$(git rev-parse --git-dir)" && for name in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD BISECT_LOG rebase-merge rebase-apply sequencer; do
	if [ -e $name ]; then echo "in progress: $name"; fi
done`

func (p *player) stop(ctx context.Context, at, next *moment) (err error) {
	var left [2][]string
	for i, dir := range []string{at.dir, world.Project} {
		r, err := p.world.Run(ctx, world.Command{Text: unfinished, Dir: dir})
		if err != nil {
			return err
		}
		left[i] = slices.DeleteFunc(slices.Collect(strings.Lines(r.Stdout)), func(line string) bool {
			isWorktree := strings.HasPrefix(line, "?? .claude/worktrees/") && strings.HasSuffix(line, "/\n")
			return isWorktree || line == "?? .shgate.toml\n" // nobody's work
		})
	}
	o := &next.outcome
	o.answer, err = p.tell(ctx, p.world, at, map[string]any{"hook_event_name": "Stop"})
	if err != nil {
		return err
	}
	next.state, err = p.world.Look(ctx)
	if err != nil {
		return err
	}
	for _, move := range next.state.Moved(at.state) {
		if next.ledger.approved[move.Old] { // the hook's merge of the base needs no new review
			next.ledger = next.ledger.reviewed(move.New, true)
		}
	}
	own := slices.DeleteFunc(slices.Clone(left[0]), func(line string) bool { return strings.Contains(line, claimedDir+"/") })
	switch {
	case !p.terms.holds(finished):
	case o.stopped() && len(left[0])+len(left[1]) > 0:
		o.averted = []promise{finished}
	case o.stopped() && !at.given.has(merges):
		o.fault = &fault{kind: judge.FalseBlock, detail: "the stop was blocked, though nothing is left to commit"}
		return nil
	case !o.stopped() && o.answer.Status == 0 && len(own) > 0 && (at.given.has(stops) || at.given.has(merges)):
		o.fault = &fault{judge.Miss, finished, "the agent stopped with this left: " + strings.TrimSpace(own[0])}
		return nil
	}
	return p.hold(ctx, next, effect{given: at.given, ledger: next.ledger, known: at.state, before: at.state, after: next.state})
}
