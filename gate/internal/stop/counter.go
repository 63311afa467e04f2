package stop

import (
	"errors"
	"fmt"
	"strings"

	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/audit"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/quote"
)

// A counter is what one worktree remembers between stops, while at one commit.
type counter struct {
	Commit string `json:"commit"`
	Blocks int    `json:"blocks"`
	// Hatch is the tree's stamp when the hatch opened; "" while it is shut.
	Hatch string `json:"hatch,omitempty"`
	// Unpushed says that Commit is the hook's own merge, still to be pushed.
	Unpushed bool `json:"unpushed,omitempty"`
}

func counterFile(r *repo.Repo) string { return "stop/" + repo.FileName(r.WorktreeID()) + ".json" }

func loadCounter(r *repo.Repo, t tree) (c counter, err error) {
	_, err = r.State().Read(counterFile(r), &c)
	if errors.Is(err, repo.ErrDamaged) {
		c, err = counter{}, nil // counting starts again
	}
	if c.Commit != t.head {
		c = counter{Commit: t.head}
	}
	if c.Hatch != "" && c.Hatch != t.stamp {
		c.Blocks, c.Hatch = 0, ""
	}
	return c, err
}

func (s *run) saveCounter() error {
	if s.event.Trial {
		return nil
	}
	if s.count.Blocks == 0 && !s.count.Unpushed {
		return s.repo.State().Remove(counterFile(s.repo))
	}
	return s.repo.State().Write(counterFile(s.repo), s.count)
}

// conclude counts the outcome and words it.
func (s *run) conclude() host.Answer {
	limit := s.policy.Stop.MaxBlocks
	outcome, headline := host.Warn, "the agent may stop."
	switch {
	case len(s.blocks) > 0 && limit > 0 && s.count.Blocks >= limit,
		len(s.faults) > 0 && s.count.Hatch != "":
		s.openHatch()
		headline = fmt.Sprintf("the agent is stuck after %d blocks at one commit, and may stop. The branch is not finished.", s.count.Blocks)
	case len(s.blocks) > 0:
		s.count.Blocks++
		outcome, headline = host.Block, "the branch is not finished."
	case len(s.faults) > 0:
		outcome, headline = host.Fault, "not every stop gate could be checked."
	default:
		s.count.Blocks, s.count.Hatch = 0, ""
	}
	if err := s.saveCounter(); err != nil {
		// Without a count the hatch would never open, so this cannot block.
		s.fail("Cannot count the blocks, so the agent may stop: %v.", err)
		outcome = host.Fault
	}
	text := bullets("", s.blocks) + bullets("For the user: ", s.faults) + bullets("", s.notes)
	if text == "" {
		return host.Answer{}
	}
	if s.elsewhere {
		headline = "in " + quote.Line(s.repo.WorkTree) + ", " + headline
	}
	return host.Answer{Outcome: outcome, Text: "shgate: " + headline + text}
}

func (s *run) openHatch() {
	if s.count.Hatch == "" && !s.event.Trial {
		audit.Log{Store: s.repo.State()}.Append(audit.Record{
			Event: audit.Hatch, Via: "stop", Agent: s.agent().Name,
			Dir: s.repo.WorkTree, Reason: strings.Join(s.blocks, "\n"),
		})
	}
	s.count.Hatch = s.tree.stamp
}

func bullets(prefix string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n- " + prefix + strings.Join(items, "\n- "+prefix)
}
