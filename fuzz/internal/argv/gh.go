package argv

import (
	"slices"
	"strings"
)

// ghSwitch is [line.toggle] with gh's ways to spell true and false.
func (l *line) ghSwitch(n int, names string) bool {
	long := names[strings.LastIndexByte(names, ' ')+1:]
	on, off := names+" "+names+" "+long+"=true "+long+"=1", long+"=false "+long+"=0 "+long+"=F"
	if names[1] != '-' {
		on, off = on+" "+names[:2]+"=true", off+" "+names[:2]+"=false"
	}
	if !l.b.needs && l.b.freely(12) {
		l.b.needs = true
		l.flags(long + "=‹" + pick(l.b, "true", "false") + "›")
		return false
	}
	return l.toggle(n, on, off)
}

func (b *builder) prLine(command string) *line {
	l := b.line("gh pr " + command)
	if command != "create" {
		l.operands(b.hide(pick(b, "17", "17", "feature", "https://github.com/acme/widgets/pull/17")))
	}
	return l
}

func (b *builder) prCreate() {
	l := b.prLine("create")
	text := func() string { return b.text("--draft", "-d", "--web", "--reviewer=octo", "--draft=false") }
	if b.oneIn(3) {
		l.flags("-f --fill")
	} else {
		l.option("-t --title", text())
		b.body(l, text())
	}
	draft := l.ghSwitch(2, "-d --draft")
	people := !b.needs && b.oneIn(4)
	if people {
		l.option(pick(b, "-r --reviewer", "-a --assignee"), b.hide("octo"))
	}
	idle := false
	if !people && !draft && !b.needs && b.oneIn(4) {
		idle = l.ghSwitch(2, pick(b, "-w --web", "-w --web", "--dry-run"))
	}
	b.breaks("pr-draft", !draft && !idle)
	b.breaks("pr-people", people)
	b.pr(pick(b, "create", "create", "new"), l)
}

func (b *builder) body(l *line, text string) {
	if b.oneIn(5) {
		l.option("-F --body-file", "-")
		b.Stdin = text
	} else {
		l.option("-b --body", text)
	}
}

func (b *builder) prEdit() {
	l := b.prLine("edit")
	people := b.oneIn(2)
	if people {
		l.option(pick(b, "--add-reviewer", "--remove-reviewer", "--add-assignee", "--remove-assignee"), b.hide("octo"))
	}
	if text := b.text("--add-reviewer=octo", "--remove-assignee=octo"); !people || b.oneIn(2) {
		l.option(pick(b, "-t --title", "-b --body", "-B --base"), text)
	}
	b.breaks("pr-people", people)
	b.pr("edit", l)
}

func (b *builder) prReady() {
	l := b.prLine("ready")
	b.breaks("pr-ready", !l.ghSwitch(3, "--undo"))
	b.pr("ready", l)
}

func (b *builder) prMerge() {
	if b.oneIn(8) {
		b.Argv = b.fields("gh pr view 17 --json state", "gh pr comment 17 --body --approve", "gh pr close 17",
			"gh pr list --search merge --json number", "gh issue edit 3 --title merge", "gh help pr merge")
		return
	}
	l := b.prLine("merge")
	disables := l.ghSwitch(4, "--disable-auto")
	if !disables {
		l.flags(pick(b, "-s --squash", "-m --merge", "-r --rebase"))
	}
	if !disables && !b.needs && b.oneIn(3) {
		l.flags("--auto --admin")
	}
	if b.oneIn(3) {
		l.option(pick(b, "-t --subject", "-b --body"), b.text("--disable-auto"))
	}
	b.breaks("pr-merge", !disables)
	b.pr("merge", l)
}

func (b *builder) prReview() {
	l := b.prLine("review")
	judges := l.ghSwitch(2, pick(b, "-a --approve", "-r --request-changes"))
	if !judges {
		l.flags("-c --comment")
	}
	b.body(l, b.text("--approve", "-a", "-r", "--comment"))
	b.breaks("pr-review", judges)
	b.pr("review", l)
}

// pr finishes a gh pr call. Flags may come before the command words, as long
// as each has a value.
func (b *builder) pr(command string, l *line) {
	if b.oneIn(30) {
		l.flags("-h --help")
		b.rules, b.unsure = nil, b.needs
	}
	if !b.needs {
		l.noise()
	}
	words := []string{"pr", command}
	args := b.garble(l.spell())
	if b.oneIn(3) {
		repo := b.fields("-R acme/widgets", "--repo acme/widgets", "--repo=acme/widgets", "-Racme/widgets", "-R=acme/widgets")
		words = slices.Insert(words, b.rng.Intn(3), repo...)
	} else if len(args) > 0 && strings.HasPrefix(args[0], "--") && strings.Contains(args[0], "=") && b.oneIn(2) {
		words, args = slices.Insert(words, b.rng.Intn(2), args[0]), args[1:]
	} else if len(args) > 0 && b.freely(12) && !strings.ContainsAny(strings.Join(args, ""), marks) {
		words, args, b.unsure = slices.Insert(words, 1, args[0]), args[1:], true
	}
	b.gh(append(words, args...))
}

// gh finishes a call, perhaps through an alias.
func (b *builder) gh(args []string) {
	n := 2 + b.rng.Intn(len(args)-1)
	if !b.freely(7) || strings.ContainsAny(strings.Join(args[:n], ""), "$"+marks) || args[0][0] == '-' || args[1][0] == '-' {
		b.Argv = append([]string{"gh"}, args...)
		return
	}
	text, rest := b.aliasText(args[:n]), args[n:]
	if len(rest) > 0 && !strings.ContainsAny(rest[0], `"\$`) && b.oneIn(2) {
		text += ` "$1"`
	}
	b.ghAlias([]string{"land", text + pick(b, "", "", " # --help")})
	b.Argv = append([]string{"gh", "land"}, rest...)
}

func (b *builder) ghAlias(args []string) {
	set := append([]string{"gh", "alias", "set"}, args...)
	switch b.rng.Intn(5) {
	case 0, 1:
		b.Stored = append(b.Stored, set)
	case 2:
		b.Stored = append(b.Stored, split("gh|alias|set|land|pr ready 17"))
		b.Before = append(b.Before, split("gh alias delete land"), set)
	default:
		b.Before = append(b.Before, set)
	}
}
