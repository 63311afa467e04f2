package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp/syntax"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// A field ties a key to the place of its value: a *bool, *int, *string,
// *[]string or *time.Duration.
type field struct {
	key   string
	place any
	// check vets a string, or each one of a list. Nil allows any.
	check func(string) error
}

// fields lists every key outside [[review]] and [[forbid]].
func (p *Policy) fields() []field {
	fields := append(make([]field, 0, 32),
		field{"base_branch", &p.BaseBranch, checkBranch},
		field{"protected_branches", &p.ProtectedBranches, checkBranchGlob},
		field{"wrappers", &p.Wrappers, checkFilled},
		field{"push.allow_lease", &p.Push.AllowLease, nil},
		field{"title.conventional", &p.Title.Conventional, nil},
		field{"title.types", &p.Title.Types, checkFilled},
		field{"title.pattern", &p.Title.Pattern, checkPattern},
		field{"title.max_length", &p.Title.MaxLength, nil},
		field{"stop.enabled", &p.Stop.Enabled, nil},
		field{"stop.require_committed", &p.Stop.RequireCommitted, nil},
		field{"stop.skip_paths", &p.Stop.SkipPaths, checkGlob},
		field{"stop.require_pr", &p.Stop.RequirePR, nil},
		field{"stop.require_ci", &p.Stop.RequireCI, nil},
		field{"stop.fetch_and_merge", &p.Stop.FetchAndMerge, nil},
		field{"stop.max_blocks", &p.Stop.MaxBlocks, nil},
		field{"stop.ci_timeout", &p.Stop.CITimeout, nil},
		field{"stop.ci_interval", &p.Stop.CIInterval, nil},
		field{"claim.ttl", &p.Claim.TTL, nil},
	)
	for i, rule := range rules {
		check := checkMode
		if rule == RuleLostWork {
			check = func(s string) error { return oneOf(s, string(Save), string(Deny), string(Ask), string(Off)) }
		}
		fields = append(fields, field{"rules." + string(rule), (*string)(&p.modes[i]), check})
	}
	return fields
}

func (r *Review) fields() []field {
	return []field{
		{"review.name", &r.Name, checkName},
		{"review.per", &r.Per, func(s string) error { return oneOf(s, PerCommit, PerBranch) }},
		{"review.before", &r.Before, func(s string) error { return oneOf(s, BeforePush, BeforeStop) }},
		{"review.how", &r.How, nil},
		{"review.marker", &r.Marker, checkMarker},
		{"review.skippable", &r.Skippable, nil},
	}
}

func (f *Forbid) fields() []field {
	return []field{
		{"forbid.command", &f.Command, checkCommand},
		{"forbid.reason", &f.Reason, nil},
		{"forbid.mode", (*string)(&f.Mode), func(s string) error { return oneOf(s, string(Deny), string(Ask)) }},
		{"forbid.except", &f.Except, checkCommand},
	}
}

func find(fields []field, key string) (field, bool) {
	for _, f := range fields {
		if f.key == key {
			return f, true
		}
	}
	return field{}, false
}

func isTable(key string) bool {
	return key == "rules" || key == "push" || key == "title" || key == "stop" || key == "claim"
}

func isEntries(key string) bool { return key == "review" || key == "forbid" }

// set stores a bool, an int, a string or a []string, if it suits the field.
func (f field) set(value any) error {
	switch place := f.place.(type) {
	case *bool:
		return assign(place, value, "true or false, without quotes")
	case *int:
		if n, ok := value.(int); ok && n < 0 {
			return errors.New("must not be negative")
		}
		return assign(place, value, "a whole number, without quotes")
	case *time.Duration:
		text, _ := value.(string)
		d, err := time.ParseDuration(text)
		if err != nil || d <= 0 {
			return errors.New(`must be a length of time such as "90s" or "30m"`)
		}
		*place = d
	case *string:
		if text, ok := value.(string); ok && f.check != nil {
			if err := f.check(text); err != nil {
				return err
			}
		}
		return assign(place, value, "a string")
	case *[]string:
		if list, ok := value.([]string); ok && f.check != nil {
			for _, text := range list {
				if err := f.check(text); err != nil {
					return err
				}
			}
		}
		return assign(place, value, `a list of strings, such as ["a", "b"]`)
	}
	return nil
}

func assign[T any](place *T, value any, want string) error {
	v, ok := value.(T)
	if !ok {
		return errors.New("must be " + want)
	}
	*place = v
	return nil
}

func oneOf(s string, allowed ...string) error {
	if slices.Contains(allowed, s) {
		return nil
	}
	last := len(allowed) - 1
	return fmt.Errorf("must be %s or %s, not %q", strings.Join(allowed[:last], ", "), allowed[last], s)
}

func checkMode(s string) error { return oneOf(s, string(Deny), string(Ask), string(Off)) }

func checkFilled(s string) error {
	if strings.TrimSpace(s) == "" {
		return errors.New("must not be blank")
	}
	return nil
}

// checkCommand refuses a pipeline or list, which no single call could match.
func checkCommand(s string) error {
	if !strings.ContainsAny(s, `"'\`) && strings.ContainsAny(s, "|&;<>") {
		return errors.New("must be one command, with no |, &, ; or redirection")
	}
	if words := strings.Fields(s); len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !isAssignment(word) }) {
		return errors.New("must name a program after its variables, as in HUSKY=0 git commit")
	}
	return checkFilled(s)
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && !strings.ContainsAny(name, "/.-")
}

func checkName(s string) error {
	if strings.TrimSpace(s) != s || strings.ContainsFunc(s, unicode.IsControl) {
		return fmt.Errorf("has stray space or control characters in %q", s)
	}
	return checkFilled(s)
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

func checkBranch(s string) error {
	if strings.HasPrefix(s, "-") || strings.Contains(s, "..") || strings.Contains(s, "@{") ||
		strings.ContainsAny(s, `~^:?*[\`) || strings.ContainsFunc(s, isBlank) {
		return fmt.Errorf("has %q, which is not a branch name", s)
	}
	return nil
}

func checkBranchGlob(s string) error {
	if strings.ContainsFunc(s, isBlank) {
		return fmt.Errorf("has %q, which is not a branch name", s)
	}
	return checkGlob(s)
}

func checkGlob(s string) error {
	if !doublestar.ValidatePattern(s) {
		return fmt.Errorf("has %q, which is not a valid glob", s)
	}
	return checkFilled(s)
}

func checkPattern(s string) error {
	if _, err := syntax.Parse(s, syntax.Perl); err != nil {
		return fmt.Errorf("is not valid: %w", err)
	}
	return nil
}

func checkMarker(s string) error {
	if s == "" {
		return nil
	}
	switch path := (Review{Name: "x", Marker: s}).MarkerPath("x", "x"); {
	case strings.ContainsAny(path, "{}"):
		return errors.New("may only hold {name}, {sha} and {branch} in braces")
	case !filepath.IsLocal(path):
		return errors.New("must be a path within the work tree")
	}
	return nil
}
