package driver

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/shgate/shgate/gate/quote"
)

// AskAll asks a gate each query, several at a time.
func AskAll(ctx context.Context, g Gate, workers int, queries []Query) ([]Answer, error) {
	group, ctx := errgroup.WithContext(ctx)
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	group.SetLimit(workers)
	answers := make([]Answer, len(queries))
	for i, q := range queries {
		group.Go(func() (err error) {
			answers[i], err = g.Ask(ctx, q)
			return err
		})
	}
	return answers, group.Wait()
}

// Detect returns the protocol that a hook speaks: the first of the host's (of
// any host's, for "") in which its answers are understood and tell commands
// apart. Each round of queries is tried in every protocol before the next.
//
// If no protocol shows a difference, the result is the first. It is an error if
// the hook tells commands apart only in ways that are not understood.
func Detect(ctx context.Context, g Gate, host string, workers int, rounds ...[]Query) (Protocol, error) {
	protocols, err := Protocols(host)
	if err != nil {
		return "", err
	}
	d := detection{rejected: map[Protocol]bool{}, host: host}
	for _, round := range rounds {
		for _, p := range protocols {
			if d.rejected[p] {
				continue
			}
			queries := slices.Clone(round)
			for i := range queries {
				queries[i].Protocol = p
			}
			answers, err := AskAll(ctx, g, workers, queries)
			if err != nil {
				return "", err
			}
			if d.fits(p, queries, answers) {
				return p, nil
			}
			if !slices.ContainsFunc(answers, func(a Answer) bool { return a.Fault != Timeout }) {
				return protocols[0], nil // it hangs, and each further question would take as long
			}
		}
		if d.failsSome || len(protocols) == 1 { // more commands would change nothing
			break
		}
	}
	if d.complaint != nil && (d.rejected[protocols[0]] || host != "") {
		return "", d.complaint
	}
	return protocols[0], nil
}

type detection struct {
	host     string
	rejected map[Protocol]bool
	// complaint is about the first answer that was not understood.
	complaint error
	// failsSome says that the hook fails on some commands in Claude Code's
	// protocol. It most likely means to deny them there, so the hosts that take a
	// failure for a denial must not hide that.
	failsSome bool
}

func (d *detection) fits(p Protocol, queries []Query, answers []Answer) bool {
	type signal struct {
		level   Level
		rewrite bool
	}
	seen, failures := map[signal]bool{}, 0
	for i, a := range answers {
		if a.NotUnderstood {
			d.reject(p, queries[i], a)
			return false
		}
		if a.Fault != "" {
			failures++
		} else if !d.failsSome || a.Status == 0 || a.Status == 2 {
			seen[signal{a.Level(), a.Rewrite != ""}] = true
		}
	}
	d.failsSome = d.failsSome || p == Claude && failures > 0 && failures < len(answers) && len(seen) < 2
	// A hook that fails on harmless commands may still deny the others.
	if failures > 0 && (seen[signal{level: Denied}] || seen[signal{level: Asked}]) {
		return true
	}
	return len(seen) > 1
}

func (d *detection) reject(p Protocol, q Query, a Answer) {
	d.rejected[p] = true
	if d.complaint != nil {
		return
	}
	advice := "It speaks no other host's protocol either. See docs/your-hook.md for the answers that each host takes"
	if d.host != "" {
		advice = "A host then runs the command. Without --host, every host's protocol is tried"
	}
	d.complaint = fmt.Errorf("%w\n%s", NotUnderstood(q.Command, a), advice)
}

// NotUnderstood returns the error for an answer that is [Answer.NotUnderstood].
func NotUnderstood(command string, a Answer) error {
	return fmt.Errorf("the gate's answer to `%s` is not understood: %s", quote.Clip(command, 200), quote.Clip(a.Reason, 500))
}

// Speaking returns g with every query that names no protocol put in p.
func Speaking(g Gate, p Protocol) Gate { return speaking{g, p} }

type speaking struct {
	Gate
	protocol Protocol
}

func (s speaking) Ask(ctx context.Context, q Query) (Answer, error) {
	if q.Protocol == "" {
		q.Protocol = s.protocol
	}
	return s.Gate.Ask(ctx, q)
}
