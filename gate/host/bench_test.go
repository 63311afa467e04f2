package host

import (
	"strings"
	"testing"
)

func BenchmarkDecode(b *testing.B) {
	payload := Claude.ShellPayload(strings.Repeat("A \"line\" of a long document, as agents write them; 0123456789.\n", 1700), "/app")
	b.SetBytes(int64(len(payload)))
	for b.Loop() {
		if _, err := Decode(payload, getenv); err != nil {
			b.Fatal(err)
		}
	}
}
