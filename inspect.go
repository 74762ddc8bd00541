package lode

import (
	"context"

	"github.com/lode/lode/internal/inspect"
	"github.com/lode/lode/internal/propose"
)

func init() {
	inspect.Of = func(optimizer any) inspect.Model { return inspected{optimizer.(*Optimizer)} }
}

// inspected implements [inspect.Model].
type inspected struct{ *Optimizer }

// surveyAt puts a question about some points to the proposer.
func surveyAt[T any](ctx context.Context, o *Optimizer, points []Params, ask func(*propose.Proposer, context.Context, [][]float64) (T, error)) (answer T, err error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	coordinates, _, err := o.locate(points)
	if err != nil {
		return answer, err
	}
	proposer, err := o.informed()
	if err != nil {
		return answer, err
	}
	answer, err = ask(proposer, ctx, coordinates)
	return answer, public(err)
}

func (o inspected) Means(ctx context.Context, points []Params) ([]inspect.Means, error) {
	predictions, err := surveyAt(ctx, o.Optimizer, points, (*propose.Proposer).Means)
	means := make([]inspect.Means, len(predictions))
	for i, prediction := range predictions {
		means[i] = inspect.Means{Of: Results{}, Infeasible: prediction.Feasible == 0}
		for name, estimate := range o.predicted(prediction, points[i]) {
			means[i].Of[name] = estimate.Mean
		}
	}
	return means, err
}

func (o inspected) Feasible(ctx context.Context, points []Params) ([]float64, error) {
	return surveyAt(ctx, o.Optimizer, points, (*propose.Proposer).Feasible)
}

func (o inspected) Failing(ctx context.Context, points []Params) ([]bool, error) {
	return surveyAt(ctx, o.Optimizer, points, (*propose.Proposer).Failing)
}

func (o inspected) Portable(ctx context.Context) (inspect.Portable, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	portable, width := inspect.Portable{Results: map[string]*inspect.Result{}}, len(o.problem.Space)
	proposer, err := o.informed()
	if err != nil {
		return portable, err
	}
	for _, axis := range o.problem.Space {
		if portable.Embeddings = append(portable.Embeddings, axis.Embedding); axis.Embedding != nil {
			width += len(axis.Embedding[0])
		}
	}
	models, err := proposer.Portable(ctx)
	for i, model := range models {
		if model == nil || len(model.Categorical) != width { // Further features come from other models.
			continue
		}
		name, result := o.spec.Options.Cost, &inspect.Result{Portable: model, Sign: 1, Log: true}
		if i < len(o.spec.Outcomes) {
			name, result.Sign, result.Log = o.spec.Outcomes[i].Name, o.spec.Outcomes[i].Sign(), false
		}
		if result.Min, result.Max = o.bounds[name].Min, o.bounds[name].Max; portable.Results[name] == nil {
			portable.Results[name] = result
		}
	}
	return portable, public(err)
}
