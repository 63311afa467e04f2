package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/shgate/shgate/gate/internal/saved"
	"github.com/shgate/shgate/gate/quote"
)

const savedUsage = `Usage:
  shgate saved list [--json]
  shgate saved restore [ID] [--to DIR]
  shgate saved prune [ID...] [--all] [--older-than DURATION]

Before an agent's command destroys changed files, stashes or the last ref to
commits, the gate saves them. list shows the saves, oldest first. restore puts one
back, by default this worktree's latest, and never overwrites newer work. prune
deletes the saves that are past 30 days or 1 GiB in all, as each new save does too.

Examples:
  shgate saved restore
  shgate saved restore fwd3k0q9zb --to /tmp/before
  shgate saved prune --older-than 24h
`

func runSaved(args []string) error {
	flags := newFlags("saved", savedUsage)
	asJSON := flags.Bool("json", false, "with list: print JSON")
	to := flags.String("to", "", "with restore: put the files in `DIR`, and not where they were")
	all := flags.Bool("all", false, "with prune: delete every save")
	age := flags.Duration("older-than", saved.MaxAge, "with prune: delete the saves older than `DURATION`")
	if err := parse(flags, args); err != nil {
		return err
	}
	verb := flags.Arg(0)
	for _, pair := range [][2]string{{"json", "list"}, {"to", "restore"}, {"all", "prune"}, {"older-than", "prune"}} {
		if flags.Changed(pair[0]) && verb != pair[1] {
			return misuse(flags, "--"+pair[0]+" goes with "+pair[1])
		}
	}
	shelf, err := saved.Open(newFinder(), ".")
	switch {
	case err != nil:
		return err
	case verb == "list" && flags.NArg() == 1:
		return listSaves(shelf, *asJSON)
	case flags.Changed("to") && *to == "":
		return misuse(flags, "--to needs a directory")
	case verb == "restore" && flags.NArg() <= 2:
		return restoreSave(shelf, flags.Args()[1:], *to)
	case verb != "prune":
		return misuse(flags, "expected list, restore [ID] or prune [ID...]")
	case *age < 0:
		return misuse(flags, "--older-than must not be negative")
	case flags.NArg() > 1 && (*all || flags.Changed("older-than")):
		return misuse(flags, "name the saves or choose them by age, not both")
	case *all:
		*age = 0
	}
	return pruneSaves(shelf, flags.Args()[1:], *age)
}

// A listedSave is a save as list --json shows it.
type listedSave struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Command string    `json:"command"`
	Summary string    `json:"summary"`
	Bytes   int64     `json:"bytes"`
	// Dir is the work tree that Files are relative to. Those of another are absolute.
	Dir   string       `json:"dir"`
	Files []saved.Name `json:"files"`
	Refs  []saved.Ref  `json:"refs"`
}

func listed(s *saved.Save) listedSave {
	l := listedSave{ID: s.ID, Time: s.Time, Command: s.Command, Summary: s.Summary(), Bytes: s.Size(), Files: []saved.Name{}, Refs: []saved.Ref{}}
	for _, p := range s.Parts {
		l.Dir, l.Refs = cmp.Or(l.Dir, s.Root(p)), append(l.Refs, p.Refs...)
		for i, e := range p.Files {
			switch {
			case e.Mode.IsDir(), i > 0 && p.Files[i-1].Path == e.Path:
			case s.Root(p) == l.Dir:
				l.Files = append(l.Files, e.Path)
			default:
				l.Files = append(l.Files, saved.Name(filepath.Join(s.Root(p), string(e.Path))))
			}
		}
	}
	return l
}

func listSaves(shelf saved.Shelf, asJSON bool) error {
	saves, unread := shelf.List()
	if asJSON {
		list := []listedSave{}
		for _, s := range saves {
			list = append(list, listed(s))
		}
		return errors.Join(printJSON(list), unread)
	}
	if len(saves) == 0 && unread == nil {
		fmt.Println("no saves")
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tTIME\tCOMMAND\tHOLDS")
	for _, s := range saves {
		command := quote.Clip(strings.Join(strings.Fields(s.Command), " "), 50)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", s.ID, s.Time.Local().Format(time.DateTime), quote.Line(command), quote.Line(s.Summary()))
	}
	return errors.Join(table.Flush(), unread)
}

func restoreSave(shelf saved.Shelf, ids []string, to string) error {
	find := shelf.Latest
	if len(ids) > 0 {
		find = func() (*saved.Save, error) { return shelf.Find(ids[0]) }
	}
	s, err := find()
	if err == nil && to != "" {
		to, err = filepath.Abs(to)
	}
	if err != nil {
		return err
	}
	outcomes, err := s.Restore(newFinder(), to)
	if err != nil {
		return err
	}
	here, _ := filepath.Abs(".") // else paths are shown in full
	left, newer := 0, false
	for _, o := range outcomes {
		what := quote.Line(strings.TrimPrefix(o.What, here+"/"))
		if o.Err == nil {
			fmt.Println("restored", what)
			continue
		}
		left, newer = left+1, newer || errors.Is(o.Err, saved.ErrNewer)
		fmt.Fprintf(os.Stderr, "shgate: left out %s: %s\n", what, quote.Line(o.Err.Error()))
	}
	switch {
	case newer:
		return fmt.Errorf("%d left out; to compare the two versions: shgate saved restore %s --to NEW-DIR", left, s.ID)
	case left > 0:
		return fmt.Errorf("%d left out; the save %s is unchanged", left, s.ID)
	}
	return nil
}

func pruneSaves(shelf saved.Shelf, ids []string, age time.Duration) (err error) {
	var removed []string
	if len(ids) == 0 {
		removed, err = shelf.Prune(age)
	}
	for _, id := range ids {
		if failed := shelf.Delete(id); failed != nil {
			err = errors.Join(err, failed)
		} else {
			removed = append(removed, id)
		}
	}
	for _, id := range removed {
		fmt.Println("deleted", id)
	}
	if len(removed) == 0 && err == nil {
		fmt.Println("nothing to prune")
	}
	return err
}
