package store

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/lode/lode/internal/app/silence"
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

	heard   atomic.Int64  // bytes from the server
	lost    atomic.Int32  // the obstacle that was last announced
	waiting silence.Gauge // accesses
}

func newLine() *line {
	l := &line{}
	l.parted, l.part = context.WithCancel(context.Background())
	return l
}

// partWhenSilent gives up on a server that keeps an access waiting, unless it is spared.
func (l *line) partWhenSilent(spared func() bool) {
	var heard int64
	answers := func() int64 { // What a lost server sends is only its refusal.
		if l.lost.Load() == int32(none) {
			heard = l.heard.Load()
		}
		return heard
	}
	if silence.Lasts(partingPatience, l.parted.Done(), answers, func() bool { return !l.waiting.Busy() || spared() }) {
		l.part()
	}
}

// Attend notes that a trial's result is on its way to the store, until done is called.
func (s *Store) Attend() (done func()) { return s.attending.Begin() }

// Drain makes the store soon give up on a server that is silent or lost, whenever no result is on its way.
func (s *Store) Drain() {
	if _, isServer := s.backend.(*postgres); isServer {
		go s.line.partWhenSilent(s.attending.Busy)
	}
}
