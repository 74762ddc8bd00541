package propose

import (
	"context"
	"slices"

	"github.com/lode/lode/internal/encode"
	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/search"
	"github.com/lode/lode/internal/transfer"
)

// Earlier is the policy of a first design that earlier studies guide.
const Earlier = "earlier"

// GuidedInitial is the size of that design, and its every controlEvery-th point ignores them. Where the earlier studies
// point, good results and bad look alike until there is a result from elsewhere to set them against.
const GuidedInitial, controlEvery = 5, 4

// informed returns the configuration of an outcome's model with what is already known: the descriptors of categories,
// and the blend of earlier studies that best explains the data, as both a prior mean and an input.
func (p *Proposer) informed(ctx context.Context, outcome *Outcome, config gp.Config, data gp.Data, cores int) (gp.Config, error) {
	if outcome.Formula != nil {
		return config, nil
	}
	if config = config.Described(p.Space); outcome.Earlier == nil {
		return config, nil
	}
	sources, evidence, err := p.examine(ctx, outcome, data, cores)
	if err != nil {
		return config, err
	}
	const span = 4 // of normal scores, where a feature's is 1
	weights, slope := evidence.Weigh()
	linalg.Scale(weights, 1.0/span, weights)
	blend, trend := transfer.NewBlend(sources, weights), gp.Linear{Slope: span * slope}
	for _, x := range data.X {
		trend.Offset -= trend.Slope * blend.At(x) / float64(len(data.X))
	}
	if config = config.Deriving(blend, len(p.Space), nil); config.Mean == nil && config.MeanAt == nil {
		trend.Feature = len(p.Space) + config.Encoder.Width() - 1
		config.Trend, config.OptimisticMean = trend, false // the earlier studies vouch for untried categories
	}
	return config, nil
}

func (p *Proposer) examine(ctx context.Context, outcome *Outcome, data gp.Data, cores int) ([]*transfer.Source, *transfer.Evidence, error) {
	sources, err := outcome.Earlier.Fitted(ctx, cores)
	if err != nil {
		return nil, nil, err
	}
	evidence, err := transfer.Examine(sources, p.Space, data)
	return sources, evidence, err
}

// Trust returns what the results say of each of the o-th outcome's earlier studies: nothing, if no trial has that result.
func (p *Proposer) Trust(ctx context.Context, o int) ([]transfer.Trust, error) {
	if p.Workloads != nil {
		r, err := p.scoredRace(ctx)
		if err != nil {
			return nil, err
		}
		return r.averaged.Trust(ctx, o)
	}
	b, err := p.fitted(ctx)
	outcome, data := p.outcome(o)
	if err != nil || outcome.Earlier == nil || b.outcomes[o].model == nil {
		return nil, err
	}
	_, evidence, err := p.examine(ctx, outcome, measured(data.Pick(b.held)), p.Cores)
	if err != nil {
		return nil, err
	}
	return evidence.Judge(), nil
}

// byEarlier returns the next point of a guided design: the one with the most expected improvement under a
// process whose mean is the earlier studies' average, and which has observed that mean at the points tried. After the first,
// it is one of their own best points while any is left: a smooth model of a rough result misses the peak that it was shown.
func (p *Proposer) byEarlier(ctx context.Context) (Suggestion, error) {
	if !p.Designing() {
		return Suggestion{}, errPass
	}
	tried := p.tried()
	sources, weights, err := p.guides(ctx, len(tried))
	if err != nil {
		return Suggestion{}, err
	} else if sources == nil || (len(tried)+1)%controlEvery == 0 {
		return Suggestion{}, errPass
	}
	task := search.Task{Domain: p.domain, Cores: p.Cores, Rand: p.stream(forSearch, p.Count)}
	task.Candidates, task.Climbs = effort(len(tried))
	gap := p.batchGap()
	task.Allowed = func(x []float64) bool { return p.untried(x) && p.Space.Clearance(x, tried) >= gap }
	for _, source := range sources {
		task.Around = append(task.Around, source.Best)
	}
	if task.Score, err = p.guidedScore(ctx, sources, weights, tried); err != nil {
		return Suggestion{}, err
	}
	var found search.Found
	if among := task; len(tried) > 0 {
		among.Listed = p.nearestOffered(task.Around)
		found = search.Maximize(ctx, among)
	}
	if found.X == nil {
		found = search.Maximize(ctx, task)
	}
	if found.X == nil {
		return Suggestion{}, errPass
	}
	return Suggestion{X: found.X, Policy: Earlier}, nil
}

// nearestOffered returns, for each of the points, one of the domain that is near it, tried or not.
func (p *Proposer) nearestOffered(points [][]float64) [][]float64 {
	const sampled = 2048 // of a pool: enough that the nearest is close
	nearest := make([][]float64, 0, len(points))
	for _, x := range points {
		x = slices.Clone(x)
		p.domain.Confine(x)
		if p.Pool == nil {
			p.domain.Round(x)
		} else if !p.Offers(x) {
			sample := p.domain.Spread(sampled, p.stream(forDesign, 0))
			if len(sample) == 0 {
				break
			}
			x = sample[least(1, len(sample), func(i int) float64 { return p.Space.Distance(x, sample[i]) })[0]]
		}
		nearest = append(nearest, x)
	}
	return nearest
}

// guides returns the sources that guide a point of the design, and their weights. Several objectives are weighed alike
// for the first point, and then take turns. A target or a limit has no place on another study's scale, so it guides none.
func (p *Proposer) guides(ctx context.Context, step int) (sources []*transfer.Source, weights []float64, err error) {
	var objectives []*transfer.Sources
	for o := range 1 + len(p.Others) {
		if outcome, _ := p.outcome(o); outcome.Objective && outcome.Target == nil && outcome.Earlier != nil {
			objectives = append(objectives, outcome.Earlier)
		}
	}
	if step > 0 && objectives != nil {
		objectives = objectives[(step-1-step/controlEvery)%len(objectives):][:1]
	}
	for _, earlier := range objectives {
		fitted, err := earlier.Fitted(ctx, p.Cores)
		if err != nil {
			return nil, nil, err
		}
		sources = append(sources, fitted...)
		weights = append(weights, slices.Repeat([]float64{1 / float64(len(fitted)*len(objectives))}, len(fitted))...)
	}
	return sources, weights, nil
}

func (p *Proposer) guidedScore(ctx context.Context, sources []*transfer.Source, weights []float64, tried [][]float64) (search.Score, error) {
	const noise, flat = 1e-4, 1e6 // a variance that keeps repeats factorisable; the length scale along the blend itself
	blend := transfer.NewBlend(sources, weights)
	prior := gp.Prior{
		Encoder: blend, Mean: gp.Linear{Feature: len(p.Space), Slope: 1}, Noise: gp.Constant(noise),
		Kernel: gp.NewStationary(gp.Matern52, 1, append(transfer.Lengthscales(sources, p.Space), flat), append(p.Space.Categorical(), false)),
	}
	observed := tried
	if len(tried) == 0 {
		observed = [][]float64{sources[0].Best} // a posterior needs one, and its mean is the same whichever it is
	}
	means := make([]float64, len(observed))
	for i, x := range observed {
		means[i] = blend.At(x)
	}
	post, err := prior.Condition(gp.NewPoints(encode.All(blend, observed)), means, slices.Repeat([]float64{noise}, len(means)))
	if err != nil {
		return nil, err
	} else if len(tried) == 0 {
		return policy.ScaledMean(post, 1, 0), nil
	}
	return policy.EI().Build(ctx, policy.Belief{Posterior: post, Visited: upTo(len(means))})
}
