package wrapper

import (
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
)

// tmux returns the shell commands in a list of tmux commands.
func tmux(args []hole.Field) Plan {
	plan := Plan{Output: hole.Unknown}
	opts, args := getopt.Parse(args, "cfLST", "")
	if text, ok := opts.Value("c"); ok {
		plan.Commands = append(plan.Commands, Command{Args: script(text)})
	}
	var words []hole.Field
	for i, f := range args {
		// A semicolon at the end of a word ends the command, unless it is escaped.
		text, ends := strings.CutSuffix(f.Text, ";")
		if kept, escaped := strings.CutSuffix(text, `\`); ends && escaped {
			text, ends = kept+";", false
		}
		if text != "" || !ends {
			words = append(words, hole.Field{Text: text, Spread: f.Spread})
		}
		if len(words) > 0 && (ends || i == len(args)-1) {
			plan.Commands = append(plan.Commands, tmuxCommand(words[0].Text, words[1:])...)
			words = nil
		}
	}
	return plan
}

// tmuxVerbs holds the commands that run a shell command: the name, its short
// form and the options that take a value.
var tmuxVerbs = [...]struct{ name, alias, short string }{
	{"send-keys", "send", "cNt"},
	{"new-session", "new", "cefFnstxy"},
	{"new-window", "neww", "ceFnt"},
	{"split-window", "splitw", "ceFlpt"},
	{"respawn-pane", "respawnp", "cet"},
	{"respawn-window", "respawnw", "cet"},
	{"display-popup", "popup", "bcdehsStTwxy"},
	{"run-shell", "run", "cdt"},
	{"if-shell", "if", "t"},
	{"pipe-pane", "pipep", "t"},
}

func tmuxCommand(verb string, args []hole.Field) []Command {
	for _, v := range tmuxVerbs {
		if verb != v.alias && (len(verb) < len("new-s") || !strings.HasPrefix(v.name, verb)) {
			continue
		}
		opts, operands := getopt.Parse(args, v.short, "")
		c := Command{Args: operands}
		switch {
		case len(operands) == 0:
			return nil
		case v.alias == "send":
			return []Command{{Args: script(typed(operands, opts.Has("l")))}}
		case len(operands) == 1 || v.alias == "if":
			c.Args = script(operands[0].Text)
		}
		c.Dir, _ = opts.Value("c")
		return []Command{c}
	}
	return nil
}

// typed returns the text that send-keys types. A last line without Enter counts,
// since a later command may send that.
func typed(keys []hole.Field, literal bool) string {
	var b strings.Builder
	for _, key := range keys {
		switch name := strings.ToLower(key.Text); {
		case literal:
			b.WriteString(key.Text)
		case name == "space":
			b.WriteByte(' ')
		case call.OneOf(name, "enter kpenter c-m c-j ^m ^j c-c ^c c-u ^u c-d ^d"): // each ends the line, in one way or another
			b.WriteByte('\n')
		case call.OneOf(name, "tab escape up down left right home end") || len(name) == len("c-a") && call.OneOf(name[:2], "c- m-"):
		default:
			b.WriteString(key.Text)
		}
	}
	return b.String()
}
