# Commits the folder app, pushes it as main, and starts the branch topic with a commit.
set -e
git init -q --bare remote
git init -q app
cd app
echo base >shared.txt
git add .
git commit -qm first
git remote add origin "$WORK/remote"
git push -q origin main
git checkout -qb topic
echo work >work.go
git add .
git commit -qm work
