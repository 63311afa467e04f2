package action

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/shgate/shgate/gate/call"
)

// A value is part of a request: a scalar as text, an object or a list. Nil is
// a value that is absent or null.
type value struct {
	text   call.Word
	fields map[string]*value
	items  []*value
	// open says that the value may have more fields than are known.
	open bool
	// unread is the text of a value that is not JSON, such as a program that prints it.
	unread call.Word
}

// maxValueDepth is how far down values are kept; no rule looks further.
const maxValueDepth = 8

func scalar(text call.Word) *value { return &value{text: text, open: !text.Known()} }

func unknownValue() *value { return scalar(call.Unknown) }

// field returns a field that the request is known to have, or nil.
func (v *value) field(name string) *value {
	if v == nil {
		return nil
	}
	return v.fields[name]
}

// get returns a field, which is unknown if the request may or may not have it.
func (v *value) get(name string) *value {
	if f := v.field(name); f != nil || v == nil || !v.open {
		return f
	}
	return unknownValue()
}

func (v *value) set(name call.Word, f *value) {
	if !name.Known() {
		v.open = true
	}
	if v.fields == nil {
		v.fields = make(map[string]*value)
	}
	v.fields[name.Bare()] = f
}

func (v *value) word() call.Word {
	if v == nil {
		return ""
	}
	return v.text
}

// is says whether a scalar is one of the given texts, in any case.
func (v *value) is(texts ...string) truth {
	word := call.Word(strings.ToLower(strings.TrimSpace(string(v.word()))))
	t := no
	for _, text := range texts {
		if word == call.Word(text) {
			return yes
		} else if word.Covers(text) {
			t = maybe
		}
	}
	return t
}

// setField stores a value under a key of gh api's, such as a[b][] or a[][b].
func (v *value) setField(key call.Word, f *value) {
	path := strings.SplitN(strings.ReplaceAll(string(key), "]", ""), "[", maxValueDepth)
	for i, name := range path[:len(path)-1] {
		v = v.child(call.Word(name), path[i+1])
	}
	if name := path[len(path)-1]; name != "" {
		v.set(call.Word(name), f)
	} else {
		v.items = append(v.items, f)
	}
}

// child returns the named field, or for "" the item of a list in which the
// field next belongs: the last one, unless that has it already.
func (v *value) child(name call.Word, next string) *value {
	if name == "" {
		if n := len(v.items); n == 0 || v.items[n-1] == nil || v.items[n-1].field(next) != nil {
			v.items = append(v.items, new(value))
		}
		return v.items[len(v.items)-1]
	}
	f := v.field(name.Bare())
	if f == nil {
		f = new(value)
		v.set(name, f)
	}
	return f
}

// parseJSON reads JSON with holes in its strings or in place of values. Text
// that cannot be read is an unknown value.
func parseJSON(text call.Word) *value {
	filled, ok := quoteHoles(strings.TrimPrefix(string(text), "\ufeff"))
	if !ok || !gjson.Valid(filled) {
		return &value{text: call.Unknown, open: true, unread: text}
	}
	return fromJSON(gjson.Parse(filled), maxValueDepth)
}

// quoteHoles writes each hole as an escape, inside a string. It fails on
// nesting that would cost the JSON reader too much stack.
func quoteHoles(text string) (string, bool) {
	const maxNesting = 1000
	var (
		out               strings.Builder
		inString, escaped bool
		depth             int
	)
	for i := range len(text) {
		b := text[i]
		switch {
		case b == 0 && inString:
			out.WriteString(`\u0000`)
			continue
		case b == 0:
			out.WriteString(`"\u0000"`)
			continue
		case escaped:
			escaped = false
		case b == '"':
			inString = !inString
		case inString:
			escaped = b == '\\'
		case b == '[' || b == '{':
			depth++
			if depth > maxNesting {
				return "", false
			}
		case b == ']' || b == '}':
			depth--
		}
		out.WriteByte(b)
	}
	return out.String(), true
}

func fromJSON(r gjson.Result, depth int) *value {
	switch {
	case r.Type == gjson.Null || depth == 0:
		return nil
	case r.Type != gjson.JSON:
		return scalar(call.Word(r.String()))
	}
	v := new(value)
	r.ForEach(func(key, item gjson.Result) bool {
		if r.IsObject() {
			v.set(call.Word(key.Str), fromJSON(item, depth-1))
		} else {
			v.items = append(v.items, fromJSON(item, depth-1))
		}
		return true
	})
	return v
}
