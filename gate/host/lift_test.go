package host

import (
	"encoding/json"
	"strings"
	"testing"
)

// FuzzLift checks that a command decodes alike whether or not it is lifted.
func FuzzLift(f *testing.F) {
	for _, literal := range []string{
		``, `ls`, `a\"b\\\"\/\n\t\r\b\f`, `\\`, `\u00e9\u0000 \ud83d\ude00\u003c\n`, `\ud800 é`,
		`\`, `\x`, `\u12`, `\u12zz`, `a"b`, `a","command":"b`, `\"command\":\"x`,
	} {
		f.Add(literal)
	}
	f.Fuzz(func(t *testing.T, literal string) {
		short := `{"tool_name":"Bash","tool_input":{"command": "` + literal + `"}}`
		if strings.ContainsFunc(literal, func(r rune) bool { return r < ' ' }) || strings.Contains(literal, lifted) {
			t.Skip("lift takes raw control characters for what they are")
		}
		want, _ := Decode(short, getenv)
		got, err := Decode(short+strings.Repeat(" ", 5000), getenv)
		if got != want || err == nil && !json.Valid([]byte(short)) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	payload := Claude.ShellPayload(strings.Repeat("A \"line\" of a long document, as agents write them; 0123456789.\n", 1700), "/app")
	b.SetBytes(int64(len(payload)))
	for b.Loop() {
		if _, err := Decode(payload, getenv); err != nil {
			b.Fatal(err)
		}
	}
}
