package transcript

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"path"
	"unicode/utf8"

	"github.com/valyala/fastjson"
)

// maxUnread bounds the list of unread lines. All are counted.
const maxUnread = 10_000

// Counts tell what a [Reader] met beside the commands.
type Counts struct {
	Files int `json:"files"`
	// Duplicates counts the calls that were met again, as in a forked session.
	Duplicates int `json:"duplicates"`
	// PowerShell counts the calls that are left out as not being for a Unix shell.
	PowerShell  int      `json:"powershell"`
	Unread      int      `json:"unread"`
	UnreadLines []Unread `json:"unread_lines"`
}

// A Reader reads one transcript after another, and drops the calls that it has
// met before.
type Reader struct {
	// Emit is given each command, in order.
	Emit   func(Command)
	Counts Counts

	seen    map[Key]struct{}
	split   splitter
	scanner fastjson.Scanner
	inner   fastjson.Parser
}

// Read reads a transcript, compressed or not, to its end or until ctx is done.
// Whatever it cannot read it counts as [Unread].
func (r *Reader) Read(ctx context.Context, name string, in io.Reader) {
	r.Counts.Files++
	s := &stream{Reader: r, place: Place{name, 1}}
	before := r.Counts
	err := decode(in, func(text io.Reader) error { return r.split.records(ctx, text, s) })
	s.flush()
	s.codeMode.end(s)
	switch {
	case ctx.Err() != nil:
	case s.format == nil && (err != nil || s.strange):
		// One entry for the file says more than one for each of its lines.
		r.Counts.Unread, r.Counts.UnreadLines = before.Unread, before.UnreadLines
		s.place.Line = 1
		s.unread(cmp.Or(err, errUnknown).Error())
	case err != nil:
		s.damaged(r.split.line+1, "the file cannot be read from here on: "+err.Error())
	}
}

func (c *Counts) unread(at Place, why string) {
	if c.Unread++; len(c.UnreadLines) < maxUnread {
		c.UnreadLines = append(c.UnreadLines, Unread{at, why})
	}
}

// A stream is one transcript being read.
type stream struct {
	*Reader
	place   Place
	source  []byte  // the current record's text, if it has several lines
	trying  *format // the format that is looking at the current record
	format  *format // that of the last known record; nil before the first
	strange bool    // whether anything was not understood

	session, dir string
	codeMode     codeMode

	held  []Command // calls that a later record may restate
	index map[string]int
}

// record reads the JSON that starts at a line, and reports whether it is whole.
func (s *stream) record(line int, source []byte, multiline bool) bool {
	s.place.Line, s.source = line, nil
	if multiline {
		s.source = source
	}
	s.scanner.InitBytes(source)
	for s.scanner.Next() {
		v := s.scanner.Value()
		records := []*fastjson.Value{v}
		if v.Type() == fastjson.TypeArray {
			records = v.GetArray()
		}
		for _, record := range records {
			if record.Type() != fastjson.TypeObject {
				return false
			}
			s.dispatch(record)
		}
	}
	return s.scanner.Error() == nil
}

func (s *stream) dispatch(record *fastjson.Value) {
	// A field that is absent is the dearest to look up, so the likely format goes first.
	if s.trying = s.format; s.format != nil && s.format != &plain && s.format.read(s, record) {
		return
	}
	for _, s.trying = range formats {
		if s.trying.read(s, record) {
			s.format = s.trying
			return
		}
	}
	s.strange = true
	// Hosts keep adding kinds of record, but a plain list has just one.
	if s.format == &plain {
		s.unread(`a record with no "command"`)
	}
}

func (s *stream) damaged(line int, why string) {
	s.place.Line, s.strange = line, true
	s.unread(why)
}

func (s *stream) unread(why string) { s.Counts.unread(s.place, why) }

// begin starts a session, for a format whose records do not each name theirs.
func (s *stream) begin(session, dir string) {
	if session != s.session {
		s.flush()
	}
	s.session, s.dir = session, dir
}

// resolve returns dir as seen from the session's directory.
func (s *stream) resolve(dir string) string {
	if dir == "" || s.dir == "" || path.IsAbs(dir) {
		return cmp.Or(dir, s.dir)
	}
	return path.Join(s.dir, dir)
}

// embedded returns arguments that may be given as a string of JSON. The result
// holds until the next call.
func (s *stream) embedded(v *fastjson.Value) *fastjson.Value {
	if v == nil || v.Type() != fastjson.TypeString {
		return v
	}
	v, err := s.inner.ParseBytes(v.GetStringBytes())
	if err != nil {
		s.unread("a call whose arguments are not JSON")
	}
	return v
}

// otherTool keeps a host's renaming of its shell tool from going unnoticed.
func (s *stream) otherTool(args *fastjson.Value) {
	if args.Exists("command") || args.Exists("cmd") {
		s.unread("a command for a tool that is not known to be a shell")
	}
}

// call emits a command. What c leaves empty is the session's.
func (s *stream) call(command *fastjson.Value, c Command) {
	if s.complete(command, &c) {
		s.flush()
		s.emit(c)
	}
}

// complete fills in c, and reports whether there is a command.
func (s *stream) complete(command *fastjson.Value, c *Command) bool {
	switch c.Text = text(command); {
	case command == nil: // the host refused the call
		return false
	case command.Type() != fastjson.TypeString:
		s.unread("a command that is not a string")
		return false
	case !utf8.ValidString(c.Text):
		s.unread("a command that is not UTF-8")
		return false
	}
	c.Dir, c.Session = s.resolve(c.Dir), cmp.Or(c.Session, s.session, s.place.File)
	c.Format, c.Place = s.trying.name, s.place
	if s.source != nil {
		if i := bytes.Index(s.source, []byte(`"`+c.ID+`"`)); i > 0 && c.ID != "" {
			c.Line += bytes.Count(s.source[:i], []byte("\n"))
		}
	}
	return true
}

func (s *stream) emit(c Command) {
	if c.ID != "" {
		if s.seen == nil {
			s.seen = make(map[Key]struct{})
		}
		known := len(s.seen)
		if s.seen[c.Key()] = struct{}{}; len(s.seen) == known {
			s.Counts.Duplicates++
			return
		}
	}
	s.Emit(c)
}

// maxHeld bounds the calls that wait for a later form. It is far above what one
// session holds.
const maxHeld = 20_000

// revise holds a command back until its session ends, in place of any earlier
// form with the same id.
func (s *stream) revise(c Command) {
	if i, ok := s.index[c.ID]; ok && c.ID != "" {
		if s.Counts.Duplicates++; s.held[i].Text != c.Text {
			s.held[i] = c
		}
		return
	}
	if len(s.held) == maxHeld {
		s.flush()
	}
	if s.index == nil {
		s.index = make(map[string]int)
	}
	s.index[c.ID], s.held = len(s.held), append(s.held, c)
}

func (s *stream) flush() {
	for _, c := range s.held {
		s.emit(c)
	}
	s.held, s.index = nil, nil
}
