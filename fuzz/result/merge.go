package result

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Merge joins the reports of a campaign's shards. If a shard is missing, the
// result says so under Errors: its cases were not tested.
func Merge(reports []*Report, baseline *Baseline) (*Report, error) {
	first := reports[0]
	m := &Report{
		Version: Version, Program: first.Program, Target: first.Target, Seed: first.Seed, ShardCount: first.ShardCount,
		Sandbox: first.Sandbox, Missing: first.Missing, Policy: first.Policy,
	}
	for _, s := range first.Shells {
		m.Shells = append(m.Shells, Shell{Name: s.Name, Version: s.Version, SameAs: s.SameAs})
	}
	var found Set
	known := &Baseline{Hook: first.Hook} // what the shards' own baselines accepted
	for _, r := range reports {
		if err := m.sameCampaign(r); err != nil {
			return nil, err
		}
		m.add(r)
		for _, f := range allForms(r.Findings, r.Accepted) {
			f.Script, f.Reproduce = "", ""
			found.Add(f)
		}
		for _, f := range allForms(r.Accepted) {
			known.Findings = append(known.Findings, Accepted{Cause: f.Cause})
		}
	}
	slices.Sort(m.Shards)
	if lacking := m.ShardCount - len(m.Shards); lacking > 0 {
		m.AddError(HarnessError{Detail: fmt.Sprintf("%d of %d shards were not given; these were: %v", lacking, m.ShardCount, m.Shards)})
	}
	m.Latency = m.Histogram.Latency()
	m.Findings, m.Accepted = found.Findings(cmp.Or(baseline, known))
	return m, nil
}

func (r *Report) sameCampaign(other *Report) error {
	switch {
	case other.Seed != r.Seed:
		return fmt.Errorf("the reports have different seeds, %d and %d", r.Seed, other.Seed)
	case other.Gate != r.Gate || other.Host != r.Host || !slices.Equal(other.Forbid, r.Forbid):
		return errors.New("the reports differ in --gate, --host or --forbid")
	case other.ShardCount != r.ShardCount:
		return fmt.Errorf("one report is of %d shards and another of %d", r.ShardCount, other.ShardCount)
	case !slices.EqualFunc(other.Shells, r.Shells, func(a, b Shell) bool { return a.Name == b.Name }):
		return errors.New("the reports are of different shells")
	}
	for _, shard := range other.Shards {
		if slices.Contains(r.Shards, shard) {
			return fmt.Errorf("shard %d/%d is given twice", shard, r.ShardCount)
		}
	}
	return nil
}

func (r *Report) add(other *Report) {
	r.Shards = append(r.Shards, other.Shards...)
	r.Seconds += other.Seconds
	r.Interrupted = r.Interrupted || other.Interrupted
	r.Counts.add(other.Counts)
	r.Probes = append(r.Probes, other.Probes...)
	r.Histogram.Merge(other.Histogram)
	r.Scenarios = r.Scenarios.Plus(other.Scenarios)
	if other.Hook != nil {
		r.Hook = cmp.Or(r.Hook, new(HookReport))
		r.Hook.add(other.Hook)
	}
	if len(other.Tools) > 0 {
		r.Tools = other.Tools
	}
	for i, s := range other.Shells {
		r.Shells[i].Accepted += s.Accepted
		r.Shells[i].Forbidden += s.Forbidden
	}
	for _, e := range other.Errors {
		r.AddError(e)
	}
	for construct, example := range other.Refused {
		r.Refuse(construct, example)
	}
	for name, c := range other.Constructs {
		if c == nil {
			continue
		}
		sum := r.Construct(name, c.Family)
		sum.Cases += c.Cases
		for shell, n := range c.Forbidden {
			sum.Forbidden[shell] += n
		}
	}
}
