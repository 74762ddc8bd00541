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
	// Failing says that a trial there would probably fail.
	Failing bool `json:"failing,omitempty"`
}

// contour is the predicted mean of each modelled result over two parameters.
type contour struct {
	Parameters [2]int          `json:"parameters"`
	Through    int             `json:"through"`
	Grids      [2][]lode.Value `json:"grids"`
	Surfaces   []surface       `json:"surfaces"`
	// Infeasible lists the places in a surface that are predicted to break a measured constraint, and Failing those where trials probably fail.
	Infeasible []int `json:"infeasible,omitempty"`
	Failing    []int `json:"failing,omitempty"`
}

// surface holds values, along the first grid and then the second, as shares of the way
// from Low to High. That takes half the digits.
type surface struct {
	Low    float64   `json:"low"`
	High   float64   `json:"high"`
	Shares []float32 `json:"shares"`
}

// slice sets Slices. It predicts all their points in one call, which shares the work of the policy's score.
func (a *analysis) slice(ctx context.Context) error {
	resolution := 61
	if a.isLarge() {
		resolution = 31
	}
	var points []lode.Params
	for _, k := range a.weightiest(mostSliced) {
		axis, through := a.axes[k], a.activating(k)
		along := slice{Parameter: k, Through: through.Number}
		for _, value := range axis.stops(resolution, through.Params[axis.Name]) {
			along.Points, points = append(along.Points, slicePoint{Value: value}), append(points, with(through.Params, axis.Name, value))
		}
		a.Slices = append(a.Slices, along)
	}
	scored, err := a.optimizer.Predict(ctx, a.whole(points...)...)
	predictions := scored
	if err == nil && a.overview != a.optimizer {
		predictions, err = a.overview.Predict(ctx, a.whole(points...)...)
	}
	if err != nil {
		return err
	}
	failing, err := a.failing(ctx, points)
	if err != nil {
		return err
	}
	next := 0
	for _, along := range a.Slices {
		for i := range along.Points {
			point := &along.Points[i]
			point.Feasible, point.Failing, a.Policy = predictions[next].Feasible, failing[next], scored[next].Policy
			if a.axes[along.Parameter].Role == "" { // The policy chooses no other.
				point.Score = scored[next].Score
			}
			for _, name := range a.modeled {
				point.Predicted = append(point.Predicted, predictions[next].Predicted[name])
			}
			next++
		}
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
			if err := a.cover(ctx, &over, points); err != nil {
				return err
			}
			a.Contours = append(a.Contours, over)
		}
	}
	return nil
}

// cover gives a contour what is predicted at its points.
func (a *analysis) cover(ctx context.Context, over *contour, points []lode.Params) error {
	means, err := a.means(ctx, points)
	if err != nil {
		return err
	}
	for _, name := range a.modeled {
		over.Surfaces = append(over.Surfaces, surfaceOf(meansOf(means, name)))
	}
	failing, err := a.failing(ctx, points)
	for place := range failing {
		if means[place].Infeasible {
			over.Infeasible = append(over.Infeasible, place)
		}
		if failing[place] {
			over.Failing = append(over.Failing, place)
		}
	}
	return err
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
	if len(a.Options.Objectives) > 1 || a.Options.Objectives[0].Match != nil || a.Options.Objectives[0].Explore || a.Feasible != nil || a.PoolUnknown {
		return nil
	}
	const fewest, most, work = 24, 200, 500_000 // A draw costs about as many operations as results times parameters.
	draws, err := a.optimizer.SampleOptimum(ctx, min(max(work/(a.fit.Modeled*len(a.axes)), fewest), most))
	for _, draw := range draws {
		a.Optima, a.optimal = append(a.Optima, inOrder(draw.Params, a.names)), append(a.optimal, draw.Drawn[a.modeled[0]])
	}
	return err
}
