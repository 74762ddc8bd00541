package lode

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/spec"
)

// batch is a request that is being filled.
type batch struct {
	spec.Layout
	// held lists the axes that stay as they are within a group: a plate's column, or else the whole batch.
	held []int
	// repeats holds the given points that are still to come.
	repeats []spec.Point
}

// askFor gives the trials of a request, whose Given and Where are those of the optimiser. The caller holds the mutex.
func (o *Optimizer) askFor(ctx context.Context, request Request) ([]Trial, error) {
	b, err := o.newBatch(request)
	if err != nil {
		return nil, err
	}
	first := len(o.points)
	switch err = o.fill(ctx, b); {
	case errors.Is(err, propose.ErrExhausted):
		return cloneTrials(o.ledger.Trials()[first:]), err
	case err != nil:
		o.ledger.Withdraw(first)
		o.points, o.proposer = o.points[:first], nil
		return nil, err
	default:
		return cloneTrials(o.ledger.Trials()[first:]), nil
	}
}

func (o *Optimizer) newBatch(request Request) (b *batch, err error) {
	b = new(batch)
	if b.Layout, err = spec.NewLayout(request.Count, request.Copies, len(request.Repeat), request.Plate); err != nil {
		return nil, err
	}
	if b.held, err = o.codec.Positions(place{"same"}, request.Same); err != nil {
		return nil, err
	}
	if len(b.held) > 0 && b.Rows%b.Copies != 0 {
		return nil, place{"copies"}.Errorf("%d of each point do not fill a column of %d wells, within which %s must be the same", b.Copies, b.Rows, request.Same[0])
	}
	if err := o.checkAsk(b.held); err != nil {
		return nil, err
	}
	for i, params := range request.Repeat {
		point, err := o.repeated(place{"repeat", strconv.Itoa(i)}, params)
		if err != nil {
			return nil, err
		}
		b.repeats = append(b.repeats, point)
	}
	return b, nil
}

// repeated returns a point as it is to be tried again: in today's context. Like a baseline, it may lie outside the bounds.
func (o *Optimizer) repeated(at place, params Params) (spec.Point, error) {
	o.currentProposer() // for today's context
	point := spec.Point{Params: o.codec.WithFidelity(o.withContext(o.codec.Without(spec.Context, params))), X: make([]float64, len(o.codec.Axes))}
	maps.DeleteFunc(point.Params, func(name string, _ Value) bool { return !slices.Contains(o.codec.Names, name) })
	unplaced, err := o.codec.Encode(at, point.X, point.Params)
	switch _, hasWorkload := point.Params[o.codec.Workload()]; {
	case err != nil:
		return point, err
	case unplaced != "":
		return point, at.In(unplaced).Errorf("a log range has no place for %v", params[unplaced])
	case o.problem.Workloads != nil && !hasWorkload:
		return point, at.Errorf("names no workload, and a trial runs one: repeat the trials of those settings by their numbers")
	case !o.spec.Region.Holds(point.X):
		return point, at.Errorf("breaks a constraint")
	default:
		return point, nil
	}
}

// fill appends the batch's trials, group by group. A column whose held values leave too few points keeps empty wells.
func (o *Optimizer) fill(ctx context.Context, b *batch) (short error) {
	size := b.Count
	if len(b.held) > 0 && b.Rows > 0 {
		size = b.Rows
	}
	if len(b.held) > 0 && size > 1 {
		defer func() { o.proposer = nil }()
	}
	for from := 0; from < b.Count; from += size {
		before := len(o.points)
		err := o.fillGroup(ctx, b, from, min(from+size, b.Count))
		if err != nil && (len(o.points) == before || !errors.Is(err, propose.ErrExhausted)) {
			return err
		} else if err != nil {
			short = err
		}
		if from+size < b.Count && size > 1 {
			if err := o.currentProposer().Hold(ctx, nil, nil); err != nil {
				return err
			}
		}
	}
	return short
}

// fillGroup appends the trials of some places in the batch, in which the held parameters are as in the first.
func (o *Optimizer) fillGroup(ctx context.Context, b *batch, from, to int) error {
	var held []int
	for i := from; i < to; i += b.Copies {
		if b.Copies == 1 && len(held) == len(b.held) {
			o.currentProposer().Expect(to - i)
		}
		trial, x, err := o.nextOf(ctx, b, held)
		if err != nil {
			return err
		}
		for j := i; j < i+b.Copies; j++ {
			if j > i {
				o.reserve(x)
				trial = ledger.Clone(trial)
			}
			if trial.Number, trial.State = o.ledger.Next(), Pending; b.Rows > 0 {
				trial.Text = map[string]string{spec.WellName: b.Well(j)}
			}
			o.ledger.Put(trial)
			o.points = append(o.points, x)
		}
		if len(held) < len(b.held) && i+b.Copies < to {
			held = b.held
			if err := o.currentProposer().Hold(ctx, x, held); err != nil {
				return err
			}
		}
	}
	return nil
}

// nextOf returns the batch's next point, in which the held parameters are as in the trial before.
func (o *Optimizer) nextOf(ctx context.Context, b *batch, held []int) (trial Trial, x []float64, err error) {
	o.currentProposer()
	last := len(o.points) - 1
	if len(b.repeats) > 0 {
		point := b.repeats[0]
		if i := slices.IndexFunc(held, func(k int) bool { return point.X[k] != o.points[last][k] }); i >= 0 {
			return trial, nil, place{"repeat"}.Errorf("the points differ in %s, which must be the same", o.codec.Names[held[i]])
		}
		b.repeats = b.repeats[1:]
		o.reserve(point.X)
		return Trial{Params: point.Params, Policy: "repeat", Note: strings.Join(o.today.Notes, "; ")}, point.X, nil
	}
	if trial, x, err = o.suggest(ctx, held); err != nil {
		return trial, nil, err
	}
	for _, k := range held { // a start point may have more digits than a suggestion gets
		name := o.codec.Names[k]
		_, active := trial.Params[name]
		if value, given := o.ledger.Trials()[last].Params[name]; given && active {
			trial.Params[name], x[k] = value, o.points[last][k]
		}
	}
	return trial, x, nil
}

// reserve makes pending a point that the engine did not choose.
func (o *Optimizer) reserve(x []float64) { o.proposer.Reserve(o.spec.Fidelities().AtTop(x)) }
