package hole

import "strings"

// A Field is one word after expansion.
type Field struct {
	Text string
	// Spread marks a field that stands for any number of words.
	Spread bool
	// Glob is set for a pattern: the word as it stays if no file matches.
	// Pattern is the same with its quoted wildcards escaped.
	Glob, Pattern string
}

// AnyFields stands for any list of words.
var AnyFields = Field{Text: Unknown, Spread: true}

// Texts returns the text of each field.
func Texts(fields []Field) []string {
	out := make([]string, len(fields))
	for i, f := range fields {
		out[i] = f.Text
	}
	return out
}

// Join returns fields as one text. A field that may be absent takes its
// separator with it.
func Join(fields []Field, sep string) string {
	var b strings.Builder
	absent := true
	for _, f := range fields {
		if !absent && !f.MayVanish() {
			b.WriteString(sep)
		} else if !absent && sep != "" {
			b.WriteString(OptionalSpace)
		}
		b.WriteString(f.Text)
		absent = false
	}
	return b.String()
}

// MayVanish reports whether a field may be no word at all.
func (f Field) MayVanish() bool { return f.Spread && Strip(f.Text) == "" }
