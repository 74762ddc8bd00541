package linalg

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"
)

// A stopwatch keeps the shortest time that a call took: the one least disturbed by other work.
type stopwatch struct {
	call    func()
	repeats int
	best    time.Duration
}

// newStopwatch repeats a quick call often enough for the clock to resolve it.
func newStopwatch(call func()) *stopwatch {
	w := &stopwatch{call: call, repeats: 1}
	call()
	for w.lap() < 100*time.Microsecond {
		w.repeats *= 2
	}
	w.best = time.Hour
	return w
}

func (w *stopwatch) lap() time.Duration {
	start := time.Now()
	for range w.repeats {
		w.call()
	}
	elapsed := time.Since(start)
	w.best = min(w.best, elapsed)
	return elapsed
}

func (w *stopwatch) nanoseconds() float64 { return float64(w.best) / float64(w.repeats) }

// BenchmarkOperations takes 32 for every second dimension.
func BenchmarkOperations(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(operations)) {
		for _, n := range []int{10, 30, 100, 200, 1000} {
			b.Run(fmt.Sprintf("%s/n=%d", name, n), func(b *testing.B) {
				call, _ := operations[name](newSource(), n, 32)
				watch := newStopwatch(call)
				for b.Loop() {
					watch.lap()
				}
				b.ReportMetric(watch.nanoseconds(), "ns/op")
			})
		}
	}
}
