package server

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
)

const (
	mostInBatch = 1000
	mostQueued  = 256
)

// queue holds the asks of one study that wait for a fit. Each result makes the model
// stale, so asks that were answered one by one would pay for a fit each.
type queue struct {
	mutex   sync.Mutex
	waiting []*queuedAsk
	// served is set while a goroutine is answering.
	served bool
}

type queuedAsk struct {
	study.Request
	batch  study.Batch
	ctx    context.Context
	answer chan askAnswer
}

// standsAlone reports an ask that is a batch of its own: one that has a shape or a scope.
func (a *queuedAsk) standsAlone() bool { return !a.batch.IsPlain() }

type askAnswer struct {
	trials []lode.Trial
	err    error
}

// reserve queues an ask and waits for its trials. After a busy refusal none was reserved.
func (s *Server) reserve(ctx context.Context, e *entry, request study.Request, batch study.Batch) ([]lode.Trial, error) {
	ask := &queuedAsk{request, batch, ctx, make(chan askAnswer, 1)}
	if !e.asks.join(ask, func() { s.askers.Go(func() { s.serveQueue(e) }) }) {
		return nil, s.fits.busy()
	}
	select {
	case answer := <-ask.answer:
		return answer.trials, answer.err
	case <-time.After(s.patience.core):
	case <-ctx.Done():
	}
	if e.asks.withdraw(ask) {
		return nil, s.fits.busy()
	}
	answer := <-ask.answer
	return answer.trials, answer.err
}

// serveQueue answers a study's asks until none is left. It takes each group only once it has a core, when the group is largest.
func (s *Server) serveQueue(e *entry) {
	for e.asks.stayIfNeeded() {
		leave, refused := s.fits.enter(context.Background(), modelLane(e.stored.key), s.patience.core)
		group := e.asks.takeGroup()
		answers, err := make([]study.Answer, len(group)), refused
		if refused == nil {
			if len(group) > 0 {
				answers, err = s.askForGroup(e, group)
			}
			leave()
		}
		for i, ask := range group {
			if err != nil {
				ask.answer <- askAnswer{err: err}
			} else {
				ask.answer <- askAnswer{trials: answers[i].Trials}
			}
		}
	}
}

// askForGroup gives up once every client of the group has gone.
func (s *Server) askForGroup(e *entry, group []*queuedAsk) ([]study.Answer, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var gone atomic.Int64
	requests := make([]study.Request, len(group))
	for i, ask := range group {
		requests[i] = ask.Request
		stop := context.AfterFunc(ask.ctx, func() {
			if gone.Add(1) == int64(len(group)) {
				cancel()
			}
		})
		defer stop()
	}
	modeled, err := e.modeled(ctx)
	if err != nil {
		return nil, err
	}
	answers, err := modeled.AskEach(ctx, requests, group[0].batch)
	if errors.Is(err, lode.ErrExhausted) { // The asks that went short can see that.
		err = nil
	}
	return answers, err
}

// join reports whether there was room for an ask. It calls serve if nobody is answering.
func (q *queue) join(ask *queuedAsk, serve func()) bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if len(q.waiting) == mostQueued {
		return false
	}
	if q.waiting = append(q.waiting, ask); !q.served {
		q.served = true
		serve()
	}
	return true
}

// withdraw reports whether an ask was still waiting.
func (q *queue) withdraw(ask *queuedAsk) bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	before := len(q.waiting)
	q.waiting = slices.DeleteFunc(q.waiting, func(other *queuedAsk) bool { return other == ask })
	return len(q.waiting) < before
}

func (q *queue) stayIfNeeded() bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.served = len(q.waiting) > 0
	return q.served
}

// takeGroup removes the first asks that fit in one batch.
func (q *queue) takeGroup() []*queuedAsk {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	size, trials := 0, 0
	for _, ask := range q.waiting {
		if trials += ask.Count; size > 0 && (trials > mostInBatch || ask.standsAlone() || q.waiting[0].standsAlone()) {
			break
		}
		size++
	}
	group := slices.Clone(q.waiting[:size])
	q.waiting = slices.Delete(q.waiting, 0, size)
	return group
}
