package claim

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/repo"
)

// An Announcement tells the command line or the MCP server which agent calls it.
// The hook leaves it just before the call, since only the hook is told.
type Announcement struct {
	Agent
	// Call is the command's words, or the tool and its target.
	Call call.Word `json:"call"`
	// Dir is where the agent stands.
	Dir  string    `json:"dir"`
	Time time.Time `json:"time"`
	// Contested says that another agent announced the same call at the same time.
	Contested bool `json:"contested,omitempty"`
}

const (
	announcements = "callers"
	// announcementLife leaves a person time to answer the host's prompt.
	announcementLife = 10 * time.Minute
)

// ErrContested is the error when the caller may be either of two agents.
var ErrContested = errors.New("another agent made the same call at the same moment, so the caller is not known; make it again")

func (n Announcement) file() string {
	return announcements + "/" + repo.Digest(n.Name+"\n"+string(n.Call)) + ".json"
}

// announce takes no lock, so that the hook never waits.
func announce(r *repo.Repo, a Agent, what call.Word, dir string) {
	n := Announcement{Agent: a, Call: what, Dir: dir, Time: time.Now().UTC()}
	_ = r.State().Write(n.file(), n) // the callee then goes by its environment
}

// announceCommand announces a call of shgate claim, unless [AgentVariable] names
// the agent.
func announceCommand(f *repo.Finder, a Agent, c call.Call, start string) {
	if c.Program() != "shgate" || len(c.Args) < 3 || c.Args[1].Word != "claim" || c.Args[2].Word == "list" {
		return
	}
	a = a.For(c, f.Env)
	if a.Mark == "" || strings.HasPrefix(a.Mark, AgentVariable) {
		return
	}
	var words strings.Builder
	for _, arg := range c.Args[2:] {
		if arg.Spread {
			words.WriteString(call.Hole)
		} else {
			words.WriteString(" " + string(arg.Word))
		}
	}
	r, err := f.For(action.Repo{Dir: c.Dir})
	if err != nil || r.Missing != "" { // most often it is a worktree that the command adds
		r, err = f.Find(start)
	}
	if err == nil {
		announce(r, a, call.Word(words.String()), r.Dir)
	}
}

// AnnounceTool announces the call of an MCP event, if it is for shgate-mcp.
func AnnounceTool(f *repo.Finder, e host.Event) {
	a := AgentOf(e).In(f.Env)
	for _, tool := range [...]string{"claim_acquire", "claim_heartbeat", "claim_release", "claim_resume", "review_skip", "check"} {
		server, found := strings.CutSuffix(e.Tool.Name, tool)
		// Other servers have a tool named check too.
		if !found || a.Mark == "" || tool == "check" && !strings.Contains(e.Tool.Server+server, "shgate") {
			continue
		}
		dir := gjson.Get(e.Tool.Input, "cwd").Str
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(cmp.Or(e.Project, e.Dir), dir) // hosts start the server in the project
		}
		if r, err := f.Find(dir); err == nil {
			announce(r, a, call.Word(tool+" "+gjson.Get(e.Tool.Input, "target").Str), e.Dir)
		}
	}
}

// CommandCaller returns the agent that runs shgate claim with the given arguments.
func (g Registry) CommandCaller(args []string) (Agent, error) {
	env := g.Repo.Finder().Env
	if env.Get(AgentVariable) != "" {
		return Agent{}.In(env), nil
	}
	n, err := g.take(" "+strings.Join(args, " "), env)
	if n.Mark == copilotAgent {
		n.Mark += "=" + env.Get(copilotAgent)
	}
	return n.In(env), err
}

// ToolCaller returns the announcement of a call of an MCP tool, or the zero value.
func (g Registry) ToolCaller(tool, target string) (Announcement, error) {
	return g.take(tool+" "+target, nil)
}

// take uses up the announcement of a call. If env is not nil, it must be that of
// the agent's commands.
func (g Registry) take(text string, env config.Env) (Announcement, error) {
	store := g.Repo.State()
	if entries, _ := os.ReadDir(store.Path(announcements)); len(entries) == 0 { // a failure comes up when the claims are written
		return Announcement{}, nil
	}
	unlock, err := store.Lock(announcements)
	if err != nil {
		return Announcement{}, err
	}
	defer unlock()
	all, err := readAnnouncements(store)
	all = slices.DeleteFunc(all, func(n Announcement) bool { return !n.Call.Covers(text) || env != nil && !n.hasMark(env) })
	if err != nil || len(all) == 0 {
		return Announcement{}, err
	}
	fresh := slices.DeleteFunc(slices.Clone(all), func(n Announcement) bool { return n.Contested })
	if len(fresh) > 0 && !slices.ContainsFunc(fresh, func(n Announcement) bool { return n.Name != fresh[0].Name }) {
		for _, n := range fresh {
			err = errors.Join(err, store.Remove(n.file()))
		}
		return fresh[0], err
	}
	// Each of the callers fails once, and uses up one announcement.
	for _, n := range fresh {
		n.Contested = true
		err = errors.Join(err, store.Write(n.file(), n))
	}
	return Announcement{}, cmp.Or(errors.Join(err, store.Remove(all[0].file())), ErrContested)
}

// readAnnouncements removes those that are too old, or damaged.
func readAnnouncements(store repo.Store) (all []Announcement, err error) {
	entries, err := os.ReadDir(store.Path(announcements))
	if disk.Absent(err) {
		return nil, nil
	}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".json") {
			continue // it is being written
		}
		var n Announcement
		name := announcements + "/" + entry.Name()
		if found, _ := store.Read(name, &n); found && time.Since(n.Time) < announcementLife {
			all = append(all, n)
		} else {
			_ = store.Remove(name) // it is passed over again next time
		}
	}
	return all, err
}
