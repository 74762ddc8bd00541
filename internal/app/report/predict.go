package report

import (
	"context"
	"maps"

	"github.com/lode/lode"
)

// predict gives a middling value to each parameter that a point lacks, as a change to the point may have made it active.
// With workloads it predicts their average.
func (a *analysis) predict(ctx context.Context, optimizer *lode.Optimizer, points []lode.Params) ([]lode.Prediction, error) {
	middle := make(lode.Params, len(a.axes))
	for _, axis := range a.axes {
		middle[axis.Name] = axis.at(0.5)
	}
	whole := make([]lode.Params, len(points))
	for i, point := range points {
		whole[i] = make(lode.Params, len(middle))
		for name, value := range middle {
			if own, given := point[name]; given {
				value = own
			}
			whole[i][name] = value
		}
		delete(whole[i], a.Spec.Workload())
	}
	return optimizer.Predict(ctx, whole...)
}

// affordable returns how many predictions one view may make. Each costs n² + 50nd for n results and d parameters.
func (a *analysis) affordable() int {
	const work, fewest, most = 5e9, 2000, 25_000
	const few = 3 // workloads, each of which costs a prediction of its own
	n := float64(a.fit.Modeled)
	return min(max(int(work/(n*n+50*n*float64(len(a.axes)))/float64(len(a.modeled))), fewest), most) / max(len(a.Spec.Workloads())/few, 1)
}

func with(point lode.Params, name string, value lode.Value) lode.Params {
	changed := maps.Clone(point)
	changed[name] = value
	return changed
}
