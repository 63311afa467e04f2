// Package secret masks the tokens, passwords, keys and URL credentials in
// command text before it is stored or shown. It knows a secret by its shape or
// by the words before it, so it works on text that no shell would accept. It
// imports nothing of this module.
package secret

import (
	"slices"
	"strings"
)

// Masked is what stands in for a secret.
const Masked = "***"

// Mask returns text with each secret replaced by [Masked], in linear time. A
// reference to a secret, such as "$TOKEN", stays, but what the text assigns to
// that variable is masked.
func Mask(text string) string { return scan(text, nil) }

// scan masks text, and reads it again each time that it learns of more variables
// which hold a secret.
func scan(text string, found func(secret string)) string {
	const longestChain = 4
	var variables []string
	for pass := 0; ; pass++ {
		s := scanner{text: text, found: found, variables: variables}
		masked := s.mask()
		if len(s.variables) == len(variables) || pass == longestChain {
			return masked
		}
		variables = s.variables
	}
}

// From returns a [Mask] for what is said about a command. It also masks the
// command's secrets where nothing around them gives them away, as when a
// variable has been expanded, and those of the variables in env.
func From(command string, env ...string) func(text string) string {
	// Shorter values are too often ordinary words, and the bound on their number
	// keeps the time linear.
	const minLength, maxLength, maxSecrets = 6, 4096, 64
	var pairs []string
	found := func(secret string) {
		if len(secret) >= minLength && len(secret) <= maxLength && len(pairs) < 2*maxSecrets {
			pairs = append(pairs, secret, Masked)
		}
	}
	scan(command, found)
	for _, v := range env {
		name, value, _ := strings.Cut(v, "=")
		if isSecretName(name) && !strings.HasPrefix(value, "/") && !strings.HasPrefix(name, "GIT_CONFIG_KEY_") {
			found(value)
		}
	}
	if pairs == nil {
		return Mask
	}
	known := strings.NewReplacer(pairs...)
	return func(text string) string { return known.Replace(Mask(text)) }
}

func (s *scanner) mask() string {
	text := s.text
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case inWord(c):
			end := i + 1
			for end < len(text) && inWord(text[end]) {
				end++
			}
			next := s.word(i, end)
			s.previous, i = text[i:end], next
		case c == ' ':
			i++
		default:
			i = s.punctuation(i)
		}
	}
	if s.copied == 0 {
		return text
	}
	s.out.WriteString(text[s.copied:])
	return s.out.String()
}

// A span is text[start:end]. An empty one means that nothing was found.
type span struct {
	start, end int
	// refers says that it is no secret itself, but names variables that hold one.
	refers bool
}

type scanner struct {
	text   string
	out    strings.Builder
	copied int // how much of text is accounted for in out
	found  func(secret string)

	previous string // the last word
	flags    string // the current command's flags that take a secret
	// readsSecret says that the current command takes a secret from its input.
	readsSecret bool

	variables []string // those that stand where a secret does
}

// hide masks a span, if it holds anything, and reports whether it did.
func (s *scanner) hide(secret span) bool {
	if secret.end <= secret.start {
		return false
	}
	s.noteVariables(s.text[secret.start:secret.end])
	return !secret.refers && s.replace(secret)
}

func (s *scanner) noteVariables(text string) {
	const most = 64
	for len(s.variables) < most {
		_, after, found := strings.Cut(text, "$")
		if !found {
			return
		}
		text = strings.TrimPrefix(after, "{")
		if name := text[:run(text, inName)]; name != "" && !isSecretName(name) && !slices.Contains(s.variables, name) {
			s.variables = append(s.variables, name)
		}
	}
}

func (s *scanner) replace(secret span) bool {
	if s.found != nil {
		s.found(s.text[secret.start:secret.end])
	}
	s.out.WriteString(s.text[s.copied:secret.start])
	s.out.WriteString(Masked)
	s.copied = secret.end
	return true
}

// punctuation reads what starts at text[i], and returns where to go on.
func (s *scanner) punctuation(i int) int {
	switch rest := s.text[i:]; {
	case strings.HasPrefix(rest, "\\\n"):
		return i + 2
	case strings.HasPrefix(rest, "://") && s.hide(urlSecret(s.text, i+3)):
		return s.copied
	case strings.HasPrefix(rest, "<<") && s.readsSecret && s.hide(hereText(s.text, i)):
		s.readsSecret = false
		return s.copied
	case rest[0] == '\n' || rest[0] == ';' || rest[0] == '|' || strings.HasPrefix(rest, "&&"):
		s.flags, s.readsSecret = "", false
	}
	return i + 1
}

// word reads the word text[start:end], and returns where to go on.
func (s *scanner) word(start, end int) int {
	word := s.text[start:end]
	if word[0] == '-' && (s.hide(privateKey(s.text, start)) || s.hide(s.shortFlag(start, end))) {
		return s.copied
	}
	if s.hide(token(s.text, start, end)) {
		return s.copied
	}
	if flags := secretFlags(s.previous, word); flags != "" {
		s.flags = flags
	}
	s.readsSecret = s.readsSecret || isReader(s.previous, word)
	if s.hide(s.named(word, end)) || s.hide(pipedSecret(s.text, word, end)) {
		return s.copied
	}
	return end
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) }
func isBlank(c byte) bool { return c == ' ' || c == '\t' }
func inName(c byte) bool  { return isAlnum(c) || c == '_' }

// inWord is asked of every byte, so it tests a bit: - and digits are in the
// lower half of ASCII, _ and letters in the upper.
func inWord(c byte) bool {
	const lower, upper uint64 = 1<<'-' | (1<<10-1)<<'0', 1<<('_'-64) | (1<<26-1)<<('A'-64) | (1<<26-1)<<('a'-64)
	return (lower>>c|upper>>(c-64))&1 != 0
}

// run returns the length of the longest prefix of s whose bytes are all in a set.
func run(s string, in func(byte) bool) int {
	for i := range len(s) {
		if !in(s[i]) {
			return i
		}
	}
	return len(s)
}

// until returns the length of the longest prefix of s that has no byte of stops.
func until(s, stops string) int {
	if n := strings.IndexAny(s, stops); n >= 0 {
		return n
	}
	return len(s)
}
