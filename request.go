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
	// Count is how many, up to 1,000. Left at 0, it fills the Plate, or else gives just the points of Repeat, or else one point.
	Count int
	// Same names parameters that keep, throughout the batch, the values that suit its first trial.
	// On a Plate they do so within each column.
	Same []string
	// Plate is rows by columns, such as "4x6", or a usual number of wells, such as "96". The trials
	// fill it column by column, and each has its well, such as "B1", in its Text under "lode_well".
	Plate string
	// Copies is how many trials in a row are at each point, such as 3 for triplicates. Left at 0, it is 1.
	Copies int
	// Repeat lists points that lead the batch although they have been tried, such as the Params of [Optimizer.Best].
	Repeat []Params
	// Given and Where are as for [Optimizer.Within], and hold for this call alone.
	Given Params
	Where []string
}

// AskWith is [Optimizer.AskBatch] with a [Request].
func (o *Optimizer) AskWith(ctx context.Context, request Request) ([]Trial, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if len(request.Given)+len(request.Where) == 0 {
		return o.askFor(ctx, request)
	}
	narrowed, err := o.within(request.Given, request.Where)
	if err != nil {
		return nil, err
	}
	trials, err := narrowed.askFor(ctx, request)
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
