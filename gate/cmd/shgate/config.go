package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/quote"
)

const configUsage = `Usage:
  shgate config get KEY
  shgate config list

Prints the values that the hook uses here, and where each came from: a file and
line, a variable, or the default. KEY may also name a whole table.

Examples:
  shgate config get rules.pr-merge
  shgate config get stop
  shgate config get --value base_branch
`

func runConfig(args []string) error {
	flags := newFlags("config", configUsage)
	bare := flags.Bool("value", false, "print only the value, and a list one item a line")
	asJSON := flags.Bool("json", false, "print JSON")
	if err := parse(flags, args); err != nil {
		return err
	}
	if verb, n := flags.Arg(0), flags.NArg(); (verb != "get" || n != 2) && (verb != "list" || n != 1) {
		return misuse(flags, "expected get KEY or list")
	}
	settings, err := findSettings(flags.Arg(1))
	if err != nil {
		return err
	}
	rows := []map[string]any{}
	for _, s := range settings {
		list, isList := s.Value.([]string)
		switch {
		case *asJSON:
			rows = append(rows, map[string]any{"key": s.Key, "value": s.Value, "origin": s.Origin.String()})
		case !*bare:
			fmt.Println(quote.Line(fmt.Sprintf("%s = %s  # %s", s.Key, tomlValue(s.Value), s.Origin)))
		case !isList:
			fmt.Println(quote.Line(fmt.Sprint(s.Value)))
		default:
			for _, item := range list {
				fmt.Println(quote.Line(item))
			}
		}
	}
	if *asJSON {
		return printJSON(rows)
	}
	return nil
}

// findSettings returns the settings under a key, or with "" all of them.
func findSettings(key string) ([]config.Setting, error) {
	finder := newFinder()
	r, err := finder.Find(".")
	if err != nil && !repo.NotFound(err) {
		return nil, err
	}
	policy, err := finder.Policy(r)
	if err != nil {
		return nil, err
	}
	settings := policy.Settings()
	if key != "" {
		if settings, err = policy.Get(key); err != nil {
			return nil, err
		}
	}
	for i, s := range settings {
		if s.Key != "base_branch" || s.Value != "" || r == nil {
			continue
		}
		if base, err := r.Base("", "origin"); err != nil {
			fmt.Fprintln(os.Stderr, "shgate: warning:", err)
		} else {
			settings[i].Value, settings[i].Origin.Source = base.Branch, "default, from "+base.String()
		}
	}
	return settings, nil
}

// tomlValue relies on JSON's booleans, numbers, strings and lists being TOML too.
func tomlValue(value any) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(value) // these types always encode
	return strings.TrimSpace(b.String())
}
