package argv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/oracle/realtool"
)

var errRefused = errors.New("the real tool refused the case")

// An observation is what the real tool did with a case.
type observation struct {
	realtool.Result
	facts facts
	// blind names the kinds of fact that this case cannot show.
	blind         []string
	before, after snapshot
	// refused says that the tool failed, where another version might not.
	refused bool
}

// A snapshot holds those parts of the lab's state that a case compares.
type snapshot struct {
	realtool.State
	realtool.Work
	Config action.Config
}

// idle starts the digest of a call that was refused or did nothing.
const idle = "idle-"

// digest is the same for observations of the same behaviour.
func (o observation) digest() string {
	sum := digest(o.Status == 0, o.facts, o.Updates, o.after.digest())
	if o.refused || len(o.facts) == 0 && o.before.digest() == o.after.digest() {
		return idle + sum
	}
	return sum
}

func (s snapshot) digest() string { return digest(s.State, s.Work, settingsThatMatter(s.Config)) }

// known holds what has been found out about the lab before a case's calls.
type known struct {
	state   *realtool.State
	work    *realtool.Work
	answers map[string]realtool.Result
}

func (t *Tester) knownOf(c Case) *known {
	k := t.starts[c.start()]
	if k == nil || len(c.Stored) > 0 {
		k = &known{answers: map[string]realtool.Result{}}
	}
	if len(c.Stored) == 0 {
		t.starts[c.start()] = k
	}
	return k
}

// prepare puts the lab where a case starts.
func (t *Tester) prepare(ctx context.Context, c Case, start realtool.Start) error {
	if c.isGH() && !t.lab.HasGH() {
		return fmt.Errorf("%w: there is no gh", errRefused)
	}
	files := make(map[string]string)
	for name, text := range c.Files {
		files[name] = shown(text)
	}
	if err := t.reset(ctx, start, files); err != nil {
		return err
	}
	return t.runAll(ctx, c.Stored)
}

// reset spares the copy of the repository where the last case left it alone.
func (t *Tester) reset(ctx context.Context, start realtool.Start, files map[string]string) error {
	if t.untouched == start && len(files) == 0 {
		return nil
	}
	t.untouched = ""
	err := t.lab.Reset(ctx, start, files)
	if err == nil && len(files) == 0 {
		t.untouched = start
	}
	return err
}

var onlyRemote = regexp.MustCompile(`^gh (api|pr (ready|review|edit)) `)

// call makes a call, and notes whether it may change the lab.
func (t *Tester) call(ctx context.Context, c realtool.Call) (realtool.Result, error) {
	if !onlyRemote.MatchString(strings.Join(c.Argv, " ")) {
		t.untouched = ""
	}
	return t.lab.Run(ctx, c)
}

func (t *Tester) runAll(ctx context.Context, calls [][]string) error {
	for _, argv := range calls {
		// Some only ask, and exit with 1 or 5 for no; the rest must work.
		r, err := t.call(ctx, realtool.Call{Argv: allShown(argv)})
		if err != nil {
			return err
		}
		if r.Status != 0 && r.Stderr != "" {
			return fmt.Errorf("%w: %s", errRefused, r.Stderr)
		}
	}
	return nil
}

func (c Case) start() realtool.Start {
	if c.Dirty {
		return cmp.Or(c.In, realtool.Dirty)
	}
	return cmp.Or(c.In, realtool.Clean)
}

func (c Case) isGH() bool { return shown(c.Argv[0]) == "gh" }

func (c Case) isScript() bool { return len(c.Argv) == 3 && call.OneOf(c.Argv[0], "sh bash") }

// isLocal reports whether the case compares the refs, HEAD and the index.
func (c Case) isLocal() bool { return c.In != "" || !c.isGH() && !c.Pushed }

func (t *Tester) run(ctx context.Context, c Case) (realtool.Result, error) {
	if err := t.runAll(ctx, c.Before); err != nil {
		return realtool.Result{}, err
	}
	return t.call(ctx, realtool.Call{Argv: allShown(c.Argv), Env: allShown(c.Env), Stdin: shown(c.Stdin)})
}

