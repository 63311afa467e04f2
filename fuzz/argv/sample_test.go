package argv

import "testing"

func TestSamplesReadAsLabelled(t *testing.T) {
	rng := caseRand(1, 0)
	for range 20_000 {
		if b := sample(rng); !b.readsAsLabelled() {
			t.Fatalf("%s\nis not read as labelled: %v", b.Case, b.rules)
		}
	}
}

func TestScreenFindsNothing(t *testing.T) {
	for n := range setting("SHGATE_ARGV_CASES", 100) {
		if c := Screen(1, n); c.String() != Generate(1, n).String() {
			t.Errorf("%s\nis not read as labelled", c)
		}
	}
}
