package report

import "context"

// showSimplified adds what `lode simplify` has found of the recommendation.
func (a *analysis) showSimplified(ctx context.Context) (err error) {
	a.Simplified, err = a.source.Simplified(ctx)
	return err
}
