package gate

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/gate/secret"
)

// saveTime is the most that saving may take. With the check before it, that is
// still well within the time that hosts give a hook.
const saveTime = 10 * time.Second

var errInterrupted = errors.New("the gate was told to end")

// AtRisk returns the repositories with work that the command would destroy.
func (v Verdict) AtRisk() []*repo.Repo { return v.work.Repos() }

// Destroys names the work that the hook would save first, or is "".
func (v Verdict) Destroys() string { return v.work.Summary() }

// saveOrAsk saves what a command that passes would destroy. If that fails, the
// user must be asked.
func (v Verdict) saveOrAsk(req Request) Verdict {
	if v.Decision != Pass {
		return v
	}
	v, err := v.save(req)
	if err == nil {
		return v
	}
	f := rules.Unsaved(err)
	f.Ask = !errors.Is(err, errInterrupted) // nobody may be left to ask
	v.Decision, v.Rule, v.Reason = Deny, f.Rule, reason(f, v.shown(req))
	if f.Ask {
		v.Decision = Ask
	}
	for i := range v.Calls {
		v.Calls[i].Breaks = true // the user's answer holds for the shim too
	}
	return v
}

// shown returns the command with nothing in it that may be secret.
func (v Verdict) shown(req Request) string {
	mask := secret.From(req.text(), req.Env...)
	if req.Call != nil {
		return mask(v.Redactor().Call(*req.Call).String())
	}
	return mask(req.text())
}

// saveAnyway saves what it can for a command that a person decides on.
func (v Verdict) saveAnyway(req Request) Verdict {
	if v.Decision == Deny {
		return v
	}
	v, err := v.save(req)
	if err != nil {
		v.Notes = append(v.Notes, "shgate: not all that this command destroys is saved: "+quote.Line(err.Error())+".")
	}
	return v
}

// save keeps the work once, and notes how to get it back.
func (v Verdict) save(req Request) (Verdict, error) {
	work := v.work
	v.work = nil
	if paths := work.Skipped(); paths != "" {
		v.Notes = append(v.Notes, quote.Line("shgate: no copy is kept of what git ignores and is large: "+paths))
	}
	if len(work.Pending()) == 0 {
		return v, nil
	}
	// Hosts run the command if its hook dies, so the hook must live to answer.
	signals := make(chan os.Signal, 1)
	if req.Call == nil {
		signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	}
	v.finder.Deadline = time.Now().Add(saveTime)
	saves, err := work.Keep(v.shown(req))
	for _, s := range saves {
		v.Notes = append(v.Notes, quote.Line("shgate: saved "+s.Summary()+", which this command may destroy. To get that back: "+s.Hint(v.finder, req.Dir)))
	}
	if len(signals) > 0 {
		return v, errInterrupted
	}
	return v, err
}
