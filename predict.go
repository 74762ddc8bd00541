package lode

import (
	"context"
	"fmt"
	"maps"
	"strconv"

	"github.com/lode/lode/internal/gp"
)

// Best returns the complete trial within the space's bounds that the model believes best, with
// today's belief in Predicted. Under noise that need not be the best reading, which was partly luck.
// With no such trial it returns [ErrNoResults].
func (o *Optimizer) Best(ctx context.Context) (Trial, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	proposer := o.currentProposer()
	if len(o.modelled) == 0 {
		return Trial{}, ErrNoResults
	}
	index, estimate, err := proposer.Best(ctx)
	if err != nil {
		return Trial{}, err
	}
	if index < 0 {
		return Trial{}, fmt.Errorf("%w within the bounds", ErrNoResults)
	}
	best := o.trials[o.modelled[index]].clone()
	best.Predicted = o.predicted(estimate)
	return best, nil
}

// Predict returns the model's belief and the policy's score at each point, which may lie outside
// the space. With no result yet it returns [ErrNoResults]. A point may also give, under the
// objective's name with "_se" appended, the noise deviation that a measurement there would have.
func (o *Optimizer) Predict(ctx context.Context, points ...Params) ([]Prediction, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	coordinates, noise, err := o.locate(points)
	if err != nil {
		return nil, err
	}
	proposer := o.currentProposer()
	if len(o.modelled) == 0 {
		return nil, ErrNoResults
	}
	beliefs, err := proposer.Predict(ctx, coordinates, noise)
	if err != nil {
		return nil, err
	}
	predictions := make([]Prediction, len(points))
	for i, belief := range beliefs {
		params := maps.Clone(points[i])
		delete(params, o.objective.noiseName())
		predictions[i] = Prediction{params, o.predicted(belief.Estimate), finiteOrNil(belief.Score), o.problem.Policy.Name}
	}
	return predictions, nil
}

// locate checks points, and returns their coordinates and the noise that each states, or NaN.
func (o *Optimizer) locate(points []Params) (coordinates [][]float64, noise []float64, err error) {
	coordinates, noise = o.codec.axes.NewPoints(len(points)), make([]float64, len(points))
	for i, params := range points {
		at := place{"points", strconv.Itoa(i)}
		if err := o.codec.check(at, params); err != nil {
			return nil, nil, err
		}
		if name := o.codec.encode(coordinates[i], params); name != "" {
			return nil, nil, at.in(name).errorf("a log range has no place for %v", params[name])
		}
		if noise[i], err = o.objective.statedNoise(at, params); err != nil {
			return nil, nil, err
		}
	}
	return coordinates, noise, nil
}

// predicted turns the engine's estimate, which is of a result to maximise, into the user's.
func (o *Optimizer) predicted(e gp.Estimate) map[string]Estimate {
	if !o.objective.Maximize {
		e.Mean, e.Lower, e.Upper = 0-e.Mean, 0-e.Upper, 0-e.Lower // 0 - x is never -0
	}
	return map[string]Estimate{o.objective.Name: Estimate(e)}
}

func finiteOrNil(x float64) *float64 {
	if !isFinite(x) {
		return nil
	}
	return &x
}
