package gen

import (
	"reflect"
	"testing"
)

func TestNthDependsOnSeedAndIndexAlone(t *testing.T) {
	texts := map[string]bool{}
	for n := range 200 {
		c := Options{}.Nth(7, n)
		if again := (Options{}).Nth(7, n); !reflect.DeepEqual(c, again) {
			t.Fatalf("case %d is %q, then %q", n, c.Text, again.Text)
		}
		texts[c.Text], texts[Options{}.Nth(8, n).Text] = true, true
	}
	if len(texts) < 300 {
		t.Errorf("400 cases of two seeds hold only %d texts", len(texts))
	}
}
