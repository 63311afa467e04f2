package gate

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/secret"
)

// A Redactor keeps the text that the gate read from a file or the environment
// out of what is shown or stored. Nothing says which of that text is secret, so
// a word is shown only if all of it stands in the command, the policy or git's
// own vocabulary.
type Redactor struct {
	// variables puts each inherited variable's name in the place of its value.
	variables *strings.Replacer
	// public holds the tokens that may be shown. It is nil if nothing was read.
	public map[string]bool
	hidden []string // what was masked in calls, the longest first
}

// vocabulary holds the tokens that tell nothing of where they were read.
const vocabulary = "git gh origin HEAD refs heads tags main master - + : = / . , _ \x00 \"$@\""

func (c *check) redactor() Redactor {
	text := c.text()
	var pairs []string
	for _, name := range inheritedNames {
		if value := c.options.Inherited[name]; len(value) > 1 && !strings.Contains(text, value) {
			pairs = append(pairs, value, "$"+name)
		}
	}
	r := Redactor{variables: strings.NewReplacer(pairs...)}
	if !c.readOutside {
		return r
	}
	r.public = map[string]bool{}
	known := slices.Concat([]string{text, c.Dir, vocabulary}, inheritedNames[:], c.scene.Start.ProtectedBranches)
	for _, f := range c.scene.Start.Forbids {
		known = append(known, f.Command)
	}
	for token := range tokens(strings.Join(known, " ")) {
		r.public[token] = true
	}
	for _, step := range c.steps {
		r.hideStep(step)
	}
	for _, u := range c.skipped {
		r.hide(u.Text)
	}
	slices.SortFunc(r.hidden, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	r.hidden = slices.Compact(r.hidden)
	return r
}

func (r *Redactor) hideStep(step Step) {
	for i, arg := range step.Args {
		if !namesCommand(step.Call, i) {
			r.hide(string(arg.Word))
		}
	}
	for _, a := range step.Actions {
		switch a := a.(type) {
		case action.PullRequest:
			r.hide(string(a.Title))
		case action.RemoteRef:
			r.hide(string(a.Ref))
		case action.Shell:
			r.hide(string(a.Text))
		}
	}
}

// hide notes the forms in which a rule's message may repeat a word.
func (r *Redactor) hide(word string) {
	_, rest := r.split(word)
	if rest == "" {
		return
	}
	quoted := fmt.Sprintf("%.200q", word)
	r.hidden = append(r.hidden, call.Word(rest).String(), quoted[1:len(quoted)-1])
	for part := range strings.SplitSeq(rest, ":") {
		if _, private := r.split(part); private != "" {
			r.hidden = append(r.hidden, strings.TrimPrefix(part, "refs/heads/"))
		}
	}
	for token := range tokens(rest) {
		if !r.public[token] && len(token) > 3 && !isPlainWord(token) {
			r.hidden = append(r.hidden, token)
		}
	}
}

// split parts a word into the start that may be shown and the rest.
func (r Redactor) split(word string) (shown, rest string) {
	word = r.variables.Replace(word)
	end, at := 0, 0
	if name, _, _ := strings.Cut(word, "="); isOptionName(name) {
		at = len(name)
	}
	for token := range tokens(word[at:]) {
		if r.public != nil && !r.public[token] {
			return word[:end], word[end:]
		}
		at += len(token)
		if token == "=" || token == "+" && at == 1 {
			end = at
		}
	}
	return word, ""
}

// Word returns an argument, a path or a value as it may be shown.
func (r Redactor) Word(w call.Word) call.Word {
	shown, rest := r.split(string(w))
	if rest != "" {
		shown += secret.Masked
	}
	return call.Word(shown)
}

// Call returns a call as it may be shown.
func (r Redactor) Call(c call.Call) call.Call {
	shown := call.Call{Args: slices.Clone(c.Args), Dir: c.Dir, Env: slices.Clone(c.Env), Guess: c.Guess, Derived: c.Derived, Vague: c.Vague, Script: c.Script}
	for i, arg := range c.Args {
		if !namesCommand(c, i) {
			shown.Args[i].Word = r.Word(arg.Word)
		}
	}
	for i, v := range c.Env {
		shown.Env[i].Value = r.Word(v.Value)
	}
	if _, rest := r.split(string(c.Dir)); rest != "" {
		shown.Dir = secret.Masked
	}
	return shown
}

// Text returns a sentence about the command's calls as it may be shown.
func (r Redactor) Text(text string) string {
	for _, hidden := range r.hidden {
		if strings.Contains(text, hidden) {
			text = replaceWhole(text, hidden)
		}
	}
	return text
}

// replaceWhole masks each piece of text that is not a part of a longer token.
func replaceWhole(text, piece string) string {
	var b strings.Builder
	for piece != "" {
		before, after, found := strings.Cut(text, piece)
		if !found {
			break
		}
		b.WriteString(before)
		if strings.TrimRightFunc(before, inToken) == before && strings.TrimLeftFunc(after, inToken) == after {
			b.WriteString(secret.Masked)
		} else {
			b.WriteString(piece)
		}
		text = after
	}
	return b.String() + text
}

// namesCommand reports whether an argument is the program or its subcommand.
func namesCommand(c call.Call, i int) bool {
	depth := 0
	switch c.Program() {
	case "git":
		depth = 1
	case "gh", "shgate":
		depth = 2
	}
	return i <= depth && isPlainWord(string(c.Args[i].Word))
}

func isOptionName(word string) bool {
	const mostLetters = 4
	if long, ok := strings.CutPrefix(word, "--"); ok {
		return isPlainWord(long)
	}
	return len(word) <= 1+mostLetters && strings.HasPrefix(word, "-") && isPlainWord(strings.ToLower(word[1:]))
}

func isPlainWord(word string) bool {
	const longest = 24
	return len(word) <= longest && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-") == ""
}

func inToken(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// tokens yields each run of letters and digits, and each other byte.
func tokens(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			n := max(1, len(text)-len(strings.TrimLeftFunc(text, inToken)))
			if !yield(text[:n]) {
				return
			}
			text = text[n:]
		}
	}
}
