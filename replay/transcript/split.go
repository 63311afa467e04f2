package transcript

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
)

// MaxRecord is the size in bytes of the largest line, or message of an indented
// document, that is read. The largest seen in use are a few megabytes.
const MaxRecord = 256 << 20

const (
	whyDamaged = "not valid JSON: damaged or cut off"
	whyLarge   = "a record of more than 256 MiB"
)

// A splitter cuts text into records. A record is a line or, where JSON is spread
// over lines, a document or one element of its list of messages.
type splitter struct {
	in   *bufio.Reader
	long []byte // holds a line that does not fit in's buffer
	line int    // the number of lines read
}

func (sp *splitter) records(ctx context.Context, text io.Reader, s *stream) error {
	if sp.in == nil {
		sp.in = bufio.NewReaderSize(nil, 256<<10)
	}
	sp.in.Reset(text)
	sp.line = 0
	doc := document{to: s}
	defer doc.abandon()
	for ctx.Err() == nil {
		line, size, err := sp.next()
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		sp.line++
		switch indent, trimmed := trim(line); {
		case size > MaxRecord:
			s.damaged(sp.line, whyLarge)
		case doc.takes(sp.line, indent, trimmed):
		case len(trimmed) > 0 && !s.record(sp.line, trimmed, false):
			s.damaged(sp.line, whyDamaged)
		}
		if err != nil {
			break
		}
	}
	return nil
}

// trim returns a line without the space around it. Concatenated files can have
// a byte order mark on any line.
func trim(line []byte) (indent int, rest []byte) {
	const eight = "        " // half of an indented document is spaces
	for len(line) > indent+len(eight) && string(line[indent:indent+len(eight)]) == eight {
		indent += len(eight)
	}
	for indent < len(line) && (line[indent] == ' ' || line[indent] == '\t') {
		indent++
	}
	return indent, bytes.TrimSpace(bytes.TrimPrefix(line[indent:], []byte("\ufeff")))
}

// next returns a line and its size. Of one past [MaxRecord], only the size holds.
func (sp *splitter) next() (line []byte, size int, err error) {
	line, err = sp.in.ReadSlice('\n')
	if size = len(line); !errors.Is(err, bufio.ErrBufferFull) {
		return line, size, err
	}
	sp.long = append(sp.long[:0], line...)
	for errors.Is(err, bufio.ErrBufferFull) {
		line, err = sp.in.ReadSlice('\n')
		if size += len(line); size <= MaxRecord {
			sp.long = append(sp.long, line...)
		}
	}
	return sp.long, size, err
}
