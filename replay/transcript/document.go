package transcript

import "bytes"

// A document gathers JSON that is spread over lines. Its list of messages is
// passed on one by one, so a large export needs little memory, and one that is
// cut off yields all that it still holds.
type document struct {
	to     *stream
	depth  int // the brackets that are open; 0 outside a document
	list   int // the depth of the list being split; 0 if there is none
	start  int // the first line of text
	indent int // that line's
	text   []byte
	last   byte // the last character that was taken
	large  bool // whether text has lost lines to MaxRecord
	rest   bool // whether the list is over, and all that matters with it
}

// takes reports whether a line, which has no space around it, belongs to a
// document, and if so consumes it.
func (d *document) takes(n, indent int, line []byte) bool {
	if len(line) == 0 {
		if len(d.text) > 0 {
			d.text = append(d.text, '\n')
		}
		return true
	}
	// No member of an object is bare, so what looked like the start of a document
	// was a line cut short.
	if d.depth > 0 && line[0] == '{' && d.last != '[' && d.last != ',' && d.last != ':' && (d.list == 0 || d.depth > d.list) {
		d.abandon()
	}
	if d.depth == 0 && !opensDocument(line) {
		return false
	}
	if len(d.text) == 0 {
		d.start, d.indent = n, indent
	}
	before := d.depth
	d.depth, d.last = d.depth+nesting(line), line[len(line)-1]
	d.resync(before, indent, line)
	switch {
	case d.rest:
	case before == 0 && string(line) == "[":
		d.list = 1
	case d.list == 0 && d.depth == 2 && d.last == '[' && bytes.Contains(line, []byte(`"messages"`)):
		d.add(line)
		d.add([]byte("]}"))
		d.pass()
		d.list = 2
	case d.list > 0 && before == d.list && line[0] == ']':
		d.rest = true
	default:
		if d.add(line); d.depth <= d.list {
			d.pass()
		}
	}
	if d.depth <= 0 {
		*d = document{to: d.to, text: d.text[:0]}
	}
	return true
}

// resync trusts the indentation over the count of brackets to say where a
// message ends, so that a damaged line costs no more than its own message.
func (d *document) resync(before, indent int, line []byte) {
	if d.list == 0 || before <= d.list || d.indent == 0 || len(line) > len("},") {
		return
	}
	switch {
	case indent == d.indent && line[0] == '}':
		d.depth = d.list
	case indent > d.indent:
		d.depth = max(d.depth, d.list+1)
	}
}

// opensDocument reports whether a line is the first of several.
func opensDocument(line []byte) bool {
	return len(line) == 1 && (line[0] == '{' || line[0] == '[')
}

func (d *document) add(line []byte) {
	if d.large = d.large || len(d.text)+len(line) > MaxRecord; !d.large {
		d.text = append(append(d.text, line...), '\n')
	}
}

// pass hands the gathered text on as a record.
func (d *document) pass() {
	if d.large {
		d.to.damaged(d.start, whyLarge)
	} else if !d.to.record(d.start, bytes.TrimRight(d.text, ",\n"), true) {
		d.to.damaged(d.start, whyDamaged)
	}
	d.text, d.large = d.text[:0], false
}

// abandon gives up on a document that has not ended.
func (d *document) abandon() {
	if d.depth > 0 {
		d.to.damaged(d.start, whyDamaged)
	}
	*d = document{to: d.to, text: d.text[:0]}
}

// nesting returns how many more brackets a line opens than it closes. No JSON
// string spans lines.
func nesting(line []byte) (n int) {
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '{', '[':
			n++
		case '}', ']':
			n--
		case '"':
			i = closingQuote(line, i)
		}
	}
	return n
}

// closingQuote returns where the string that opens at line[i] ends.
func closingQuote(line []byte, i int) int {
	for {
		n := bytes.IndexByte(line[i+1:], '"')
		if n < 0 {
			return len(line)
		}
		i += 1 + n
		escapes := 0
		for line[i-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return i
		}
	}
}
