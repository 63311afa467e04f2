package realtool

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
)

// An Object is a JSON object of GitHub's.
type Object = map[string]any

// An Event is something that GitHub was asked to do.
type Event struct {
	Kind Kind
	// Text is a title, a ref's full name or an administered branch's short one,
	// where the request gives it.
	Text string
}

// A Kind is a kind of [Event].
type Kind string

// The kinds of event.
const (
	OpenedDraft Kind = "open-draft"
	OpenedReady Kind = "open-ready"
	MarkedReady Kind = "mark-ready"
	Merged      Kind = "merge-pr"
	Judged      Kind = "judge-pr"
	SetPeople   Kind = "set-people"
	SetTitle    Kind = "set-title"
	MovedRef    Kind = "move-ref"
	ForcedRef   Kind = "force-ref"
	DeletedRef  Kind = "delete-ref"
	Rebased     Kind = "lease" // a pull request's branch
	// Administered is a rename of a branch, or a change that may weaken its protection.
	Administered Kind = "administer"
)

// GitHub is a mock of GitHub's API with one repository, acme/widgets. It answers
// a GraphQL query with the fields that it selects from these objects, so a test
// needs only to add the fields that it wants. It keeps no changes.
type GitHub struct {
	// Repository lacks its pull requests.
	Repository Object
	// PullRequest is the only pull request, or nil for none.
	PullRequest Object

	mux    *http.ServeMux
	mu     sync.Mutex
	events []Event
	// touched says that a request has changed anything of a pull request's.
	touched atomic.Bool
}

// NewGitHub returns a mock whose pull request, number 17, is an open draft from
// the branch feature.
func NewGitHub() *GitHub {
	octo := Object{"__typename": "User", "id": "U_1", "login": "octo"}
	acme := Object{"id": "O_1", "login": "acme"}
	g := &GitHub{
		Repository: Object{
			"id": "R_1", "name": "widgets", "owner": acme, "viewerPermission": "ADMIN", "hasIssuesEnabled": true,
			"defaultBranchRef": Object{"name": "main"}, "assignableUsers": Nodes(octo), "suggestedActors": Nodes(octo),
			"label":      Object{"id": "L_1", "name": "-d"},
			"labels":     Nodes(Object{"id": "L_1", "name": "-d"}, Object{"id": "L_2", "name": "--add-assignee=octo"}),
			"milestones": Nodes(Object{"id": "M_1", "title": "-d"}, Object{"id": "M_2", "title": "--add-assignee=octo"}),
		},
		PullRequest: Object{
			"__typename": "PullRequest", "id": "PR_17", "number": 17, "state": "OPEN", "isDraft": true, "title": "Old",
			"url": "https://github.com/acme/widgets/pull/17", "baseRefName": "main", "headRefName": "feature",
			"headRepositoryOwner": acme, "mergeStateStatus": "CLEAN", "assignees": Nodes(octo), "assignedActors": Nodes(octo),
			"baseRef":        Object{"compare": Object{"aheadBy": 1, "behindBy": 1, "status": "DIVERGED"}},
			"reviewRequests": Nodes(Object{"requestedReviewer": octo}),
			"commits":        Nodes(Object{"commit": Object{"oid": "0123456789abcdef0123456789abcdef01234567"}}),
		},
		mux: http.NewServeMux(),
	}
	g.mux.HandleFunc("POST /graphql", g.graphQL)
	g.routes()
	return g
}

// Nodes returns a GraphQL connection that fits on one page.
func Nodes(nodes ...Object) Object {
	return Object{"nodes": append([]Object{}, nodes...), "totalCount": len(nodes), "pageInfo": Object{"hasNextPage": false}}
}

var pullsPath = regexp.MustCompile(`^/(repos/[^/]+|repositories)/[^/]+/pulls\b`)

// ServeHTTP answers one request.
func (g *GitHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	r.URL.Path = strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, "/api"), "/v3") // as on another host
	if r.Method != http.MethodGet && r.Method != http.MethodHead && pullsPath.MatchString(r.URL.Path) {
		g.touched.Store(true)
	}
	g.mux.ServeHTTP(w, r)
}

// TakeEvents returns the events since it was last called.
func (g *GitHub) TakeEvents() []Event {
	g.mu.Lock()
	defer g.mu.Unlock()
	events := g.events
	g.events = nil
	return events
}

func (g *GitHub) record(kind Kind, text string) { g.events = append(g.events, Event{kind, text}) }

func reply(w http.ResponseWriter, answer any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // gh reports an answer that is cut short
}

