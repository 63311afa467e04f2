package tamper

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/rules"
)

const hookManagers = "pre-commit prek lefthook husky"

// Watches reports whether calls to a program, by base name, can change files in
// a way that [Guard.Call] reads.
func Watches(program string) bool {
	return files.Watches(program) || program == "apply_patch" || call.OneOf(program, hookManagers)
}

// Call returns the rules that a call breaks by changing files.
func (g *Guard) Call(c call.Call) []rules.Finding {
	g.call = c
	return g.changes(c)
}

func (g *Guard) changes(c call.Call) []rules.Finding {
	var changes []files.Change
	switch program := c.Program(); {
	case program == "shgate" && g.removesNothing(c):
	case program == "shgate":
		return g.finding(ownCommand(c.Args[1:]))
	case program == "apply_patch":
		changes = Edits(host.PatchChanges(string(patchOf(c)), string(c.Dir)), g.Finder != nil)
	case program == "git" && len(c.Args) > 1 && c.Args[1].Word == "apply":
		changes = files.Applied(c, c.Args[2:], g.top(c.Dir))
	case g.Finder == nil:
		changes = files.Read(c, func(string) bool { return false })
	case call.OneOf(program, hookManagers):
		changes = g.uninstalled(c)
	default:
		changes = files.Read(c, disk.IsDir)
	}
	var found []rules.Finding
	for _, change := range changes {
		found = append(found, g.Change(change)...)
	}
	return found
}

// top returns the top of the work tree around dir, or else dir.
func (g *Guard) top(dir call.Word) call.Word {
	if g.Finder != nil {
		if r, err := g.Finder.Find(string(dir)); err == nil {
			return call.Word(r.Top())
		}
	}
	return dir
}

func patchOf(c call.Call) call.Word {
	if len(c.Args) > 1 {
		return c.Args[1].Word
	}
	return c.Stdin
}

// removesNothing reports whether c is a plain shgate init --remove in a submodule
// that has no hook of the gate's. Those of its superproject and of the user stay.
func (g *Guard) removesNothing(c call.Call) bool {
	if g.Finder == nil || len(c.Args) != 3 || c.Args[1].Word != "init" || c.Args[2].Word != "--remove" || len(c.Env) > 0 {
		return false
	}
	r, err := g.Finder.Find(string(c.Dir))
	if err != nil || r.Missing != "" || r.Outermost() == r {
		return false
	}
	return !slices.ContainsFunc(host.Files(g.Finder.Env.Get, r.CommonDir, r.WorkTree), func(f host.File) bool {
		return (strings.HasPrefix(f.Path, r.WorkTree+"/") || strings.HasPrefix(f.Path, r.CommonDir+"/")) && holdsHook(f)
	})
}

// ownCommand says what a command of shgate's takes away, or returns "".
func ownCommand(args []call.Arg) string {
	var words []string
	for _, arg := range args {
		words = append(words, string(arg.Word))
	}
	given := func(names ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) })
	}
	switch {
	case len(words) < 2, given("--help", "-help", "-h", "--dry-run", "-dry-run"):
	case words[0] == "init" && given("--remove", "-remove", "--remove=true"):
		return "This takes the gate's hooks out of the host's settings."
	case words[0] == "shim" && given("uninstall"):
		return "This removes the gate's shim."
	case words[0] == "saved" && given("prune") && len(words) > 2:
		return "This deletes saved work before its time."
	}
	return ""
}

// Edits returns the changes that a host's file tool makes. It works out the new
// text of the files that may be guarded, if it may read the disk.
func Edits(edits []host.Change, read bool) []files.Change {
	var changes []files.Change
	for _, edit := range edits {
		c := files.Change{Op: files.Write, Path: call.Word(edit.Path), Text: call.Unknown}
		switch {
		case edit.Deleted:
			c.Op, c.Recursive = files.Remove, true
		case read && suggestive(edit.Path):
			before, _ := disk.Text(edit.From) // a new file has none
			if after, known := edit.After(before); known {
				c.Text = call.Word(after)
			}
		}
		changes = append(changes, c)
	}
	return changes
}
