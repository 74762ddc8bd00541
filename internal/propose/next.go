package propose

import (
	"context"
	"slices"
)

// Next returns a new point, which is pending from then on.
func (p *Proposer) Next(ctx context.Context) (Suggestion, error) {
	suggestion, err := p.choose(ctx)
	switch {
	case ctx.Err() != nil:
		return Suggestion{}, ctx.Err()
	case err != nil:
		suggestion = Suggestion{X: p.farthest(), Policy: Sobol, Notes: []string{"a space-filling point, because " + err.Error()}}
	}
	if suggestion.X == nil && p.Replicates {
		suggestion.X = p.anyAgain()
	}
	if suggestion.X == nil {
		return Suggestion{}, ErrExhausted
	}
	p.Reserve(suggestion.X)
	return suggestion, nil
}

func (p *Proposer) choose(ctx context.Context) (Suggestion, error) {
	results := p.Complete.Y
	switch {
	case p.Policy.Name == Random:
		return Suggestion{X: p.random(), Policy: Random}, nil
	case p.Policy.Name == Sobol:
		return Suggestion{X: p.evenly(), Policy: Sobol}, nil
	case p.Policy.Lipschitz != nil:
		return p.byCones(), nil
	case p.designing():
		return Suggestion{X: p.designed(), Policy: Sobol}, nil
	case slices.Min(results) == slices.Max(results) && p.Model.Signal == nil && len(p.Others) == 0:
		return Suggestion{X: p.farthest(), Policy: Sobol, Notes: []string{"a space-filling point, because no two results differ yet"}}, nil
	case p.Policy.Draws != nil:
		return p.byDraw(ctx)
	default:
		return p.byModel(ctx)
	}
}

// designing reports whether the first design is still under way.
func (p *Proposer) designing() bool {
	return len(p.Complete.Y)+len(p.Failed)+len(p.Pending) < p.Initial || len(p.Complete.Y) == 0
}
