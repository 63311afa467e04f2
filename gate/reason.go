package gate

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/gate/secret"
)

// The bytes of a call, and of an explanation, that a reason shows.
const (
	maxShown       = 400
	maxExplanation = 2000
)

// reason words a finding for the agent, or for the user who is asked.
func reason(f rules.Finding, shown string) string {
	verb := "denied by"
	if f.Ask {
		verb = "approval needed for"
	}
	text := "shgate: " + verb + " rule " + f.Rule + ". " + Printable(clip(f.What, maxExplanation))
	if shown != "" {
		text += "\n  call: " + Printable(clip(shown, maxShown))
	}
	return text + "\n  instead: " + Printable(clip(f.Instead, maxExplanation))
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

// clip cuts text to about limit bytes. It masks secrets first, since the text
// may come from a file, and half a token could no longer be recognised.
func clip(text string, limit int) string {
	if text = secret.Mask(text); len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// Printable escapes the control characters in text, so that it stays one line
// and cannot drive a terminal.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
