# Makes the checkout app with a remote, and the linked worktrees a and b.
set -e
git init -q --bare remote
git init -q app
cd app
mkdir api web
echo 1 >api/server.go
echo 1 >web/page.html
git add .
git commit -qm first
git remote add origin "$WORK/remote"
git push -q origin main
git worktree add -q ../a
git worktree add -q ../b
