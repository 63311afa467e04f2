package action

import (
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/shgate/shgate/gate/call"
)

const (
	// holeName stands in for a hole while a document is parsed. It is valid in
	// a string, as a value and as a field.
	holeName = "_shgate_hole_"
	// maxTokens bounds the parser's recursion. A string is one token.
	maxTokens = 50_000
)

// graphQL reads a request to the GraphQL endpoint.
func graphQL(body, variables *value) []Action {
	query := string(body.field("query").word())
	if query == "" && strings.Contains(string(body.unread), "mutation") {
		return doubt(does(apiMentions(string(body.unread))), "the GraphQL document")
	}
	if !strings.Contains(query, "mutation") {
		return nil
	}
	source := &ast.Source{Input: strings.ReplaceAll(query, call.Hole, holeName)}
	doc, err := parser.ParseQueryWithTokenLimit(source, maxTokens)
	if err != nil {
		return doubt(does(apiMentions(query)), "the GraphQL document")
	}
	if len(doc.Operations) > 1 && body.get("operationName") == nil {
		return nil // GitHub wants to be told which
	}
	chosen := body.field("operationName").word()
	var actions []Action
	for _, op := range doc.Operations {
		if op.Operation == ast.Mutation && (chosen == "" || chosen.Covers(op.Name)) {
			e := execution{doc: doc, op: op, variables: variables, spread: make(map[string]bool)}
			actions = append(actions, e.run(op.SelectionSet)...)
		}
	}
	return actions
}

// An execution is one mutation operation being read.
type execution struct {
	doc       *ast.QueryDocument
	op        *ast.OperationDefinition
	variables *value
	spread    map[string]bool // the fragments already read
}

func (e *execution) run(set ast.SelectionSet) []Action {
	var actions []Action
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if !e.skipped(s.Directives) {
				actions = append(actions, mutation(s.Name, e.argument(s.Arguments, "input"))...)
			}
		case *ast.InlineFragment:
			if !e.skipped(s.Directives) {
				actions = append(actions, e.run(s.SelectionSet)...)
			}
		case *ast.FragmentSpread:
			if f := e.doc.Fragments.ForName(s.Name); f != nil && !e.spread[s.Name] && !e.skipped(s.Directives) {
				e.spread[s.Name] = true
				actions = append(actions, e.run(f.SelectionSet)...)
			}
		}
	}
	return actions
}

func (e *execution) skipped(directives ast.DirectiveList) bool {
	for _, d := range directives {
		cond := e.argument(d.Arguments, "if")
		if d.Name == "skip" && cond.is("true") == yes || d.Name == "include" && cond.is("false") == yes {
			return true
		}
	}
	return false
}

func (e *execution) argument(args ast.ArgumentList, name string) *value {
	if arg := args.ForName(name); arg != nil {
		if v := e.value(arg.Value); v != nil {
			return v
		}
	}
	return new(value)
}

func (e *execution) value(v *ast.Value) *value {
	switch v.Kind {
	case ast.NullValue:
		return nil
	case ast.Variable:
		return e.variable(v.Raw)
	case ast.ListValue, ast.ObjectValue:
		out := new(value)
		for _, child := range v.Children {
			switch f := e.value(child.Value); {
			case v.Kind == ast.ListValue:
				out.items = append(out.items, f)
			case f != nil || child.Value.Kind == ast.NullValue: // a variable not given leaves the field out
				out.set(withHoles(child.Name), f)
			}
		}
		return out
	}
	return scalar(withHoles(v.Raw))
}

func (e *execution) variable(name string) *value {
	if v := e.variables.get(name); v != nil {
		return v
	}
	if def := e.op.VariableDefinitions.ForName(name); def != nil && def.DefaultValue != nil {
		return e.value(def.DefaultValue) // the parser allows no variable in it
	}
	return nil
}

func withHoles(text string) call.Word {
	return call.Word(strings.ReplaceAll(text, holeName, call.Hole))
}

// mutation returns the actions of one of GitHub's mutations.
func mutation(name string, input *value) []Action {
	const refByID = "refs/" + call.Unknown
	switch name {
	case "createPullRequest", "revertPullRequest":
		return createPR(input)
	case "updatePullRequest":
		if opaque(input.text) {
			return doubt(does(SetPeople), "the mutation's input")
		}
		return orPlainWrite(append(retitle(input.field("title").word()), assigns(input, "assigneeIds")...))
	case "markPullRequestReadyForReview":
		return does(MarkReady)
	case "mergePullRequest", "enablePullRequestAutoMerge", "enqueuePullRequest":
		return does(MergePR)
	case "addPullRequestReview", "submitPullRequestReview":
		return judge(verdict(input.get("event")))
	case "updatePullRequestBranch":
		return updateBranch(input.get("updateMethod").is("rebase"))
	case "deleteBranchProtectionRule", "updateBranchProtectionRule", "deleteRepositoryRuleset", "updateRepositoryRuleset":
		return rewriteRuleset(strings.HasPrefix(name, "delete"), input)
	case "requestReviews", "requestReviewsByLogin", "rerequestReviews":
		return does(SetPeople)
	case "addAssigneesToAssignable", "removeAssigneesFromAssignable", "replaceActorsForAssignable":
		if id := input.field("assignableId").word(); hasPrefix(id, "I_") || hasPrefix(id, "MDU6SXNzdWU") {
			return nil // an issue's id, in the new form or the old
		}
		return does(SetPeople)
	case "createRef":
		return []Action{RemoteRef{Ref: required(input, "name"), Commit: required(input, "oid")}}
	case "updateRef":
		return forceRef(RemoteRef{Ref: refByID, Commit: required(input, "oid")}, input.get("force").is("true"))
	case "updateRefs":
		return updateRefs(input.get("refUpdates"))
	case "deleteRef":
		return []Action{RemoteRef{Ref: refByID}}
	case "createCommitOnBranch":
		return commitTo(scalar(required(input.field("branch"), "branchName")))
	case "mergeBranch":
		return commitTo(scalar(required(input, "base")))
	}
	if strings.Contains(name, "PullRequest") || strings.HasSuffix(name, "ReviewThread") {
		return does(0)
	}
	return nil
}

func updateRefs(updates *value) []Action {
	if updates == nil {
		return nil
	}
	items := updates.items
	if items == nil && (updates.open || updates.fields != nil) { // one item may stand for a list
		items = []*value{updates}
	}
	var actions []Action
	for _, item := range items {
		ref := RemoteRef{Ref: required(item, "name"), Commit: required(item, "afterOid")}
		if strings.Trim(string(ref.Commit), "0") == "" {
			ref.Commit = ""
		}
		actions = append(actions, forceRef(ref, item.get("force").is("true"))...)
	}
	return actions
}
