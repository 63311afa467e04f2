# Makes the repository that the stored state of release.txtar belongs to. Its
# commits have fixed ids.
set -e
export GIT_AUTHOR_DATE=2026-01-01T10:00:00Z GIT_COMMITTER_DATE=2026-01-01T10:00:00Z
git init -q --bare remote
git init -q app
cd app
cat >.shgate.toml <<END
[stop]
enabled = true

[[review]]
name = "code"

[[review]]
name = "design"
per = "branch"

[[review]]
name = "docs"
END
git add .
git commit -qm first
git remote add origin ../remote
git push -q origin main
git checkout -qb topic
git commit -qm second --allow-empty
git worktree add -q ../a
git worktree add -q ../b
