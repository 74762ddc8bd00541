package propose

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lode/lode/internal/encode"
	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/parallel"
	"github.com/lode/lode/internal/search"
)

// surrogate is the fitted models, and what the search makes of them.
type surrogate struct {
	// model is that of the first outcome, and points are where its observations are, and then any projections of them.
	model  *gp.Model
	points [][]float64
	// held gives, for each of those observations, its index among the complete trials.
	held     []int
	outcomes []modelled
	// logCost is nil unless some trial has a cost.
	logCost *gp.Model
	notes   []string

	incumbents
	domain search.Domain
	// fantasy is nil until a score is needed.
	*fantasy
}

// fitted fits the models, if that is still to do. There is at least one result.
func (p *Proposer) fitted(ctx context.Context) (*surrogate, error) {
	if p.surrogate != nil {
		return p.surrogate, nil
	}
	b := &surrogate{held: p.relevant(ctx), outcomes: make([]modelled, 1+len(p.Others))}
	notes, errs := make([][]string, len(b.outcomes)), make([]error, len(b.outcomes)+1)
	forLimits := p.relevantToLimits(ctx, b.held)
	parallel.For(p.Cores, len(b.outcomes), func(_, o int) {
		outcome, data := p.outcome(o)
		b.outcomes[o], notes[o], errs[o] = p.fit(ctx, outcome, data.Pick(b.held), forLimits, max(p.Cores/len(b.outcomes), 1))
	})
	b.logCost, errs[len(b.outcomes)] = p.fitCost(ctx, b.held)
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	b.model, b.notes = b.outcomes[0].model, slices.Compact(slices.Concat(notes...))
	b.points = pick(p.Complete.X, b.held)
	p.rank(b)
	if err := p.project(ctx, b); err != nil {
		return nil, err
	}
	if err := p.aim(ctx, b); err != nil {
		return nil, err
	}
	p.surrogate = b
	return b, nil
}

// outcome returns the o-th outcome, of which the first is the Problem's own, and its readings.
func (p *Proposer) outcome(o int) (*Outcome, gp.Data) {
	data := p.Complete
	if o == 0 {
		return &p.Outcome, data
	}
	r := p.Readings[o-1]
	data.Y, data.Noise, data.Doubt, data.Censored = r.Y, r.Noise, r.Doubt, r.Censored
	return &p.Others[o-1], data
}

// fit models one outcome, and says what was unusual. If it is no objective and has more readings, it takes only those at forLimits.
func (p *Proposer) fit(ctx context.Context, outcome *Outcome, data gp.Data, forLimits []int, cores int) (m modelled, notes []string, err error) {
	config := outcome.Model
	config.Maximized = outcome.Objective && outcome.Target == nil && !p.exploring()
	config.OptimisticMean = config.Maximized
	config.Rough, config.Robust = rough(p.Space, p.Pool != nil), !p.averages && !p.exploring()
	if config.Rough {
		config.Levels = encode.NewLevels(p.Space)
	}
	all := data
	m = modelled{Outcome: outcome, readings: averageReadings(data), observed: measuredAmong(data)}
	if !outcome.Objective && len(m.observed) > len(forLimits) {
		m.observed = slices.DeleteFunc(slices.Clone(forLimits), func(i int) bool { return math.IsNaN(data.Y[i]) })
	}
	if data = data.Pick(m.observed); len(data.Y) == 0 {
		return m, nil, nil
	}
	if outcome.Formula != nil {
		config, data.Noise = knownModel(outcome.Formula, data.Y, len(p.Space)), nil
	}
	if config.Exact() && p.repeatsDisagree(data) {
		config.Noise = nil
		notes = append(notes, "repeats of a point differ, which contradicts noise: 0, so the noise is learned")
	}
	m.data = data
	m.stated = config.Binary != nil || config.Noise != nil || config.NoiseAt != nil || config.VaryingNoise || data.Noise != nil
	if config, err = p.informed(ctx, outcome, config, data, cores); err != nil {
		return m, nil, err
	}
	if m.model, err = gp.Fit(ctx, data, config, cores); err != nil && ctx.Err() == nil {
		notes = append(notes, "default hyperparameters, because the fit failed")
		m.model, err = gp.Unfitted(data, config)
	}
	if err == nil {
		m.allowForTroubles(all)
	}
	if err == nil && m.model.Members[0].Jitter > 0 {
		notes = append(notes, fmt.Sprintf("jitter of %.0e was added to the noise", m.model.Members[0].Jitter))
	}
	return m, notes, err
}

// measured returns the observations that are not NaN.
func measured(data gp.Data) gp.Data { return data.Pick(measuredAmong(data)) }

func measuredAmong(data gp.Data) []int {
	return slices.DeleteFunc(upTo(len(data.Y)), func(i int) bool { return math.IsNaN(data.Y[i]) })
}

// repeatsDisagree reports whether two exact results at what is all but one point differ.
func (p *Proposer) repeatsDisagree(data gp.Data) bool {
	const samePoint, sameResult = 1e-9, 1e-6 // of the ranges
	tolerance := sameResult * (slices.Max(data.Y) - slices.Min(data.Y))
	exact := func(i int) bool {
		return data.Side(i) == 0 && (data.Noise == nil || !(data.Noise[i] > 0)) && (data.Doubt == nil || data.Doubt[i] == 0)
	}
	for i, x := range data.X {
		for j, other := range data.X[:i] {
			if math.Abs(x[0]-other[0]) < samePoint && math.Abs(data.Y[i]-data.Y[j]) > tolerance &&
				exact(i) && exact(j) && p.Space.Distance(x, other) < samePoint {
				return true
			}
		}
	}
	return false
}

// aim tells the search where to look closely and at what scale.
func (p *Proposer) aim(ctx context.Context, b *surrogate) (err error) {
	b.domain = p.domain
	for _, i := range b.promising {
		b.domain.Around = append(b.domain.Around, b.points[i])
	}
	b.domain.Scales = slices.Clone(p.domain.Scales)
	for _, outcome := range b.outcomes {
		if outcome.model != nil {
			lengths := outcome.model.Members[0].Summary().Lengthscales
			for k, length := range lengths[:min(len(lengths), len(p.Space))] {
				b.domain.Scales[k] = min(b.domain.Scales[k], length)
			}
		}
	}
	if len(b.domain.Listed) > mostScored {
		b.domain.Listed, err = p.shortlist(ctx, *b)
	}
	return err
}

// upTo returns the indexes below count.
func upTo(count int) []int {
	indexes := make([]int, count)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

func pick[T int | []float64 | *setting](items []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for g, i := range indexes {
		picked[g] = items[i]
	}
	return picked
}
