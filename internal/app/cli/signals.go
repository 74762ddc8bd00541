package cli

import (
	"context"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"github.com/lode/lode/internal/app/store"
)

// stopping turns signals into the ways to end a run.
type stopping struct {
	// drain is closed by a first Ctrl-C.
	drain chan struct{}
	// trials ends at a second, SIGTERM or SIGHUP.
	trials context.Context
	// storage is for opening the database. It ends with trials, or at the first Ctrl-C if db is not yet set.
	storage context.Context
	db      atomic.Pointer[store.Store]
}

// watchSignals watches them until stop is called.
func watchSignals(parent context.Context, notice func(string)) (s *stopping, stop func()) {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// Left alone, a write to a closed pipe would end lode and orphan its trials. Ignoring the
	// signal instead would be inherited by the tuned command.
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)

	ctx, cancel := context.WithCancel(parent)
	storage, leaveStorage := context.WithCancel(ctx)
	s = &stopping{drain: make(chan struct{}), trials: ctx, storage: storage}
	go func() {
		for first := true; ; first = false {
			select {
			case <-ctx.Done():
				return
			case received := <-signals:
				if !first || received != os.Interrupt {
					notice("interrupted: ending the running trials")
					cancel()
					return
				}
				close(s.drain)
				if db := s.db.Load(); db != nil {
					db.Drain()
				} else {
					leaveStorage()
				}
				notice("interrupted: letting the running trials finish; press Ctrl-C again to end them")
			}
		}
	}()
	return s, func() {
		leaveStorage()
		cancel()
		signal.Stop(signals)
		signal.Stop(brokenPipes)
	}
}
