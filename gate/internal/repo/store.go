package repo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/tidwall/gjson"

	"github.com/shgate/shgate/gate/internal/disk"
)

// Version is the format of everything that this release stores.
const Version = 1

// lockTimeout is far above any holder's need: a read, a write and a sync.
const lockTimeout = 15 * time.Second

// ErrReadOnly is the error of a write when [Finder.ReadOnly] is set.
var ErrReadOnly = errors.New("the gate's state is read-only here")

// A Store is a private folder of JSON objects, each with a "version" member.
// Names may hold slashes. Nothing is created before the first write.
type Store struct {
	// Dir is "" if there is no place to store anything.
	Dir      string
	ReadOnly bool
}

// State returns the store that all of the repository's worktrees share.
func (r *Repo) State() Store {
	return Store{Dir: child(r.CommonDir, "shgate"), ReadOnly: r.finder.ReadOnly}
}

// UserState returns the store for what belongs to no repository.
func (f *Finder) UserState() Store {
	dir := f.Env.Dir("XDG_STATE_HOME", ".local/state")
	if dir != "" {
		dir = child(dir, "shgate")
	}
	return Store{Dir: dir, ReadOnly: f.ReadOnly}
}

// FileName turns any text into a file name of its own, also where the file
// system ignores case.
func FileName(text string) string {
	readable := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, text[max(0, len(text)-40):])
	return readable + "-" + Digest(text)
}

// Digest returns a short hash of text. It is not proof against forgery.
func Digest[T string | []byte](text T) string {
	sum := fnv.New64a()
	sum.Write([]byte(text))
	return strconv.FormatUint(sum.Sum64(), 16)
}

// Path returns the file of a name.
func (s Store) Path(name string) string { return filepath.Join(s.Dir, name) }

// Text returns an object's JSON, or "" if there is none. It fails if the file
// is damaged or from a later release.
func (s Store) Text(name string) (string, error) {
	if s.Dir == "" {
		return "", nil
	}
	text, err := disk.Text(s.Path(name))
	if disk.Absent(err) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	if err := CheckVersion(text); err != nil {
		return "", fmt.Errorf("%s: %w", s.Path(name), err)
	}
	return text, nil
}

// The faults of stored JSON.
var (
	ErrDamaged = errors.New("damaged")
	ErrNewer   = errors.New("written by a later shgate; upgrade to read it")
)

// CheckVersion vets a stored object.
func CheckVersion(text string) error {
	switch version := gjson.Get(text, "version").Int(); {
	case version > Version:
		return fmt.Errorf("format %d is %w", version, ErrNewer)
	case version < 1 || !gjson.Valid(text):
		return ErrDamaged
	}
	return nil
}

// Read decodes an object into v, and reports whether there is one.
func (s Store) Read(name string, v any) (found bool, err error) {
	text, err := s.Text(name)
	if text == "" {
		return false, err
	}
	if err := json.Unmarshal([]byte(text), v); err != nil {
		return false, fmt.Errorf("%s: %w: %w", s.Path(name), ErrDamaged, err)
	}
	return true, nil
}

// Encode returns a struct as one line of JSON, with the version added.
func Encode(v any) ([]byte, error) {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, err
	}
	members := b.String()[1:]
	if members[0] != '}' {
		members = "," + members
	}
	return []byte(`{"version":` + strconv.Itoa(Version) + members), nil
}

// Write stores a struct. Readers see the old object or the new one, whenever
// the writer dies. An object from a later release is never replaced.
func (s Store) Write(name string, v any) error {
	if _, err := s.Text(name); errors.Is(err, ErrNewer) {
		return err
	}
	data, err := Encode(v)
	if err != nil {
		return err
	}
	if err := s.prepare(name); err != nil {
		return err
	}
	path := s.Path(name)
	f, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // the first error is the one to report
	}
	return err
}

// Remove deletes an object, if there is one and it is not from a later release.
func (s Store) Remove(name string) error {
	switch text, err := s.Text(name); {
	case errors.Is(err, ErrNewer), text == "" && err == nil:
		return err
	case s.ReadOnly:
		return ErrReadOnly
	}
	if err := os.Remove(s.Path(name)); !disk.Absent(err) {
		return err
	}
	return nil
}

// Lock keeps out others who lock the same name, until unlock is called or the
// process dies. Readers need no lock.
func (s Store) Lock(name string) (unlock func(), err error) { return s.LockWithin(name, lockTimeout) }

// ErrBusy is the error, wrapped, when a lock stays taken.
var ErrBusy = errors.New("another process holds it")

// LockWithin is [Store.Lock] with its own patience. It tries at least once.
func (s Store) LockWithin(name string, patience time.Duration) (unlock func(), err error) {
	if err := s.prepare(name); err != nil {
		return nil, err
	}
	lock := flock.New(s.Path(name) + ".lock")
	locked, err := lock.TryLock()
	if !locked && err == nil {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		if locked, err = lock.TryLockContext(ctx, 2*time.Millisecond); !locked && ctx.Err() != nil {
			err = ErrBusy
		}
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	return func() { _ = lock.Close() }, nil // the kernel drops the lock with the file anyway
}

func (s Store) prepare(name string) error {
	switch {
	case s.ReadOnly:
		return ErrReadOnly
	case s.Dir == "":
		return errors.New("there is no repository and no home directory to keep state in")
	}
	return os.MkdirAll(filepath.Dir(s.Path(name)), 0o700)
}
