package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A decoder lays one file over a policy. It walks the parser's nodes itself,
// since that gives each value its line and costs no reflection.
type decoder struct {
	policy *Policy
	fields []field
	file   string
	parser unstable.Parser
	// fault is the first one. Decoding goes on, so that the rest still holds.
	fault *Error

	table   string   // the one being filled, or "" at the top
	seen    []string // the keys and tables so far
	entry   []field  // those of the [[review]] or [[forbid]] being filled
	entryAt int      // where its keys start in seen
	reviews []*Review
	forbids []*Forbid

	offset, line int // where the last position was asked for
}

func (p *Policy) decode(file string, text []byte) *Error {
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) || bytes.IndexByte(text, 0) >= 0 {
		return &Error{Origin{file, 1}, "the file is UTF-16 or binary; save it as UTF-8"}
	}
	d := decoder{policy: p, fields: p.fields(), file: file, line: 1}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	d.parser.Reset(bytes.TrimPrefix(text, []byte("\ufeff")))
	for d.parser.NextExpression() {
		if n := d.parser.Expression(); n.Kind == unstable.KeyValue {
			d.keyValue(d.table, n)
		} else {
			d.header(n)
		}
	}
	if err, ok := errors.AsType[*unstable.ParserError](d.parser.Error()); ok {
		// The highlight is a slice of the text, so the capacities give its offset.
		at := d.at(cap(d.parser.Data()) - cap(err.Highlight))
		// In ASCII, so that a no-break space or a curly quote shows.
		line := strings.Split(string(d.parser.Data()), "\n")[at.Line-1]
		d.fail(at, fmt.Sprintf("not valid TOML: %s, in %+.80q", err.Message, line))
	}
	d.addEntries()
	return d.fault
}

func (d *decoder) fail(at Origin, cause string) {
	if d.fault == nil {
		d.fault = &Error{at, cause}
	}
}

// at returns the place of an offset, which is never before the last one.
func (d *decoder) at(offset int) Origin {
	text := d.parser.Data()
	offset = max(d.offset, min(offset, len(text)-1))
	d.line += bytes.Count(text[d.offset:offset], []byte("\n"))
	d.offset = offset
	return Origin{d.file, d.line}
}

// key returns a node's dotted key within a table, and its place.
func (d *decoder) key(table string, n *unstable.Node) (key string, at Origin) {
	var b strings.Builder
	b.WriteString(table)
	for parts := n.Key(); parts.Next(); {
		if b.Len() > 0 {
			b.WriteByte('.')
		}
		b.Write(parts.Node().Data)
		at = d.at(int(parts.Node().Raw.Offset))
	}
	return b.String(), at
}

// once records a key, and reports whether it is new in its table or entry.
func (d *decoder) once(key string, at Origin) bool {
	if slices.Contains(d.seen, key) {
		d.fail(at, key+" is set twice")
		return false
	}
	d.seen = append(d.seen, key)
	return true
}

func (d *decoder) header(n *unstable.Node) {
	d.closeEntry()
	table, at := d.key("", n)
	d.table = table
	switch list := n.Kind == unstable.ArrayTable; {
	case isEntries(table) && list:
		d.openEntry(table, at)
	case isEntries(table):
		d.fail(at, "write [["+table+"]], with double brackets")
	case isTable(table) && list:
		d.fail(at, "write ["+table+"], with single brackets")
	case isTable(table):
		d.once(table, at)
	case d.fault == nil:
		d.fail(at, unknown("table", table))
	}
}

func (d *decoder) keyValue(table string, n *unstable.Node) {
	key, at := d.key(table, n)
	fields := d.fields
	if d.entry != nil {
		fields = d.entry
	}
	switch f, known := find(fields, key); {
	case known:
		if !d.once(key, at) {
			return
		}
		if err := f.set(value(n.Value())); err != nil {
			d.fail(at, key+" "+err.Error())
		} else if d.entry == nil {
			d.policy.origins = append(d.policy.origins, keyOrigin{key, at})
		}
	case isTable(key):
		if d.once(key, at) {
			d.inlineTable(key, n.Value(), at)
		}
	case isEntries(key):
		if d.once(key, at) {
			d.inlineEntries(key, n.Value(), at)
		}
	case d.fault == nil:
		d.fail(at, unknown("key", key))
	}
}

func (d *decoder) inlineTable(table string, n *unstable.Node, at Origin) {
	if n.Kind != unstable.InlineTable {
		d.fail(at, table+" must be a table")
		return
	}
	for members := n.Children(); members.Next(); {
		d.keyValue(table, members.Node())
	}
}

// inlineEntries reads a list such as forbid = [{command = "x"}]. An empty one
// drops the entries of the files below.
func (d *decoder) inlineEntries(table string, n *unstable.Node, at Origin) {
	switch {
	case n.Kind != unstable.Array:
		d.fail(at, "write each entry under [["+table+"]]")
		return
	case n.Child() == nil && table == "review":
		d.policy.Reviews = nil
	case n.Child() == nil:
		d.policy.Forbids = nil
	}
	for entries := n.Children(); entries.Next(); {
		d.openEntry(table, at)
		d.inlineTable(table, entries.Node(), at)
		d.closeEntry()
	}
}

func (d *decoder) openEntry(table string, at Origin) {
	d.entryAt = len(d.seen)
	if table == "review" {
		r := &Review{Per: PerCommit, Before: []string{BeforePush}, Skippable: true, Origin: at}
		d.reviews, d.entry = append(d.reviews, r), r.fields()
	} else {
		f := &Forbid{Origin: at}
		d.forbids, d.entry = append(d.forbids, f), f.fields()
	}
}

func (d *decoder) closeEntry() {
	if d.entry != nil {
		d.entry, d.seen = nil, d.seen[:d.entryAt]
	}
}

// addEntries adds the file's entries to those of the files below, so that one
// more entry in a local file never drops the team's. A review replaces the one
// of the same name.
func (d *decoder) addEntries() {
	p := d.policy
	for _, r := range d.reviews {
		switch i := slices.IndexFunc(p.Reviews, func(other Review) bool { return other.Name == r.Name }); {
		case r.Name == "":
			d.fail(r.Origin, "[[review]] needs a name")
		case i < 0:
			p.Reviews = append(p.Reviews, *r)
		case p.Reviews[i].Origin.Source == d.file:
			d.fail(r.Origin, "a second [[review]] is named "+strconv.Quote(r.Name))
		default:
			p.Reviews[i] = *r
		}
	}
	for _, f := range d.forbids {
		if f.Command == "" {
			d.fail(f.Origin, "[[forbid]] needs a command")
		} else {
			p.Forbids = append(p.Forbids, *f)
		}
	}
}

// value returns a node as a bool, int, string or []string, or else nil.
func value(n *unstable.Node) any {
	switch n.Kind {
	case unstable.Bool:
		return n.Data[0] == 't'
	case unstable.String:
		return string(n.Data)
	case unstable.Integer:
		if i, err := strconv.ParseInt(string(n.Data), 0, 32); err == nil {
			return int(i)
		}
	case unstable.Array:
		list := []string{}
		for items := n.Children(); items.Next(); {
			if items.Node().Kind != unstable.String {
				return nil
			}
			list = append(list, string(items.Node().Data))
		}
		return list
	}
	return nil
}
