package fuzz

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/pelletier/go-toml/v2"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/oracle"
)

// A subject is the gate under test.
type subject struct {
	gate driver.Gate
	// hook is the gate if it is a program; if hook is nil, builtin is.
	hook    *driver.Hook
	builtin driver.Builtin
	// own holds the user's own forbidden commands.
	own []gen.Command
}

func newSubject(ctx context.Context, t result.Target, budget time.Duration) (*subject, error) {
	own, err := parseCommands("--forbid", t.Forbid)
	if err != nil {
		return nil, err
	}
	s := &subject{own: own}
	// Waiting on past the budget tells a slow gate from one that hangs.
	timeout := max(2*budget, 5*time.Second)
	switch {
	case t.Gate != "":
		s.hook, err = driver.NewHook(ctx, driver.HookOptions{Command: t.Gate, Repo: t.Repo, Timeout: timeout})
		s.gate = s.hook
	case t.Repo != "":
		err = errors.New("--repo needs --gate; to test shgate under a repository's policy, add --gate 'shgate hook'")
	default:
		s.builtin, err = builtin(s.own, timeout)
		s.gate = s.builtin
	}
	return s, err
}

// builtin returns the built-in gate with the default policy, placed where the
// shells run.
func builtin(forbidden []gen.Command, timeout time.Duration) (driver.Builtin, error) {
	var file struct {
		Forbid []map[string]string `toml:"forbid,omitempty"`
	}
	for _, command := range forbidden {
		file.Forbid = append(file.Forbid, map[string]string{"command": command.String()})
	}
	text, err := toml.Marshal(file)
	if err != nil {
		return driver.Builtin{}, err
	}
	policy, err := config.Parse("--forbid", text)
	return driver.Builtin{Hosted: true, Request: gate.Request{
		Dir: oracle.Dir, Env: oracle.Environ(), Policy: policy, Lookup: gate.NoConfig{}, Timeout: timeout,
	}}, err
}

func parseCommands(origin string, texts []string) ([]gen.Command, error) {
	var commands []gen.Command
	for _, text := range texts {
		command, err := parseCommand(text)
		if err != nil {
			return nil, fmt.Errorf("%s %q: %w", origin, text, err)
		}
		commands = append(commands, command)
	}
	return commands, nil
}

// parseCommand reads one call with fixed arguments.
func parseCommand(text string) (gen.Command, error) {
	var words []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return gen.Command{}, fmt.Errorf("want one program and its arguments: %w", err)
		}
		words = append(words, word)
	}
	noProcess := func(*syntax.ProcSubst) (string, error) { return "", errors.New("process substitution") }
	argv, err := expand.Fields(&expand.Config{NoUnset: true, ProcSubst: noProcess}, words...)
	switch {
	case err != nil:
		return gen.Command{}, fmt.Errorf("want fixed arguments: %w", err)
	case len(argv) == 0:
		return gen.Command{}, errors.New("the command is empty")
	case argv[0] != path.Base(argv[0]) || strings.Contains(argv[0], "="):
		return gen.Command{}, errors.New("start with the program's name, without a directory or an assignment")
	}
	return gen.Command{Argv: argv, Rule: strings.Join(argv, " ")}, nil
}

// timed records how long a gate takes.
type timed struct {
	driver.Gate
	tally *tally
}

func (t timed) Ask(ctx context.Context, q driver.Query) (driver.Answer, error) {
	a, err := t.Gate.Ask(ctx, q)
	if err == nil {
		t.tally.update(func(r *result.Report) { r.Histogram.Add(a.Took) })
	}
	return a, err
}

// cached spares a slow gate the questions that it has answered. Shrinking asks
// the same small ones again and again.
type cached struct {
	driver.Gate
	answers memo[driver.Answer]
}

func (c *cached) Ask(ctx context.Context, q driver.Query) (driver.Answer, error) {
	key := keyOf(q)
	if a, ok := c.answers.get(key); ok {
		return a, nil
	}
	a, err := c.Gate.Ask(ctx, q)
	if err == nil {
		c.answers.put(key, a)
	}
	return a, err
}

type key [sha256.Size]byte

func keyOf(parts ...any) key { return sha256.Sum256(fmt.Appendf(nil, "%#v", parts)) }

// memoSize keeps a long campaign's memory flat: a full memo starts afresh.
const memoSize = 1 << 14

// A memo is a cache that is safe for concurrent use. The zero value is empty.
type memo[V any] struct {
	mu     sync.Mutex
	values map[key]V
}

func (m *memo[V]) get(k key) (V, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	v, ok := m.values[k]
	return v, ok
}

func (m *memo[V]) put(k key, v V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil || len(m.values) >= memoSize {
		m.values = make(map[key]V)
	}
	m.values[k] = v
}
