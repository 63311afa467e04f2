package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
)

const completionUsage = `Usage: shgate completion bash|zsh|fish

Prints a script that completes the commands and options of shgate, shgate-fuzz and
shgate-replay. It reads them from each program's help, so it outlives an upgrade.

Examples:
  eval "$(shgate completion bash)"      in ~/.bashrc
  eval "$(shgate completion zsh)"       in ~/.zshrc, after compinit
  shgate completion fish | source       in ~/.config/fish/config.fish
`

// Each script passes on the words so far, of which the last is being typed.
const (
	bashCompletion = `_shgate() { COMPREPLY=($(shgate completion --words "${COMP_WORDS[@]:0:COMP_CWORD+1}")); }
complete -o default -F _shgate shgate shgate-fuzz shgate-replay
`
	zshCompletion = `_shgate() {
	local -a found
	found=($(shgate completion --words "${(@)words[1,CURRENT]}"))
	compadd -a found || _files
}
compdef _shgate shgate shgate-fuzz shgate-replay
`
	fishCompletion = `for program in shgate shgate-fuzz shgate-replay
	complete -c $program -a '(shgate completion --words (commandline -opc) "$(commandline -ct)")'
end
`
)

func runCompletion(args []string) error {
	if len(args) > 2 && args[0] == "--words" {
		for _, word := range completions(args[1], args[2:len(args)-1], args[len(args)-1]) {
			fmt.Println(word)
		}
		return nil
	}
	flags := newFlags("completion", completionUsage)
	if err := parse(flags, args); err != nil {
		return err
	}
	script := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[flags.Arg(0)]
	if script == "" || flags.NArg() != 1 {
		return misuse(flags, "expected bash, zsh or fish")
	}
	fmt.Print(script)
	return nil
}

// completions returns the words that may follow the typed ones and start with prefix.
func completions(program string, typed []string, prefix string) []string {
	name := filepath.Base(program)
	page := helpOf(program)
	if len(typed) > 0 && slices.Contains(verbsAfter(page, []string{name}), typed[0]) {
		page = helpOf(program, typed[0])
	}
	var words []string
	switch {
	case len(typed) > 0 && typed[len(typed)-1] == "--host":
		for _, h := range host.Names() {
			words = append(words, string(h))
		}
	case strings.HasPrefix(prefix, "-"):
		words = optionsIn(page)
	case slices.Equal(typed, []string{"config", "get"}):
		for _, s := range config.Default().Settings() {
			words = append(words, s.Key)
		}
	default:
		words = verbsAfter(page, append([]string{name}, typed...))
	}
	words = slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, prefix) })
	slices.Sort(words)
	return slices.Compact(words)
}

func helpOf(program string, verb ...string) string {
	out, _ := exec.Command(program, append(verb, "--help")...).CombinedOutput() // a program without help completes nothing
	return string(out)
}

// verbsAfter returns the fixed words that the usage lines have after some others.
func verbsAfter(page string, before []string) []string {
	_, usage, _ := strings.Cut(page, "Usage:")
	usage, _, _ = strings.Cut(usage, "\n\n")
	var verbs []string
	for line := range strings.Lines(usage) {
		synopsis, _, _ := strings.Cut(strings.TrimSpace(line), "  ")
		words := strings.Fields(synopsis)
		if len(words) <= len(before) || !slices.Equal(words[:len(before)], before) {
			continue
		}
		if next := words[len(before)]; strings.Trim(next, "abcdefghijklmnopqrstuvwxyz|") == "" {
			verbs = append(verbs, strings.Split(next, "|")...)
		}
	}
	return verbs
}

// optionsIn returns the options that start a line of a help page.
func optionsIn(page string) []string {
	options := []string{"--help"}
	for line := range strings.Lines(page) {
		for word := range strings.FieldsSeq(line) {
			if !strings.HasPrefix(line, " ") || !strings.HasPrefix(word, "-") {
				break
			}
			options = append(options, strings.TrimSuffix(word, ","))
		}
	}
	return options
}
