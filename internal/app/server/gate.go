package server

import (
	"context"
	"net/http"
	"time"
)

// waitersPerPlace keeps a gate's queue short enough to be served soon.
const waitersPerPlace = 8

// gate lets a few do some work at once and a few more wait, in order. It refuses the rest at once.
type gate struct {
	working, admitted chan struct{}
	work              string
}

func newGate(places int, work string) *gate {
	return &gate{make(chan struct{}, places), make(chan struct{}, places*(1+waitersPerPlace)), work}
}

// enter waits for a place, which the caller must leave, or returns a refusal.
func (g *gate) enter(ctx context.Context, patience time.Duration) error {
	select {
	case g.admitted <- struct{}{}:
	default:
		return g.busy()
	}
	select {
	case g.working <- struct{}{}:
		return nil
	case <-time.After(patience):
	case <-ctx.Done():
	}
	<-g.admitted
	return g.busy()
}

func (g *gate) leave() {
	<-g.working
	<-g.admitted
}

func (g *gate) busy() error {
	return withHeader(refusal(http.StatusServiceUnavailable, "", "the server is busy "+g.work+", and changed nothing; try again"), "Retry-After", "1")
}

// fitted calls work once there is a core for it.
func fitted[T any](ctx context.Context, s *Server, work func() (T, error)) (result T, err error) {
	if err := s.fits.enter(ctx, s.patience.core); err != nil {
		return result, err
	}
	defer s.fits.leave()
	return work()
}
