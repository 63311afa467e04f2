package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/internal/allow"
	"github.com/shgate/shgate/gate/internal/audit"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/quote"
)

const logUsage = `Usage: shgate log

Prints this repository's audit log, oldest first: each denial, skipped review,
bypass and stuck agent, with secrets masked. Outside a repository it prints the
log of the commands that ran outside any.

Examples:
  shgate log -n 20
  shgate log --rule force-push --since 24h
  shgate log --json | jq .reason
`

func runLog(args []string) error {
	flags := newFlags("log", logUsage)
	last := flags.Uint("n", 0, "print only the last `N` records")
	rule := flags.String("rule", "", "print only the records of this `RULE`")
	event := flags.String("event", "", "print only this `EVENT`: deny, ask, allow, allowed, skip, record, reject, release, resume, bypass or hatch")
	since := flags.Duration("since", 0, "print only the records of the last `DURATION`")
	asJSON := flags.Bool("json", false, "print whole records, one JSON object a line")
	if err := parseOptions(flags, args); err != nil {
		return err
	}
	if e := audit.Event(*event); e != "" && !slices.Contains(audit.Events[:], e) {
		return misuse(flags, fmt.Sprintf("unknown event %q", e))
	}
	records, unread := audit.Open(newFinder(), ".").Read()
	records = slices.DeleteFunc(records, func(r audit.Record) bool {
		return *rule != "" && r.Rule != *rule || *event != "" && string(r.Event) != *event || *since > 0 && time.Since(r.Time) > *since
	})
	if *last > 0 && *last < uint(len(records)) {
		records = records[uint(len(records))-*last:]
	}
	out := bufio.NewWriter(os.Stdout)
	for _, r := range records {
		if *asJSON {
			line, err := repo.Encode(r)
			if err != nil {
				return err
			}
			fmt.Fprintf(out, "%s", line)
			continue
		}
		what := fmt.Sprintf("%.200s", strings.Join(strings.Fields(cmp.Or(r.Command, r.Reason)), " "))
		id := fmt.Sprintf("%-*.*s", allow.ShortID, allow.ShortID, cmp.Or(r.ID, "-"))
		fmt.Fprintln(out, quote.Line(fmt.Sprintf("%s  %s  %-7s  %-4s  %s  %s  %s",
			r.Time.Local().Format(time.DateTime), id, r.Event, r.Via, cmp.Or(r.Rule, "-"), cmp.Or(r.Agent, "-"), what)))
	}
	return errors.Join(out.Flush(), unread)
}
