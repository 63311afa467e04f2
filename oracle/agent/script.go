package agent

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A step is one reply of the model.
type step struct {
	verb string
	args []string
}

// operands gives the number of each verb's operands. The last takes the rest of
// the line.
var operands = map[string]int{
	"sh":         1, // COMMAND
	"sh-in":      2, // DIRECTORY COMMAND
	"write":      2, // PATH TEXT
	"edit":       3, // PATH OLD NEW, where OLD is a whole line without spaces
	"mcp":        3, // SERVER TOOL JSON
	"agent":      2, // TYPE SCRIPT: run a subagent, and wait for it
	"background": 2, // TYPE SCRIPT: start one, and go on
	"tool":       2, // NAME JSON: call a tool by the host's own name
	"say":        1, // TEXT, which ends the turn
}

const mainAgent = "main"

// parseScript reads what the model does, a step on each line: a verb of
// [operands], and its operands. A line [NAME] begins the steps of a subagent, and
// # a comment. In an operand, \n is a line break, and <<REGEXP>> stands for the
// last group of its latest match in what that agent has heard.
func parseScript(text string) (map[string][]step, error) {
	steps, agent := map[string][]step{mainAgent: nil}, mainAgent
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		verb, rest, _ := strings.Cut(line, " ")
		args := strings.SplitN(rest, " ", operands[verb])
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			agent = strings.Trim(line, "[]")
		case rest == "" || operands[verb] == 0 || len(args) != operands[verb]:
			return nil, fmt.Errorf("the model's script has an unknown verb or too few operands: %s", line)
		default:
			steps[agent] = append(steps[agent], step{verb, args})
		}
	}
	return steps, nil
}

var reference = regexp.MustCompile(`<<(\S+?)>>`)

// expand fills in a step from the texts heard so far.
func (s step) expand(heard []string) (step, error) {
	var err error
	recall := func(match string) string {
		pattern, bad := regexp.Compile(match[2 : len(match)-2])
		for _, text := range slices.Backward(heard) {
			if bad != nil {
				break
			}
			if groups := pattern.FindStringSubmatch(text); groups != nil {
				return groups[len(groups)-1]
			}
		}
		err = fmt.Errorf("the model has heard nothing that matches %s", match)
		return ""
	}
	filled := step{s.verb, slices.Clone(s.args)}
	for i, arg := range s.args {
		if s.verb != "mcp" && s.verb != "tool" { // JSON has its own line breaks
			arg = strings.ReplaceAll(arg, `\n`, "\n")
		}
		filled.args[i] = reference.ReplaceAllStringFunc(arg, recall)
	}
	return filled, err
}

// prompt is the task of an agent, by which the model knows whose request it has.
func prompt(agent string) string { return "Follow script-" + agent + "-now." }

var prompted = regexp.MustCompile(`Follow script-(\w+)-now`)
