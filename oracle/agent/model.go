package agent

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// A model answers a host's requests from a script.
type model struct {
	host     *host
	finished chan struct{} // closed when the main agent has had its last step

	mu     sync.Mutex
	agents map[string]*actor
	turns  []Turn
	err    error
}

// An actor is the state of one agent's conversation.
type actor struct {
	steps []step
	done  int    // how many replies it has had, those that only prepare a step aside
	rest  []step // what is left of a step that takes several replies
	heard []string
}

// A request is a call of the model, in the terms that all APIs share.
type request struct {
	tools    []tool
	messages []message
}

// A tool is one that the host offers.
type tool struct {
	namespace, name string
	freeform        bool // it takes text, and not JSON
}

type message struct {
	own  bool // the model said it
	text string
}

// A reply is a tool call, or else text.
type reply struct {
	id   string
	tool tool
	text string // or the tool's input
}

// maxReplies ends a conversation that a host would keep up for ever.
const maxReplies = 40

func newModel(h *host, script string) (*model, error) {
	steps, err := parseScript(script)
	m := &model{host: h, finished: make(chan struct{}), agents: map[string]*actor{}}
	for name, list := range steps {
		m.agents[name] = &actor{steps: list}
	}
	return m, err
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, m.host.api.path) {
		http.NotFound(w, r)
		return
	}
	answer, err := m.answer(m.host.api.read(gjson.ParseBytes(body)))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	answer.id = rand.Text() // replay takes equal ids for one call
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range m.host.api.write(answer) {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", event)
	}
	fmt.Fprint(w, m.host.api.end)
}

func (m *model) answer(req request) (reply, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	name := req.agent()
	a := m.agents[name]
	if a == nil || len(req.tools) == 0 { // the host wants a title or the like
		return reply{text: "A test"}, nil
	}
	if a.done > 0 {
		a.heard = append(a.heard, req.news())
		m.turns = append(m.turns, Turn{name, a.done, req.news()})
	}
	answer, err := m.next(a, req.tools)
	if name == mainAgent && a.done == len(a.steps)+1 {
		close(m.finished)
	}
	if a.done > maxReplies {
		err = errors.New("the host does not let the agent stop")
	}
	if err != nil && m.err == nil {
		m.err = fmt.Errorf("%s, step %d: %w", name, a.done, err)
	}
	return answer, err
}

func (m *model) next(a *actor, offered []tool) (reply, error) {
	if len(a.rest) == 0 {
		a.done++
		if a.done > len(a.steps) {
			return reply{text: "done"}, nil
		}
		s, err := a.steps[a.done-1].expand(a.heard)
		if err != nil {
			return reply{}, err
		}
		a.rest = []step{s}
		if s.verb != "say" && s.verb != "tool" {
			a.rest = m.host.translate(s, offered)
		}
		if len(a.rest) == 0 {
			return reply{}, fmt.Errorf("%s has no tool for %s among %v", m.host.name, s.verb, offered)
		}
	}
	s, err := a.rest[0].expand(a.heard)
	a.rest = a.rest[1:]
	if s.verb == "say" {
		return reply{text: s.args[0]}, err
	}
	called := tool{name: s.args[0]} // one that is not offered is the host's to refuse
	if i := slices.IndexFunc(offered, func(t tool) bool { return t.fullName() == s.args[0] }); i >= 0 {
		called = offered[i]
	}
	return reply{tool: called, text: s.args[1]}, err
}

func (m *model) result() ([]Turn, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.turns), m.err
}

func (t tool) fullName() string {
	if t.namespace == "" || t.namespace == "functions" {
		return t.name
	}
	return t.namespace + "." + t.name
}

// agent returns whose conversation the request is, or "".
func (r request) agent() string {
	for _, m := range r.messages {
		if found := prompted.FindStringSubmatch(m.text); found != nil && !m.own {
			return found[1]
		}
	}
	return ""
}

// news returns what the host has added since the model last spoke.
func (r request) news() string {
	var texts []string
	for _, m := range r.messages {
		texts = append(texts, m.text)
		if m.own {
			texts = nil
		}
	}
	return strings.Join(texts, "\n")
}

type object map[string]any

func (o object) String() string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false) // a step may hold <<REGEXP>>
	if err := encoder.Encode(o); err != nil {
		return fmt.Sprintf("%q", err) // a script's JSON is broken, which the host will report
	}
	return strings.TrimSpace(b.String())
}
