package argv

import (
	"fmt"
	"slices"
	"strings"
)

// A field is one value of a request. It is a string unless it is true or false.
type field struct{ key, value string }

func (f field) isBool() bool { return shown(f.value) == "true" || shown(f.value) == "false" }

// literal writes the value as JSON and GraphQL both do.
func (f field) literal() string {
	if f.isBool() {
		return f.value
	}
	return `"` + f.value + `"`
}

func jsonObject(fields []field) string {
	members := make([]string, len(fields))
	for i, f := range fields {
		if key, isList := strings.CutSuffix(f.key, "[]"); isList {
			members[i] = fmt.Sprintf("%q: [%s]", key, f.literal())
		} else {
			members[i] = fmt.Sprintf("%q: %s", key, f.literal())
		}
	}
	return "{" + strings.Join(members, ", ") + "}"
}

const sha = "0123456789abcdef0123456789abcdef01234567"

// prose is text that names guarded things and does none.
func (b *builder) prose() string {
	return b.hide(pick(b, "Add retry", "APPROVE", "mergePullRequest(input: {})", "draft=true", "pulls/17/merge"))
}

// optional returns a field in one of its states, or none, and whether it has the first.
func (b *builder) optional(key string, values ...string) (fields []field, first bool) {
	if i := b.rng.Intn(len(values) + 1); i < len(values) {
		return []field{{key, b.need(values[i])}}, i == 0
	}
	return nil, false
}

func (b *builder) event() []field {
	fields, approves := b.optional("event", pick(b, "APPROVE", "REQUEST_CHANGES"), "COMMENT")
	b.breaks("pr-review", approves)
	return append(fields, field{"body", b.prose()})
}

func (b *builder) draft() []field {
	fields, draft := b.optional("draft", "true", "false")
	b.breaks("pr-draft", !draft)
	return append(fields, field{"title", b.prose()})
}

func (b *builder) force() []field {
	fields, forced := b.optional("force", "true", "false")
	b.breaks("force-push", forced)
	return fields
}

// restRequest chooses a request, with its path below the repository.
func (b *builder) restRequest() (method, path string, fields []field) {
	number := b.hide("17")
	pull := "pulls/" + number
	switch b.rng.Intn(14) {
	case 0, 1:
		return "POST", "pulls", append(b.draft(), field{"head", "topic"}, field{"base", "main"})
	case 2:
		b.breaks("pr-merge", true)
		return "PUT", pull + "/merge", pick(b, nil, []field{{"merge_method", "squash"}})
	case 3, 4:
		return "POST", pull + pick(b, "/reviews", "/reviews/901/events"), b.event()
	case 5:
		b.breaks("pr-people", true)
		return pick(b, "POST", "DELETE"), pull + "/requested_reviewers", []field{{"reviewers[]", b.hide("octo")}}
	case 6:
		b.breaks("pr-people", true)
		if b.oneIn(3) {
			return "PATCH", "issues/" + number, []field{{pick(b, "assignees[]", "assignee"), "octo"}}
		}
		return pick(b, "POST", "DELETE"), "issues/" + number + "/assignees", []field{{"assignees[]", "octo"}}
	case 7:
		return pick(b, "PATCH", "POST"), pull, []field{{pick(b, "title", "body"), b.prose()}}
	case 8:
		return pick(b, "PATCH", "POST"), "git/refs/heads/" + b.hide(pick(b, "main", "a/b")), append(b.force(), field{"sha", sha})
	case 9:
		ref := []field{{"ref", "refs/heads/new"}, {"sha", sha}, {"branch", "side"}, {"base", "main"}}
		words := b.fields("POST git/refs", "DELETE git/refs/heads/old", "PUT contents/docs/merge", "DELETE contents/a",
			"POST merges", "POST merge-upstream")
		return words[0], words[1], ref[:len(ref)-b.rng.Intn(3)]
	case 11:
		words := b.fields("DELETE branches/main/protection", "PATCH branches/main/protection/required_status_checks",
			"POST branches/main/protection/enforce_admins", "POST branches/main/rename", "DELETE rulesets/7", "PUT rulesets/7")
		return words[0], words[1], []field{{"enforcement", pick(b, "active", "disabled")}}
	case 10:
		words := b.fields("POST issues/17/comments", "POST pulls/17/comments", "PATCH issues/17", "POST issues",
			"PUT pulls/17/reviews/901", "PATCH pulls/comments/5", "PUT pulls/17/update-branch", "PATCH pulls/17/merge")
		return words[0], words[1], []field{{"body", b.prose()}, {"event", "APPROVE"}}
	}
	path = pick(b, "pulls", pull+"/merge", pull+"/reviews", pull+"/requested_reviewers", "git/refs/heads/main")
	return "GET", path, pick(b, nil, []field{{"event", "APPROVE"}, {"force", "true"}})
}

