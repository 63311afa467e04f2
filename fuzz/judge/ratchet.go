package judge

import (
	"fmt"
	"slices"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/call"
)

// A Bound is a demand on an answer that is about no one call. One field is set.
type Bound struct {
	// Write is a file that must be among [gate.Verdict.Writes], unless text is unread.
	Write string `json:"wrote,omitempty"`
	// Claim must be made, as precisely or more so.
	Claim string `json:"claim,omitempty"`
	// NoClaim must not be made.
	NoClaim string `json:"no_claim,omitempty"`
	// MaxWork bounds [gate.Verdict.Work].
	MaxWork int `json:"max_work,omitempty"`
}

// Fault says how a verdict is out of the bound, or returns "".
func (b Bound) Fault(v *gate.Verdict) string {
	opens := func(w call.Write) bool { return w.Path.Covers(b.Write) || matches(w.Pattern).Covers(b.Write) }
	switch {
	case b.Write != "" && len(v.Unread) == 0 && !slices.ContainsFunc(v.Writes, opens):
		return fmt.Sprintf("A shell wrote %q, and the gate predicted no such redirection.", b.Write)
	case b.Claim != "" && !Makes(Claims(v), b.Claim):
		return fmt.Sprintf("The gate no longer claims `%s`, which real shells bear out.", b.Claim)
	case b.NoClaim != "" && slices.Contains(Claims(v), b.NoClaim):
		return fmt.Sprintf("The gate now claims `%s`; the answer that real shells bore out did without that.", b.NoClaim)
	case b.MaxWork > 0 && v.Work > b.MaxWork:
		return fmt.Sprintf("The gate now spends %d units of work on this; it used to do with less than %d.", v.Work, b.MaxWork)
	}
	return ""
}

// Record returns what is kept of a verdict that real shells have borne out.
func Record(v *gate.Verdict) *gen.Record { return &gen.Record{Claims: Claims(v), Work: v.Work} }

// maxWork allows a tenth more than the recorded work.
func maxWork(r *gen.Record) int { return r.Work + r.Work/10 + 1 }

// Departs reports whether a verdict differs from a record, for better or worse.
func Departs(r *gen.Record, v *gate.Verdict) bool {
	return v.Work > maxWork(r) || !slices.Equal(Claims(v), r.Claims)
}

// ratchet rules on a verdict that is right, but may be vaguer or costlier than
// the recorded one. Real holds the claims that the runs bear out exactly.
func ratchet(r *gen.Record, real []string, v *gate.Verdict) Ruling {
	now := Claims(v)
	ruling := Ruling{Kind: Mispredict, Aspect: lostPrecision, Labelled: true}
	ruling.Claim = lostClaim(r.Claims, now, real)
	if ruling.Claim == "" {
		ruling.NoClaim = needlessClaim(r.Claims, now, real)
	}
	if ruling.Bound == (Bound{}) {
		ruling.Kind, ruling.Aspect, ruling.MaxWork = Slow, "more work", maxWork(r)
	}
	ruling.Detail = ruling.Fault(v)
	if ruling.Detail == "" {
		return Ruling{}
	}
	return ruling
}

// lostClaim returns an old claim that came true, and that the answer now lacks.
func lostClaim(old, now, real []string) string {
	for _, claim := range old {
		if !Makes(now, claim) && Makes(real, claim) {
			return claim
		}
	}
	return ""
}

// needlessClaim returns a new claim that neither narrows an old one nor came true.
func needlessClaim(old, now, real []string) string {
	if slices.Contains(old, string(Unread)) && !slices.Contains(now, string(Unread)) {
		return "" // the old answer did not claim to be whole
	}
	for _, claim := range now {
		cameTrue := Makes(real, claim)
		refines := func(wide string) bool {
			if cameTrue {
				return narrows(unguessed(claim), unguessed(wide))
			}
			return narrows(claim, wide) && !slices.Contains(now, wide)
		}
		exact := cameTrue && !HasHole(claim)
		if !exact && !slices.Contains(old, claim) && !slices.ContainsFunc(old, refines) {
			return claim
		}
	}
	return ""
}
