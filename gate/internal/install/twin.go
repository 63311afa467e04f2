package install

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/repo"
)

// A Turn is one hook's part in an event that the host sends to several of the
// gate's: the checkout's and the user's, or its own and Claude Code's. The first
// to come answers, and the others repeat that. Else a denial would be logged
// twice, and a stop counted twice. No hook steps back on the guess that another
// will run, so if anything goes wrong here, each just answers for itself.
type Turn struct {
	file   string // "" if the hook is on its own
	record answered
	unlock func()
}

// answered is what a hook leaves for its twins.
type answered struct {
	Event  string // a digest
	At     time.Time
	Hooks  []string // those that have had the event
	Answer host.Answer
}

// twinGap is the longest that a host takes from one hook to the next.
const twinGap = 3 * time.Second

// TakeTurn waits for a twin that is at work on the event. Args are this
// process's, which tell it from its twins. The turn lasts until [Turn.Share].
func TakeTurn(finder *repo.Finder, e host.Event, args []string) *Turn {
	// Claude Code runs equal commands once, and its calls must stay cheap.
	if e.Trial || e.Kind == host.Other || e.Host == host.Claude && e.Kind.Guards() {
		return &Turn{}
	}
	repos, _ := finder.Around(e.Project, e.Dir) // with none there is no twin to find
	if len(repos) == 0 || !hasTwins(repos[0], e.Host) {
		return &Turn{}
	}
	digest := repo.Digest(fmt.Sprintln(e.Host, e.Kind, e.Session, e.AgentID, e.CallID, e.Dir, e.Command, e.Tool.Input, e.Subagent.Message))
	// A few files serve all events, so none needs clearing away.
	name, patience := "turns/call-"+digest[len(digest)-1:], time.Second
	if !e.Kind.Guards() {
		name, patience = "turns/stop-"+digest[len(digest)-1:], host.StopTimeout*time.Second/2
	}
	store := repos[0].State()
	unlock, err := store.LockWithin(name, patience)
	if err != nil {
		return &Turn{}
	}
	t := &Turn{file: store.Path(name), unlock: unlock}
	hook := e.Name + " " + strings.Join(args, " ")
	data, _ := disk.Read(t.file) // what cannot be read is no answer
	known := json.Unmarshal(data, &t.record) == nil && t.record.Event == digest
	// Copilot CLI asks the user for each hook in turn, and goes on only on a yes.
	approved := e.Host == host.Copilot && t.record.Answer.Outcome == host.Ask
	gap := twinGap
	if approved {
		gap = time.Hour
	}
	if !known || time.Since(t.record.At).Abs() > gap || slices.Contains(t.record.Hooks, hook) {
		t.record = answered{Event: digest}
	}
	t.record.Hooks = append(t.record.Hooks, hook)
	if approved || !e.Kind.Guards() || t.record.Answer.Outcome == host.Warn {
		t.record.Answer = host.Answer{} // the twin has said it
	}
	return t
}

func hasTwins(r *repo.Repo, h host.Name) bool {
	holders := 0
	for _, path := range h.HookFiles(host.Site{Root: r.WorkTree, Main: r.MainTree(), Getenv: r.Finder().Env.Get}) {
		if text, _ := disk.Text(path); strings.Contains(text, "shgate") { // most do not exist
			holders++
		}
	}
	return holders > 1
}

// Earlier returns the answer to give, if a twin has dealt with the event.
func (t *Turn) Earlier() (a host.Answer, ok bool) { return t.record.Answer, len(t.record.Hooks) > 1 }

// Share leaves the hook's answer for its twins, and ends the turn.
func (t *Turn) Share(a host.Answer) {
	if t == nil || t.file == "" {
		return
	}
	t.record.At, t.record.Answer = time.Now(), a
	if data, err := json.Marshal(t.record); err == nil {
		_ = os.WriteFile(t.file, data, 0o600) // then the twin answers for itself
	}
	t.unlock()
}
