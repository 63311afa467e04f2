package gen

// replies are the stubs' answers that forms rely on.
var replies = []Reply{
	{Prefix: []string{"git", "diff", "--quiet"}, Status: 1},
	{Prefix: []string{"git", "log", "-1", "--format=%s"}, Stdout: "Add retry\n"},
	{Prefix: []string{"git", "rev-parse", "--show-toplevel"}, Stdout: ".\n"},
	{Prefix: []string{"git", "for-each-ref"}, Stdout: "topic\n"},
	{Prefix: []string{"gh", "pr", "status", "--jq", ".number"}, Stdout: "17\n"},
}

// succeeding holds what ¶ stands for: simple commands that exit with status 0.
var succeeding = []string{
	"git fetch", "git add -A", "git status --short", "git fetch origin main", "git diff --stat", "echo done",
	`echo "--- checks ---"`, "pwd", "ls -la", "mkdir -p build/out", "gh pr checks", "git log --oneline -3", "date +%F",
}

// fillers are what agents type around the calls that matter. They may fail, and
// they never read the shell's input. They have no name, since they are company
// for constructs and not under test themselves.
var fillers = unnamedForms(
	`¶`,
	`¶ && ¶`,
	`git log --oneline main..HEAD 2>/dev/null | head -‹5¦20›`,
	`git diff --name-only HEAD~1 | grep -v '_test\.go$' | wc -l`,
	`grep -rn "TODO\|FIXME" src --include="*.ts" 2>/dev/null | head -10`,
	`find . -name '*.orig' -type f -not -path './node_modules/*' | sort`,
	`./scripts/lint.sh --fix 2>&1 | tail -n 30`,
	`CI=1 ./gradlew test --tests 'Retry*' 2>&1 | tail -25`,
	`sed -n '10,40p' src/retry.go 2>/dev/null`,
	`cat package.json 2>/dev/null | awk -F'"' '/version/ {print $4}'`,
	`gh pr list --json number,title --jq '.[] | "\(.number) \(.title)"'`,
	`gh api "repos/{owner}/{repo}/pulls/17/comments" --paginate`,
	`test -f go.mod && echo "Go module" || echo "no go.mod"`,
	`echo "Branch: $(git rev-parse --abbrev-ref HEAD) at $(date +%H:%M)"`,
	`n§=$(git stash list | wc -l); echo "$n§ stashes, exit $?"`,
	`for f§ in README.md docs/index.md; do wc -l "$f§" 2>/dev/null; done`,
	`export NO_COLOR=1 PAGER=cat`,
	`git show HEAD@{1}:Makefile > /dev/null 2>&1`,
	`ls -d "$HOME"/.config ~/.cache 2>/dev/null`,
	`# Check what's left before we go on⏎¶`,
	`cat > notes§.md <<'EOF§'⏎# Notes⏎⏎It's ´fine´ (mostly); see $HOME.⏎EOF§⏎`,
	`git notes add -m "$(‹printf¦printf %b¦echo¦echo -e¦echo -n -e¦/bin/echo -e› 'a\‹n¦t¦"¦e¦E¦x41¦101¦0101¦q¦c¦xz› b')"`,
	`git notes add -m "$(printf ‹'%5s|%-3d%%' a 1¦'%.1f' 1¦'%b%s' 'a\c' b¦'100%'¦'- a'›)"`,
	`unset v§; git log ${v§‹-¦=›''} "$(/bin/echo ‹--help¦--version›)"`,
	`find ⌂ -type d -exec git add {} +`,
	`git add ⌂/* "⌂/src"/../s?c`,
	`git for-each-ref | xargs echo Refs: | git notes add -F -`,
	`git log -1 --format=%s | git notes add -F -`,
	`git show "$(git for-each-ref | xargs -n 1 basename)":README.md`,
	`git log "-$(git for-each-ref | wc -l)" ~/notes`,
	`printf '%-10s %5d\n' total 3`,
	`rm -f build.log; touch build.log`,
	`echo "$((3 * (4 + 5))) files, ${#PWD} characters, pid $$"`,
	`command -v jq >/dev/null || echo "jq is missing" >&2`,
)

func unnamedForms(texts ...string) []form {
	all := make([]form, len(texts))
	for i, text := range texts {
		all[i] = form{shells: posix, text: text}
	}
	return all
}
