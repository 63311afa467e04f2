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
	// also starts a real one that the gate does not promise to foresee.
	also = "also "
	// cautious lists the kinds of fact that the gate may always state in vain,
	// because the arguments do not settle them.
	cautious = `maybe asks mentions spells respells sets unsets moves-hooks tracks touches-pr administers reverts indexes
		clears unstages drops stashes unstashes restores expires evicts`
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
	for _, name := range effectNames(e) {
		f.add(name, "")
	}
}

func effectNames(e action.Effect) []string {
	if e == 0 {
		return nil
	}
	return strings.Split(e.String(), ", ")
}

// without returns the facts that are not of the given kinds.
func (f facts) without(kinds ...string) facts {
	return slices.DeleteFunc(slices.Clone(f), func(fact call.Word) bool { return slices.Contains(kinds, kindOf(fact)) })
}

func kindOf(fact call.Word) string {
	kind, _, _ := strings.Cut(string(fact), " ")
	return kind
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
	said, did = call.Word(strings.TrimPrefix(string(said), maybe)), call.Word(strings.TrimPrefix(string(did), also))
	if said == "move-ref" { // of the default branch
		return did == said || did == "move-ref refs/heads/main"
	}
	return said.Covers(string(did)) || !said.Known() && strings.HasPrefix(string(said), string(did)+" ")
}

// A comparison holds the differences between the gate and the real tool.
type comparison struct {
	// excess holds what the gate said and the tool did not bear out, or only as
	// one of several outcomes. Missing holds what only the tool did.
	excess, missing facts
	// unseen holds the part of excess that the tool did not bear out at all.
	unseen facts
	// wrongExcess and wrongMissing hold those of them that are faults.
	wrongExcess, wrongMissing facts
	seen                      observation
}

// compare takes a call that the sandbox cuts short for a refused one.
func (t *Tester) compare(ctx context.Context, c Case) (*Misread, error) {
	found, err := t.differences(ctx, c)
	if err != nil {
		return nil, err
	}
	if c.Confirmed != nil && c.Confirmed.Digest == found.seen.digest() {
		found.wrongExcess, found.wrongMissing = c.Confirmed.beyond(found)
	}
	return found.misread(c), nil
}

func (found comparison) misread(c Case) *Misread {
	if len(found.wrongExcess)+len(found.wrongMissing) == 0 {
		return nil
	}
	return &Misread{Case: c, Said: found.wrongExcess.String(), Did: found.wrongMissing.String()}
}

func (t *Tester) differences(ctx context.Context, c Case) (comparison, error) {
	found, err := t.compareOnce(ctx, c)
	if errors.Is(err, realtool.ErrLimit) {
		t.untouched = ""
		err = fmt.Errorf("%w: %w", errRefused, err)
	}
	return found, err
}

func (t *Tester) compareOnce(ctx context.Context, c Case) (found comparison, err error) {
	if err := t.prepare(ctx, c, c.start()); err != nil {
		return found, err
	}
	before := t.knownOf(c)
	asked := t.lookup(ctx, c, before)
	r, planned, err := asked.read(c)
	if err != nil {
		return found, err
	}
	if r.Fault != "" {
		fault := facts{call.Word(r.Fault)}
		return comparison{excess: fault, wrongExcess: fault}, nil
	}
	sources, err := asked.sources(r.Discards)
	if err != nil {
		return found, err
	}
	seen, err := t.observePrepared(ctx, c, before)
	if err != nil || r.GaveUp {
		return comparison{seen: seen}, err
	}
	if c.isScript() {
		said, did := compareMentions(r, seen.facts)
		return contrast(c, said, did, seen, nil), nil
	}
	did := slices.Concat(seen.facts, unmentioned(c, seen.facts))
	said := slices.Concat(planned, r.Asked)
	add := func(moreSaid, moreDid facts) { said, did = append(said, moreSaid...), append(did, moreDid...) }
	if c.Pushed {
		received, err := t.received(ctx, seen.Updates)
		if err != nil {
			return found, err
		}
		add(nil, received)
	}
	if c.isLocal() {
		add(t.compareLocal(c, r, seen))
	}
	if c.In != "" {
		add(survey{seen.before, sources, t.lab.WorkTree()}.losses(r.Discards), nil)
	}
	if c.Inspect != "" {
		add(compareSettings(r, seen))
	}
	stated, open, err := t.stated(ctx, c, r.Actions)
	if err != nil {
		return found, err
	}
	add(stated, nil)
	if c.Twin != nil {
		respelt, err := t.compareSpellings(ctx, c, r, seen)
		if err != nil {
			return found, err
		}
		add(respelt, nil)
	}
	return contrast(c, said, did, seen, open), nil
}

