package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/internal/allow"
	"github.com/shgate/shgate/gate/internal/audit"
	"github.com/shgate/shgate/gate/internal/shim"
	"github.com/shgate/shgate/gate/quote"
)

const allowUsage = `Usage: shgate allow [ID] [--yes]

Lets one denied command through once: exactly that text, in the worktree where it
was denied, within ten minutes. It shows the command and asks first. The ID is in
the denial and in shgate log; without one it takes the latest denial.

It is for people. Run it in a terminal of your own, since it is denied to agents.

Examples:
  shgate allow
  shgate allow 3fa94c1e --yes
`

func runAllow(args []string) error {
	flags := newFlags("allow", allowUsage)
	yes := flags.Bool("yes", false, "do not ask for confirmation")
	if err := parse(flags, args); err != nil {
		return err
	}
	if flags.NArg() > 1 {
		return misuse(flags, "expected at most one ID")
	}
	if shim.IsAgent(os.Environ()) {
		fmt.Fprintln(os.Stderr, "shgate: shgate allow is for people, and this is an agent's shell. Ask the user to run it in a terminal of their own.")
		return exitCode(2)
	}
	finder := newFinder()
	log := audit.Open(finder, ".")
	denial, err := findDenial(log, flags.Arg(0))
	if own := (audit.Log{Store: finder.UserState()}); err != nil && flags.Arg(0) != "" {
		if outside, notThere := findDenial(own, flags.Arg(0)); notThere == nil {
			log, denial, err = own, outside, nil
		}
	}
	if err != nil {
		return err
	}
	showDenial(denial)
	if !*yes && !confirm("Let it run once, within ten minutes?") {
		return errors.New("nothing was allowed")
	}
	expires, err := allow.Ledger{Store: log.Store}.Grant(denial.ID)
	if err != nil {
		return err
	}
	log.Append(audit.Record{Event: audit.Allow, Via: "cli", ID: denial.ID, Rule: denial.Rule, Dir: denial.Dir, Command: denial.Command})
	fmt.Printf("allowed once, until %s. Tell the agent to run exactly the same command again.\n", expires.Local().Format(time.TimeOnly))
	return nil
}

// findDenial returns the latest denial whose ID starts with id.
func findDenial(log audit.Log, id string) (audit.Record, error) {
	records, unread := log.Read()
	records = slices.DeleteFunc(records, func(r audit.Record) bool {
		return r.Event != audit.Deny && r.Event != audit.Ask || r.ID == "" || !strings.HasPrefix(r.ID, id)
	})
	switch {
	case len(records) == 0 && id == "":
		return audit.Record{}, errors.Join(errors.New("no command has been denied here; run this in the agent's repository"), unread)
	case len(records) == 0:
		return audit.Record{}, errors.Join(fmt.Errorf("no denial here has the ID %q; shgate log lists them", id), unread)
	}
	latest := records[len(records)-1]
	if id != "" && slices.ContainsFunc(records, func(r audit.Record) bool { return r.ID != latest.ID }) {
		return audit.Record{}, fmt.Errorf("several denials have an ID that starts with %q; shgate log --json has them whole", id)
	}
	return latest, nil
}

func showDenial(r audit.Record) {
	fmt.Printf("Stopped by rule %s at %s, in %s:\n\n", quote.Line(r.Rule), r.Time.Local().Format(time.DateTime), quote.Line(r.Dir))
	for line := range strings.SplitSeq(r.Command, "\n") {
		fmt.Println("    " + quote.Line(line))
	}
	why, _, _ := strings.Cut(r.Reason, "\n  instead:")
	fmt.Println()
	for line := range strings.SplitSeq(why, "\n") {
		fmt.Println(quote.Line(line))
	}
	if len(r.Command) >= audit.MaxText {
		fmt.Println("The command is longer than the log keeps. All of it will run.")
	}
}

func confirm(question string) bool {
	fmt.Print(question + " [y/N] ")
	answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
	if err != nil && answer == "" {
		fmt.Println("\nThere is no input to answer from; --yes confirms without it.")
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
