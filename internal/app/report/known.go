package report

import (
	"cmp"
	"context"
	"slices"

	"github.com/lode/lode"
)

// prospects lists, for a described parameter, the untried categories that are predicted to do best.
type prospects struct {
	Parameter int `json:"parameter"`
	// Untried counts them all.
	Untried int          `json:"untried"`
	Best    []slicePoint `json:"best"`
}

// foresee finds the Prospects, with the other parameters as in the anchor.
func (a *analysis) foresee(ctx context.Context) error {
	const shown = 8
	for k, parameter := range a.Space {
		if !slices.Contains(a.fit.Described, parameter.Name) {
			continue
		}
		tried, through := map[string]bool{}, a.activating(k)
		for _, trial := range a.complete {
			tried[trial.Params[parameter.Name].String()] = true
		}
		var points []lode.Params
		for _, value := range parameter.Values {
			if !tried[value.String()] {
				points = append(points, with(through.Params, parameter.Name, value))
			}
		}
		if points == nil {
			continue
		}
		predictions, err := a.overview.Predict(ctx, points...)
		if err != nil {
			return err
		}
		loss := func(p lode.Prediction) float64 { return a.loss(p.Predicted[a.modeled[0]].Mean) }
		slices.SortStableFunc(predictions, func(x, y lode.Prediction) int { return cmp.Compare(loss(x), loss(y)) })
		found := prospects{Parameter: k, Untried: len(points)}
		for _, p := range predictions[:min(shown, len(predictions))] {
			found.Best = append(found.Best, slicePoint{Value: p.Params[parameter.Name], Predicted: []lode.Estimate{p.Predicted[a.modeled[0]]}})
		}
		a.Prospects = append(a.Prospects, found)
	}
	return nil
}
