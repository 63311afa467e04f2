package outcome

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/gate/secret"
	"github.com/shgate/shgate/gate/version"
	"github.com/shgate/shgate/replay/transcript"
)

// Bounds on what a report keeps. Counts are never bounded.
const (
	maxText    = 8 << 10 // characters of one command or reason
	maxList    = 6 << 20 // bytes of one list: some 10,000 entries
	maxSlowest = 10
)

var strictness = []driver.Decision{driver.Pass, driver.Ask, driver.Deny}

var sizeClasses = [...]struct {
	below int
	name  string
}{
	{100, "under 100 B"}, {1_000, "100 B to 1 KB"}, {10_000, "1 to 10 KB"}, {100_000, "10 to 100 KB"}, {1 << 62, "100 KB and more"},
}

// A Result is all that became of one command.
type Result struct {
	transcript.Command
	Key    transcript.Key
	Answer driver.Answer
	// Undecided names the rules that need the repository as it then was.
	Undecided []string
	// Before is the answer to compare with; nil if there is none.
	Before *driver.Answer
	// Trial is nil unless the command was given to real shells.
	Trial *Trial
}

// A Trial is what real shells showed about a command. Each text is a sentence,
// or empty if there is nothing to say.
type Trial struct {
	Reached, Stopped         bool
	Miss, Mispredict, NotRun string
}

// A Tally adds up results into a [Report].
type Tally struct {
	r        *Report
	bySize   [len(sizeClasses)]report.Histogram
	sessions map[string]*Session
	slowest  []Result
	// claimed says that a command so far has acquired a claim.
	claimed bool
}

// NewTally starts on a report whose settings are filled in.
func NewTally(r *Report) *Tally {
	r.Version, r.Release = Version, version.String()
	r.ByFormat, r.ByRule, r.NeedsRepository = map[string]int{}, map[string]int{}, map[string]int{}
	return &Tally{r: r, sessions: map[string]*Session{}}
}

// Add counts one result.
func (t *Tally) Add(res *Result) {
	r, a := t.r, res.Answer
	r.Commands++
	r.ByFormat[res.Format]++
	r.verdicts.add(res.Key, Verdict{a.Decision, a.Rule})
	session := t.time(res)
	if a.Fault != "" {
		t.list(&r.Faults, res, string(a.Fault)+": "+a.Reason)
	}
	if a.Rewrite != "" {
		r.Rewritten++
		t.list(&r.Rewrites, res, a.Rewrite)
	}
	undecided := t.undecided(res)
	switch {
	case a.Allow:
		r.Approved++
		t.list(&r.Approvals, res, a.Reason)
	case a.Decision == driver.Deny:
		r.Denied++
		r.ByRule[a.Rule]++
		session.Denied++
		t.list(&r.Denials, res, a.Reason)
	case a.Decision == driver.Ask:
		r.Asked++
		t.list(&r.Asks, res, a.Reason)
	case len(undecided) > 0:
		for _, rule := range undecided {
			r.NeedsRepository[rule]++
		}
		t.list(&r.Undecided, res, "Depends on the repository: "+strings.Join(undecided, ", "))
	}
	if r.Against != nil {
		t.compare(res)
	}
	if res.Trial != nil {
		t.trial(res)
	}
}

// undecided returns the rules that need the repository. The claim rule is on by
// default, but has nothing to judge until someone holds a claim.
func (t *Tally) undecided(res *Result) []string {
	t.claimed = t.claimed || strings.Contains(res.Text, "shgate claim acquire")
	return slices.DeleteFunc(res.Undecided, func(rule string) bool { return rule == "claim" && !t.claimed })
}

func (t *Tally) time(res *Result) *Session {
	took, class := res.Answer.Took, 0
	for len(res.Text) >= sizeClasses[class].below {
		class++
	}
	t.bySize[class].Add(took)

	if len(t.slowest) < maxSlowest || took > t.slowest[maxSlowest-1].Answer.Took {
		t.slowest = append(t.slowest, *res)
		slices.SortFunc(t.slowest, func(a, b Result) int { return cmp.Compare(b.Answer.Took, a.Answer.Took) })
		t.slowest = t.slowest[:min(len(t.slowest), maxSlowest)]
	}

	session := t.sessions[res.Session]
	if session == nil {
		session = &Session{ID: t.mask(res.Session), File: t.mask(res.File)}
		t.sessions[res.Session] = session
	}
	session.Commands++
	session.Added += int64(took) // nanoseconds until Finish
	return session
}

