package call

import "testing"

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		word Word
		text string
		want bool
	}{
		{"a", "a", true},
		{"a", "ab", false},
		{Unknown, "", true},
		{"a" + Hole + "c", "abc", true},
		{"a" + Hole + "a", "a", false},
		{Hole + "b" + Hole + "b", "abcb", true},
		{Hole + "b" + Hole + "b", "ab", false},
	} {
		if got := c.word.Covers(c.text); got != c.want {
			t.Errorf("%q.Covers(%q) = %v", c.word, c.text, got)
		}
	}
}

func TestStringShowsControlCharacters(t *testing.T) {
	c := Call{Args: Literal("git", "it's", "", "\x1b[2J", "a"+Hole)}
	if got, want := c.String(), `git 'it'\''s' '' "\x1b[2J" a…`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOneOf(t *testing.T) {
	const list = "pushd push\n\tpull p"
	for name, want := range map[string]bool{
		"pushd": true, "push": true, "pull": true, "p": true,
		"": false, "pus": false, "ull": false, "pushd push": false, " ": false, "push\n": false, "pp": false,
	} {
		if OneOf(name, list) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}
