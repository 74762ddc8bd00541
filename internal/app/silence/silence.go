// Package silence tells when a server has been quiet for too long to hold up an interruption.
package silence

import (
	"sync/atomic"
	"time"
)

// Gauge counts the pieces of work that are under way. It is safe for concurrent use.
type Gauge struct{ count atomic.Int32 }

// Begin counts one more until done is called.
func (g *Gauge) Begin() (done func()) {
	g.count.Add(1)
	return func() { g.count.Add(-1) }
}

// Busy reports whether any is under way.
func (g *Gauge) Busy() bool { return g.count.Load() > 0 }

// Lasts waits until a server has been silent for as long as patience, and reports whether that came before done was closed.
// answers counts what is heard from the server, and time does not count while it is excused.
// Time is counted in ticks, so that a pause of this process is not blamed on the server.
func Lasts(patience time.Duration, done <-chan struct{}, answers func() int64, excused func() bool) bool {
	const tick = 25 * time.Millisecond
	heard := answers()
	for quiet, ticks := time.Duration(0), time.Tick(tick); quiet < patience; {
		select {
		case <-done:
			return false
		case <-ticks:
			quiet += tick
		}
		if now := answers(); now > heard || excused() {
			heard, quiet = now, 0
		}
	}
	return true
}
