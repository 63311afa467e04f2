package audit

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/shgate/shgate/gate/internal/repo"
)

func TestConcurrentWritersAcrossARotation(t *testing.T) {
	l := Log{repo.Store{Dir: t.TempDir()}}
	if err := os.WriteFile(l.Store.Path(current), []byte(strings.Repeat(" ", MaxFile-100_000)+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const writers, each = 20, 5
	var wg sync.WaitGroup
	for w := range writers {
		wg.Go(func() {
			for i := range each {
				l.Append(Record{Event: Deny, Agent: strconv.Itoa(w*each + i), Command: strings.Repeat("é\n", MaxText)})
			}
		})
	}
	wg.Wait()
	records, err := l.Read()
	seen := map[string]bool{}
	for _, r := range records {
		seen[r.Agent] = true
	}
	if err != nil || len(seen) != writers*each {
		t.Errorf("read %d distinct records, %v", len(seen), err)
	}
	for _, name := range []string{current, previous} {
		if info, err := os.Stat(l.Store.Path(name)); err != nil || info.Size() > MaxFile {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}

func TestBadLinesCostNoOtherRecord(t *testing.T) {
	l := Log{repo.Store{Dir: t.TempDir()}}
	if err := os.WriteFile(l.Store.Path(current), []byte("{\"version\":2}\n{\"version\":1,\"ev"), 0o600); err != nil {
		t.Fatal(err)
	}
	l.Append(Record{Event: Skip})
	if records, err := l.Read(); len(records) != 1 || !errors.Is(err, repo.ErrNewer) || !errors.Is(err, repo.ErrDamaged) {
		t.Errorf("got %v, %v", records, err)
	}
}
