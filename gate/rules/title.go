package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/config"
)

func (j *Judge) title(p *config.Policy, pr action.PullRequest) {
	if !pr.Does.Has(action.SetTitle) || p.Mode(config.RulePRTitle) == config.Off {
		return
	}
	title, origin, remedy := pr.Title, "", ""
	if pr.Fill != nil && j.Finder != nil {
		var err error
		title, err = j.pushes.Title(*pr.Fill, p.BaseBranch)
		if err != nil {
			j.failed(p, config.RulePRTitle, err)
			return
		}
		origin, remedy = ", which --fill would give,", " Give it with --title."
	}
	if !title.Known() {
		return
	}
	if fault, instead := lintTitle(p.Title, string(title)); fault != "" {
		j.breaks(p, config.RulePRTitle, fmt.Sprintf("The title %.200q%s %s.", string(title), origin, fault), instead+remedy)
	}
}

// lintTitle returns a title's first fault and how to mend it, or "".
func lintTitle(lint config.Title, title string) (fault, instead string) {
	if lint.Conventional {
		if fault := conventionalFault(lint.Types, title); fault != "" {
			return fault, "Write type(scope): subject, with a lower-case subject and no full stop. The types are " + strings.Join(lint.Types, ", ") + "."
		}
	}
	// The pattern was vetted when the policy was read.
	if lint.Pattern != "" && !regexp.MustCompile(lint.Pattern).MatchString(title) {
		return "does not match the pattern", "Write a title that matches " + lint.Pattern
	}
	if n := utf8.RuneCountInString(title); lint.MaxLength > 0 && n > lint.MaxLength {
		return fmt.Sprintf("has %d characters", n), fmt.Sprintf("Shorten it to %d.", lint.MaxLength)
	}
	return "", ""
}

func conventionalFault(types []string, title string) string {
	end := strings.IndexAny(title, "(!:")
	if end < 0 {
		return "does not start with a type and a colon"
	}
	kind, rest := title[:end], title[end:]
	if inside, ok := strings.CutPrefix(rest, "("); ok {
		var scope string
		scope, rest, ok = strings.Cut(inside, ")")
		if !ok || strings.TrimSpace(scope) == "" {
			return "has an empty or unclosed scope"
		}
	}
	subject, ok := strings.CutPrefix(strings.TrimPrefix(rest, "!"), ": ")
	first, _ := utf8.DecodeRuneInString(subject)
	switch {
	case !slices.Contains(types, kind):
		return fmt.Sprintf("has the unknown type %.40q", kind)
	case !ok || unicode.IsSpace(first):
		return "needs a colon and one space before its subject"
	case subject == "":
		return "has no subject"
	case unicode.IsUpper(first):
		return "has a subject that starts in upper case"
	case strings.HasSuffix(strings.TrimSpace(subject), "."):
		return "ends in a full stop"
	}
	return ""
}