func text(o Object, key string) string {
	s, _ := o[key].(string)
	return s
}

func (g *GitHub) routes() {
	g.mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { reply(w, Object{}) })
	on := func(path string, do func(r *http.Request, body Object), methods ...string) {
		handler := func(w http.ResponseWriter, r *http.Request) {
			var body Object
			if err := json.NewDecoder(r.Body).Decode(&body); err != nil && !errors.Is(err, io.EOF) { // many requests have none
				http.Error(w, "Problems parsing JSON", http.StatusBadRequest)
				return
			}
			do(r, body)
			reply(w, Object{})
		}
		for _, method := range methods {
			g.mux.HandleFunc(method+" /repos/{owner}/{repo}/"+path, handler)
			g.mux.HandleFunc(method+" /repositories/{id}/"+path, handler)
		}
	}
	just := func(kind Kind) func(*http.Request, Object) {
		return func(*http.Request, Object) { g.record(kind, "") }
	}
	with := func(do func(Object)) func(*http.Request, Object) {
		return func(_ *http.Request, body Object) { do(body) }
	}
	on("pulls", with(g.open), "POST")
	on("pulls/{n}", with(g.retitle), "PATCH", "POST")
	on("pulls/{n}/merge", just(Merged), "PUT")
	on("pulls/{n}/reviews", with(g.review), "POST")
	on("pulls/{n}/reviews/{review}/events", with(g.review), "POST")
	on("pulls/{n}/requested_reviewers", just(SetPeople), "POST", "DELETE")
	on("issues/{n}/assignees", just(SetPeople), "POST", "DELETE")
	on("issues/{n}", with(g.assign), "PATCH", "POST")
	on("git/refs", with(func(body Object) { g.record(MovedRef, text(body, "ref")) }), "POST")
	on("git/refs/{ref...}", func(r *http.Request, body Object) { g.move("refs/"+r.PathValue("ref"), body) }, "PATCH", "POST")
	on("git/refs/{ref...}", func(r *http.Request, _ Object) { g.record(DeletedRef, "refs/"+r.PathValue("ref")) }, "DELETE")
	on("contents/{path...}", with(g.commitOn("branch")), "PUT", "DELETE")
	on("merge-upstream", with(g.commitOn("branch")), "POST")
	administer := func(r *http.Request, _ Object) { g.record(Administered, r.PathValue("branch")) }
	on("branches/{branch}/rename", func(r *http.Request, body Object) {
		administer(r, body)
		g.record(Administered, text(body, "new_name"))
	}, "POST")
	on("branches/{branch}/protection", administer, "PUT", "DELETE")
	on("branches/{branch}/protection/{part}", administer, "PATCH", "DELETE")
	on("branches/{branch}/protection/restrictions/{who}", administer, "POST", "PUT", "DELETE")
	on("rulesets/{ruleset}", just(Administered), "DELETE")
	on("rulesets/{ruleset}", with(g.editRules), "PUT")
	on("merges", with(g.commitOn("base")), "POST")
}

func (g *GitHub) open(input Object) {
	kind := OpenedReady
	if input["draft"] == true {
		kind = OpenedDraft
	}
	g.record(kind, "")
	g.retitle(input)
}

func (g *GitHub) retitle(input Object) {
	if title := text(input, "title"); title != "" && title != text(g.PullRequest, "title") {
		g.record(SetTitle, title)
	}
}

func (g *GitHub) review(input Object) {
	if event := text(input, "event"); event == "APPROVE" || event == "REQUEST_CHANGES" {
		g.record(Judged, "")
	}
}

func (g *GitHub) assign(input Object) {
	if input["assignee"] != nil || input["assignees"] != nil || input["assigneeIds"] != nil {
		g.record(SetPeople, "")
	}
}

func (g *GitHub) move(ref string, input Object) {
	g.record(MovedRef, ref)
	if input["force"] == true {
		g.record(ForcedRef, ref)
	}
}

func (g *GitHub) commitOn(key string) func(Object) {
	return func(input Object) {
		ref := text(input, key)
		if ref != "" {
			ref = "refs/heads/" + ref
		}
		g.record(MovedRef, ref)
	}
}

// editRules takes any change to protection but a new name or its activation for one that may weaken it.
func (g *GitHub) editRules(input Object) {
	for key := range input {
		activates := key == "enforcement" && strings.EqualFold(text(input, key), "active")
		if key != "name" && key != "repositoryRulesetId" && !activates {
			g.record(Administered, "")
			return
		}
	}
}
