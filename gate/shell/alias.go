package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Shells expand aliases as they read, so a change to one shows only in the
// lines read after it. Each value leads to the one that it replaced.

// aliasText returns what a name meant when the running text was read.
func (in *interp) aliasText(name string) (string, bool) {
	v := in.get(in.find(aliases, name))
	for v != nil && v.since >= in.readAt {
		in.spend(1)
		v = v.prev
	}
	if v == nil || v.shape == unset {
		return "", false
	}
	return v.text, true
}

func (in *interp) setAlias(k key, v value) {
	if v.since, v.prev = in.line, in.get(k); v.prev != nil && v.prev.since == in.line {
		v.prev = v.prev.prev
	}
	in.set(k, &v)
}

// aliased runs a command whose first word is an alias.
func (in *interp) aliased(c *syntax.CallExpr, redirs []*syntax.Redirect) (worlds, bool) {
	if !in.hasAliases || len(c.Args) == 0 {
		return nil, false
	}
	outer := in.expanding
	var words []string
	for _, a := range c.Assigns {
		words = append(words, in.src.textOf(a))
	}
	args := c.Args
	for more := true; more && len(args) > 0; args = args[1:] {
		name := args[0].Lit()
		text, ok := in.aliasText(name)
		if !ok || slices.Contains(outer, name) || in.is(bash) && !in.on(keyAliases) {
			break
		}
		words, in.expanding = append(words, text), append(slices.Clip(in.expanding), name)
		more = strings.HasSuffix(text, " ")
	}
	if len(args) == len(c.Args) {
		return nil, false
	}
	for _, arg := range args {
		words = append(words, in.src.textOf(arg))
	}
	ws := in.redirected(redirs, func() worlds { return in.runText(strings.Join(words, " "), worlds{in.w}) })
	in.expanding = outer
	return ws, true
}

func (in *interp) alias(args []field) status {
	for _, arg := range args {
		if name, text, ok := strings.Cut(arg.text, "="); ok {
			in.hasAliases = true
			in.setAlias(in.key(aliases, name), value{text: text})
		}
	}
	return either
}

func (in *interp) unalias(args []field) status {
	all := len(args) > 0 && args[0].text == "-a"
	var gone []key
	for n, k := range in.keys {
		if n.space == aliases && (all || slices.Contains(texts(args), n.text)) {
			gone = append(gone, k)
		}
	}
	slices.Sort(gone) // each run must make its choices in the same order
	for _, k := range gone {
		in.setAlias(k, value{shape: unset})
	}
	return either
}
