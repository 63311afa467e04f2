package gen

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/quote"
)

var encoders = map[string]*strings.Replacer{
	"sq":  strings.NewReplacer(`'`, `'\''`),
	"dq":  strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`"),
	"bq":  strings.NewReplacer(`\`, `\\`, "`", "\\`"),
	"doc": strings.NewReplacer(`\`, `\\`, `$`, `\$`, "`", "\\`"),
	// Not \', which would end the string in a shell that lacks $'...'.
	"ansi":    strings.NewReplacer(`\`, `\\`, `'`, `\047`, "\n", `\n`, "\t", `\t`),
	"comment": strings.NewReplacer("\n", "\n# "),
}

// encode escapes text so that it reads back unchanged from inside single
// quotes (sq), double quotes (dq), backticks (bq), an unquoted here-document
// (doc) or $'...' (ansi), or so that it stays a comment. In a quoted
// here-document (raw) it needs nothing.
func encode(encoding, text string) string {
	if encoder := encoders[encoding]; encoder != nil {
		return encoder.Replace(text)
	}
	return text
}

// isBare reports whether a word needs no quotes, and is safe from splitting and
// pattern matching wherever a template puts it.
func isBare(word string) bool {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:=+@-"
	return word != "" && word[0] != '=' && strings.Trim(word, safe) == ""
}

func allBare(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !isBare(word) })
}

// quoteAll writes each word as people do: bare if it can be.
func quoteAll(words []string) []string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !isBare(word) {
			quoted[i] = quote.Single(word)
		}
	}
	return quoted
}
