package review

import "testing"

func TestApproved(t *testing.T) {
	for report, want := range map[string]string{
		"Fine.\nREVIEWED: abc123\nVERDICT: ship_it":                            "abc123",
		"VERDICT: ship_it\r\nREVIEWED: ABC123\r\n\r\n":                         "abc123",
		"**REVIEWED:** `abc123`\n**VERDICT: ship_it**\nThanks.":                "abc123",
		"REVIEWED: abc1\nREVIEWED: abc123\nVERDICT: ship_it":                   "abc123",
		"I end with VERDICT: needs_work.\nREVIEWED: abc123\nVERDICT: ship_it":  "abc123",
		"REVIEWED: abc123\nI would say VERDICT: ship_it if it built.":          "",
		"REVIEWED: abc123\nVERDICT: ship_it once it builds":                    "",
		"REVIEWED: abc123\n> VERDICT: ship_it":                                 "",
		"REVIEWED: abc123\nVERDICT: ship_it\nVERDICT: needs_work":              "",
		"REVIEWED: abc123\nVERDICT: ship_it\nWait. Final verdict: needs_work.": "",
		"REVIEWED: abc123\nVERDICT: ship_it\nVERDICT:":                         "",
		"REVIEWED: abc123\nREVIEWED: def456\nVERDICT: ship_it":                 "",
		"REVIEWED: HEAD\nVERDICT: ship_it":                                     "",
		"REVIEWED: abc\nVERDICT: ship_it":                                      "",
		"I REVIEWED: abc123\nVERDICT: ship_it":                                 "",
		"":                                                                     "",
	} {
		r := parseReport(report)
		if err := r.check(); (err == nil) != (want != "") || err == nil && r.commit != want {
			t.Errorf("%q: got %q, %v; want %q", report, r.commit, err, want)
		}
	}
}

func TestFinalReport(t *testing.T) {
	const ship, iterate = "REVIEWED: abc123\nVERDICT: ship_it", "REVIEWED: abc123\nVERDICT: iterate"
	for _, tt := range []struct{ handback, last, verdict string }{
		{ship, "Handed back.", "ship_it"},
		{ship, "VERDICT: ship_it", "ship_it"},
		{ship, "**VERDICT: ship_it** (handed back)", "ship_it"},
		{ship, "VERDICT: iterate", "iterate"},
		{ship, iterate, "iterate"},
		{iterate, "VERDICT: ship_it", "iterate"},
		{iterate, "Handed back.", "iterate"},
		{"See my next message.", ship, "ship_it"},
	} {
		if got := finalReport(tt.last, tt.handback); got != (report{commit: "abc123", verdict: tt.verdict}) {
			t.Errorf("%q, then %q: got %+v, want %s", tt.handback, tt.last, got, tt.verdict)
		}
	}
}
