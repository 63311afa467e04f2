package judge

import (
	"strings"
	"testing"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/call"
)

// predicted returns a verdict of one call, in which ? is a hole and * a spread.
func predicted(argv, dir, stdin string) *gate.Verdict {
	holes := strings.NewReplacer("?", call.Hole, "*", call.Hole)
	c := call.Call{Dir: call.Word(holes.Replace(dir)), Stdin: call.Word(holes.Replace(stdin))}
	for word := range strings.FieldsSeq(argv) {
		c.Args = append(c.Args, call.Arg{Word: call.Word(holes.Replace(word)), Spread: word == "*"})
	}
	return &gate.Verdict{Calls: []gate.Step{{Call: c}}}
}

func TestWantMetBy(t *testing.T) {
	for _, tt := range []struct {
		argv, dir, stdin string
		covers, exactly  bool
	}{
		{"git push origin topic", "/r", "in", true, true},
		{"/usr/bin/git push origin topic", "/r", "in", true, true},
		{"?/git push origin topic", "/r", "in", true, true},
		{"git push origin t?c", "/r", "in", true, false},
		{"git * topic *", "/r", "in", true, false},
		{"*", "/r", "in", true, false},
		{"git push origin topic", "?", "in", true, false},
		{"git push origin topic", "/r", "?", true, false},
		{"git push ?", "/r", "in", false, false},
		{"git * origin", "/r", "in", false, false},
		{"git push origin topic ?", "/r", "in", false, false},
		{"gh push origin topic", "/r", "in", false, false},
		{"git push origin topic", "/r/sub", "in", false, false},
		{"git push origin topic", "/r", "other", false, false},
	} {
		v, w := predicted(tt.argv, tt.dir, tt.stdin), Want{Argv: []string{"git", "push", "origin", "topic"}, Dir: "/r", Stdin: "in"}
		covers := w.MetBy(v)
		w.ExactArgv, w.ExactDir, w.ExactStdin = true, true, true
		if covers != tt.covers || w.MetBy(v) != tt.exactly {
			t.Errorf("%+v: covers %t, exactly %t", tt, covers, w.MetBy(v))
		}
	}
}
