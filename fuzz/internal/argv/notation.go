package argv

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/oracle/realtool"
)

// The files in testdata have a case on each line. Its parts are divided by " ; ".
// Each starts with the name of a field of [Case], but for the call itself:
//
//	in busy ; stored git config clean.requireForce false ; git clean -d
//
// A word that is empty or has a space or a quote is quoted as in Go.
const partSeparator = ";"

// notation returns the case as a line.
func (c Case) notation() string {
	var parts []string
	add := func(present bool, key string, words ...string) {
		if !present {
			return
		}
		for _, word := range words {
			key += " " + quoted(word)
		}
		parts = append(parts, strings.TrimSpace(key))
	}
	add(c.In != "", "in", string(c.In))
	add(c.Dirty, "dirty")
	add(c.Pushed, "pushed")
	add(c.Drawn, "drawn")
	add(c.Loose, "loose")
	add(c.Inspect != "", "inspect", c.Inspect)
	add(c.Failing != "", "failing", c.Failing)
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		add(true, "file", name, c.Files[name])
	}
	for _, argv := range c.Stored {
		add(true, "stored", argv...)
	}
	for _, argv := range c.Before {
		add(true, "before", argv...)
	}
	add(len(c.Env) > 0, "env", c.Env...)
	add(c.Stdin != "", "stdin", c.Stdin)
	add(true, "", c.Argv...)
	add(c.Twin != nil, "twin", c.Twin...)
	add(c.Tool != nil, "tool", c.Tool...)
	if c.Confirmed != nil {
		add(true, "confirmed", append([]string{c.Confirmed.Digest}, c.Confirmed.Differences...)...)
	}
	return strings.Join(parts, " "+partSeparator+" ")
}

func quoted(word string) string {
	plain := strconv.Quote(word)
	switch {
	case word != "" && word != partSeparator && len(plain) == len(word)+2 && !strings.ContainsAny(word, " `"):
		return word
	case strings.Contains(word, `"`) && strconv.CanBackquote(word):
		return "`" + word + "`"
	}
	return plain
}

// parseCase reads a line.
func parseCase(line string) (c Case, err error) {
	var words []string
	for rest := line + " " + partSeparator; rest != "" && err == nil; rest = strings.TrimLeft(rest, " \t") {
		if literal, notQuoted := strconv.QuotedPrefix(rest); notQuoted == nil && rest[0] != '\'' {
			word, _ := strconv.Unquote(literal) // it has just been found valid
			words, rest = append(words, word), rest[len(literal):]
			continue
		}
		var word string
		word, rest, _ = strings.Cut(rest, " ")
		if word == partSeparator {
			err, words = c.set(words), nil
		} else {
			words = append(words, word)
		}
	}
	if err == nil && c.Argv == nil {
		err = errors.New("there is no call")
	}
	if err != nil {
		return c, fmt.Errorf("%s: %w", line, err)
	}
	return c, nil
}

func (c *Case) set(part []string) error {
	if len(part) == 0 {
		return errors.New("a part is empty")
	}
	key, words := part[0], part[1:]
	switch n := len(words); {
	case key == "dirty":
		c.Dirty = true
	case key == "pushed":
		c.Pushed = true
	case key == "drawn":
		c.Drawn = true
	case key == "loose":
		c.Loose = true
	case key == "in" && n == 1:
		c.In = realtool.Start(words[0])
	case key == "inspect" && n == 1:
		c.Inspect = words[0]
	case key == "failing" && n == 1:
		c.Failing = words[0]
	case key == "stdin" && n == 1:
		c.Stdin = words[0]
	case key == "file" && n == 2:
		c.Files = withFile(c.Files, words[0], words[1])
	case key == "stored" && n > 0:
		c.Stored = append(c.Stored, words)
	case key == "before" && n > 0:
		c.Before = append(c.Before, words)
	case key == "env":
		c.Env = append(c.Env, words...)
	case key == "twin" && n > 0:
		c.Twin = words
	case key == "tool" && n == 2:
		c.Tool = words
	case key == "confirmed" && n > 0:
		c.Confirmed = &Confirmation{Digest: words[0], Differences: words[1:]}
	case c.Argv == nil:
		c.Argv = part
	default:
		return fmt.Errorf("%q is neither a field with its words nor the only call", part)
	}
	return nil
}

// withFile returns a copy of files that has one more.
func withFile(files map[string]string, name, text string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, files)
	all[name] = text
	return all
}

// mustParse reads a line of a built-in file.
func mustParse(line string) Case {
	c, err := parseCase(line)
	if err != nil {
		panic("argv: " + err.Error())
	}
	return c
}
