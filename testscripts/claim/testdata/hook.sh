# Usage: hook.sh SESSION COMMAND. Sends the command to the hook, as Claude Code does.
printf '{"hook_event_name":"PreToolUse","session_id":"%s","tool_name":"Bash","tool_input":{"command":"%s"}}' "$1" "$2" | shgate hook