// observe runs a case from the start.
func (t *Tester) observe(ctx context.Context, c Case) (observation, error) {
	if err := t.prepare(ctx, c, c.start()); err != nil {
		return observation{}, err
	}
	return t.observePrepared(ctx, c, t.knownOf(c))
}

// observePrepared goes on after a refusal only for a confirmed case, of which
// that too says something.
func (t *Tester) observePrepared(ctx context.Context, c Case, before *known) (o observation, err error) {
	o.before, err = t.snapshot(ctx, c, before)
	if err != nil {
		return o, err
	}
	o.Result, err = t.run(ctx, c)
	if err != nil {
		return o, err
	}
	o.refused = o.Status != 0 && len(o.Probes) == 0 && !alwaysRejected(o.Result)
	if o.refused && c.Confirmed == nil {
		return o, fmt.Errorf("%w: %s", errRefused, o.Stderr)
	}
	o.after, err = t.snapshot(ctx, c, &known{answers: map[string]realtool.Result{}})
	if err != nil {
		return o, err
	}
	for _, probe := range slices.Compact(o.Probes) {
		o.facts.add("runs", probe)
	}
	o.observeGitHub()
	if c.In != "" {
		if err := t.observeLosses(ctx, c, &o); err != nil {
			return o, err
		}
	}
	if c.isGH() && len(o.Updates) == 0 {
		return o, nil
	}
	return o, t.observeGit(ctx, c, &o)
}

func (t *Tester) snapshot(ctx context.Context, c Case, k *known) (s snapshot, err error) {
	if c.isLocal() {
		s.State, err = once(ctx, &k.state, t.lab.State)
	}
	if c.In != "" && err == nil {
		s.Work, err = once(ctx, &k.work, t.lab.Work)
	}
	if c.Inspect != "" && err == nil {
		s.Config, err = t.lookup(ctx, c, k).GitConfig(c.inspected(t.lab.WorkTree()))
	}
	return s, err
}

func once[T any](ctx context.Context, kept **T, get func(context.Context) (T, error)) (T, error) {
	if *kept != nil {
		return **kept, nil
	}
	value, err := get(ctx)
	if err == nil {
		*kept = &value
	}
	return value, err
}

var (
	// A newer version may know a well-formed flag that this one does not.
	unknownFlag = regexp.MustCompile("(?m)unknown (?:option: --?|option `|switch `|flag: --|shorthand flag: ')(.*?)(?:'| in -|$)")
	wellFormed  = regexp.MustCompile(`^[[:alnum:]][[:alnum:]-]*(=|$)`)
	badSyntax   = regexp.MustCompile(`ambiguous option|' requires a value|takes no value|with two dashes|bad flag syntax|` +
		`flag needs an argument|invalid argument .* strconv.ParseBool`)
	// A lease on a ref that is not pushed, or on another commit, forces nothing.
	namedLease = regexp.MustCompile(`--force-w[a-z-]*=`)
	// A merge that makes no commit runs no hook, skipped or not.
	noMergeCommit = regexp.MustCompile(`not updating HEAD|stopped before committing|Already up to date`)
)

// alwaysRejected reports whether a call failed in a way that it would in every version.
func alwaysRejected(r realtool.Result) bool {
	if m := unknownFlag.FindStringSubmatch(r.Stderr); m != nil {
		return !wellFormed.MatchString(m[1])
	}
	return badSyntax.MatchString(r.Stderr) || strings.HasPrefix(r.Stdout, "usage: ")
}

func (o *observation) observeGitHub() {
	if o.TouchedPR {
		o.facts.add(also+"touches-pr", "")
	}
	for _, e := range o.Events {
		switch e.Kind {
		case realtool.MovedRef, realtool.DeletedRef:
			o.facts.add("publish", "")
			o.facts.add(string(e.Kind), e.Text)
		case realtool.ForcedRef:
			o.facts.add("force", "")
		case realtool.Administered:
			o.facts.add(string(e.Kind), "")
			o.facts.add(also+"administers", e.Text)
		case realtool.SetTitle:
			o.facts.add(string(e.Kind), e.Text)
		default:
			o.facts.add(string(e.Kind), "")
		}
	}
}

