package report

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lode/lode"
)

// How many parameters get a slice, and a contour with each other.
const mostSliced, mostPaired = 24, 12

// slice is the model along one parameter, with the others as in one trial.
type slice struct {
	Parameter int          `json:"parameter"`
	Through   int          `json:"through"`
	Points    []slicePoint `json:"points"`
}

type slicePoint struct {
	Value     lode.Value      `json:"value"`
	Predicted []lode.Estimate `json:"predicted"`
	Score     *float64        `json:"score,omitempty"`
	Feasible  *float64        `json:"feasible,omitempty"`
}

// contour is the predicted mean of each modelled result over two parameters.
type contour struct {
	Parameters [2]int          `json:"parameters"`
	Through    int             `json:"through"`
	Grids      [2][]lode.Value `json:"grids"`
	Surfaces   []surface       `json:"surfaces"`
	// Infeasible lists the places in a surface that probably break a measured constraint.
	Infeasible []int `json:"infeasible,omitempty"`
}

// surface holds values, along the first grid and then the second, as shares of the way
// from Low to High. That takes half the digits.
type surface struct {
	Low    float64   `json:"low"`
	High   float64   `json:"high"`
	Shares []float32 `json:"shares"`
}

func (a *analysis) slice(ctx context.Context) error {
	const resolution = 61
	for _, k := range a.weightiest(mostSliced) {
		axis, through := a.axes[k], a.activating(k)
		values := axis.stops(resolution, through.Params[axis.Name])
		points := make([]lode.Params, len(values))
		for i, value := range values {
			points[i] = with(through.Params, axis.Name, value)
		}
		scored, err := a.predict(ctx, a.scoring, points)
		if err != nil {
			return err
		}
		predictions, err := a.predict(ctx, a.overview, points)
		if err != nil {
			return err
		}
		along := slice{Parameter: k, Through: through.Number}
		for i, prediction := range predictions {
			point := slicePoint{Value: values[i], Score: scored[i].Score, Feasible: prediction.Feasible}
			if axis.Role != "" { // The policy does not choose it.
				point.Score = nil
			}
			for _, name := range a.modeled {
				point.Predicted = append(point.Predicted, prediction.Predicted[name])
			}
			along.Points, a.Policy = append(along.Points, point), scored[i].Policy
		}
		a.Slices = append(a.Slices, along)
	}
	return nil
}

// activating returns the anchor or, if one of some parameters does not apply there, the best trial in which all do.
func (a *analysis) activating(parameters ...int) lode.Trial {
	lacks := func(trial lode.Trial) bool {
		return slices.ContainsFunc(parameters, func(k int) bool {
			_, active := trial.Params[a.names[k]]
			return !active
		})
	}
	if !lacks(a.anchor) {
		return a.anchor
	}
	others := slices.DeleteFunc(slices.Clone(a.complete), lacks)
	if len(others) == 0 {
		return a.anchor
	}
	return slices.MinFunc(others, func(x, y lode.Trial) int { return cmp.Compare(a.readLoss(x), a.readLoss(y)) })
}

func (a *analysis) contour(ctx context.Context) error {
	const coarsest, finest = 15, 41
	paired := a.weightiest(mostPaired)
	pairs := max(len(paired)*(len(paired)-1)/2, 1)
	resolution := min(max(int(math.Sqrt(float64(a.affordable()/pairs))), coarsest), finest)
	for i, first := range paired {
		for _, second := range paired[i+1:] {
			through, across, up := a.activating(first, second), a.axes[first], a.axes[second]
			over := contour{Parameters: [2]int{first, second}, Through: through.Number, Grids: [2][]lode.Value{across.grid(resolution), up.grid(resolution)}}
			var points []lode.Params
			for _, y := range over.Grids[1] {
				line := with(through.Params, up.Name, y)
				for _, x := range over.Grids[0] {
					points = append(points, with(line, across.Name, x))
				}
			}
			predictions, err := a.predict(ctx, a.overview, points)
			if err != nil {
				return err
			}
			for _, name := range a.modeled {
				over.Surfaces = append(over.Surfaces, surfaceOf(meansOf(predictions, name)))
			}
			for place, prediction := range predictions {
				if prediction.Feasible != nil && *prediction.Feasible < 0.5 {
					over.Infeasible = append(over.Infeasible, place)
				}
			}
			a.Contours = append(a.Contours, over)
		}
	}
	return nil
}

func surfaceOf(values []float64) surface {
	s := surface{Low: slices.Min(values), High: slices.Max(values), Shares: make([]float32, len(values))}
	if s.Low < s.High {
		for i, value := range values {
			s.Shares[i] = float32((value - s.Low) / (s.High - s.Low))
		}
	}
	return s
}

// drawOptima is for a study with one optimum, and no measured constraint that the draws would ignore.
func (a *analysis) drawOptima(ctx context.Context) error {
	if len(a.Options.Objectives) > 1 || a.Options.Objectives[0].Match != nil || a.Feasible != nil || a.PoolUnknown {
		return nil
	}
	const fewest, most, predictionsEach = 40, 200, 100
	draws, err := a.plain.SampleOptimum(ctx, min(max(a.affordable()/predictionsEach, fewest), most))
	for _, draw := range draws {
		a.Optima, a.optimal = append(a.Optima, inOrder(draw.Params, a.names)), append(a.optimal, draw.Drawn[a.modeled[0]])
	}
	return err
}
