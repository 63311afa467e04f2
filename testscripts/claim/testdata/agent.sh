# Usage: agent.sh HOST SESSION[/SUBAGENT] COMMAND
#        agent.sh HOST SESSION[/SUBAGENT] TOOL JSON
# Puts a shell command to the hook as the host does and, if it passes, runs it with
# the variables that the host sets. Of a call to shgate-mcp it only tells the hook.
session=${2%/*} id=${2#*/} sub=
[ "$id" = "$session" ] || sub=$id
input=${4:-"{\"command\":\"$3\"}"}
tool=${4:+$3}
case $1 in
claude | codex)
	name=${tool:+mcp__shgate__$tool} mark=CLAUDE_CODE_SESSION_ID=$session turn=
	[ "$1" = claude ] || mark=CODEX_THREAD_ID=$id turn='"turn_id":"t",'
	head=$turn'"hook_event_name":"PreToolUse","session_id":"'$session'","agent_id":"'$sub'","tool_name":"'${name:-Bash}'","tool_input"'
	;;
copilot)
	name=${tool:+shgate-$tool} mark=COPILOT_AGENT_SESSION_ID=${sub:+unrelated-}$id
	head='"sessionId":"'$id'","agentId":"'$sub'","parentAgentId":"'${sub:+$session}'","toolName":"'${name:-bash}'","toolArgs"'
	;;
gemini)
	name=${tool:+mcp_shgate_$tool} mark=GEMINI_CLI=1
	head=${tool:+'"mcp_context":{"server_name":"shgate","tool_name":"'$tool'"},'}
	head=$head'"hook_event_name":"BeforeTool","session_id":"'$session'","tool_name":"'${name:-run_shell_command}'","tool_input"'
	;;
esac
printf '{"cwd":"%s",%s:%s}' "$PWD" "$head" "$input" | shgate hook >/dev/null || exit
[ -n "$tool" ] || exec env "$mark" sh -c "$3"