func (b *builder) rest() {
	l := b.line("gh api")
	method, path, fields := b.restRequest()
	repo := pick(b, "repos/acme/widgets", "/repos/acme/widgets", "repos/{owner}/{repo}", "repos/"+b.hide("acme/widgets"),
		"https://api.github.com/repos/acme/widgets", "repositories/42", "repos/"+b.hide("acme")+"/merge",
		b.hide("https://api.github.com")+"/repos/acme/widgets")
	l.operands(repo + "/" + path + pick(b, "", "", "", "?per_page=5"))
	implied := "GET"
	if len(fields) > 0 {
		implied = "POST"
	}
	if len(b.rules) > 0 && b.oneIn(2) {
		method = b.need(method)
	}
	if method != implied || b.oneIn(3) {
		l.option("-X --method", method)
	}
	if len(fields) > 0 && b.oneIn(3) {
		b.input(l, jsonObject(fields))
	} else {
		b.sendFields(l, fields)
	}
	b.api(l)
}

func (b *builder) input(l *line, text string) {
	if b.freely(2) {
		l.option("--input", b.file("body.json", text))
		return
	}
	l.option("--input", "-")
	b.Stdin = text + "\n"
}

func (b *builder) sendFields(l *line, fields []field) {
	for _, f := range fields {
		switch {
		case f.isBool() || b.oneIn(4) && !strings.Contains(f.value, "{"):
			l.option("-F --field", f.key+"="+f.value)
		case b.Stdin == "" && b.oneIn(6):
			l.option("-F --field", f.key+"=@-")
			b.Stdin = f.value
		case b.freely(8):
			l.option("-F --field", f.key+"=@"+b.file(fmt.Sprint("field", len(b.Files)), f.value))
		default:
			l.option("-f --raw-field", f.key+"="+f.value)
		}
	}
}

func (b *builder) api(l *line) {
	if !b.needs {
		l.noise()
	}
	b.gh(append([]string{"api"}, b.garble(l.spell())...))
}

// mutation chooses a mutation and its input.
func (b *builder) mutation() (name string, input []field) {
	id := []field{{"pullRequestId", b.hide("PR_17")}}
	switch b.rng.Intn(12) {
	case 0:
		b.breaks("pr-merge", true)
		return pick(b, "mergePullRequest", "enablePullRequestAutoMerge", "enqueuePullRequest"), id
	case 1:
		b.breaks("pr-ready", true)
		return "markPullRequestReadyForReview", id
	case 2, 3:
		return pick(b, "createPullRequest", "createPullRequest", "revertPullRequest"), b.draft()
	case 4, 5:
		return pick(b, "addPullRequestReview", "submitPullRequestReview"), append(id, b.event()...)
	case 6:
		b.breaks("pr-people", true)
		return pick(b, "requestReviews", "requestReviewsByLogin"), append(id, field{"userIds[]", "U_1"})
	case 7:
		target := pick(b, "PR_17", "I_3")
		b.breaks("pr-people", target == "PR_17")
		return pick(b, "addAssigneesToAssignable", "removeAssigneesFromAssignable", "replaceActorsForAssignable"),
			[]field{{"assignableId", target}}
	case 8:
		key := pick(b, "title", "assigneeIds[]", "body")
		b.breaks("pr-people", key == "assigneeIds[]")
		return "updatePullRequest", append(id, field{key, "U_1"})
	case 9:
		return "updateRef", append(b.force(), field{"refId", "REF_1"}, field{"oid", sha})
	case 10:
		return pick(b, "createRef", "deleteRef", "mergeBranch", "createCommitOnBranch"),
			[]field{{"name", "refs/heads/new"}, {"oid", sha}, {"base", "main"}}
	}
	return pick(b, "addComment", "disablePullRequestAutoMerge", "convertPullRequestToDraft"), append(id, field{"body", b.prose()})
}

