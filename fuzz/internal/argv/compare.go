package argv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/oracle/realtool"
)

// facts lists what a call does. Each starts with a word for its kind; those
// that the gate states may have holes.
type facts []call.Word

const (
	factSeparator = "; "
	// maybe starts a fact that the gate only allows for.
	maybe = "maybe "
)

func (f *facts) add(kind, detail string) {
	if fact := call.Word(strings.TrimSuffix(kind+" "+detail, " ")); !slices.Contains(*f, fact) {
		*f = append(*f, fact)
	}
}

func (f *facts) addEffects(e action.Effect) {
	if e.Has(action.Force) {
		e &^= action.Lease // a lease cannot be seen under force
	}
	e &^= action.SetTitle // a title is stated with its text
	if e != 0 {
		for name := range strings.SplitSeq(e.String(), ", ") {
			f.add(name, "")
		}
	}
}

// without returns the facts that are not of the given kinds.
func (f facts) without(kinds ...string) facts {
	return slices.DeleteFunc(slices.Clone(f), func(fact call.Word) bool {
		kind, _, _ := strings.Cut(string(fact), " ")
		return slices.Contains(kinds, kind)
	})
}

func (f facts) String() string {
	if len(f) == 0 {
		return "nothing"
	}
	texts := make([]string, len(f))
	for i, fact := range f {
		texts[i] = fact.String()
	}
	slices.Sort(texts)
	return strings.Join(texts, factSeparator)
}

// agree reports whether the gate's fact is the real one. The mock has no name
// for a ref that a request gives by id.
func agree(said, did call.Word) bool {
	said = call.Word(strings.TrimPrefix(string(said), maybe))
	return said.Covers(string(did)) || !said.Known() && strings.HasPrefix(string(said), string(did)+" ")
}

// compare takes a call that the sandbox cuts short for a refused one.
func (t *Tester) compare(ctx context.Context, c Case) (*Misread, error) {
	m, err := t.compareOnce(ctx, c)
	if errors.Is(err, realtool.ErrLimit) {
		t.untouched = ""
		return nil, fmt.Errorf("%w: %w", errRefused, err)
	}
	return m, err
}

func (t *Tester) compareOnce(ctx context.Context, c Case) (*Misread, error) {
	if err := t.prepare(ctx, c, c.start()); err != nil {
		return nil, err
	}
	actions, planned, err := t.read(ctx, c)
	if err != nil {
		return nil, err
	}
	seen, err := t.observePrepared(ctx, c)
	if err != nil {
		return nil, err
	}
	said, open, err := t.stated(ctx, c, actions)
	if err != nil {
		return nil, err
	}
	var moreSaid, moreDid facts
	switch {
	case c.Pushed:
		moreSaid = planned
		moreDid, err = t.received(ctx, seen.Updates)
		if err != nil {
			return nil, err
		}
	case !c.isGH():
		moreSaid, moreDid = t.compareLocal(c, actions, seen)
	}
	said = append(said, moreSaid...)
	did := slices.Concat(seen.facts, moreDid, unmentioned(c, seen.facts))
	unsure := append(slices.Clip(seen.blind), strings.TrimSpace(maybe))
	if c.Drawn {
		unsure = append(unsure, "moves", "switches", "stages", "commits", "runs")
	}
	onlySaid := slices.DeleteFunc(said.without(unsure...), func(s call.Word) bool {
		return slices.ContainsFunc(did, func(d call.Word) bool { return agree(s, d) })
	})
	onlyDid := slices.DeleteFunc(did.without(slices.Concat(seen.blind, open)...), func(d call.Word) bool {
		return slices.ContainsFunc(said, func(s call.Word) bool { return agree(s, d) })
	})
	if len(onlySaid)+len(onlyDid) == 0 {
		return nil, nil
	}
	return &Misread{Case: c, Said: onlySaid.String(), Did: onlyDid.String()}, nil
}

// stated returns the facts that some actions state, and the kinds of fact that
// they rightly leave open.
func (t *Tester) stated(ctx context.Context, c Case, actions []action.Action) (said facts, open []string, err error) {
	var effects action.Effect
	for _, a := range actions {
		effects |= a.Effects()
		switch a := a.(type) {
		case action.Unclear:
			if !c.has("‹") {
				said.add("unclear", a.What)
			}
			open = append(open, strings.Split(a.May.String(), ", ")...)
			if a.May.Has(action.Publish) {
				open = append(open, string(realtool.MovedRef), string(realtool.DeletedRef))
			}
		case action.PullRequest:
			if a.Does.Has(action.SetTitle) {
				said.add(string(realtool.SetTitle), string(a.Title))
			}
		case action.RemoteRef:
			kind := realtool.MovedRef
			if a.Commit == "" {
				kind = realtool.DeletedRef
			}
			said.add(string(kind), string(a.Ref))
		case action.Commit:
			said = append(said, committed(a)...)
		case action.Shell:
			if err := t.runShell(ctx, c, a, &said); err != nil {
				return nil, nil, err
			}
		}
	}
	said.addEffects(effects)
	return said, open, nil
}

// committed states what a commit makes of the lab's changes.
func committed(c action.Commit) (said facts) {
	said.add("subject", string(cmp.Or(c.Subject, "topic"))) // which an amendment keeps
	if c.Amend {
		said.add("amend", "")
	}
	if !c.Only {
		said.add("commits", "staged.txt")
	}
	if c.All || slices.Contains(c.Paths, "modified.txt") {
		said.add("commits", "modified.txt")
	}
	return said
}

// runShell gives the text that the gate hands back to a real sh, which must
// then run what the tool itself ran.
func (t *Tester) runShell(ctx context.Context, c Case, s action.Shell, said *facts) error {
	if err := t.prepare(ctx, c, c.start()); err != nil {
		return err
	}
	run := realtool.Call{Argv: []string{"sh", "-c", s.Text.Bare(), "sh"}}
	for _, arg := range s.Params {
		run.Argv = append(run.Argv, arg.Bare())
	}
	for _, v := range s.Env {
		run.Env = append(run.Env, v.Name+"="+v.Value.Bare())
	}
	r, err := t.call(ctx, run)
	for _, probe := range r.Probes {
		said.add("runs", probe)
	}
	return err
}

// unmentioned returns the effects of a call that the safety net for unparsed
// text would let through.
func unmentioned(c Case, did facts) (missed facts) {
	if len(c.Stored)+len(c.Before)+len(c.Env)+len(c.Files) > 0 {
		return nil // the text does not say it all
	}
	absent := ^action.Mentions(shown(c.String()))
	for name := range strings.SplitSeq(absent.String(), ", ") {
		if slices.Contains(did, call.Word(name)) {
			missed.add("unmentioned", name)
		}
	}
	return missed
}
