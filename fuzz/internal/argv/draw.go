package argv

import (
	"slices"
	"strings"
)

// plainCalls do something as they stand, so that a flag can change it. Calls are
// separated by ";", and no word takes the next for its value.
const plainCalls = `git push origin topic; git push; git push origin +topic; git push origin old; git commit -mtext;
	git commit -mtext modified.txt; git merge side; git pull origin side; git fetch origin side:new; git rebase main;
	git cherry-pick side; git revert HEAD; git am ../new.patch; git checkout main; git checkout origin/old;
	git checkout modified.txt; git switch side; git switch; git branch new; git branch side; git branch side new;
	git tag new; git tag v1; git worktree add ../tree; git worktree add ../tree side; git reset main; git add .;
	git rm clean.txt; git restore staged.txt; git update-ref refs/heads/side main; git apply ../new.patch;
	gh pr create --fill; gh pr create --title=text --body=text; gh pr edit 17; gh pr ready 17; gh pr merge 17 --squash;
	gh pr review 17 --body=text; gh api repos/acme/widgets/pulls/17/merge --method=PUT;
	gh api repos/acme/widgets/pulls/17/reviews --field=event=APPROVE`

// draw adds flags from the manual. Only the real tool knows what they do.
func (l *line) draw(count int) {
	options := l.b.manual.of(l.command)
	for i := 0; i < count && len(options) > 0; i++ {
		o := pick(l.b, options...)
		it := item{names: o.names, valued: o.valued, attached: o.optional}
		if o.valued || o.optional && l.b.oneIn(2) {
			it.value = l.valueFor(o.hint)
		}
		l.put(0, it)
		l.b.Drawn, l.b.unsure = true, true
	}
}

// noise sometimes adds a flag or two from the manual.
func (l *line) noise() {
	if l.b.manual != nil {
		l.draw(pick(l.b, 0, 0, 1, 2))
	}
}

// valueFor returns a value that the tool may accept, going by what its help calls
// it, or else one that would matter if it were taken for a flag.
func (l *line) valueFor(hint string) string {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(hint, word) })
	}
	switch {
	case strings.Contains(hint, "|"):
		return pick(l.b, strings.Split(strings.Trim(hint, "[]()<>="), "|")...)
	case has("commit", "rev", "tree", "object", "upstream"):
		return pick(l.b, "main", "side", "HEAD")
	case has("branch", "ref"):
		return pick(l.b, "new", "main", "side")
	case has("file", "path"):
		return "clean.txt"
	case has("<n>", "num", "depth", "int"):
		return "1"
	case has("key=", "key:"):
		return hint
	case has("login", "handle"):
		return "octo"
	case l.isGH():
		return pick(l.b, "-d", "--draft", "--help", "--approve", "--undo", "--disable-auto", "text")
	}
	return pick(l.b, "-f", "-n", "--force", "--no-verify", "--dry-run", "text")
}

// anyLine starts a plain call, or any command of the manual's with any operands.
func (b *builder) anyLine() (l *line, operands []string) {
	words := strings.Fields(pick(b, strings.Split(plainCalls, ";")...))
	if b.oneIn(3) {
		words = strings.Fields(pick(b, b.manual.commands...))
		if words[0] == "gh" {
			words = append(words, "17")
		}
		for n := b.rng.Intn(3); n > 0 && words[0] == "git"; n-- {
			words = append(words, pick(b, "main", "side", "new", "HEAD", "origin", "modified.txt", "main..topic", "refs/heads/side"))
		}
	}
	n := 2
	if len(words) > 2 && slices.Contains(b.manual.commands, strings.Join(words[:3], " ")) {
		n = 3
	}
	b.Dirty = words[0] == "git" && (slices.Contains([]string{"commit", "add", "restore"}, words[1]) || b.oneIn(6))
	return b.line(strings.Join(words[:n], " ")), words[n:]
}

// drawn makes a call whose flags all come from the manual.
func (b *builder) drawn() {
	l, operands := b.anyLine()
	l.operands(operands...)
	l.draw(1 + b.rng.Intn(3))
	b.Drawn = true
	b.Argv = append(strings.Fields(l.command), l.spell()...)
}

// twins returns two spellings of one call, which by the manual mean the same.
func (b *builder) twins() (Case, Case) {
	l, operands := b.anyLine()
	l.draw(1 + b.rng.Intn(3))
	one, other := b.Case, b.Case
	one.Argv = slices.Concat(strings.Fields(l.command), l.spell(), operands)
	other.Argv = slices.Concat(strings.Fields(l.command), l.spell(), operands)
	return one, other
}
