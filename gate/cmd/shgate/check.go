package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/startup"
	"github.com/shgate/shgate/gate/quote"
)

const checkUsage = `Usage: shgate check [--json] COMMAND

Judges shell text as the hook would, without running or logging it. The exit
status is 0 if it passes, and 2 if it is denied or needs the user's approval.
A COMMAND of - is read from stdin.

Examples:
  shgate check 'git push --force'
  shgate check --json 'cd api && gh pr merge 17'
  shgate check - < deploy.sh
`

const explainUsage = `Usage: shgate explain COMMAND

Shows the calls that shell text may make, what each would do, and the rule that
decides. Text that cannot be known beforehand is shown as …. The exit status is
0 whatever the verdict. A COMMAND of - is read from stdin.

Examples:
  shgate explain 'f=--force; git push $f'
  shgate explain -C ../other 'git commit -am wip && git push'
`

// judgeArgs parses the arguments that check and explain share, judges them,
// and has the verdict reported.
func judgeArgs(flags flagSet, args []string, report func(gate.Verdict) error) error {
	dir := flags.String("C", ".", "start the command in `DIR`")
	if err := parse(flags, args); err != nil {
		return err
	}
	if flags.NArg() != 1 {
		return misuse(flags, "give the command as one quoted argument")
	}
	req := gate.Request{Command: flags.Arg(0), Env: os.Environ()}
	_, err := os.Stat(*dir)
	if err == nil {
		req.Dir, err = filepath.Abs(*dir)
	}
	if err == nil && req.Command == "-" {
		if req.Command, err = readStdin(host.MaxPayload+1, nil); len(req.Command) > host.MaxPayload {
			err = fmt.Errorf("the command is larger than %d MiB", host.MaxPayload>>20)
		}
	}
	if err != nil {
		return err
	}
	go startup.UseAllProcessors() // gets its turn when the check waits, or has run for 10 ms
	req.Timeout, req.Late = checkTime, func(v gate.Verdict) { exit(report(v)) }
	return report(gate.Check(req))
}

func runCheck(args []string) error {
	flags := newFlags("check", checkUsage)
	asJSON := flags.Bool("json", false, "print the verdict, rule, reason and calls as JSON")
	return judgeArgs(flags, args, func(v gate.Verdict) error { return reportCheck(v, *asJSON) })
}

func reportCheck(v gate.Verdict, asJSON bool) (err error) {
	switch {
	case asJSON:
		err = printVerdict(v)
	case v.Decision != gate.Pass:
		fmt.Fprintln(os.Stderr, v.Reason)
	default:
		for _, note := range v.Notes {
			fmt.Fprintln(os.Stderr, note)
		}
	}
	if err == nil && v.Decision != gate.Pass {
		return exitCode(2)
	}
	return err
}

type jsonCall struct {
	Argv    []string `json:"argv"`
	Dir     string   `json:"dir"`
	Env     []string `json:"env,omitempty"`
	Script  string   `json:"script,omitempty"`
	Actions []string `json:"actions"`
}

func printVerdict(v gate.Verdict) error {
	out := struct {
		Verdict string     `json:"verdict"`
		Rule    string     `json:"rule"`
		Reason  string     `json:"reason"`
		Calls   []jsonCall `json:"calls"`
		Unread  []string   `json:"unread,omitempty"`
		Notes   []string   `json:"notes,omitempty"`
	}{Verdict: v.Decision.String(), Rule: v.Rule, Reason: v.Reason, Calls: []jsonCall{}, Notes: v.Notes}
	redactor := v.Redactor()
	for _, step := range v.Calls {
		step.Call = redactor.Call(step.Call)
		c := jsonCall{Dir: step.Dir.String(), Env: changes(step.Env), Script: step.Script, Actions: []string{}}
		for _, arg := range step.Args {
			c.Argv = append(c.Argv, arg.String())
		}
		for _, a := range step.Actions {
			c.Actions = append(c.Actions, redactor.Text(describe(a)))
		}
		out.Calls = append(out.Calls, c)
	}
	for _, u := range v.Unread {
		out.Unread = append(out.Unread, redactor.Text(u.Why))
	}
	return printJSON(out)
}

