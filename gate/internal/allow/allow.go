// Package allow keeps a person's leave for one denied command to run once, and
// the passes that carry it, or an approval at the host's prompt, on to the shim.
// Of this module it imports gate/call and gate/internal/repo.
package allow

import (
	"encoding/hex"
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/repo"
)

// Lifetime is how long a grant or a pass stays good.
const Lifetime = 10 * time.Minute

// ShortID is the number of an ID's characters that people see and type.
const ShortID = 8

// ID names a command in a worktree, and tells nothing of its text.
func ID(gitDir, command string) string {
	sum := fnv.New128a()
	sum.Write([]byte(gitDir + "\x00" + command))
	// FNV's last bytes depend most on the end of the text, and people see the first.
	bytes := sum.Sum(nil)
	slices.Reverse(bytes)
	return hex.EncodeToString(bytes)
}

// A Ledger holds the grants and passes in one store. Each is a file, and whoever
// moves or deletes it has used it, so that of two racing uses one succeeds.
type Ledger struct{ Store repo.Store }

type grant struct {
	Expires time.Time `json:"expires"`
}

func grantName(id string) string { return "allow/" + id + ".json" }

// Grant lets the command with an ID run once, and returns when that ends.
func (l Ledger) Grant(id string) (time.Time, error) {
	entries, _ := os.ReadDir(l.Store.Path("allow")) // what cannot be tidied does no harm
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > Lifetime {
			_ = os.RemoveAll(l.Store.Path("allow/" + entry.Name()))
		}
	}
	g := grant{time.Now().Add(Lifetime).UTC()}
	return g.Expires, l.Store.Write(grantName(id), g)
}

// A Turn is one hook's turn at one tool call. A host that has the gate in two
// settings files runs both, and the command passes only if both let it.
type Turn struct {
	// CallID is the host's id of the tool call, or "" if it sends none.
	CallID string
	// Hook is the hook's own command line.
	Hook string
}

// Use reports whether a command has a grant, and uses it up for all but the same
// tool call's other hooks.
func (l Ledger) Use(id string, by Turn) bool {
	var g grant
	used := grantName(id + "-" + repo.Digest(by.CallID))
	if l.Store.Dir == "" {
		return false
	}
	first := os.Rename(l.Store.Path(grantName(id)), l.Store.Path(used)) == nil
	found, _ := l.Store.Read(used, &g) // one that cannot be read grants nothing
	if !found || time.Now().After(g.Expires) || by.CallID == "" {
		return first && time.Now().Before(g.Expires)
	}
	turn := used + "-" + repo.Digest(by.Hook+g.Expires.String())
	return os.Mkdir(l.Store.Path(turn), 0o700) == nil
}

// A pass lets one call through the shim.
type pass struct {
	grant
	// Args holds the digest of each argument, since it may be a secret, or "" for
	// one that was not known.
	Args []string `json:"args"`
	// Dir is where the call is made, or "" if that was not known.
	Dir string `json:"dir,omitempty"`
	// Open says that any arguments may follow.
	Open bool `json:"open,omitempty"`
	// Granted says that it lifts a denial too, and not only a question.
	Granted bool `json:"granted,omitempty"`
}

func passFolder(owner string) string { return "allow/for-" + repo.Digest(owner) }

// Issue stores a pass for each of the calls of an agent's command, which
// was either granted or put to the user.
func (l Ledger) Issue(owner string, calls []call.Call, granted bool) error {
	var errs []error
	for i, c := range calls {
		p := pass{grant: grant{time.Now().Add(Lifetime).UTC()}, Granted: granted}
		if c.Dir.Known() {
			p.Dir, _ = repo.Physical(string(c.Dir)) // as the shim sees it
		}
		for _, word := range words(c) {
			if word.Spread && !word.Known() {
				p.Open = true
				break
			}
			p.Args = append(p.Args, digest(word.Word))
		}
		errs = append(errs, l.Store.Write(passFolder(owner)+"/"+strconv.Itoa(i)+".json", p))
	}
	return errors.Join(errs...)
}

// words returns a call's arguments as the shim sees them.
func words(c call.Call) []call.Arg {
	program := call.Word(c.Program())
	if program == "" {
		program = call.Unknown
	}
	return append([]call.Arg{{Word: program}}, c.Args[1:]...)
}

func digest(w call.Word) string {
	if !w.Known() {
		return ""
	}
	return repo.Digest(string(w))
}

// Revoke drops an agent's passes. Its next command shows that the last one is
// over, or that the user refused it.
func (l Ledger) Revoke(owner string) {
	folder := l.Store.Dir + "/" + passFolder(owner)
	if l.Store.Dir != "" && syscall.Access(folder, 0) == nil { // on most calls there is none
		_ = os.RemoveAll(folder) // they also expire
	}
}

// Redeem reports whether a real call has a pass, and uses it up. The shim cannot
// always tell whose call it holds, so any agent's pass counts.
func (l Ledger) Redeem(c call.Call, denied bool) bool {
	if l.Store.Dir == "" {
		return false
	}
	// The store's own path may hold the characters of a pattern.
	names, _ := fs.Glob(os.DirFS(l.Store.Dir), "allow/for-*/*.json")
	for _, name := range names {
		var p pass
		if found, _ := l.Store.Read(name, &p); !found || time.Now().After(p.Expires) || denied && !p.Granted || !p.fits(c) {
			continue
		}
		// In a sandbox that cannot write the store, the pass lasts until it is revoked.
		if err := os.Remove(filepath.Join(l.Store.Dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return true
		}
	}
	return false
}

func (p pass) fits(c call.Call) bool {
	if p.Dir != "" && p.Dir != string(c.Dir) {
		return false
	}
	args := words(c)
	if p.Open {
		args = args[:min(len(args), len(p.Args))]
	}
	return slices.EqualFunc(p.Args, args, func(want string, arg call.Arg) bool { return want == "" || want == digest(arg.Word) })
}
