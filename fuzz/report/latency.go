package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"
)

// A Histogram counts durations to two or three significant digits, so its size
// does not grow with their number. The zero value is empty.
type Histogram struct {
	// Counts maps microseconds, rounded up by less than 2%, to a count.
	Counts map[int64]int `json:"counts"`
	// Max is the longest duration, in microseconds.
	Max int64 `json:"max"`
}

// Add counts one duration.
func (h *Histogram) Add(d time.Duration) {
	us := max(1, int64((d+time.Microsecond-1)/time.Microsecond))
	step := int64(1)
	for us/step >= 128 {
		step *= 2
	}
	h.count((us+step-1)/step*step, 1)
	h.Max = max(h.Max, us)
}

func (h *Histogram) count(us int64, n int) {
	if h.Counts == nil {
		h.Counts = make(map[int64]int)
	}
	h.Counts[us] += n
}

// Merge adds the counts of other.
func (h *Histogram) Merge(other Histogram) {
	for us, n := range other.Counts {
		h.count(us, n)
	}
	h.Max = max(h.Max, other.Max)
}

// Total returns the number of durations counted.
func (h Histogram) Total() (n int) {
	for _, count := range h.Counts {
		n += count
	}
	return n
}

// Latency returns the percentiles, by nearest rank.
func (h Histogram) Latency() Latency {
	keys, total := slices.Sorted(maps.Keys(h.Counts)), h.Total()
	at := func(percent int) int64 {
		rank := (total*percent + 99) / 100
		for _, us := range keys {
			if rank -= h.Counts[us]; rank <= 0 {
				return min(us, h.Max)
			}
		}
		return 0
	}
	return Latency{P50: at(50), P95: at(95), P99: at(99), Max: h.Max}
}

// A Bar is one column of a latency plot.
type Bar struct {
	Label  string // the column's upper bound
	Count  int
	Height int // percent of the tallest column
}

// Bars returns a plot with two columns for each doubling of time.
func (h Histogram) Bars() []Bar {
	counts := make(map[int]int)
	for us, n := range h.Counts {
		counts[int(math.Ceil(2*math.Log2(float64(max(us, 1)))))] += n
	}
	if len(counts) == 0 {
		return nil
	}
	columns, tallest := slices.Sorted(maps.Keys(counts)), max(1, slices.Max(slices.Collect(maps.Values(counts))))
	var bars []Bar
	for i := columns[0]; i <= columns[len(columns)-1]; i++ {
		bars = append(bars, Bar{Micros(int64(math.Exp2(float64(i) / 2))), counts[i], (100*counts[i] + tallest - 1) / tallest})
	}
	return bars
}

// Latency holds percentiles in microseconds.
type Latency struct {
	P50 int64 `json:"p50"`
	P95 int64 `json:"p95"`
	P99 int64 `json:"p99"`
	Max int64 `json:"max"`
}

// String lists the figures on one line.
func (l Latency) String() string {
	return fmt.Sprintf("p50 %s, p95 %s, p99 %s, max %s", Micros(l.P50), Micros(l.P95), Micros(l.P99), Micros(l.Max))
}

// Micros writes a number of microseconds in the unit that suits it.
func Micros(us int64) string {
	switch {
	case us < 1000:
		return fmt.Sprintf("%d µs", us)
	case us < 100_000:
		return fmt.Sprintf("%.1f ms", float64(us)/1e3)
	case us < 1_000_000:
		return fmt.Sprintf("%d ms", us/1000)
	}
	return fmt.Sprintf("%.1f s", float64(us)/1e6)
}
