package server

import (
	"context"
	"net/http"
	"sync"
	"time"
)

const (
	// mostInLane keeps the queue of one study short enough to be served soon.
	mostInLane = 16
	// timeSlice is how long one piece of work may keep others waiting for its place.
	timeSlice = 250 * time.Millisecond
)

// gate admits heavy work so that no study holds up another.
//
// Work waits first in its lane, which lets one piece through at a time, and then for one of a few places. Work that
// outlasts a time slice goes on without its place, and shares the cores with whatever takes that.
type gate struct {
	work string
	// places bounds the work that is within its slice, and running all of it, for the sake of memory.
	places, running chan struct{}
	mostInLane      int

	mutex sync.Mutex
	lanes map[lane]*queueOfLane
}

// lane names work that cannot be done side by side, such as that on one study's model.
type lane struct{ study, purpose string }

type queueOfLane struct {
	turn    chan struct{}
	members int
}

func newGate(places, running int, work string) *gate {
	return &gate{
		work: work, places: make(chan struct{}, places), running: make(chan struct{}, max(running, places)),
		mostInLane: mostInLane, lanes: map[lane]*queueOfLane{},
	}
}

// enter waits for a place, which the caller must leave, or returns a refusal.
func (g *gate) enter(ctx context.Context, in lane, patience time.Duration) (leave func(), err error) {
	turn := g.join(in)
	if turn == nil {
		return nil, g.busy()
	}
	timeout, steps := time.After(patience), []chan struct{}{turn, g.running, g.places}
	giveBack := func(taken []chan struct{}) {
		for _, step := range taken {
			<-step
		}
		g.quit(in)
	}
	for i, step := range steps {
		select {
		case step <- struct{}{}:
			continue
		case <-timeout:
		case <-ctx.Done():
		}
		giveBack(steps[:i])
		return nil, g.busy()
	}
	slice := time.AfterFunc(timeSlice, func() { <-g.places })
	return func() {
		if slice.Stop() {
			<-g.places
		}
		giveBack(steps[:2])
	}, nil
}

// join returns a lane's turn, or nil if the lane is full.
func (g *gate) join(in lane) chan struct{} {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.lanes[in] == nil {
		g.lanes[in] = &queueOfLane{turn: make(chan struct{}, 1)}
	}
	if g.lanes[in].members > g.mostInLane {
		return nil
	}
	g.lanes[in].members++
	return g.lanes[in].turn
}

func (g *gate) quit(in lane) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.lanes[in].members--; g.lanes[in].members == 0 {
		delete(g.lanes, in)
	}
}

func (g *gate) busy() error { return busy(g.work) }

func busy(work string) error {
	return withHeader(refusal(http.StatusServiceUnavailable, "", "the server is busy "+work+", and changed nothing; try again"), "Retry-After", "1")
}

// modelLane is that of the work on the optimiser which a study's asks and questions share.
func modelLane(study string) lane { return lane{study, "model"} }

// fitted calls work once it is its turn.
func fitted[T any](ctx context.Context, s *Server, in lane, work func() (T, error)) (result T, err error) {
	leave, err := s.fits.enter(ctx, in, s.patience.core)
	if err != nil {
		return result, err
	}
	defer leave()
	return work()
}
