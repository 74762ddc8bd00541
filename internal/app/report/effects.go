package report

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/spec"
)

// effect says how much a parameter matters.
type effect struct {
	Parameter int `json:"parameter"`
	// Change holds, for each modelled result, E|m(x) − m(x′)|, where m is the predicted mean, x is uniform
	// over the space, and x′ is x with this parameter drawn again. Unlike a variance, it is in the
	// result's units and is not ruled by the worst corner of the space.
	Change []float64 `json:"change"`
}

// weighParameters finds the Effects, the largest on the first objective first.
func (a *analysis) weighParameters(ctx context.Context) error {
	const fewest, most = 16, 512
	count := min(max(a.affordable()/(len(a.axes)+1), fewest), most)
	random := rand.New(rand.NewPCG(uint64(a.Options.Seed), 0))
	points := make([]lode.Params, count)
	for i := range points {
		points[i] = make(lode.Params, len(a.axes))
	}
	for _, axis := range a.axes { // a Latin hypercube
		for i, stratum := range random.Perm(count) {
			points[i][axis.Name] = axis.at((float64(stratum) + 0.5) / float64(count))
		}
	}
	for _, point := range points {
		delete(point, a.Spec.Workload()) // The effects are on the average.
	}
	before, err := a.overview.Predict(ctx, points...)
	if err != nil {
		return err
	}
	a.typical = quantile(meansOf(before, a.modeled[0]), 0.5)
	winsorized := make([]func(lode.Prediction) float64, len(a.modeled))
	for r := range winsorized {
		winsorized[r] = a.winsorizer(r, before)
	}
	for k, axis := range a.axes {
		if axis.Role == spec.Fidelity { // The model is of the highest alone.
			continue
		}
		if !axis.varies() || axis.Name == a.Spec.Workload() {
			continue
		}
		moved := make([]lode.Params, count)
		for i, point := range points {
			moved[i] = with(point, axis.Name, points[(i+1)%count][axis.Name])
		}
		after, err := a.overview.Predict(ctx, moved...)
		if err != nil {
			return err
		}
		change := make([]float64, len(a.modeled))
		for r, mean := range winsorized {
			for i := range after {
				change[r] += math.Abs(mean(after[i])-mean(before[i])) / float64(count)
			}
		}
		a.Effects = append(a.Effects, effect{k, change})
	}
	slices.SortStableFunc(a.Effects, func(x, y effect) int { return cmp.Compare(y.Change[0], x.Change[0]) })
	return nil
}

// winsorizer returns a function that gives the mean of the r-th modelled result. If the predictions over the
// space have a wild tail, which would hide every other effect, it draws that in, unless the tail is good.
func (a *analysis) winsorizer(r int, overSpace []lode.Prediction) func(lode.Prediction) float64 {
	const wild = 1000 // times the range of the middle 80%
	means := meansOf(overSpace, a.modeled[r])
	low, high := quantile(means, 0.1), quantile(means, 0.9)
	spread, floor, ceiling := high-low, math.Inf(-1), math.Inf(1)
	directed := r < len(a.Options.Objectives) && a.Options.Objectives[r].Match == nil
	if slices.Max(means)-high > wild*spread && spread > 0 && (!directed || !a.Options.Objectives[r].Maximize) {
		ceiling = high + spread
	}
	if low-slices.Min(means) > wild*spread && spread > 0 && (!directed || a.Options.Objectives[r].Maximize) {
		floor = low - spread
	}
	return func(p lode.Prediction) float64 { return min(max(p.Predicted[a.modeled[r]].Mean, floor), ceiling) }
}

// weightiest returns the places of up to count parameters, those that matter most first.
func (a *analysis) weightiest(count int) []int {
	places := make([]int, min(count, len(a.Effects)))
	for i := range places {
		places[i] = a.Effects[i].Parameter
	}
	return places
}

func meansOf(predictions []lode.Prediction, result string) []float64 {
	means := make([]float64, len(predictions))
	for i, prediction := range predictions {
		means[i] = prediction.Predicted[result].Mean
	}
	return means
}

// quantile returns the value that lies a share of the way through some values, in order.
func quantile(values []float64, share float64) float64 {
	return slices.Sorted(slices.Values(values))[int(math.Round(share*float64(len(values)-1)))]
}
