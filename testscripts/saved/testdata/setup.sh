# Makes the checkout app, with a policy file, a remote and the files a and b.
set -e
git init -q --bare remote
git init -q app
cd app
echo a >a
echo b >b
printf '.env\nnode_modules/\ndata/\n' >.gitignore
: >.shgate.toml
git add .
git commit -qm first
git remote add origin "$WORK/remote"
git push -qu origin main
