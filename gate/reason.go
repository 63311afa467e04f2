package gate

import (
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/gate/secret"
)

// The characters of a call, and of an explanation, that a reason shows.
const (
	maxShown       = 400
	maxExplanation = 2000
)

// reason words the finding that decides, with nothing in it that may be secret.
func (c *check) reason() string {
	redactor := c.redactor()
	f, shown := c.worst, string(redactor.Word(call.Word(c.shown)))
	if c.culprit.Args != nil {
		shown = show(redactor.Call(c.culprit))
	}
	f.What, f.Instead = redactor.Text(f.What), redactor.Text(f.Instead)
	mask := secret.From(c.text(), c.Env...)
	f.What, f.Instead = mask(f.What), mask(f.Instead)
	return reason(f, mask(shown))
}

// reason words a finding for the agent, or for the user who is asked.
func reason(f rules.Finding, shown string) string {
	verb := "denied by"
	if f.Ask {
		verb = "approval needed for"
	}
	text := "shgate: " + verb + " rule " + f.Rule + ". " + quote.Line(clip(f.What, maxExplanation))
	if shown != "" {
		text += "\n  call: " + quote.Line(clip(shown, maxShown))
	}
	return text + "\n  instead: " + quote.Line(clip(f.Instead, maxExplanation))
}

// show returns a call with its long arguments cut, so that the options after a
// commit message stay in sight.
func show(c call.Call) string {
	const maxArg = 120
	args := make([]call.Arg, min(len(c.Args), maxShown))
	for i := range args {
		args[i].Word = call.Word(clip(string(c.Args[i].Word), maxArg))
	}
	text := call.Call{Args: args}.String()
	if c.Script != "" {
		text += " (in " + c.Script + ")"
	}
	return text
}

// clip masks secrets before it cuts, since half a token cannot be recognised.
func clip(text string, limit int) string { return quote.Clip(secret.Mask(text), limit) }