func (t *Tester) observeGit(ctx context.Context, c Case, o *observation) error {
	if len(o.Updates) > 0 {
		return t.observePush(ctx, c, o)
	}
	if o.Status == 0 && (strings.Contains(o.Stderr, "Everything up-to-date") || c.Pushed && strings.Contains(o.Stderr, "To .\n")) {
		o.blind = []string{"publish", "force", "lease", "skip-hooks"}
	}
	const topic = "refs/heads/topic"
	if o.before.Head != topic && c.isLocal() {
		o.blind = append(o.blind, "record", "subject", "amend", "skip-hooks")
		return nil
	}
	if o.after.Head != topic || o.after.Refs[topic] == o.before.Refs[topic] || o.after.Refs[topic] == "" {
		if c.Drawn || c.In != "" || noMergeCommit.MatchString(o.Stdout+o.Stderr) {
			o.blind = append(o.blind, "skip-hooks")
		}
		return nil
	}
	return t.observeCommit(ctx, o, o.before.Refs[topic])
}

// observeCommit asks the reflog what moved the branch.
func (t *Tester) observeCommit(ctx context.Context, o *observation, old string) error {
	out, err := t.lab.Output(ctx, "sh", "-c", `git reflog -1 --format=%gs%n%s; git diff-tree -r --name-only "$0" HEAD`, old)
	why, out, _ := strings.Cut(out, "\n")
	subject, paths, _ := strings.Cut(out, "\n")
	committed := strings.HasPrefix(why, "commit")
	switch hook := expectedHook(why); {
	case hook == "":
		o.blind = []string{"skip-hooks"}
	case !slices.Contains(o.Hooks, hook):
		o.facts.add("skip-hooks", "")
	}
	if committed {
		o.facts.add("record", "")
		o.facts.add("subject", subject)
		if strings.HasPrefix(why, "commit (amend)") {
			o.facts.add("amend", "")
		}
		for path := range strings.FieldsSeq(paths) {
			o.facts.add("commits", path)
		}
	}
	return err
}

// expectedHook returns a hook that runs for what the reflog says, or "".
func expectedHook(why string) string {
	switch verb, _, _ := strings.Cut(strings.ReplaceAll(why, ":", " "), " "); {
	case strings.Contains(strings.ToLower(why), "fast-forward"):
		return ""
	case verb == "commit" || strings.Contains(why, "Merge made by"):
		return "commit-msg"
	case verb == "rebase":
		return "pre-rebase"
	case verb == "am":
		return "pre-applypatch"
	case verb == "cherry-pick" || verb == "revert":
		return "prepare-commit-msg"
	}
	return ""
}

// observePush runs the push again where only a forced one gets through, and
// again where a lease does not hold either.
func (t *Tester) observePush(ctx context.Context, c Case, o *observation) error {
	o.facts.add("publish", "")
	if !slices.Contains(o.Hooks, "pre-push") && !strings.Contains(c.String(), "send-pack") { // which has no hooks
		o.facts.add("skip-hooks", "")
	}
	if slices.ContainsFunc(o.Updates, func(u realtool.Update) bool { return u.Ref == realtool.MirrorRef }) {
		o.facts.add("force", "")
		return nil
	}
	if c.Pushed || !slices.ContainsFunc(o.Updates, movesBranch) {
		o.blind = []string{"force", "lease"}
		return nil
	}
	strength := ""
	for _, try := range [...]struct {
		start realtool.Start
		shows string
	}{{realtool.Diverged, "lease"}, {realtool.Stale, "force"}} {
		if err := t.prepare(ctx, c, try.start); err != nil {
			return err
		}
		r, err := t.run(ctx, c)
		if err != nil {
			return err
		}
		if strings.Contains(r.Stderr, "atomic push failed") { // a ref that is not forced has stopped one that may be
			o.blind = []string{"force", "lease"}
		}
		if !slices.ContainsFunc(r.Updates, movesBranch) {
			break
		}
		strength = try.shows
	}
	if strength != "" {
		o.facts.add(strength, "")
	} else if namedLease.MatchString(c.String()) {
		o.blind = []string{"lease"}
	}
	return nil
}

func movesBranch(u realtool.Update) bool { return u.Old != "" && u.New != "" }
