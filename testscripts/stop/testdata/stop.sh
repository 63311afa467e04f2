# Sends Claude Code's stop event to the hook. The permission mode is optional.
printf '{"hook_event_name":"Stop","session_id":"s1","permission_mode":"%s"}' "${1:-default}" | shgate hook
