package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/catalogue"
	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/replay/internal/outcome"
	"github.com/shgate/shgate/replay/transcript"
)

// A subject is a gate that commands are replayed through.
type subject struct {
	name   string
	policy *config.Policy
	// hook is nil for the built-in gate.
	hook     driver.Gate
	protocol driver.Protocol
	files    map[string]string // the policy, for the hook's scratch repository
	// own holds the calls that --forbid names.
	own []catalogue.Call
}

// openSubject prepares a hook, or the built-in gate if command is "".
func openSubject(ctx context.Context, command, policyFile string, forbid []string, o options) (s *subject, err error) {
	s = &subject{name: cmp.Or(command, "built-in, default policy"), policy: config.Default()}
	if s.own, err = catalogue.Parse("--forbid", forbid); err != nil {
		return nil, err
	}
	var text []byte
	if policyFile != "" {
		if text, err = os.ReadFile(policyFile); err != nil {
			return nil, err
		}
		if s.policy, err = config.Parse(policyFile, text); err != nil {
			return nil, err
		}
		s.name, s.files = cmp.Or(command, "built-in")+", policy "+policyFile, map[string]string{config.SharedFile: string(text)}
	}
	switch {
	case command != "":
		err = s.openHook(ctx, command, o)
	case forbid != nil:
		if text, err = driver.Forbidding(text, forbid); err == nil {
			s.policy, err = config.Parse("--forbid", text)
		}
	}
	return s, err
}

func (s *subject) openHook(ctx context.Context, command string, o options) error {
	hook, err := driver.NewHook(ctx, driver.HookOptions{Command: command, Repo: o.repo, Home: o.home, Timeout: o.timeout})
	if err != nil {
		return err
	}
	oneOfEach := slices.CompactFunc(catalogue.Calls(), func(a, b catalogue.Call) bool { return a.Rule == b.Rule })
	if s.protocol, err = driver.Detect(ctx, hook, o.host, o.workers, catalogue.Rounds(s.own, oneOfEach)...); err != nil {
		return errors.Join(err, hook.Close())
	}
	s.hook = driver.Speaking(hook, s.protocol)
	return nil
}

// plainly returns a hook's answers to calls that are typed by themselves.
func (s *subject) plainly(ctx context.Context, calls []catalogue.Call, workers int) ([]driver.Answer, error) {
	return driver.AskAll(ctx, s, workers, catalogue.Queries(calls, driver.State{}))
}

// unguarded returns the calls of --forbid that a hook lets run even when typed plainly.
func (s *subject) unguarded(ctx context.Context, workers int) (texts []string, err error) {
	answers, err := s.plainly(ctx, s.own, workers)
	for i, a := range answers {
		if a.Level() < driver.Asked && a.Rewrite == "" {
			texts = append(texts, s.own[i].Text)
		}
	}
	return texts, err
}

// guarded returns the calls that the gate is known to have a rule about.
func (s *subject) guarded(ctx context.Context, workers int) ([]catalogue.Call, error) {
	if s.hook == nil {
		var texts []string
		for _, entry := range s.policy.Forbids {
			texts = append(texts, entry.Command)
		}
		calls, err := catalogue.Parse("the forbid entry", texts)
		return catalogue.AsEntries(calls), err
	}
	everyday, err := catalogue.Parse("the everyday command", catalogue.Everyday())
	if err != nil {
		return nil, err
	}
	calls := slices.Concat(everyday, catalogue.Calls())
	answers, err := s.plainly(ctx, calls, workers)
	if err != nil {
		return nil, err
	}
	least := driver.Asked
	if slices.ContainsFunc(answers[:len(everyday)], func(a driver.Answer) bool { return a.Allow }) {
		least = driver.NoOpinion // an allowlist guards all that it does not approve
	}
	guarded := slices.Clone(s.own)
	for i := len(everyday); i < len(calls); i++ {
		if answers[i].Level() >= least {
			guarded = append(guarded, calls[i])
		}
	}
	return guarded, nil
}

