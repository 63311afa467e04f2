package hole

import "strings"

// A Field is one word after expansion.
type Field struct {
	Text string
	// Spread marks a field that stands for any number of words.
	Spread bool
	// Glob is set for a pattern: the word as it stays if no file matches.
	Glob string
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
	present := false // some field so far is sure to be there
	for i, f := range fields {
		switch {
		case i == 0 || sep == "":
		case present && !f.MayVanish():
			b.WriteString(sep)
		default:
			b.WriteString(OptionalSpace)
		}
		b.WriteString(f.Text)
		present = present || !f.MayVanish()
	}
	return b.String()
}

// MayVanish reports whether a field may be no word at all.
func (f Field) MayVanish() bool { return f.Spread && Strip(f.Text) == "" }

// Words returns fields for texts that are each one word.
func Words(texts ...string) []Field {
	fields := make([]Field, len(texts))
	for i, text := range texts {
		fields[i].Text = text
	}
	return fields
}

// Split returns the field for a word that came of splitting text. If it has a
// hole, that may have been split too.
func Split(word string) Field { return Field{Text: word, Spread: !Known(word)} }
