package store

import (
	"context"
	"sync/atomic"
	"time"
)

// partingPatience is how long a server may stay silent or lost once lode is stopping, which it does within a second.
const partingPatience = 500 * time.Millisecond

// partedError ends an access that the store gave up on. It is an interruption, and no fault.
type partedError struct{}

func (partedError) Error() string { return "it did not answer before lode had to stop" }
func (partedError) Unwrap() error { return context.Canceled }

var errParted error = partedError{}

// line is what a store knows of its server's health, across all connections.
type line struct {
	// parted ends when the store gives up on the server for good, which closes every connection.
	parted context.Context
	part   context.CancelFunc

	heard   atomic.Int64 // bytes from the server
	lost    atomic.Int32 // the obstacle that was last announced
	waiting atomic.Int32 // accesses under way
}

func newLine() *line {
	l := &line{}
	l.parted, l.part = context.WithCancel(context.Background())
	return l
}

// partWhenSilent gives up on a server that keeps an access waiting, unless it is spared.
// It counts ticks, so that a pause of this process is not blamed on the server.
func (l *line) partWhenSilent(spared func() bool) {
	const tick = 25 * time.Millisecond
	var heard int64
	for silence, ticks := time.Duration(0), time.Tick(tick); l.parted.Err() == nil; <-ticks {
		before := heard
		heard = l.heard.Load()
		silence += tick
		if answers := heard > before && l.lost.Load() == int32(none); answers || l.waiting.Load() == 0 || spared() {
			silence = 0
		}
		if silence > partingPatience {
			l.part()
		}
	}
}

// count adds one to a counter until done is called.
func count(counter *atomic.Int32) (done func()) {
	counter.Add(1)
	return func() { counter.Add(-1) }
}

// Attend notes that a trial's result is on its way to the store, until done is called.
func (s *Store) Attend() (done func()) { return count(&s.attending) }

// Drain makes the store soon give up on a server that is silent or lost, whenever no result is on its way.
func (s *Store) Drain() {
	if _, isServer := s.backend.(*postgres); isServer {
		go s.line.partWhenSilent(func() bool { return s.attending.Load() > 0 })
	}
}
