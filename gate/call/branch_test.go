package call

import "testing"

func TestWithinAtEveryDepth(t *testing.T) {
	chain := []*Branch{nil}
	for i := range 200 {
		chain = append(chain, chain[i].Inner())
	}
	for i, b := range chain {
		for j, o := range chain {
			if b.Within(o) != (i >= j) || b.Within(o.Inner()) {
				t.Fatalf("level %d against level %d", i, j)
			}
		}
	}
}

func TestFailureOfATestIsNotFollowed(t *testing.T) {
	outer := (*Branch)(nil).Inner()
	test := outer.Test()
	inside := test.Test()
	for _, c := range []struct {
		b    *Branch
		want bool
	}{{outer, true}, {outer.Inner(), true}, {test.OnFailure().Inner(), false}, {outer.Test().OnFailure(), true}, {nil, false}} {
		if c.b.Follows(test) != c.want || c.b.Follows(inside) != c.want {
			t.Errorf("%+v: want %v", c.b, c.want)
		}
	}
}
