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
