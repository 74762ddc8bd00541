package lode

import (
	"cmp"
	"context"
)

// Request says which trials [Optimizer.AskWith] is to give. Later releases may add fields, so name those that you set.
type Request struct {
	// Count is how many, up to 1,000. Left at 0, it is 1.
	Count int
	// Same names parameters that keep, throughout the batch, the values that suit its first trial.
	Same []string
}

// AskWith is [Optimizer.AskBatch] with a [Request].
func (o *Optimizer) AskWith(ctx context.Context, request Request) ([]Trial, error) {
	return o.AskBatch(ctx, cmp.Or(request.Count, 1), request.Same...)
}
