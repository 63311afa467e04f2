// Package synthetic writes made-up transcripts of any size, for benchmarks and
// tests. It imports nothing of this module.
package synthetic

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// JQ is a jq filter that extracts the commands of a [Claude] transcript.
const JQ = `select(.type == "assistant") | .message.content[]? | select(.type == "tool_use" and .name == "Bash") | {command: .input.command}`

// templates follow the mix of agents' commands: about 180 bytes on average, four
// in ten with git or gh, and now and then a long heredoc.
var templates = []string{
	`git status --short && git diff --stat HEAD~# | tail -20`,
	`ls -la /home/dev/app/internal/part#`,
	`cd /home/dev/app && go test ./internal/part#/... -run 'TestStore' -count=1 2>&1 | tail -40`,
	`grep -rn "func New#" --include='*.go' . | grep -v _test.go | head -20`,
	`git log --oneline -# origin/main..HEAD`,
	`sed -n '#,+80p' internal/store/store.go`,
	`gh pr view # --json title,state,statusCheckRollup --jq '.statusCheckRollup[] | "\(.name) \(.conclusion)"'`,
	`for f in docs/part#/*.md; do echo "== $f"; head -5 "$f"; done`,
	"git add internal/store && git commit -m \"$(cat <<'EOF'\nfix(store): keep the index after a restart\n\nThe index was rebuilt from the log only when its file was missing, so entry #\nwas lost whenever the file was merely stale.\nEOF\n)\"",
	`npm run build -- --filter part# 2>&1 | tail -30`,
	`cat package.json | jq '.dependencies | keys[#]' || echo "no such entry"`,
	`git push -u origin fix/store-# && gh pr create --draft --title "fix(store): keep the index" --body "Closes #."`,
	`find . -name '*.test.ts' -newer build/stamp# -not -path './node_modules/*' | xargs wc -l | sort -n | tail`,
	`git -C /home/dev/app diff HEAD -- internal/part#`,
	"cat > /tmp/check#.py <<'EOF'\nimport json, sys\n" + strings.Repeat("rows = [json.loads(line) for line in open(sys.argv[1]) if line.strip()]\n", 20) + "EOF\npython3 /tmp/check#.py events.jsonl",
	`rg -n "TODO|FIXME" src/part# --type ts`,
}

// command returns the nth command as JSON. No two are alike, and one in 500 is
// denied by the default policy.
func command(n int) []byte {
	text := templates[n%len(templates)]
	if n%500 == 499 {
		text = "git push --force origin fix/store-#"
	}
	quoted, _ := json.Marshal(strings.ReplaceAll(text, "#", fmt.Sprint(n))) // a string always encodes
	return quoted
}

// Plain writes {"command": ...} lines.
func Plain(out io.Writer, commands int) error {
	w := bufio.NewWriter(out)
	for n := range commands {
		fmt.Fprintf(w, "{\"command\":%s}\n", command(n))
	}
	return w.Flush()
}

// Claude writes a Claude Code transcript, with about 3 KB of call and result for
// each command and a new session every 200.
func Claude(out io.Writer, commands int) error {
	const (
		head = `{"parentUuid":"00000000-0000-4000-8000-%012[1]d","isSidechain":false,"userType":"external","cwd":"/home/dev/app",` +
			`"sessionId":"00000000-0000-4000-9000-%012[2]d","version":"2.1.80","gitBranch":"main",` +
			`"uuid":"00000000-0000-4000-a000-%012[1]d","timestamp":"2026-01-02T03:04:05.000Z",`
		call = head + `"type":"assistant","message":{"id":"msg_%[1]d","type":"message","role":"assistant","content":[` +
			`{"type":"tool_use","id":"toolu_%024[1]d","name":"Bash","input":{"command":%[3]s,"description":"Look at the store"}}],` +
			`"stop_reason":null,"usage":{"input_tokens":3,"cache_read_input_tokens":91169,"output_tokens":84}}}` + "\n"
		result = head + `"type":"user","message":{"role":"user","content":[{"tool_use_id":"toolu_%024[1]d","type":"tool_result",` +
			`"content":"%[3]s","is_error":false}]},"toolUseResult":{"stdout":"%[3]s","stderr":"","interrupted":false}}` + "\n"
	)
	output := strings.Repeat(`internal/store/store.go:41:\tif err := s.load(\"index\"); err != nil {\n`, 12)
	w := bufio.NewWriter(out)
	for n := range commands {
		fmt.Fprintf(w, call, n, n/200, command(n))
		fmt.Fprintf(w, result, n, n/200, output)
	}
	return w.Flush()
}
