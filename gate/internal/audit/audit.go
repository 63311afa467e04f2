// Package audit keeps the private log of denials, skips and bypasses. Of this
// module it imports gate/quote, gate/internal/repo and gate/secret.
package audit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/gate/secret"
)

const (
	current  = "audit.jsonl"
	previous = "audit.1.jsonl"

	// MaxFile bounds each of the log's two files, in bytes.
	MaxFile = 4 << 20
	// MaxText bounds each text in a record, in characters.
	MaxText = 4 << 10
)

// An Event is what a record is about.
type Event string

// The events.
const (
	Deny    Event = "deny"
	Ask     Event = "ask"
	Skip    Event = "skip"   // a review was left out
	Mark    Event = "record" // a review was recorded by a person or CI
	Bypass  Event = "bypass"
	Hatch   Event = "hatch"   // a stuck agent was allowed to stop
	Allow   Event = "allow"   // a person let a denied command run once
	Use     Event = "allowed" // and it ran
	Release Event = "release" // a person freed another's claim
	Resume  Event = "resume"  // an agent took a claim up again
	Reject  Event = "reject"  // a reviewer rejected a commit
)

// Events lists them all.
var Events = [...]Event{Deny, Ask, Allow, Use, Skip, Mark, Reject, Release, Resume, Bypass, Hatch}

// A Record is one line of the log.
type Record struct {
	Time  time.Time `json:"time"`
	Event Event     `json:"event"`
	// Via is "hook", "shim", "stop", "mcp" or "cli".
	Via string `json:"via"`
	// ID names the command for shgate allow, if that can let it through.
	ID      string `json:"id,omitempty"`
	Rule    string `json:"rule,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Dir     string `json:"dir"`
	Command string `json:"command,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

// A Log is the audit log in one store.
type Log struct{ Store repo.Store }

// Open returns the log of the repository around dir, or else the user's own.
func Open(f *repo.Finder, dir string) Log {
	if r, err := f.Find(dir); err == nil {
		return Log{r.State()}
	}
	return Log{f.UserState()}
}

// Append adds a record, dated now and with its secrets masked, those that the
// variables in env hold too. It reports no error, since a log that cannot be
// written must change no verdict.
func (l Log) Append(r Record, env ...string) {
	mask := secret.From(r.Command, env...)
	r.Time, r.Command, r.Reason = time.Now().UTC(), clip(mask(r.Command)), clip(mask(r.Reason))
	r.Agent, r.Dir = clip(r.Agent), clip(r.Dir)
	if line, err := repo.Encode(r); err == nil {
		_ = l.write(line)
	}
}

func clip(text string) string { return quote.Clip(text, MaxText) }

func (l Log) write(line []byte) error {
	// A denial must not wait for a writer that is stopped: the host would time
	// out and run the command. Appending is whole without the lock too.
	unlock, err := l.Store.LockWithin(current, 50*time.Millisecond)
	if err == nil {
		defer unlock()
		if info, err := os.Stat(l.Store.Path(current)); err == nil && info.Size()+int64(len(line)) >= MaxFile {
			if err := os.Rename(l.Store.Path(current), l.Store.Path(previous)); err != nil {
				return err
			}
		}
	} else if !errors.Is(err, repo.ErrBusy) {
		return err
	}
	f, err := os.OpenFile(l.Store.Path(current), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if torn(f) {
		line = append([]byte("\n"), line...)
	}
	_, err = f.Write(line)
	return errors.Join(err, f.Close())
}

// torn reports whether the last line lacks its end, as after a full disk.
func torn(f *os.File) bool {
	info, err := f.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	var last [1]byte
	_, err = f.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}

// Read returns the records, oldest first. Its error names each line that could
// not be read; the other records are still returned.
func (l Log) Read() ([]Record, error) {
	if l.Store.Dir == "" {
		return nil, nil
	}
	var records []Record
	var faults []error
	for _, name := range [...]string{previous, current} {
		text, err := os.ReadFile(l.Store.Path(name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			faults = append(faults, err)
		}
		n := 0
		for line := range strings.Lines(string(text)) {
			if n++; strings.TrimSpace(line) == "" {
				continue
			}
			var r Record
			if err = repo.CheckVersion(line); err == nil {
				err = json.Unmarshal([]byte(line), &r)
			}
			if err != nil {
				faults = append(faults, fmt.Errorf("%s:%d: %w", l.Store.Path(name), n, err))
				continue
			}
			records = append(records, r)
		}
	}
	return records, errors.Join(faults...)
}
