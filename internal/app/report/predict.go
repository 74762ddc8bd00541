package report

import (
	"context"
	"maps"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/inspect"
)

// whole gives a middling value to each parameter that a point lacks, as a change to the point may have made it active.
// It leaves out the workload, so that the point stands for their average.
func (a *analysis) whole(points ...lode.Params) []lode.Params {
	filled, workload := make([]lode.Params, len(points)), a.Spec.Workload()
	for i, point := range points {
		if filled[i] = point; len(point) == len(a.axes) && workload == "" {
			continue
		}
		filled[i] = make(lode.Params, len(a.axes))
		for _, axis := range a.axes {
			value, given := point[axis.Name]
			if !given {
				value = axis.at(0.5)
			}
			filled[i][axis.Name] = value
		}
		delete(filled[i], workload)
	}
	return filled
}

// means returns what the overview predicts at some points.
func (a *analysis) means(ctx context.Context, points []lode.Params) ([]inspect.Means, error) {
	return inspect.Of(a.overview).Means(ctx, a.whole(points...))
}

// failing reports whether each point lies where the search expects trials to fail.
func (a *analysis) failing(ctx context.Context, points []lode.Params) ([]bool, error) {
	if !a.anyFailed {
		return make([]bool, len(points)), nil
	}
	return inspect.Of(a.optimizer).Failing(ctx, a.whole(points...))
}

// affordable returns at how many points one view may ask for the means. Each costs nd for n results and d parameters.
func (a *analysis) affordable() int {
	const work, fewest, most = 2e8, 2000, 25_000
	count := min(max(work/(max(a.fit.Modeled, 1)*len(a.axes)*len(a.modeled)), fewest), most)
	if workloads := len(a.Spec.Workloads()); workloads > 0 { // Their average needs a whole prediction on each, at n² apiece.
		const work, few = 5e9, 3
		return min(count, max(work/(a.fit.Modeled*a.fit.Modeled+1)/len(a.modeled), fewest)) / max(workloads/few, 1)
	}
	return count
}

// isLarge reports a model whose intervals and draws, at n² apiece for n results, would take most of a report's time.
func (a *analysis) isLarge() bool { return a.fit.Modeled > 500 }

func with(point lode.Params, name string, value lode.Value) lode.Params {
	changed := maps.Clone(point)
	changed[name] = value
	return changed
}

func meansOf(all []inspect.Means, result string) []float64 {
	means := make([]float64, len(all))
	for i, at := range all {
		means[i] = at.Of[result]
	}
	return means
}
