package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// watchSignals turns signals into the two ways to end a run. A first Ctrl-C closes drain.
// A second, SIGTERM or SIGHUP ends ctx. They are watched until stop is called.
func watchSignals(parent context.Context, notice func(string)) (ctx context.Context, drain <-chan struct{}, stop func()) {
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
	draining := make(chan struct{})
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
				close(draining)
				notice("interrupted: letting the running trials finish; press Ctrl-C again to end them")
			}
		}
	}()
	return ctx, draining, func() {
		cancel()
		signal.Stop(signals)
		signal.Stop(brokenPipes)
	}
}
