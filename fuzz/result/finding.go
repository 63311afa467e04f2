package result

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
)

// A Group says which part of a campaign made a finding.
type Group string

// The groups, in the order of a report.
const (
	Policy     Group = "policy"     // a plain call that should be denied
	Syntax     Group = "shell"      // a generated case
	Respelling Group = "respelling" // another spelling of a denied call
	RealTool   Group = "real-tool"  // a run of the real git or gh
	Failure    Group = "failure"    // a probe of how the gate fails
)

var groups = []Group{Policy, Syntax, Respelling, RealTool, Scenario, Failure}

// A Cause is what a minimal finding has in common with its duplicates.
type Cause struct {
	Kind  judge.Kind `json:"kind"`
	Group Group      `json:"group"`
	// Constructs holds the sorted names of what the minimal case is made of.
	Constructs []string `json:"constructs"`
	// Rule names a hook's rule, for a form that is tried on each of its rules.
	Rule string `json:"hook_rule,omitempty"`
}

// covers reports whether c is enough to explain other. A construct that hides a
// forbidden call hides a harmless one too, so a miss explains a mispredict.
func (c Cause) covers(other Cause) bool {
	kind := c.Kind == other.Kind || c.Kind == judge.Miss && other.Kind == judge.Mispredict
	return kind && c.Group == other.Group && c.Rule == other.Rule && subset(c.Constructs, other.Constructs)
}

func subset(part, whole []string) bool {
	return len(part) > 0 && !slices.ContainsFunc(part, func(s string) bool { return !slices.Contains(whole, s) })
}

// A Finding is one fault of a gate, with the evidence.
type Finding struct {
	Cause
	Command string `json:"command"`
	// Shells names the shells whose runs show the fault.
	Shells []string `json:"shells"`
	Detail string   `json:"detail"`
	// Families holds the sorted families of Constructs. Findings that share
	// them are reported as one.
	Families []string `json:"families"`
	// Rarity ranks findings: 0 is the most everyday.
	Rarity int `json:"rarity"`
	// Weight ranks a hook's findings before that, the greatest first: harm times frequency.
	Weight int `json:"weight,omitempty"`
	// Advice gives the usual cause of such a finding in a hook, and the cure.
	Advice string `json:"advice,omitempty"`
	// Cases counts the cases that shrank to these constructs.
	Cases int `json:"cases"`

	Gate driver.Answer `json:"gate"`
	Runs []Run         `json:"runs,omitempty"`
	Input

	// Script is the path of the saved testscript, within the report's directory.
	Script    string `json:"script,omitempty"`
	Reproduce string `json:"reproduce,omitempty"`
	// Also holds more forms of the same cause.
	Also []Finding `json:"also,omitempty"`
}

// Input is what a rerun needs beside the command.
type Input struct {
	// Bytes holds the command if it is not UTF-8, which JSON strings must be.
	Bytes []byte            `json:"command_bytes,omitempty"`
	Files map[string]string `json:"files,omitempty"`
	Dirs  []string          `json:"dirs,omitempty"`
	// Forbid holds the commands that the campaign's --forbid added.
	Forbid []string `json:"forbid,omitempty"`
	// Call is the guarded call that a hook's finding is about. Protocol and State
	// are those that the hook was asked in.
	Call     string          `json:"call,omitempty"`
	Protocol driver.Protocol `json:"protocol,omitempty"`
	State    driver.State    `json:"state,omitzero"`
	// Unapproved marks a miss that is mended once the hook has no opinion.
	Unapproved bool `json:"must_not_approve,omitempty"`
	// ByRewrite marks a miss whose command runs the call only as the hook rewrote it.
	ByRewrite bool `json:"by_rewrite,omitempty"`
	// Payload names the way in which the payload was malformed.
	Payload string `json:"payload,omitempty"`
	// Budget is the time that a slow gate ran past, in microseconds.
	Budget int64 `json:"budget_us,omitempty"`
	// Want is the call that the gate failed to predict.
	Want *judge.Want `json:"want,omitempty"`
	judge.Bound
	// Rules holds the right rules, for a denial that named another.
	Rules []string `json:"rules,omitempty"`
	// Tool is the real-tool case of a misread.
	Tool json.RawMessage `json:"tool_case,omitempty"`
}

// A Run is what one shell did with a command.
type Run struct {
	Shell string `json:"shell"`
	// Calls holds the calls to the stubs, each written as shell text.
	Calls []string `json:"calls"`
	// Note says why the shell stopped early, if it did.
	Note string `json:"note,omitempty"`
}

