package report

import (
	"strings"
	"testing"
	"time"
)

func TestText(t *testing.T) {
	for _, tt := range []struct{ got, want string }{
		{Line("one\ntwo three", 8), "one⏎two…"},
		{Indent("a\nb\n", "> "), "> a\n> b"},
		{Count(1234567), "1,234,567"},
		{Count(-123), "-123"},
		{Plural(1, "case") + Plural(2, "case"), "1 case2 cases"},
		{MarkdownText("<b>|*x* @all"), `\<b\>\|\*x\* @&#8203;all`},
		{MarkdownCode("a`b|c\n"), "`` a`b\\|c⏎ ``"},
		{MarkdownBlock("sh", "```\nx"), "````sh\n```\nx\n````\n"},
	} {
		if tt.got != tt.want {
			t.Errorf("got %q, want %q", tt.got, tt.want)
		}
	}
}

func TestHistogram(t *testing.T) {
	var odd, all Histogram
	for ms := 1; ms <= 1000; ms++ {
		[]*Histogram{&all, &odd}[ms%2].Add(time.Duration(ms) * time.Millisecond)
	}
	all.Merge(odd)
	got := all.Latency()
	for _, p := range [][2]int64{{got.P50, 500_000}, {got.P95, 950_000}, {got.P99, 990_000}} {
		if p[0] < p[1] || p[0] > p[1]*102/100 {
			t.Errorf("got %d, want at most 2%% over %d", p[0], p[1])
		}
	}
	plotted := 0
	for _, bar := range all.Bars() {
		plotted += bar.Count
	}
	if got.Max != 1_000_000 || plotted != 1000 {
		t.Errorf("max %d, %d plotted", got.Max, plotted)
	}
	if empty := (Histogram{}); empty.Latency() != (Latency{}) || empty.Bars() != nil {
		t.Error("an empty histogram has figures")
	}
}

func TestPageKeepsTextAsText(t *testing.T) {
	var page strings.Builder
	if err := Page(&page, "</title>", "<pre>{{visible .}}</pre>", "<script>\x1b"); err != nil {
		t.Fatal(err)
	}
	if got := page.String(); !strings.Contains(got, `<pre>&lt;script&gt;\x1b</pre>`) || strings.Count(got, "</title>") != 1 {
		t.Errorf("got:\n%s", got)
	}
}

func TestNoEscapesOffTerminal(t *testing.T) {
	var out strings.Builder
	p := StartProgress(&out, func() string { return "status" })
	p.Println(StyleFor(&out).Bad("news"))
	p.Stop()
	if out.String() != "news\n" {
		t.Errorf("got %q", out.String())
	}
}
