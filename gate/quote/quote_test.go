package quote_test

import (
	"testing"

	"github.com/shgate/shgate/gate/quote"
)

func TestQuote(t *testing.T) {
	for _, c := range [][2]string{
		{quote.Single("it's"), `'it'\''s'`},
		{quote.Word("a/b=c"), `a/b=c`},
		{quote.Word("a b"), `'a b'`},
		{quote.Word("=a"), `'=a'`},
		{quote.Word(""), `''`},
		{quote.Line("é\n\x1b[0m\xff\u202e\""), `é\n\x1b[0m\xff\u202e"`},
		{quote.Text("a\n\tb\r"), "a\n\tb\\r"},
		{quote.Clip("éééé", 4), "éééé"},
		{quote.Clip("ééééé", 4), "ééé…"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
