package secret

import (
	"slices"
	"strings"
)

// endings holds the last words of names whose values are secret.
var endings = [...]string{
	"password", "passwd", "passphrase", "secret", "token", "apikey", "accesskey", "secretkey", "privatekey",
	"accountkey", "credential", "credentials", "authorization", "cookie", "sshpass", "key_base",
}

// shortEndings count only as words of their own: DB_PASS, but not bypass.
var shortEndings = [...]string{"key", "pass", "pwd", "pw", "pat", "auth", "sig", "signature", "jwt", "creds"}

func hasSuffixFold(s, suffix string) bool {
	n := len(s) - len(suffix)
	return n >= 0 && s[len(s)-1]|0x20 == suffix[len(suffix)-1] && strings.EqualFold(s[n:], suffix)
}

// isSecretName reports whether a variable, flag, field or header holds a secret.
func isSecretName(name string) bool {
	for name != "" && (isDigit(name[len(name)-1]) || name[len(name)-1] == '_') {
		name = name[:len(name)-1]
	}
	if len(name) < 2 {
		return false
	}
	for _, ending := range &endings {
		if hasSuffixFold(name, ending) {
			return true
		}
	}
	for _, ending := range &shortEndings {
		if !hasSuffixFold(name, ending) {
			continue
		}
		if n := len(name) - len(ending); n > 0 {
			return !isAlnum(name[n-1]) || isLower(name[n-1]) && isUpper(name[n])
		}
		return name != "PWD"
	}
	// A variable often ends in its use, as in GITHUB_TOKEN_PROD.
	return strings.Contains(name, "TOKEN_") || strings.Contains(name, "SECRET_") ||
		strings.Contains(name, "PASSWORD_") || strings.Contains(name, "API_KEY_")
}

// named finds the secret that a word announces. The word ends at text[end].
func (s *scanner) named(word string, end int) span {
	text := s.text
	if start, ok := assigned(text, end); ok {
		if isSecretName(word) || slices.Contains(s.variables, word) {
			return assignedValue(text, word, start)
		}
		return span{}
	}
	if s.flags == settings && strings.IndexAny(text[end:], `"'`) == 0 {
		end++ // the key is quoted
	}
	switch next := skipSpace(text, end); {
	case next == end || strings.HasPrefix(text[next:], "-"):
	case word == "--with-token" || strings.HasPrefix(word, "--no-"): // these take no value
	case word[0] == '-', s.previous == "set", s.previous == "setenv", s.previous == "ENV", s.flags == settings:
		if isSecretName(word) {
			return value(text, next)
		}
	case word == "password" && s.flags == netrc:
		return value(text, next)
	case word == "PASSWORD", word == "BY" && s.previous == "IDENTIFIED", word == "by" && s.previous == "identified":
		return quoted(text, next)
	case word == "Bearer" || word == "bearer" || word == "BEARER":
		if v := value(text, next); v.end-v.start >= 8 || v.refers {
			return v
		}
	}
	return span{}
}

// assigned returns where the value starts, if the name that ends at text[i] is
// given one, as in the shell, a header, JSON, YAML or a program's source.
func assigned(text string, i int) (start int, ok bool) {
	i += run(text[i:min(i+3, len(text))], func(c byte) bool { return c == '\\' || c == '"' || c == '\'' || c == ']' })
	sign := i + run(text[i:], isBlank)
	if sign == len(text) || text[sign] != '=' && text[sign] != ':' {
		return 0, false
	}
	for _, op := range [...]string{"==", "::", "://", ":+", ":?", "=~"} {
		if strings.HasPrefix(text[sign:], op) {
			return 0, false
		}
	}
	for _, op := range [...]string{":=", ":-", "=>", "=", ":"} {
		if strings.HasPrefix(text[sign:], op) {
			start = sign + len(op)
			if op != "=" || sign > i { // TOKEN= cmd is empty
				start += run(text[start:], isBlank)
			}
			return start, true
		}
	}
	return 0, false
}

// assignedValue finds the secret in the value of a name.
func assignedValue(text, name string, start int) span {
	if hasSuffixFold(name, "cookie") && text[start-1] != '=' {
		if rest := text[start:]; !strings.HasPrefix(rest, "$") && openingQuote(rest) == "" {
			return span{start: start, end: start + until(rest, "\"'\n")}
		}
	}
	if hasSuffixFold(name, "authorization") {
		if n := run(text[start:], func(c byte) bool { return isLower(c) || isUpper(c) }); n > 0 && n <= len("Negotiate") && strings.HasPrefix(text[start+n:], " ") {
			start += n + 1 // the scheme
		}
	}
	return value(text, start)
}