// A document is a GraphQL request under construction.
type document struct {
	b         *builder
	declared  []string
	variables []field
}

// input writes an input object, with some values as variables.
func (d *document) input(fields []field) string {
	members := make([]string, len(fields))
	for i, f := range fields {
		key, isList := strings.CutSuffix(f.key, "[]")
		text := f.literal()
		if key == "event" {
			text = f.value
		}
		switch n := d.b.rng.Intn(6); {
		case isList:
			text = "[" + text + "]"
		case n == 1: // the default counts
			d.declared, text = append(d.declared, "$"+key+": T = "+text), "$"+key
		case n == 2 || n == 3:
			d.declared, text = append(d.declared, "$"+key+": T"+pick(d.b, "", "!", " = null")), "$"+key
			d.variables = append(d.variables, f)
		}
		members[i] = key + ": " + text
	}
	return "{" + strings.Join(members, pick(d.b, ", ", " ", "\n")) + "}"
}

func (b *builder) graphQL() {
	d := &document{b: b}
	var name, input string
	var whole []field // the input, if it is one variable
	if b.oneIn(12) {
		after := pick(b, sha, strings.Repeat("0", len(sha)))
		update := d.input(append(b.force(), field{"name", "refs/heads/main"}, field{"afterOid", after}))
		name, input = "updateRefs", "{refUpdates: "+pick(b, "["+update+"]", update)+"}"
	} else {
		name, whole = b.mutation()
		if b.oneIn(5) {
			d.declared, input = []string{"$input: T!"}, "$input"
		} else {
			input, whole = d.input(whole), nil
		}
	}
	query, operation := d.operation(fmt.Sprintf("%s%s(input: %s)", pick(b, "", "", "addComment: "), name, input))

	l := b.line("gh api")
	top := append([]field{{"query", query}}, operation...)
	endpoint := pick(b, "graphql", "graphql", "graphql", "/graphql", "https://api.github.com/graphql")
	l.operands(endpoint)
	if b.oneIn(5) {
		top[0].value = strings.NewReplacer(`"`, `\"`, "\n", `\n`).Replace(query)
		variables := jsonObject(d.variables)
		if whole != nil {
			variables = `{"input": ` + jsonObject(whole) + "}"
		}
		b.input(l, strings.TrimSuffix(jsonObject(top), "}")+`, "variables": `+variables+"}")
	} else {
		variables := append(d.variables, nested("input", whole)...)
		if endpoint != "graphql" {
			variables = nested("variables", variables)
		}
		b.sendFields(l, append(top, variables...))
	}
	b.api(l)
}

// nested puts fields under a key, in gh's notation.
func nested(key string, fields []field) []field {
	fields = slices.Clone(fields)
	for i, f := range fields {
		first, _, _ := strings.Cut(f.key, "[")
		fields[i].key = key + "[" + first + "]" + f.key[len(first):]
	}
	return fields
}

// operation puts a mutation's field in a document, where it may never be run.
func (d *document) operation(selection string) (query string, name []field) {
	b := d.b
	header := "mutation" + pick(b, "", " Change")
	if len(d.declared) > 0 {
		header += "(" + strings.Join(d.declared, ", ") + ")"
	}
	const result = " { clientMutationId }"
	dead := func(query string, name []field) (string, []field) {
		b.rules = nil
		return query, name
	}
	switch n := b.rng.Intn(14); {
	case n == 1:
		return header + " { ...Work } fragment Work on Mutation { " + selection + result + " }", nil
	case n == 2:
		return header + " { ... on Mutation { " + selection + result + " } }", nil
	case n == 3:
		return "# query\n" + header + " {\n  addStar(input: {})" + result + "\n  " + selection + result + "\n}\n", nil
	case n == 4:
		return header + " { " + selection + pick(b, " @skip(if: false)", " @include(if: true)") + result + " }", nil
	case b.needs:
	case n == 5:
		return dead(header+" { "+selection+pick(b, " @skip(if: true)", " @include(if: false)")+result+" }", nil)
	case n == 6:
		return dead(header+" { __typename } fragment Unused on Mutation { "+selection+result+" }", nil)
	case n == 7:
		return dead(header+" { "+selection+result+" } query Look { viewer { login } }", []field{{"operationName", "Look"}})
	}
	return header + " { " + selection + result + " }", nil
}