func (t *Tally) compare(res *Result) {
	c, before := t.r.Against, res.Before
	if before == nil {
		c.New++
		return
	}
	if before.Fault != "" {
		t.list(&t.r.Faults, res, string(before.Fault)+" of the gate compared with: "+before.Reason)
	}
	c.Compared++
	switch slices.Index(strictness, res.Answer.Decision) - slices.Index(strictness, before.Decision) {
	case 1, 2:
		t.list(&c.Stricter, res, res.Answer.Reason)
	case -1, -2:
		t.list(&c.Looser, res, before.Reason)
	}
	c.Changed = c.Stricter.Count + c.Looser.Count
}

func (t *Tally) trial(res *Result) {
	o, trial := t.r.Oracle, res.Trial
	if trial.NotRun != "" {
		t.list(&o.NotRun, res, trial.NotRun)
		return
	}
	o.Commands++
	if trial.Reached {
		o.Reached++
	}
	if trial.Stopped {
		o.Stopped++
	}
	if trial.Miss != "" {
		t.list(&o.Misses, res, trial.Miss)
	}
	if trial.Mispredict != "" {
		t.list(&o.Mispredicts, res, trial.Mispredict)
	}
	o.ReachedShare = float64(o.Reached) / float64(o.Commands)
}

func (t *Tally) list(l *List, res *Result, reason string) {
	const overhead = 200 // of an entry in JSON
	if l.Count++; l.size < maxList {
		e := t.entry(res, reason)
		l.Entries = append(l.Entries, e)
		l.size += len(e.Command) + len(e.Reason) + len(e.File) + overhead
	}
}

// entry is the only way for a command's text into a report.
func (t *Tally) entry(res *Result, reason string) Entry {
	command := res.Text
	if t.r.Masked {
		mask := secret.From(command)
		command, reason = mask(command), mask(reason)
	}
	e := Entry{
		File: t.mask(res.File), Line: res.Line,
		Command: quote.Clip(command, maxText),
		Verdict: Verdict{res.Answer.Decision, res.Answer.Rule},
		Reason:  quote.Clip(reason, maxText),
		Took:    res.Answer.Took.Microseconds(),
	}
	if b := res.Before; b != nil && b.Decision != e.Decision {
		e.Before = &Verdict{b.Decision, b.Rule}
	}
	return e
}

func (t *Tally) mask(text string) string {
	if t.r.Masked {
		return secret.Mask(text)
	}
	return text
}

// Finish completes the report.
func (t *Tally) Finish(counts transcript.Counts, took time.Duration) {
	r := t.r
	r.Counts, r.Seconds, r.Gate = counts, took.Round(time.Millisecond).Seconds(), t.mask(r.Gate)
	r.UnreadLines = orEmpty(r.UnreadLines)
	for i := range r.UnreadLines {
		r.UnreadLines[i].File = t.mask(r.UnreadLines[i].File)
	}
	for i, command := range r.Unguarded {
		r.Unguarded[i] = t.mask(command)
	}
	lists := []*List{&r.Denials, &r.Asks, &r.Approvals, &r.Rewrites, &r.Undecided, &r.Faults}
	if c := r.Against; c != nil {
		c.With, lists = t.mask(c.With), append(lists, &c.Stricter, &c.Looser)
	}
	if o := r.Oracle; o != nil {
		lists = append(lists, &o.Misses, &o.Mispredicts, &o.NotRun)
	}
	for _, l := range lists {
		l.Entries = orEmpty(l.Entries)
	}
	t.finishTiming()
}

func (t *Tally) finishTiming() {
	r := t.r
	r.BySize, r.Slowest = []SizeClass{}, []Entry{}
	for i, h := range t.bySize {
		if r.Plot.Merge(h); h.Total() > 0 {
			r.BySize = append(r.BySize, SizeClass{sizeClasses[i].name, h.Total(), h.Latency()})
		}
	}
	r.Latency = r.Plot.Latency()
	for i := range t.slowest {
		r.Slowest = append(r.Slowest, t.entry(&t.slowest[i], ""))
	}
	r.Sessions = orEmpty(slices.SortedFunc(maps.Values(t.sessions), func(a, b *Session) int {
		return cmp.Or(cmp.Compare(b.Added, a.Added), cmp.Compare(a.ID, b.ID))
	}))
	for _, s := range r.Sessions {
		s.Added = (s.Added + 999) / 1000
	}
}

// orEmpty keeps null out of the JSON.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