// netrc stands in for flags after "machine", where the word password takes one.
const netrc = " "

// settings stands in for flags after "config", where a key's value follows it.
const settings = "="

// secretFlags returns the one-letter flags that take a secret in a command
// that holds these two words.
func secretFlags(previous, word string) string {
	switch word {
	case "curl":
		return "uUb"
	case "login":
		switch previous {
		case "docker", "podman", "registry", "az", "oc", "cf":
			return "p"
		}
	case "sshpass", "twine", "mysql", "mysqldump", "mysqladmin", "mariadb", "mongo", "mongosh", "mongodump", "mongorestore":
		return "p"
	case "redis-cli", "valkey-cli":
		return "a"
	case "sqlcmd", "zip", "unzip":
		return "P"
	case "ssh-keygen":
		return "NP"
	case "machine":
		return netrc
	case "config", "configure":
		return settings
	case "set":
		if previous == "secret" {
			return "b"
		}
		if previous == "npm" || previous == "pnpm" {
			return settings
		}
	}
	return ""
}

// shortFlag finds the secret that the flag text[start:end] takes in this command.
func (s *scanner) shortFlag(start, end int) span {
	word := s.text[start:end]
	if s.flags == "" || len(word) < 2 || word[0] != '-' {
		return span{}
	}
	letter, at := word[1], start+2
	switch {
	case word == "--user" || word == "--proxy-user":
		letter, at = 'u', end
	case word == "--body":
		letter, at = 'b', end
	case s.flags[0] == 'u' && word[1] != '-' && word[len(word)-1] == 'u' && !strings.HasPrefix(s.text[end:], ":"): // curl -sSu
		letter, at = 'u', end
	}
	if strings.IndexByte(s.flags, letter) < 0 {
		return span{}
	}
	if strings.HasPrefix(s.text[at:], "=") {
		at++
	}
	next := skipSpace(s.text, at)
	if next > at && strings.HasPrefix(s.text[next:], "-") {
		return span{}
	}
	return value(s.text, next)
}

// readers holds the words that show a command to read a secret from its input.
var readers = [...]string{"--password-stdin", "--with-token", "secret set", "secret put", "secret create", "sudo -S", "chpasswd", "--passphrase-fd"}

// isReader reports whether one of [readers] ends in these two words.
func isReader(previous, word string) bool {
	for _, reader := range &readers {
		if first, ok := strings.CutSuffix(reader, word); ok && (first == "" || first[:len(first)-1] == previous) {
			return true
		}
	}
	return false
}

// hereText finds the text of the here-string or here-document at text[i].
func hereText(text string, i int) span {
	if strings.HasPrefix(text[i:], "<<<") {
		return value(text, skipSpace(text, i+len("<<<")))
	}
	line, body, _ := strings.Cut(text[i:], "\n")
	delimiter := strings.TrimLeft(line, `<- '"\`)
	delimiter = delimiter[:run(delimiter, inWord)]
	start := len(text) - len(body)
	end := start
	for line := range strings.Lines(body) {
		if strings.TrimSpace(line) == delimiter {
			return span{start: start, end: end - 1, refers: isReference(strings.TrimSpace(text[start:end]))}
		}
		end += len(line)
	}
	return span{start: start, end: end}
}

// pipedSecret finds the secret in "echo SECRET | docker login --password-stdin".
func pipedSecret(text, word string, end int) span {
	if word != "echo" && word != "printf" {
		return span{}
	}
	start := skipSpace(text, end)
	for _, first := range [...]string{"-n ", "-e ", "%s ", "'%s' ", `"%s" `, `'%s\n' `, `"%s\n" `} {
		if strings.HasPrefix(text[start:], first) {
			start += len(first)
		}
	}
	// The window keeps the time linear however many such words there are.
	secret := value(text[:min(len(text), start+4096)], start)
	command, piped := strings.CutPrefix(strings.TrimLeft(text[max(secret.end, start):], `"' `), "|")
	if !piped {
		return span{}
	}
	command = command[:until(command, "|;&\n")]
	for _, reader := range &readers {
		if strings.Contains(command, reader) {
			return secret
		}
	}
	return span{}
}
