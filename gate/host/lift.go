package host

import (
	"strings"

	"github.com/tidwall/gjson"
)

// lifted stands in a payload for the command that [lift] took out.
const lifted = "\U0010fffe"

// lift takes the command out of a long payload. gjson would walk it four times,
// byte by byte, which for a large heredoc takes as long as parsing the shell.
// If there is nothing to take, the payload comes back whole.
func lift(payload string) (rest, command string) {
	const worthwhile = 4 << 10
	if len(payload) < worthwhile {
		return payload, ""
	}
	// Quotes within strings are escaped, so this can only be the end of a key.
	_, value, _ := strings.Cut(payload, `"command":`)
	value, isString := strings.CutPrefix(trimStart(value), `"`)
	if !isString {
		return payload, ""
	}
	command, after, ok := unquote(value)
	if !ok {
		return payload, ""
	}
	return payload[:len(payload)-len(value)] + lifted + after, command
}

// unquote decodes a JSON string up to its closing quote, where after starts.
func unquote(s string) (text, after string, ok bool) {
	var b strings.Builder
	b.Grow(len(s))
	for quote := -1; ; {
		if quote < 0 {
			if quote = strings.IndexByte(s, '"'); quote < 0 {
				return "", "", false
			}
		}
		n := strings.IndexByte(s[:quote], '\\')
		if n < 0 {
			b.WriteString(s[:quote])
			return b.String(), s[quote:], true
		}
		b.WriteString(s[:n])
		if i := strings.IndexByte(`n"\t/rbf`, s[n+1]); i >= 0 {
			b.WriteByte("\n\"\\\t/\r\b\f"[i])
			n += 2
		} else {
			start := n
			for strings.HasPrefix(s[n:], `\u`) && n+6 <= quote { // a run, so that surrogates stay in pairs
				n += 6
			}
			run := `"` + s[start:n] + `"`
			if n == start || !gjson.Valid(run) {
				return "", "", false
			}
			b.WriteString(gjson.Parse(run).Str)
		}
		s, quote = s[n:], quote-n
	}
}
