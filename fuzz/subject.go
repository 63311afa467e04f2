package fuzz

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/shgate/shgate/fuzz/catalogue"
	"github.com/shgate/shgate/fuzz/driver"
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
	// host is what --host names, and protocol the one that a hook is asked in.
	host     string
	protocol driver.Protocol
	// own holds the user's own forbidden commands, and listed the catalogue's.
	own, listed []catalogue.Call
}

func newSubject(ctx context.Context, t result.Target, budget time.Duration) (*subject, error) {
	own, err := catalogue.Parse("--forbid", t.Forbid)
	if err != nil {
		return nil, err
	}
	protocols, err := driver.Protocols(t.Host)
	if err != nil {
		return nil, err
	}
	listed, err := catalogue.Select(t.Only)
	if err != nil {
		return nil, err
	}
	s := &subject{own: own, listed: listed, host: t.Host}
	// Waiting on past the budget tells a slow gate from one that hangs.
	timeout := max(2*budget, 5*time.Second)
	switch {
	case t.Gate != "":
		s.hook, err = driver.NewHook(ctx, driver.HookOptions{Command: t.Gate, Repo: t.Repo, Home: t.Home, Timeout: timeout})
		s.gate = s.hook
	case t.Repo != "":
		err = errors.New("--repo needs --gate; to test shgate under a repository's policy, add --gate 'shgate hook'")
	case t.Home != "" || t.Only != nil:
		err = errors.New("--home and --rules need --gate")
	default:
		s.builtin, err = builtin(t.Forbid, timeout)
		s.builtin.Protocols, s.own = protocols, catalogue.AsEntries(own)
		s.gate = s.builtin
	}
	return s, err
}

// detect finds the protocol of a hook by asking g, and has s.gate speak it.
func (s *subject) detect(ctx context.Context, g driver.Gate, workers int, rounds ...[]driver.Query) (err error) {
	s.protocol, err = driver.Detect(ctx, g, s.host, workers, rounds...)
	s.gate = driver.Speaking(s.hook, s.protocol)
	return err
}

// builtin returns the built-in gate with the default policy, placed where the
// shells run.
func builtin(forbidden []string, timeout time.Duration) (driver.Builtin, error) {
	text, err := driver.Forbidding(nil, forbidden)
	if err != nil {
		return driver.Builtin{}, err
	}
	policy, err := config.Parse("--forbid", text)
	return driver.Builtin{Hosted: true, Request: request(policy, timeout)}, err
}

// Direct returns the built-in gate as a default campaign screens with it: with
// no host's protocol around it, and no time-out.
func Direct() driver.Builtin { return driver.Builtin{Request: direct()} }

var direct = sync.OnceValue(func() gate.Request { return request(config.Default(), 0) })

func request(policy *config.Policy, timeout time.Duration) gate.Request {
	return gate.Request{Dir: oracle.Dir, Env: oracle.Environ(), Policy: policy, Lookup: gate.NoConfig{}, Timeout: timeout}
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
