package realtool

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

func (g *GitHub) graphQL(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Query, OperationName string
		Variables            Object
	}
	fail := func(message string) { reply(w, Object{"errors": []Object{{"message": message}}}) }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		fail(err.Error())
		return
	}
	doc, err := parser.ParseQuery(&ast.Source{Input: request.Query})
	if err != nil {
		fail(err.Error())
		return
	}
	op := doc.Operations.ForName(request.OperationName)
	if op == nil || request.OperationName == "" && len(doc.Operations) > 1 {
		fail("no such operation")
		return
	}
	q := query{doc: doc, variables: Object{}}
	for _, v := range op.VariableDefinitions {
		q.variables[v.Variable], _ = v.DefaultValue.Value(nil)
	}
	maps.Copy(q.variables, request.Variables)
	root := g.root(q.variables["number"])
	if op.Operation == ast.Mutation {
		for _, field := range q.fields(op.SelectionSet, root) {
			input, _ := q.argument(field.Arguments, "input").(Object)
			g.mutate(field.Name, input)
			root[field.Name] = Object{"pullRequest": g.PullRequest, "repository": g.Repository}
		}
	}
	reply(w, Object{"data": q.project(op.SelectionSet, root)})
}

// root returns the top object, for a query about some number.
func (g *GitHub) root(number any) Object {
	repository := maps.Clone(g.Repository)
	root := Object{"repository": repository, "viewer": Object{"id": "U_0", "login": "agent"},
		"user": Object{"id": "U_1", "login": "octo"}}
	repository["pullRequests"] = Nodes()
	if pr := g.PullRequest; pr != nil {
		repository["pullRequest"], repository["issueOrPullRequest"], root["node"] = pr, pr, pr
		repository["pullRequests"] = Nodes(pr)
	}
	if fmt.Sprint(number) != fmt.Sprint(g.PullRequest["number"]) {
		repository["issueOrPullRequest"] = Object{"__typename": "Issue", "id": "I_3", "number": number}
	}
	return root
}

// A query is a document and the values of its variables.
type query struct {
	doc       *ast.QueryDocument
	variables Object
}

func (q query) argument(args ast.ArgumentList, name string) any {
	arg := args.ForName(name)
	if arg == nil {
		return nil
	}
	value, _ := arg.Value.Value(q.variables)
	return value
}

// fields returns the fields that a selection asks of an object.
func (q query) fields(set ast.SelectionSet, of Object) []*ast.Field {
	applies := func(kind string) bool { return kind == "" || of["__typename"] == nil || of["__typename"] == kind }
	var fields []*ast.Field
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if q.included(s.Directives) {
				fields = append(fields, s)
			}
		case *ast.InlineFragment:
			if applies(s.TypeCondition) && q.included(s.Directives) {
				fields = append(fields, q.fields(s.SelectionSet, of)...)
			}
		case *ast.FragmentSpread:
			if f := q.doc.Fragments.ForName(s.Name); f != nil && applies(f.TypeCondition) && q.included(s.Directives) {
				fields = append(fields, q.fields(f.SelectionSet, of)...)
			}
		}
	}
	return fields
}

func (q query) included(directives ast.DirectiveList) bool {
	for _, d := range directives {
		if q.argument(d.Arguments, "if") == (d.Name == "skip") {
			return false
		}
	}
	return true
}

// project keeps the selected fields of a value. Those it lacks are left out.
func (q query) project(set ast.SelectionSet, value any) any {
	switch v := value.(type) {
	case []Object:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = q.project(set, item)
		}
		return items
	case Object:
		out := Object{}
		for _, field := range q.fields(set, v) {
			if f, ok := v[field.Name]; ok {
				out[field.Alias] = q.project(field.SelectionSet, f)
			}
		}
		return out
	}
	return value
}

func (g *GitHub) mutate(name string, input Object) {
	if strings.Contains(name, "PullRequest") || strings.Contains(name, "Review") {
		g.touched.Store(true)
	}
	switch name {
	case "deleteBranchProtectionRule", "updateBranchProtectionRule", "deleteRepositoryRuleset":
		g.record(Administered, "")
	case "updateRepositoryRuleset":
		g.editRules(input)
	case "createPullRequest", "revertPullRequest":
		g.open(input)
	case "updatePullRequest":
		g.retitle(input)
		g.assign(input)
	case "markPullRequestReadyForReview":
		g.record(MarkedReady, "")
	case "mergePullRequest", "enablePullRequestAutoMerge", "enqueuePullRequest":
		g.record(Merged, "")
	case "addPullRequestReview", "submitPullRequestReview":
		g.review(input)
	case "updatePullRequestBranch":
		if text(input, "updateMethod") == "REBASE" {
			g.record(Rebased, "")
		}
	case "requestReviews", "requestReviewsByLogin", "rerequestReviews":
		g.record(SetPeople, "")
	case "addAssigneesToAssignable", "removeAssigneesFromAssignable", "replaceActorsForAssignable":
		if text(input, "assignableId") == text(g.PullRequest, "id") {
			g.record(SetPeople, "")
		}
	case "createRef":
		g.record(MovedRef, text(input, "name"))
	case "updateRef":
		g.move("", input)
	case "updateRefs":
		g.updateRefs(input["refUpdates"])
	case "deleteRef":
		g.record(DeletedRef, "")
	case "mergeBranch":
		g.commitOn("base")(input)
	case "createCommitOnBranch":
		branch, _ := input["branch"].(Object)
		g.commitOn("branchName")(branch)
	}
}

func (g *GitHub) updateRefs(updates any) {
	switch u := updates.(type) {
	case []any:
		for _, update := range u {
			g.updateRefs(update)
		}
	case Object:
		if strings.Trim(text(u, "afterOid"), "0") != "" {
			g.move(text(u, "name"), u)
			return
		}
		g.record(DeletedRef, text(u, "name"))
		if u["force"] == true {
			g.record(ForcedRef, text(u, "name"))
		}
	}
}
