package result

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/fuzz/judge"
)

// The notation of saved findings and of the known differences is one "key:
// value" to a line, and "kind" starts each finding:
//
//	kind: mispredict
//	command:
//		x='a b'
//		git log $x
//	ran: git log 'a b'
//
// A value may follow on lines that start with a tab. One with characters that
// an editor might change is quoted as in Go. Lines that start with # are comments.

// notationVersion is the newest version that can be read.
const notationVersion = 1

type field struct {
	key, value string
	line       int
}

// derived holds the JSON keys that have a notation of their own, or that
// matter only in a report.
var derived = []string{
	"kind", "command", "command_bytes", "files", "want", "detail", "constructs", "group",
	"families", "rarity", "cases", "gate", "runs", "shells", "script", "reproduce", "also", "weight", "advice",
}

const constructSeparator = ", "

// formatFindings writes findings in the notation.
func formatFindings(findings []Finding) (string, error) {
	var out strings.Builder
	fmt.Fprintf(&out, "version: %d\n", notationVersion)
	for _, f := range findings {
		fields, err := toFields(f)
		if err != nil {
			return "", err
		}
		out.WriteString("\n")
		for _, field := range fields {
			out.WriteString(field.String())
		}
	}
	return out.String(), nil
}

func (f field) String() string {
	fragile := !utf8.ValidString(f.value) || strings.TrimSpace(f.value) != f.value ||
		strings.Contains(f.value, " \n") || strings.Contains(f.value, "\t\n") ||
		strings.ContainsFunc(f.value, func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' && r != '\t' })
	switch {
	case f.value == "":
		return f.key + ":\n"
	case fragile:
		return f.key + ": " + strconv.Quote(f.value) + "\n"
	case f.key == "command", f.value[0] == '"', strings.Contains(f.value, "\n"):
		var text strings.Builder
		text.WriteString(f.key + ":\n")
		for line := range strings.SplitSeq(f.value, "\n") {
			if line != "" {
				line = "\t" + line
			}
			text.WriteString(line + "\n")
		}
		return text.String()
	}
	return f.key + ": " + f.value + "\n"
}

func toFields(f Finding) ([]field, error) {
	var fields []field
	add := func(key, value string) { fields = append(fields, field{key: key, value: value}) }
	add("kind", string(f.Kind))
	if f.Group != Syntax {
		add("group", string(f.Group))
	}
	cause := strings.Join(f.Constructs, constructSeparator)
	if !slices.Equal(splitCause(cause), f.Constructs) {
		listed, _ := json.Marshal(f.Constructs) // strings always can be
		cause = string(listed)
	}
	add("cause", cause)
	add("reason", f.Detail)
	add("command", cmp.Or(string(f.Bytes), f.Command))
	for _, name := range slices.Sorted(maps.Keys(f.Files)) {
		text, ended := strings.CutSuffix(f.Files[name], "\n")
		key := "file "
		if !ended {
			key = "unended file "
		}
		if strings.ContainsAny(name, ":\n\"") {
			name = strings.ReplaceAll(strconv.Quote(name), ":", `\x3a`)
		}
		add(key+name, text)
	}
	if f.Want != nil {
		fields = append(fields, wantFields(*f.Want)...)
	}

	// Any other field keeps its JSON name and form.
	data, err := json.Marshal(f)
	var others map[string]json.RawMessage
	if err == nil {
		err = json.Unmarshal(data, &others)
	}
	for _, key := range slices.Sorted(maps.Keys(others)) {
		if !slices.Contains(derived, key) {
			add(key, plainIfString(others[key]))
		}
	}
	return fields, err
}

// plainIfString drops the quotes of a JSON string that cannot pass for other JSON.
func plainIfString(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil && !json.Valid([]byte(text)) {
		return text
	}
	return string(value)
}

func splitCause(cause string) (constructs []string) {
	if json.Unmarshal([]byte(cause), &constructs) != nil && cause != "" {
		return strings.Split(cause, constructSeparator)
	}
	return constructs
}

func wantFields(w judge.Want) (fields []field) {
	add := func(has bool, key, value string) {
		if has {
			fields = append(fields, field{key: key, value: value})
		}
	}
	add(len(w.Argv) > 0 && !w.Absent, "ran", joinWords(w.Argv))
	add(w.Absent, "never ran", joinWords(w.Argv))
	add(w.Dir != "", "directory", w.Dir)
	add(w.ReadStdin || w.Stdin != "", "input", w.Stdin)
	add(w.HasEnv, "environment", joinWords(w.Env))
	var exact []string
	for name, flag := range exactParts(&w) {
		if *flag {
			exact = append(exact, name)
		}
	}
	slices.Sort(exact)
	add(exact != nil, "exact", strings.Join(exact, " "))
	add(w.Unless != "", "unless", string(w.Unless))
	return fields
}

func exactParts(w *judge.Want) map[string]*bool {
	return map[string]*bool{"arguments": &w.ExactArgv, "directory": &w.ExactDir, "input": &w.ExactStdin}
}

func joinWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i], _ = syntax.Quote(word, syntax.LangBash) // fails only on NUL, which no argument has
	}
	return strings.Join(quoted, " ")
}

