package fuzz

import (
	"testing"
	"time"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/action"
)

// stuck is a machine on which the gate never gets git's configuration.
type stuck struct {
	gate.NoConfig
	release <-chan struct{}
}

func (s stuck) GitConfig(action.Repo) (action.Config, error) {
	<-s.release
	return nil, nil
}

func TestHangIsAFinding(t *testing.T) {
	c := &campaign{subject: &subject{builtin: Direct()}, tally: new(tally), Options: Options{Log: t.Output()}}
	c.builtin.Request.Lookup, c.builtin.Request.Timeout = stuck{release: t.Context().Done()}, 50*time.Millisecond
	c.log = report.StartProgress(c.Log, func() string { return "" })
	defer c.log.Stop()
	trials, err := c.screen(t.Context(), []*gen.Case{gen.FromText("git some-alias")})
	findings := c.tally.finish(nil).Findings
	if err != nil || trials != nil || len(findings) != 1 || findings[0].Kind != judge.Slow || findings[0].Command != "git some-alias" {
		t.Errorf("got %v, %v and the findings %+v", trials, err, findings)
	}
}
