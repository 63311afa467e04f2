//go:build bench

package main

import (
	"os"
	"path/filepath"
	"time"
)

var savedRows = []row{
	{"save/10-of-50000", saveRow(50_000), goal{must: 3}},
	{"save/10-of-10", saveRow(10), goal{}},
	{"save/nothing-50000", lookRow("git reset --hard"), goal{}},
	{"save/switch-50000", lookRow("git checkout main"), goal{}},
	{"save/rm-50000", lookRow("rm src/1/1.go"), goal{}},
}

// cleanTree makes a repository whose index git trusts, and returns its git status.
func (l *lab) cleanTree(files int) *command {
	l.repository(policy, 10, files)
	l.sh("sleep 1; git status")
	return l.command("git", "status").wanting(0, "topic")
}

// A freshSave is a hook that has no earlier save to fall back on.
type freshSave struct{ *command }

func (s freshSave) time() (time.Duration, error) {
	if err := os.RemoveAll(filepath.Join(s.lab.work(), ".git/shgate/saved")); err != nil {
		return 0, err
	}
	return s.command.time()
}

func saveRow(files int) func(*lab) comparison {
	return func(l *lab) comparison {
		status := l.cleanTree(files)
		l.sh(`for i in 0 1 2 3 4 5 6 7 8 9; do seq 2000 >"src/$i/$i.go"; done`)
		return comparison{subject: freshSave{l.hook("git reset --hard").wanting(0, "saved 10 files")}, baseline: status, against: "git status"}
	}
}

// lookRow times a command that might destroy work, on a tree that has none.
func lookRow(command string) func(*lab) comparison {
	return func(l *lab) comparison {
		status := l.cleanTree(50_000)
		return comparison{subject: l.hook(command).wanting(0, silent), baseline: status, against: "git status"}
	}
}