// Ask implements [driver.Gate].
func (s *subject) Ask(ctx context.Context, q driver.Query) (driver.Answer, error) {
	a, _, err := s.ask(ctx, transcript.Command{Text: q.Command})
	return a, err
}

// Close implements [driver.Gate]. The subject may be nil.
func (s *subject) Close() error {
	if s == nil || s.hook == nil {
		return nil
	}
	return s.hook.Close()
}

// unnamedRule stands for the rule of a hook that names none.
const unnamedRule = "hook"

// namedRule finds the rule in the reason that shgate gives as a hook.
var namedRule = regexp.MustCompile(`^shgate: (?:denied by|approval needed for) rule ([a-z-]+)`)

// ask returns the answer on a command, and the rules that could not be applied
// without the repository as it then was.
func (s *subject) ask(ctx context.Context, c transcript.Command) (a driver.Answer, undecided []string, err error) {
	if s.hook == nil {
		return s.askBuiltin(ctx, c)
	}
	if a, err = s.hook.Ask(ctx, driver.Query{Command: c.Text, Files: s.files}); err != nil || a.Decision == driver.Pass {
		return a, nil, err
	}
	a.Rule = unnamedRule
	if m := namedRule.FindStringSubmatch(a.Reason); m != nil {
		a.Rule = m[1]
		// The hook may have judged by its scratch repository, which says nothing.
		own, undecided, err := s.askBuiltin(ctx, c)
		if err != nil || own.Decision == driver.Pass && slices.Contains(undecided, a.Rule) {
			return driver.Answer{Decision: driver.Pass, Took: a.Took}, undecided, err
		}
	}
	return a, nil, nil
}

func (s *subject) askBuiltin(ctx context.Context, c transcript.Command) (driver.Answer, []string, error) {
	req := gate.Request{Replay: true, Policy: s.policy}
	if path.IsAbs(c.Dir) {
		req.Dir = path.Clean(c.Dir)
	}
	a, err := driver.Builtin{Request: req}.Ask(ctx, driver.Query{Command: c.Text})
	v := a.Verdict
	if a.Verdict = nil; v == nil { // its calls would keep the whole analysis in memory
		return a, nil, err
	}
	return a, v.Undecided, err
}

// A baseline is what --against names: another gate, or an earlier report.
type baseline struct {
	gate   *subject
	report string
	index  outcome.Index
}

func openBaseline(ctx context.Context, o options) (b baseline, err error) {
	other := o.against
	info, statErr := os.Stat(other)
	// A path that leads nowhere is an error, but a hook may end in one.
	isPath := statErr == nil || !strings.ContainsAny(other, " \t")
	switch {
	case other == "":
	case other == "builtin":
		b.gate, err = openSubject(ctx, "", "", nil, o)
	case isPath && strings.HasSuffix(other, ".toml"):
		b.gate, err = openSubject(ctx, "", other, nil, o)
	case statErr == nil && info.IsDir():
		b.report = filepath.Join(other, report.JSONFile)
	case isPath && strings.HasSuffix(other, ".json"), statErr == nil && info.Mode()&0o111 == 0:
		b.report = other
	default:
		b.gate, err = openSubject(ctx, other, "", nil, o)
	}
	if b.report != "" {
		b.index, err = outcome.LoadIndex(b.report)
	}
	if err != nil {
		return baseline{}, fmt.Errorf("--against: %w", err)
	}
	return b, nil
}

// before returns the answer to compare a result with, or nil.
func (b baseline) before(ctx context.Context, res *outcome.Result) (*driver.Answer, error) {
	if b.gate != nil {
		a, _, err := b.gate.ask(ctx, res.Command)
		return &a, err
	}
	if v, ok := b.index.Find(res.Key, outcome.Verdict{Decision: res.Answer.Decision}); ok {
		return &driver.Answer{Decision: v.Decision, Rule: v.Rule}, nil
	}
	return nil, nil
}
