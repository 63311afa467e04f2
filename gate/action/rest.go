package action

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// A route is a REST endpoint that has actions.
type route struct {
	methods string
	// path lies below repos/OWNER/REPO. In it, "*" is any segment, "#" a
	// number, and a final "..." the tail that read is given.
	path string
	read func(tail call.Word, body *value) []Action
}

// GitHub takes POST wherever it takes PATCH.
var routes = [...]route{
	{"POST", "pulls", func(_ call.Word, body *value) []Action { return createPR(body) }},
	{"PATCH POST", "pulls/#", func(_ call.Word, body *value) []Action { return retitle(body.field("title").word()) }},
	{"PUT", "pulls/#/merge", restMerge},
	{"PUT", "pulls/#/merge-async", restMerge},
	{"POST", "pulls/#/reviews", restReview},
	{"POST", "pulls/#/reviews/#/events", restReview},
	{"POST DELETE", "pulls/#/requested_reviewers", restPeople},
	// A pull request's assignees are set only through its issue, and the
	// number does not tell the two apart.
	{"POST DELETE", "issues/#/assignees", restPeople},
	{"PATCH POST", "issues/#", func(_ call.Word, body *value) []Action { return assigns(body, "assignee", "assignees") }},
	{"POST", "git/refs", func(_ call.Word, body *value) []Action {
		return []Action{RemoteRef{Ref: required(body, "ref"), Commit: required(body, "sha")}}
	}},
	{"PATCH POST", "git/refs/...", func(ref call.Word, body *value) []Action {
		return forceRef(RemoteRef{Ref: "refs/" + ref, Commit: required(body, "sha")}, body.get("force").is("true"))
	}},
	{"DELETE", "git/refs/...", func(ref call.Word, _ *value) []Action { return []Action{RemoteRef{Ref: "refs/" + ref}} }},
	{"PUT DELETE", "contents/...", func(_ call.Word, body *value) []Action { return commitTo(body.get("branch")) }},
	{"POST", "merges", func(_ call.Word, body *value) []Action { return commitTo(body.get("base")) }},
	{"POST", "merge-upstream", func(_ call.Word, body *value) []Action { return commitTo(body.get("branch")) }},
}

func rest(method call.Word, path []call.Word, body *value) []Action {
	var actions []Action
	for _, r := range routes {
		if !slices.ContainsFunc(strings.Fields(r.methods), method.Covers) {
			continue
		}
		if tail, ok := match(strings.Split("repos/*/*/"+r.path, "/"), path); ok {
			actions = append(actions, r.read(tail, body)...)
		}
	}
	actions = append(actions, administer(method, path, body)...)
	if _, ok := match([]string{"repos", "*", "*", "pulls", "..."}, path); ok && method != "HEAD" {
		return orPlainWrite(actions)
	}
	return actions
}

// administer reads the requests that rename a branch or may weaken what protects it.
func administer(method call.Word, path []call.Word, body *value) []Action {
	for _, owner := range [...]string{"repos/*/*", "orgs/*", "enterprises/*"} {
		if _, ok := match(strings.Split(owner+"/rulesets/#", "/"), path); ok && method != "HEAD" {
			return rewriteRuleset(method.Covers("DELETE"), body)
		}
	}
	tail, ok := match([]string{"repos", "*", "*", "branches", "..."}, path)
	if !ok || method == "HEAD" {
		return nil
	}
	if branch, renames := strings.CutSuffix(string(tail), "/rename"); renames && method.Covers("POST") {
		return []Action{RemoteBranch{call.Word(branch), RenameBranch}, RemoteBranch{required(body, "new_name"), RenameBranch}}
	}
	branch, part, protects := cut(tail+"/", "/protection/")
	// POST adds a requirement, but under restrictions it adds those who may push.
	if !protects || method == "POST" && call.OneOf(string(part), "enforce_admins/ required_signatures/ required_status_checks/contexts/") {
		return nil
	}
	return []Action{RemoteBranch{branch, UnprotectBranch}}
}

// rewriteRuleset passes over a change that only renames or activates a ruleset.
func rewriteRuleset(deletes bool, input *value) []Action {
	weakens := deletes || input.open
	for name, v := range input.fields {
		harmless := call.OneOf(name, "name repositoryRulesetId clientMutationId") || name == "enforcement" && v.is("active") == yes
		weakens = weakens || !harmless
	}
	if !weakens {
		return nil
	}
	return []Action{RemoteBranch{Change: UnprotectBranch}}
}

// match fits a path to a route. A segment with a hole may stand for several of
// the route's, but never for its last name: some text has to say what it is.
func match(route []string, path []call.Word) (call.Word, bool) {
	switch {
	case len(route) == 0 || len(path) == 0:
		return "", len(route) == len(path)
	case route[0] == "...":
		var all strings.Builder
		for _, segment := range path {
			all.WriteString("/" + string(segment))
		}
		return call.Word(all.String()[1:]), true
	case fits(route[0], path[0]):
		if tail, ok := match(route[1:], path[1:]); ok {
			return tail, true
		}
	}
	if !opaque(path[0]) {
		return "", false
	}
	for n := 1; n < len(route) && slices.ContainsFunc(route[n:], isName); n++ {
		if tail, ok := match(route[n:], path[1:]); ok {
			return tail, true
		}
	}
	return "", false
}

func isName(part string) bool { return part != "*" && part != "#" && part != "..." }

func fits(part string, segment call.Word) bool {
	if part == "#" { // all but a plain word, which names another endpoint
		return strings.Trim(string(segment), "abcdefghijklmnopqrstuvwxyz_-") != ""
	}
	return part == "*" || part == segment.Bare()
}

func restMerge(call.Word, *value) []Action { return does(MergePR) }

func restPeople(call.Word, *value) []Action { return does(SetPeople) }

func restReview(_ call.Word, body *value) []Action { return judge(verdict(body.get("event"))) }

func verdict(event *value) truth { return event.is("approve", "request_changes") }

func createPR(input *value) []Action {
	return append(open(input.get("draft").is("true")), retitle(input.field("title").word())...)
}

func assigns(input *value, fields ...string) []Action {
	for _, name := range fields {
		if _, ok := input.fields[name]; ok { // null clears them
			return does(SetPeople)
		}
	}
	return nil
}

// required returns a field without which the request fails.
func required(input *value, name string) call.Word {
	if text := input.field(name).word(); text != "" {
		return text
	}
	return call.Unknown
}

// commitTo has GitHub make a commit on a branch, or on the default one for nil.
func commitTo(branch *value) []Action {
	ref := branch.word()
	if ref != "" && !hasPrefix(ref, "refs/") {
		ref = branchRef(ref)
	}
	return []Action{RemoteRef{Ref: ref, Commit: call.Unknown}}
}
