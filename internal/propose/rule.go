package propose

import (
	"context"
	"errors"
	"slices"

	"github.com/lode/lode/internal/policy"
)

// Next returns a new point, which is pending from then on.
func (p *Proposer) Next(ctx context.Context) (Suggestion, error) {
	suggestion, err := p.propose(ctx)
	if err == nil {
		p.Reserve(suggestion.X)
	}
	return suggestion, err
}

func (p *Proposer) propose(ctx context.Context) (Suggestion, error) {
	if p.Workloads != nil {
		r, err := p.raced(ctx)
		if err != nil {
			return Suggestion{}, err
		}
		return r.next(ctx)
	}
	suggestion, err := p.choose(ctx)
	switch {
	case ctx.Err() != nil:
		return Suggestion{}, ctx.Err()
	case err != nil:
		suggestion = Suggestion{X: p.farthest(), Policy: Sobol, Notes: []string{"a space-filling point, because " + err.Error()}}
	}
	if suggestion.X == nil {
		return p.lastResort(ctx, suggestion)
	}
	return suggestion, nil
}

// lastResort gives a point to a suggestion for which sampling found none, or says whether any may be left.
func (p *Proposer) lastResort(ctx context.Context, suggestion Suggestion) (Suggestion, error) {
	proven := p.domain.Listed != nil
	if !proven {
		suggestion.X, proven = p.domain.Find(ctx, p.stream(forRandom, p.Count), p.untried)
	}
	if suggestion.X == nil && p.Replicates {
		suggestion.X = p.anyAgain()
	}
	switch {
	case ctx.Err() != nil:
		return Suggestion{}, ctx.Err()
	case suggestion.X != nil:
		return suggestion, nil
	case proven:
		return Suggestion{}, ErrExhausted
	default:
		return Suggestion{}, ErrNoneFound
	}
}

// rule chooses a point from the models and the domain, or returns errPass to leave that to the next rule.
// A suggestion with no X means that no point is left.
type rule func(p *Proposer, ctx context.Context) (Suggestion, error)

var errPass = errors.New("the rule does not apply")

// rules lists, for each way that a policy may work, the rules to try in turn.
var rules = map[policy.Rule][]rule{
	policy.ScoreRule:     {(*Proposer).byEarlier, (*Proposer).byDesign, (*Proposer).whileFlat, (*Proposer).byRecheck, (*Proposer).byScore},
	policy.ExploreRule:   {(*Proposer).byDesign, (*Proposer).whileFlat, (*Proposer).byScore},
	policy.DrawRule:      {(*Proposer).byEarlier, (*Proposer).byDesign, (*Proposer).whileFlat, (*Proposer).byRecheck, (*Proposer).byDraw},
	policy.LipschitzRule: {(*Proposer).byCones},
	policy.RandomRule:    {(*Proposer).atRandom},
	policy.SobolRule:     {(*Proposer).bySobol},
}

func (p *Proposer) choose(ctx context.Context) (suggestion Suggestion, err error) {
	for _, rule := range rules[p.Policy.Rule] {
		if suggestion, err = rule(p, ctx); !errors.Is(err, errPass) {
			break
		}
	}
	return suggestion, err
}

func (p *Proposer) atRandom(context.Context) (Suggestion, error) {
	return Suggestion{X: p.random(), Policy: Random}, nil
}

func (p *Proposer) bySobol(context.Context) (Suggestion, error) {
	return Suggestion{X: p.evenly(), Policy: Sobol}, nil
}

func (p *Proposer) byDesign(context.Context) (Suggestion, error) {
	if !p.Designing() {
		return Suggestion{}, errPass
	}
	return Suggestion{X: p.designed(), Policy: Sobol}, nil
}

// whileFlat fills the space for as long as the results give a model no scale.
func (p *Proposer) whileFlat(context.Context) (Suggestion, error) {
	if results := p.Complete.Y; slices.Min(results) < slices.Max(results) || p.Model.Signal != nil || len(p.Others) > 0 {
		return Suggestion{}, errPass
	}
	return Suggestion{X: p.farthest(), Policy: Sobol, Notes: []string{"a space-filling point, because no two results differ yet"}}, nil
}

// exploring reports whether the aim is to learn the result everywhere.
func (p *Proposer) exploring() bool { return p.Policy.Rule == policy.ExploreRule }

// Designing reports whether the first design is still under way.
func (p *Proposer) Designing() bool {
	return len(p.Complete.Y)+len(p.Failed)+len(p.Pending) < p.Initial || len(p.Complete.Y) == 0
}