func splitWords(text string) ([]string, error) {
	var words []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return nil, err
		}
		words = append(words, word)
	}
	noProcess := func(*syntax.ProcSubst) (string, error) { return "", errors.New("a process substitution") }
	return expand.Fields(&expand.Config{NoUnset: true, ProcSubst: noProcess}, words...)
}

// parseFindings reads the notation. Its errors start with a line number.
func parseFindings(text string) (findings []Finding, err error) {
	fields, err := splitFields(strings.ReplaceAll(text, "\r\n", "\n"))
	if err != nil {
		return nil, err
	}
	for _, field := range fields {
		switch {
		case field.key == "version":
			version, _ := strconv.Atoi(field.value)
			if version != notationVersion {
				err = fmt.Errorf("format version %s: %w", field.value, errNewer)
			}
		case field.key == "kind":
			findings = append(findings, Finding{Kind: judge.Kind(field.value), Group: Syntax})
		case findings == nil:
			err = errors.New(`a finding must start with "kind:"`)
		default:
			err = setField(&findings[len(findings)-1], field.key, field.value)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", field.line, err)
		}
	}
	return findings, nil
}

func splitFields(text string) (fields []field, err error) {
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		line := strings.TrimRight(lines[i], " \t")
		if line == "" || line[0] == '#' {
			continue
		}
		key, value, found := strings.Cut(line, ":")
		if !found || line[0] == ' ' || line[0] == '\t' {
			return nil, fmt.Errorf(`line %d: want "key: value", or a tab at the start of each line of a value`, i+1)
		}
		f := field{key: key, value: strings.TrimLeft(value, " "), line: i + 1}
		switch {
		case f.value == "":
			var block []string
			for i+1 < len(lines) && (strings.TrimSpace(lines[i+1]) == "" || lines[i+1][0] == '\t') {
				i++
				block = append(block, strings.TrimRight(strings.TrimPrefix(lines[i], "\t"), " \t"))
			}
			f.value = strings.Trim(strings.Join(block, "\n"), "\n")
		case f.value[0] == '"':
			if f.value, err = strconv.Unquote(f.value); err != nil {
				return nil, fmt.Errorf("line %d: a value that starts with a quote must be one quoted string", i+1)
			}
		}
		fields = append(fields, f)
	}
	return fields, nil
}

func setField(f *Finding, key, value string) (err error) {
	name, isFile := strings.CutPrefix(strings.TrimPrefix(key, "unended "), "file ")
	switch {
	case key == "cause":
		f.Constructs = splitCause(value)
		f.Families = f.Constructs
	case key == "reason":
		f.Detail = value
	case key == "command":
		f.Command = value
		if !utf8.ValidString(value) {
			f.Bytes = []byte(value)
		}
	case isFile:
		if strings.HasPrefix(key, "file ") {
			value += "\n"
		}
		if strings.HasPrefix(name, `"`) {
			name, err = strconv.Unquote(name)
		}
		if f.Files == nil {
			f.Files = map[string]string{}
		}
		f.Files[name] = value
	case slices.Contains([]string{"ran", "never ran", "directory", "input", "environment", "exact", "unless"}, key):
		f.Want = cmp.Or(f.Want, new(judge.Want))
		err = setWant(f.Want, key, value)
	default:
		var content any = value
		if json.Valid([]byte(value)) {
			content = json.RawMessage(value)
		}
		data, _ := json.Marshal(map[string]any{key: content}) // a string, or valid JSON
		decoder := json.NewDecoder(strings.NewReader(string(data)))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(f)
	}
	return err
}

func setWant(w *judge.Want, key, value string) (err error) {
	switch key {
	case "ran", "never ran":
		w.Absent = key == "never ran"
		w.Argv, err = splitWords(value)
	case "directory":
		w.Dir = value
	case "input":
		w.Stdin, w.ReadStdin = value, true
	case "environment":
		w.HasEnv = true
		w.Env, err = splitWords(value)
	case "exact":
		for name := range strings.FieldsSeq(value) {
			flag := exactParts(w)[name]
			if flag == nil {
				return fmt.Errorf("%q is none of arguments, directory and input", name)
			}
			*flag = true
		}
	case "unless":
		w.Unless = judge.Admission(value)
		if w.Unless != judge.Unread && w.Unless != judge.Inexact {
			return fmt.Errorf("%q is neither %s nor %s", value, judge.Unread, judge.Inexact)
		}
	}
	return err
}
