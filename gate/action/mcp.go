package action

import (
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// mcpTools lists the tools of GitHub's MCP server that have actions. No name
// ends in a later one.
const mcpTools = `create_pull_request update_pull_request update_pull_request_draft_state update_pull_request_title
	merge_pull_request pull_request_review_write create_pull_request_review submit_pending_pull_request_review
	create_and_submit_pull_request_review request_pull_request_reviewers request_copilot_review
	update_pull_request_branch push_files create_or_update_file delete_file create_branch`

// ReadTool returns what a call to a tool of GitHub's MCP server may do, given its
// arguments as JSON. The name may follow any server's, as in
// mcp__github__push_files. Any other tool has no actions.
func ReadTool(name, arguments string) []Action {
	for tool := range strings.FieldsSeq(mcpTools) {
		server, found := strings.CutSuffix(name, tool)
		if found && (server == "" || strings.ContainsAny(server[len(server)-1:], "_-:./")) {
			return mcpTool(tool, parseJSON(call.Word(arguments)))
		}
	}
	return nil
}

func mcpTool(name string, input *value) []Action {
	switch name {
	case "create_pull_request":
		return append(createPR(input), requestsReview(input)...)
	case "update_pull_request", "update_pull_request_draft_state", "update_pull_request_title":
		actions := append(retitle(input.field("title").word()), requestsReview(input)...)
		return orPlainWrite(append(actions, provided(input.get("draft").is("false"), MarkReady, "whether the pull request stays a draft")...))
	case "merge_pull_request":
		return does(MergePR)
	case "pull_request_review_write":
		if input.get("method").is("delete_pending", "resolve_thread", "unresolve_thread") == yes {
			return does(0)
		}
		return judge(verdict(input.get("event")))
	case "create_pull_request_review", "submit_pending_pull_request_review", "create_and_submit_pull_request_review":
		return judge(verdict(input.get("event")))
	case "request_pull_request_reviewers", "request_copilot_review":
		return does(SetPeople)
	case "update_pull_request_branch":
		return does(0)
	}
	// Servers for local files and repositories use the other names too.
	switch branch := input.field("branch"); {
	case name == "create_branch" && input.field("repo") != nil:
		return []Action{RemoteBranch{Name: required(input, "branch"), Change: CreateBranch}}
	case name != "create_branch" && (branch != nil || input.field("repo") != nil):
		return commitTo(branch)
	}
	return nil
}

func requestsReview(input *value) []Action {
	if reviewers := input.field("reviewers"); reviewers != nil && (len(reviewers.items) > 0 || reviewers.text != "") {
		return does(SetPeople)
	}
	return nil
}
