package repo

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/disk"
)

// GHAliases implements [action.Lookup]. It reads gh's file, since gh itself
// takes fifty times as long to start as the whole hook.
func (f *Finder) GHAliases(vars []call.Var) (map[string]string, error) {
	env := withVars(f.Env, vars)
	dir := cmp.Or(env.Get("GH_CONFIG_DIR"), filepath.Join(cmp.Or(env.Dir("XDG_CONFIG_HOME", ".config"), "/"), "gh"))
	file := filepath.Join(dir, "config.yml")
	return f.aliases.get(file, func() (map[string]string, error) {
		text, err := disk.Text(file)
		if disk.Absent(err) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		aliases, err := parseAliases(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		return aliases, nil
	})
}

// parseAliases reads the "aliases" mapping in the forms that gh writes. A YAML
// library would add its start-up time to every hook call.
func parseAliases(text string) (map[string]string, error) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	_, text, found := strings.Cut("\n"+text, "\naliases:")
	if !found {
		return nil, nil
	}
	lines := strings.Split(text, "\n")
	aliases := map[string]string{}
	if flow := plain(lines[0]); flow != "" && flow != "null" && flow != "~" {
		return aliases, parseFlow(strings.TrimSpace(text), aliases)
	}
	for lines = lines[1:]; len(lines) > 0; {
		line := lines[0]
		lines = lines[1:]
		if plain(line) == "" {
			continue
		}
		if indent(line) == 0 {
			break
		}
		n := 0 // the value goes on over the lines that are indented further
		for n < len(lines) && (strings.TrimSpace(lines[n]) == "" || indent(lines[n]) > indent(line)) {
			n++
		}
		name, rest, err := scalar(strings.TrimSpace(line)+" ", ": ")
		if err == nil {
			aliases[name], err = blockValue(strings.TrimSpace(strings.TrimPrefix(rest, ":")), lines[:n])
		}
		if err != nil {
			return nil, err
		}
		lines = lines[n:]
	}
	return aliases, nil
}

// parseFlow reads {name: value, ...}, which gh writes once the list was empty.
func parseFlow(text string, aliases map[string]string) error {
	rest, ok := strings.CutPrefix(text, "{")
	for ok {
		rest = strings.TrimLeft(rest, ", \n")
		if strings.HasPrefix(rest, "}") {
			return nil
		}
		name, after, err := scalar(rest, ": ")
		if err != nil {
			return err
		}
		after, ok = strings.CutPrefix(after, ":")
		if !ok {
			break
		}
		aliases[name], rest, err = scalar(strings.TrimSpace(after), ",", "}")
		if err != nil {
			return err
		}
	}
	return fmt.Errorf("cannot read the aliases near %.20q", rest)
}

func blockValue(first string, more []string) (string, error) {
	literal := strings.HasPrefix(first, "|")
	var lines []string
	for _, line := range more {
		if literal {
			lines = append(lines, line[min(indent(more[0]), indent(line)):])
		} else if text := strings.TrimSpace(line); text != "" {
			lines = append(lines, text)
		}
	}
	switch {
	case literal:
		return strings.TrimRight(strings.Join(lines, "\n"), "\n"), nil
	case strings.HasPrefix(first, ">"):
		return strings.Join(lines, " "), nil
	}
	value, _, err := scalar(strings.TrimSpace(first+" "+strings.Join(lines, " ")), " #")
	return value, err
}

// scalar reads a quoted string, or a plain one up to the first of ends.
func scalar(text string, ends ...string) (value, rest string, err error) {
	switch {
	case strings.HasPrefix(text, `"`):
		if quoted, err := strconv.QuotedPrefix(text); err == nil {
			value, err = strconv.Unquote(quoted)
			return value, text[len(quoted):], err
		}
	case strings.HasPrefix(text, "'"):
		for i := 1; i < len(text); i++ {
			if strings.HasPrefix(text[i:], "''") {
				i++
			} else if text[i] == '\'' {
				return strings.ReplaceAll(text[1:i], "''", "'"), text[i+1:], nil
			}
		}
	default:
		value = text
		for _, end := range ends {
			value, _, _ = strings.Cut(value, end)
		}
		return strings.TrimSpace(value), text[len(value):], nil
	}
	return "", "", fmt.Errorf("cannot read the quoted text %.20q", text)
}

// plain returns a line without its comment and the space around it.
func plain(line string) string {
	line, _, _ = strings.Cut(" "+line, " #")
	return strings.TrimSpace(line)
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
