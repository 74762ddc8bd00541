package report

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/inspect"
	"github.com/lode/lode/internal/spec"
)

// effect says how much a parameter matters.
type effect struct {
	Parameter int `json:"parameter"`
	// Change holds, for each modelled result, E|m(x) − m(x′)|, where m is the predicted mean, x is uniform
	// over the space, and x′ is x with this parameter drawn again. Unlike a variance, it is in the
	// result's units and is not ruled by the worst corner of the space.
	Change []float64 `json:"change"`
	// Idle says, for each modelled result, that the parameter was found to do next to nothing.
	Idle []bool `json:"idle,omitempty"`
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
	before, err := a.means(ctx, points)
	if err != nil {
		return err
	}
	a.findScales(before)
	winsorized := make([]func(inspect.Means) float64, len(a.modeled))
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
		after, err := a.means(ctx, moved)
		if err != nil {
			return err
		}
		change := make([]float64, len(a.modeled))
		for r, mean := range winsorized {
			for i := range after {
				change[r] += math.Abs(mean(after[i])-mean(before[i])) / float64(count)
			}
		}
		a.Effects = append(a.Effects, effect{Parameter: k, Change: change})
	}
	slices.SortStableFunc(a.Effects, func(x, y effect) int { return cmp.Compare(y.Change[0], x.Change[0]) })
	return nil
}

// winsorizer returns a function that gives the mean of the r-th modelled result. If the predictions over the
// space have a wild tail, which would hide every other effect, it draws that in, unless the tail is good.
func (a *analysis) winsorizer(r int, overSpace []inspect.Means) func(inspect.Means) float64 {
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
	return func(at inspect.Means) float64 { return min(max(at.Of[a.modeled[r]], floor), ceiling) }
}

// weightiest returns the places of up to count parameters, those that matter most first.
func (a *analysis) weightiest(count int) []int {
	places := make([]int, min(count, len(a.Effects)))
	for i := range places {
		places[i] = a.Effects[i].Parameter
	}
	return places
}

// findScales sets typical and Tolerances. A tolerance is a twentieth of how far the settings
// over the space typically are from the anchor's result, or half the noise if that is more.
func (a *analysis) findScales(overSpace []inspect.Means) {
	losses := meansOf(overSpace, a.modeled[0])
	for i, mean := range losses {
		losses[i] = a.loss(mean)
	}
	a.typical = quantile(losses, 0.5)
	for _, result := range a.modeled {
		own, gaps := a.anchor.Predicted[result], meansOf(overSpace, result)
		if a.Best == nil { // The anchor has only its readings.
			own.Mean = a.anchor.Results[result]
		}
		for i, mean := range gaps {
			gaps[i] = math.Abs(mean - own.Mean)
		}
		a.Tolerances = append(a.Tolerances, max(quantile(gaps, 0.5)/20, own.NoiseSD/2))
	}
}

// findIdle marks the parameters that have under a tenth of the largest effect, and whose whole slice is within the tolerance.
func (a *analysis) findIdle(context.Context) error {
	for r := range a.modeled {
		largest := 0.0
		for _, e := range a.Effects {
			largest = max(largest, e.Change[r])
		}
		for i, along := range a.Slices { // They are in the order of the Effects.
			low, high := math.Inf(1), math.Inf(-1)
			for _, point := range along.Points {
				low, high = min(low, point.Predicted[r].Mean), max(high, point.Predicted[r].Mean)
			}
			decisive := slices.ContainsFunc(along.Points, func(p slicePoint) bool { return p.Failing != along.Points[0].Failing })
			a.Effects[i].Idle = append(a.Effects[i].Idle, a.Trusts[r].Earned && !decisive && a.Effects[i].Change[r] < largest/10 && high-low <= a.Tolerances[r])
		}
	}
	return nil
}

// quantile returns the value that lies a share of the way through some values, in order.
func quantile(values []float64, share float64) float64 {
	return slices.Sorted(slices.Values(values))[int(math.Round(share*float64(len(values)-1)))]
}
