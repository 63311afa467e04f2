// Package transcript reads the shell commands out of agents' transcripts, as a
// stream. It tells formats apart by content, record by record, and imports
// nothing of this module.
//
// To add a format, write a file like copilot.go and list it in [formats].
package transcript

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/valyala/fastjson"
)

// A Place is a line of a transcript, counted after decompression.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// A Command is one call of an agent's shell tool.
type Command struct {
	Text string `json:"command"`
	// Dir is where it started; "" if the transcript does not say.
	Dir string `json:"cwd,omitempty"`
	// ID is the host's name for the call; "" if it has none.
	ID string `json:"id,omitempty"`
	// Session is the host's name for the session, or else the file's.
	Session string `json:"session"`
	Format  string `json:"format"`
	Place
}

// A Key names a call wherever it is copied to. Reports store keys, so the way
// they are made must not change.
type Key uint64

// Key hashes the call's id and text. The id alone would not do, since some
// models number their calls from zero in each session.
func (c Command) Key() Key {
	var buf [512]byte
	sum := sha256.Sum256(append(append(append(buf[:0], c.ID...), 0), c.Text...))
	return Key(binary.BigEndian.Uint64(sum[:]))
}

// Unread is a line or file whose commands, if it has any, are missing.
type Unread struct {
	Place
	Why string `json:"why"`
}

// A format is one host's way of recording.
type format struct {
	name string
	// homes says where the host keeps its transcripts.
	homes []home
	// read reports whether a record is of this format, and if so gives the
	// stream what it holds.
	read func(s *stream, record *fastjson.Value) bool
}

// A home is a glob below a folder. The folder is the value of a variable, or if
// that is unset a path in the user's home directory.
type home struct{ variable, folder, glob string }

// formats is tried in order, so the least particular comes last.
var formats = []*format{&codex, &copilot, &claude, &gemini, &opencode, &plain}

// text returns the string at a path, or "".
func text(v *fastjson.Value, path ...string) string { return string(v.GetStringBytes(path...)) }

// is reports whether a field is a given string.
func is(v *fastjson.Value, field, want string) bool { return string(v.GetStringBytes(field)) == want }