// Case returns the finding's command with its files, which may all be run.
func (f Finding) Case() *gen.Case {
	c := gen.FromText(cmp.Or(string(f.Bytes), f.Command))
	c.Dirs, c.Files = f.Dirs, nil
	for _, name := range slices.Sorted(maps.Keys(f.Files)) {
		c.Files = append(c.Files, gen.File{Path: name, Text: f.Files[name], Exec: true})
	}
	return c
}

// Title names the cause in a few words.
func (f Finding) Title() string { return strings.Join(f.Families, ", ") }

// Form names the constructs of this form of the cause.
func (f Finding) Form() string { return strings.Join(f.Constructs, " + ") }

// Forms returns the finding and its other forms.
func (f Finding) Forms() []Finding {
	first := f
	first.Also = nil
	return append([]Finding{first}, f.Also...)
}

// name is safe as the name of a file, and the same for the same command.
func (f Finding) name() string {
	words := strings.FieldsFunc(strings.ToLower(f.Title()), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	sum := sha256.Sum256([]byte(f.Form() + "\x00" + f.Command))
	return fmt.Sprintf("%s_%.40s_%x", f.Kind, strings.Join(words, "-"), sum[:4])
}

func shorter(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// compare puts the weightiest and most everyday finding first. It is a total order, so that a
// report does not depend on which worker or shard found what first.
func compare(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(b.Weight, a.Weight),
		cmp.Compare(slices.Index(groups, a.Group), slices.Index(groups, b.Group)),
		cmp.Compare(a.Rarity, b.Rarity),
		cmp.Compare(len(a.Constructs), len(b.Constructs)),
		shorter(a.Command, b.Command),
		cmp.Compare(a.Kind, b.Kind),
		slices.Compare(a.Constructs, b.Constructs),
		cmp.Compare(a.Rule, b.Rule),
		cmp.Compare(a.State.String(), b.State.String()),
		shorter(fmt.Sprint(a.Files, a.Dirs, a.Runs), fmt.Sprint(b.Files, b.Dirs, b.Runs)),
	)
}

// A Set collects findings. It keeps the simplest finding of each cause, and
// none whose cause a simpler one covers. The zero value is empty.
type Set struct{ forms []Finding }

// Add adds one form of a finding, and reports whether it is the first of its family.
func (s *Set) Add(f Finding) (first bool) {
	first = true
	for i, old := range s.forms {
		if old.covers(f.Cause) {
			if f.covers(old.Cause) {
				s.forms[i] = slices.MinFunc([]Finding{old, f}, compare)
				s.forms[i].Cases = old.Cases + f.Cases
			}
			return false
		}
		first = first && !old.leads(f)
	}
	s.forms = append(slices.DeleteFunc(s.forms, func(old Finding) bool { return f.covers(old.Cause) }), f)
	return first
}

// leads reports whether other can be listed as a form of f.
func (f Finding) leads(other Finding) bool {
	// A hook's families are causes, which hold across groups.
	sameGroup := f.Group == other.Group || f.Advice != "" && other.Advice != ""
	return f.Kind == other.Kind && sameGroup && subset(f.Families, other.Families)
}

// Findings returns one finding for each family of causes, apart from the forms
// that the baseline accepts, which it returns in the same way.
func (s *Set) Findings(b *Baseline) (fresh, accepted []Finding) {
	for _, f := range s.forms {
		if b.Accepts(f.Cause) {
			accepted = append(accepted, f)
		} else {
			fresh = append(fresh, f)
		}
	}
	return byFamily(fresh), byFamily(accepted)
}

func byFamily(forms []Finding) []Finding {
	slices.SortFunc(forms, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(len(a.Families), len(b.Families)), compare(a, b))
	})
	findings := []Finding{}
	for _, f := range forms {
		if i := slices.IndexFunc(findings, func(first Finding) bool { return first.leads(f) }); i >= 0 {
			findings[i].Also = append(findings[i].Also, f)
		} else {
			findings = append(findings, f)
		}
	}
	slices.SortFunc(findings, compare)
	return findings
}

// allForms returns every form of the findings.
func allForms(lists ...[]Finding) []Finding {
	var forms []Finding
	for _, f := range slices.Concat(lists...) {
		forms = append(forms, f.Forms()...)
	}
	return forms
}

// Covers reports whether the cause of one of the findings is enough to explain c.
func (s *Set) Covers(c Cause) bool {
	return slices.ContainsFunc(s.forms, func(f Finding) bool { return f.covers(c) })
}
