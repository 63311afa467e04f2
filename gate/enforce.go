package gate

import (
	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/allow"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/rules"
)

// Enforce returns the verdict that a real command gets, in the hook or the shim.
// If the command may run, the work that it would destroy has been saved. A
// question becomes a denial unless the named caller can ask the user.
func Enforce(req Request, v Verdict, caller string, canAsk func() bool) Verdict {
	return settle(req, v.saveOrAsk(req), caller, canAsk).saveAnyway(req)
}

// settle uses up a person's leave for the command, and carries that on to the shim.
func settle(req Request, v Verdict, caller string, canAsk func() bool) Verdict {
	f := v.finderFor(req)
	passes := allow.Ledger{Store: f.UserState()} // a command may go on in another repository
	inShim := req.Call != nil
	if !inShim {
		passes.Revoke(req.Session)
	}
	switch {
	case v.Decision == Pass:
		return v
	case !v.allowable():
	case inShim && passes.Redeem(*req.Call, v.Decision == Deny):
		v.Decision, v.Reason = Pass, ""
		return v
	case allow.Ledger{Store: v.Log(f, req.Dir).Store}.Use(commandID(f, req), req.Turn):
		v.Decision, v.Reason, v.granted = Pass, "", true
	}
	if v.Decision == Ask && !canAsk() {
		v.Decision, v.Reason = Deny, v.Reason+"\n  "+caller+" cannot ask the user here, so the command is denied."
	}
	switch {
	case v.Decision == Deny && v.allowable():
		v.Reason += "\n  or: if it must run as it is, ask the user to run `shgate allow " + commandID(f, req)[:allow.ShortID] + "` in this repository, then repeat it."
	case v.Decision != Deny && !inShim:
		_ = passes.Issue(req.Session, v.shimCalls(), v.granted) // without a pass the shim denies, and says why
	}
	return v
}

// allowable reports whether a person can let the command through. The gate's own
// controls stay with people, and a failure leaves no command to show.
func (v Verdict) allowable() bool { return v.Rule != rules.Bypass && v.Rule != rules.Internal }

func commandID(f *repo.Finder, req Request) string {
	place := req.Dir
	if r, err := f.Find(req.Dir); err == nil {
		place = r.GitDir
	}
	if req.Tool != nil {
		return allow.ID(place, req.Tool.Name+" "+req.Tool.Input)
	}
	return allow.ID(place, req.text())
}

// shimCalls returns the calls that the shim would stop, each as often as any one
// shell makes it.
func (v Verdict) shimCalls() []call.Call {
	type inReading struct {
		reading int
		call    string
	}
	var calls []call.Call
	made, listed := map[inReading]int{}, map[string]int{}
	for _, step := range v.Calls {
		program := step.Program()
		if program != "" && !action.Watches(program) || !step.Breaks && !v.granted {
			continue
		}
		key := inReading{step.reading, step.String()}
		made[key]++
		if made[key] > listed[key.call] && len(calls) < maxPasses {
			listed[key.call]++
			calls = append(calls, step.Call)
		}
	}
	return calls
}

// maxPasses bounds the files that one command leaves for the shim.
const maxPasses = 100
