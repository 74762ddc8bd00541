package lode

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/lode/lode/internal/spec"
)

// Request says which trials [Optimizer.AskWith] is to give. Later releases may add fields, so name those that you set.
type Request struct {
	// Count is how many, up to 1,000. Left at 0, it is 1.
	Count int
	// Same names parameters that keep, throughout the batch, the values that suit its first trial.
	Same []string
	// Given and Where are as for [Optimizer.Within], and hold for this call alone.
	Given Params
	Where []string
}

// AskWith is [Optimizer.AskBatch] with a [Request].
func (o *Optimizer) AskWith(ctx context.Context, request Request) ([]Trial, error) {
	count := cmp.Or(request.Count, 1)
	if len(request.Given)+len(request.Where) == 0 {
		return o.AskBatch(ctx, count, request.Same...)
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	narrowed, err := o.within(request.Given, request.Where)
	if err != nil {
		return nil, err
	}
	trials, err := narrowed.AskBatch(ctx, count, request.Same...)
	if err != nil && !errors.Is(err, ErrExhausted) {
		return nil, err
	}
	return trials, cmp.Or(o.put(trials, func(i int) int { return trials[i].Number }), err)
}

// Within returns a copy of the optimiser, with its trials as they stand, that answers for a context and under further
// constraints: they add to the Given and Where of its [Options]. Nothing that is done to the copy changes the original.
func (o *Optimizer) Within(given Params, where ...string) (*Optimizer, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.within(given, where)
}

func (o *Optimizer) within(given Params, where []string) (*Optimizer, error) {
	options := o.spec.Options
	options.Given, options.Where = Params{}, slices.Concat(where, options.Where)
	maps.Copy(options.Given, o.spec.Options.Given)
	maps.Copy(options.Given, given)
	s, err := spec.New(o.spec.Space, options)
	if err != nil {
		return nil, err
	}
	narrowed, trials := newOptimizer(s, o.candidates, o.known), o.ledger.Trials()
	return narrowed, narrowed.put(trials, func(i int) int { return trials[i].Number })
}
