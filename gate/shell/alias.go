package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// aliasText returns what a name meant when the running text was read.
func (in *interp) aliasText(name string) (string, bool) {
	a, _ := in.get(in.keys.Find(state.Aliases, name)).(*state.Alias)
	for a != nil && a.Line >= in.readAt {
		in.Spend(1)
		a = a.Prev
	}
	if a == nil || a.Removed {
		return "", false
	}
	return a.Text, true
}

func (in *interp) setAlias(k state.Key, a state.Alias) {
	a.Line = in.line
	a.Prev, _ = in.get(k).(*state.Alias)
	if a.Prev != nil && a.Prev.Line == in.line {
		a.Prev = a.Prev.Prev
	}
	in.set(k, &a)
}

// aliased runs a command whose first word is an alias.
func (in *interp) aliased(c *syntax.CallExpr, redirs []*syntax.Redirect) (state.Worlds, bool) {
	if !in.hasAliases || len(c.Args) == 0 {
		return nil, false
	}
	outer := in.expanding
	var words []string
	for _, a := range c.Assigns {
		words = append(words, in.src.TextOf(a))
	}
	args := c.Args
	for more := true; more && len(args) > 0; args = args[1:] {
		name := args[0].Lit()
		text, ok := in.aliasText(name)
		if !ok || slices.Contains(outer, name) || in.is(dialect.Bash) && !in.flag(state.ExpandAliases) {
			break
		}
		words, in.expanding = append(words, text), append(slices.Clip(in.expanding), name)
		more = strings.HasSuffix(text, " ")
	}
	if len(args) == len(c.Args) {
		return nil, false
	}
	for _, arg := range args {
		words = append(words, in.src.TextOf(arg))
	}
	ws := in.redirected(redirs, func() state.Worlds { return in.runText(strings.Join(words, " "), state.Worlds{in.w}) })
	in.expanding = outer
	return ws, true
}

func (in *interp) alias(args []hole.Field) status.Code {
	for _, arg := range args {
		if name, text, ok := strings.Cut(arg.Text, "="); ok {
			in.hasAliases = true
			in.setAlias(in.keys.Intern(state.Aliases, name), state.Alias{Text: text})
		}
	}
	return status.Unknown
}

func (in *interp) unalias(args []hole.Field) status.Code {
	all := len(args) > 0 && args[0].Text == "-a"
	in.Spend(in.keys.Len() / 8)
	for name, k := range in.keys.In(state.Aliases) {
		if all || slices.Contains(hole.Texts(args), name) {
			in.setAlias(k, state.Alias{Removed: true})
		}
	}
	return status.Unknown
}