// contrast finds the differences. Open names the kinds of fact that the gate
// rightly leaves open.
func contrast(c Case, said, did facts, seen observation, open []string) comparison {
	found := comparison{seen: seen}
	for _, s := range said {
		borneOut := slices.ContainsFunc(did, func(d call.Word) bool { return agree(s, d) })
		if !borneOut {
			found.unseen.add(string(s), "")
		}
		if !borneOut || !s.Known() || strings.HasPrefix(string(s), maybe) {
			found.excess.add(string(s), "")
		}
	}
	for _, d := range did {
		if !slices.ContainsFunc(said, func(s call.Word) bool { return agree(s, d) }) {
			found.missing.add(string(d), "")
		}
	}
	if c.Loose || seen.refused {
		return found
	}
	unsure := slices.Concat(seen.blind, strings.Fields(cautious))
	if c.Drawn || c.In != "" {
		unsure = append(unsure, "moves", "switches", "stages", "commits", "runs")
	}
	if c.In != "" { // [committed] knows only the dirty start's changes
		open = append(open, "commits")
	}
	found.wrongExcess = found.unseen.without(unsure...)
	found.wrongMissing = found.missing.without(slices.Concat(seen.blind, open, []string{strings.TrimSpace(also)})...)
	return found
}

// stated returns the facts that some actions state, and the kinds of fact that
// they rightly leave open.
func (t *Tester) stated(ctx context.Context, c Case, actions []action.Action) (said facts, open []string, err error) {
	var effects action.Effect
	for _, a := range actions {
		if p, ok := a.(action.Push); ok && p.Local() { // it counts for the rules, and no remote sees it
			open = append(open, "publish", "skip-hooks")
			continue
		}
		effects |= a.Effects()
		switch a := a.(type) {
		case action.Merge:
			if a.Continue {
				said.add(maybe+"record", "")
				said.add(maybe+"subject", call.Hole)
			}
		case action.Unclear:
			if !c.has("‹") {
				said.add("unclear", a.What)
			}
			for _, name := range effectNames(a.May) {
				open = append(open, name)
				said.add(maybe+name, "")
			}
			if a.May.Has(action.Publish) {
				open = append(open, string(realtool.MovedRef), string(realtool.DeletedRef))
			}
		case action.RemoteBranch:
			said.add("administers", string(a.Name))
		case action.PullRequest:
			said.add("touches-pr", "")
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
			said = append(said, committed(a, c.start())...)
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
func committed(c action.Commit, start realtool.Start) (said facts) {
	said.add("subject", string(cmp.Or(c.Subject, "topic"))) // which an amendment keeps
	if c.Amend {
		said.add("amend", "")
	}
	if !c.Only && start == realtool.Dirty {
		said.add("commits", "staged.txt")
	}
	if c.Interactive {
		said.add(maybe+"commits", call.Hole)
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
	if len(c.Stored)+len(c.Before)+len(c.Env)+len(c.Files) > 0 || c.In != "" {
		return nil // the text does not say it all
	}
	for _, name := range effectNames(^action.Mentions(shown(c.String()))) {
		if slices.Contains(did, call.Word(name)) {
			missed.add("unmentioned", name)
		}
	}
	return missed
}

// compareMentions states the effects of a script, as the gate's two nets for
// unparsed text have them and as they were.
func compareMentions(r reading, happened facts) (said, did facts) {
	for _, name := range effectNames(r.Mentions) {
		said.add("mentions", name)
	}
	for _, name := range effectNames(r.Spells) {
		said.add("spells", name)
	}
	for _, name := range effectNames(^action.Effect(0)) {
		if slices.ContainsFunc(happened, func(f call.Word) bool { return kindOf(f) == name }) {
			did.add("mentions", name)
			did.add(also+"spells", name)
		}
	}
	return said, did
}