func printJSON(v any) error {
	enc := json.NewEncoder(os.Stdout)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

func runExplain(args []string) error {
	return judgeArgs(newFlags("explain", explainUsage), args, explain)
}

func explain(v gate.Verdict) error {
	if len(v.Calls) == 0 {
		fmt.Println("no call to git, gh or a forbidden program")
	}
	shown := map[string]bool{} // shells mostly agree, and each reading lists the call
	redactor := v.Redactor()
	for _, step := range v.Calls {
		if text := explainStep(step, redactor); !shown[text] {
			shown[text] = true
			fmt.Print(text)
		}
	}
	for _, u := range v.Unread {
		fmt.Printf("not read: %s\n", quote.Line(redactor.Text(u.Why)))
	}
	if work := v.Destroys(); work != "" {
		fmt.Println("may destroy:", quote.Line(work))
	}
	for _, note := range v.Notes {
		fmt.Println(note)
	}
	if v.Decision == gate.Pass {
		fmt.Println("verdict: pass")
	} else {
		fmt.Printf("verdict: %s, rule %s\n%s\n", v.Decision, v.Rule, v.Reason)
	}
	return nil
}

func explainStep(step gate.Step, redactor gate.Redactor) string {
	step.Call = redactor.Call(step.Call)
	indent := strings.Repeat("    ", step.Depth)
	text := indent + "call: " + step.String() + "\n"
	line := func(label, value string) { text += indent + "  " + label + ": " + quote.Line(value) + "\n" }
	line("in", step.Dir.String())
	for _, change := range changes(step.Env) {
		line("env", change)
	}
	if step.Script != "" {
		line("from", step.Script)
	}
	if step.Derived {
		line("only if", "an unknown word is the text that it may come from")
	} else if step.Guess {
		line("only if", "an unknown program runs its arguments, or a rare form does other than expected")
	}
	for _, a := range step.Actions {
		line("action", redactor.Text(describe(a)))
	}
	return text
}

func changes(env []call.Var) []string {
	var list []string
	for _, v := range env {
		if v.Unset {
			list = append(list, "unset "+v.Name)
		} else {
			list = append(list, v.Name+"="+v.Value.String())
		}
	}
	return list
}

func describe(a action.Action) string {
	text := "other"
	switch a := a.(type) {
	case action.Push:
		text = "push"
		if a.Remote != "" {
			text += " to " + a.Remote.String()
		}
	case action.Commit:
		text = "commit"
	case action.Merge:
		text = "merge"
	case action.Stage:
		text = "change the index"
	case action.MoveRef:
		if text = "move " + a.Ref.String(); a.Renamed != "" {
			text = "rename " + a.Ref.String() + " to " + a.Renamed.String()
		}
	case action.Switch:
		text = "switch to " + a.To.String()
	case action.Track:
		text = "change the upstream of " + a.Branch.String()
	case action.PullRequest:
		text = "write to a pull request"
	case action.RemoteRef:
		text = strings.TrimSpace("write a ref through the API " + a.Ref.String())
	case action.RemoteBranch:
		text = "change a branch through the API " + a.Name.String()
	case action.Worktree:
		text = "add a worktree at " + a.Dir.String()
	case action.MoveHooks:
		text = "change the hooks' directory"
	case action.DropHook:
		text = "skip hooks through " + a.By
	case action.Shell:
		text = "run in sh: " + a.Text.String()
	case action.Unclear:
		text = "depends on " + a.What + " (" + a.May.String() + ")"
	}
	if effects := a.Effects() &^ (action.Publish | action.Record); effects != 0 {
		text += " (" + effects.String() + ")"
	}
	return text
}
