package lode

import (
	"context"
)

// Limits on sampling. Joint draws at G points cost O(G³).
const mostDraws, mostDrawnPoints, mostDrawnValues = 10_000, 5_000, 1_000_000

// Draw is one point of a function drawn from the model: what the objective might truly be, without noise.
type Draw struct {
	// Number says which function, counted from 0.
	Number int    `json:"draw"`
	Params Params `json:"params"`
	// Drawn holds the function's value there, under the objective's name.
	Drawn map[string]float64 `json:"drawn"`
}

// SampleOptimum draws count functions, up to 10,000, and returns the best point of each with its value.
// How they scatter shows what is still unknown of the optimum. The "thompson" policy's Method, if
// there is one, says how they are drawn. With no result yet it returns [ErrNoResults].
func (o *Optimizer) SampleOptimum(ctx context.Context, count int) ([]Draw, error) {
	if err := checkDraws(count); err != nil {
		return nil, err
	}
	if o.objective.Match != nil {
		return nil, place{"match"}.Errorf("a value may be matched at many points, so there is no one optimum to draw: draw the function at given points")
	}
	if len(o.spec.Outcomes) > 1 || o.spec.Outcomes[0].Limits != nil {
		return nil, place{"draws"}.Errorf("are of one objective alone, so they have no optimum under several objectives or measured constraints: draw the function at given points")
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	proposer, err := o.informed()
	if err != nil {
		return nil, err
	}
	optima, err := proposer.SampleOptima(ctx, count)
	if err != nil {
		return nil, public(err)
	}
	draws := make([]Draw, count)
	for i, optimum := range optima {
		draws[i] = o.draw(i, o.settings(optimum.X), optimum.Score)
	}
	return draws, nil
}

// SampleAt draws count functions, up to 10,000, jointly at up to 5,000 points, which may lie outside
// the space. It returns the first function at each point in order, then the second, and so on: up to
// a million values. Draws at one point share their Params. With workloads they are of the average.
// With no result yet it returns [ErrNoResults].
func (o *Optimizer) SampleAt(ctx context.Context, count int, points ...Params) ([]Draw, error) {
	switch err := checkDraws(count); {
	case err != nil:
		return nil, err
	case len(points) > mostDrawnPoints:
		return nil, place{"points"}.Errorf("a joint draw covers at most %d points, not %d", mostDrawnPoints, len(points))
	case count*len(points) > mostDrawnValues:
		return nil, place{"draws"}.Errorf("%d draws at %d points are over the limit of %d values", count, len(points), mostDrawnValues)
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	coordinates, _, err := o.locate(points)
	if err != nil {
		return nil, err
	}
	proposer, err := o.informed()
	if err != nil {
		return nil, err
	}
	values, err := proposer.SampleAt(ctx, count, coordinates)
	if err != nil {
		return nil, public(err)
	}
	draws := make([]Draw, count*len(points))
	for j, params := range points {
		params = o.withContext(params)
		delete(params, o.codec.Workload())
		delete(params, o.objective.NoiseName())
		for i := range count {
			draws[i*len(points)+j] = o.draw(i, params, values[i][j])
		}
	}
	return draws, nil
}

func checkDraws(count int) error {
	if count < 0 || count > mostDraws {
		return place{"draws"}.Errorf("must number from 0 to %d, not %d", mostDraws, count)
	}
	return nil
}

// draw turns the engine's value, which is of a result to maximise, into the user's.
func (o *Optimizer) draw(number int, params Params, value float64) Draw {
	value = o.spec.Options.Bounds[o.objective.Name].Clamp(o.objective.Sign() * value)
	return Draw{number, params, map[string]float64{o.objective.Name: 0 + value}} // 0 + x is never -0
}
