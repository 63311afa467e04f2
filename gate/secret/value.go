package secret

import "strings"

// skipSpace returns the first position from i on that is past blanks and line
// continuations.
func skipSpace(text string, i int) int {
	for {
		i += run(text[i:], isBlank)
		if !strings.HasPrefix(text[i:], "\\\n") {
			return i
		}
		i += 2
	}
}

// value finds the quoted or bare value that starts at text[start], unless it
// only refers to a secret.
func value(text string, start int) span {
	rest := text[start:]
	if quote := openingQuote(rest); quote != "" {
		return quoted(text, start)
	}
	if name, ok := strings.CutPrefix(rest, "${"); ok {
		return span{start: start, end: start + len("${") + run(name, inName), refers: true}
	}
	if strings.HasPrefix(rest, "$(") || strings.HasPrefix(rest, "{") || strings.HasPrefix(rest, "[") {
		return span{} // what is inside is scanned like any other text
	}
	n := 0
	for n < len(rest) && strings.IndexByte(" \t\r\n\"'`;&|<>()", rest[n]) < 0 {
		if rest[n] == '\\' && n+1 < len(rest) {
			if rest[n+1] == '"' || rest[n+1] == '\n' {
				break
			}
			n++
		}
		n++
	}
	return span{start: start, end: start + n, refers: isReference(strings.TrimRight(rest[:n], ",}"))}
}

func openingQuote(s string) string {
	for _, quote := range [...]string{`"`, `'`, `\"`, `$'`} {
		if strings.HasPrefix(s, quote) {
			return quote
		}
	}
	return ""
}

// quoted finds the text between the quotes that open at text[start].
func quoted(text string, start int) span {
	quote := openingQuote(text[start:])
	start += len(quote)
	rest := text[start:]
	// In grep "token=" file, the quote closes.
	if quote == "" || rest == "" || strings.IndexByte(" \t\n;|)", rest[0]) >= 0 {
		return span{}
	}
	closing, n := strings.TrimPrefix(quote, "$"), 0
	for n < len(rest) && !strings.HasPrefix(rest[n:], closing) {
		if rest[n] == '\\' && quote != "'" && n+1 < len(rest) {
			n++
		}
		n++
	}
	// Single quotes mostly stand for themselves, and a password may start with $.
	body := rest[:n]
	if strings.HasPrefix(body, "$(") && closing != "'" {
		return span{} // what is inside is scanned like any other text
	}
	return span{start: start, end: start + n, refers: isReference(body) && (closing != "'" || strings.ToUpper(body) == body)}
}

// isReference reports whether s is empty, or is just a variable or a substitution.
func isReference(s string) bool {
	name, ok := strings.CutPrefix(s, "$")
	switch {
	case !ok || name == "":
		return s == ""
	case name[0] == '(' || name[0] == '{':
		return true
	}
	return run(name, inName) == len(name) && (!isDigit(name[0]) || len(name) == 1)
}
