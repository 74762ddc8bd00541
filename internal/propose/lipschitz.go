package propose

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lode/lode/internal/policy"
)

// byCones returns a random point at which the slope still leaves room to beat the
// best result (Malherbe and Vayatis 2017), or else the one with the most room.
func (p *Proposer) byCones(context.Context) (Suggestion, error) {
	const proposals, blindShare = 2000, 0.1 // a cap on rejections; and the share that skips the test, as in AdaLIPO
	settings, cones := p.Policy.Lipschitz, p.cones()
	steepest := cones.Steepest()
	constant := max(settings.Constant, steepest)
	suggestion := Suggestion{Policy: p.Policy.Name}
	if settings.Constant > 0 && steepest > settings.Constant*(1+1e-9) {
		suggestion.Notes = append(suggestion.Notes, fmt.Sprintf("the results have a slope of %.4g, which contradicts constant: %v and is used in its place", steepest, settings.Constant))
	}
	if settings.Epsilon > 0 && constant > 0 {
		suggestion.Notes = append(suggestion.Notes, p.guarantee(constant))
	}
	if p.Designing() {
		suggestion.X, suggestion.Policy = p.designed(), Sobol
		return suggestion, nil
	}
	// The steepest slope seen is too low a guess, and only a point that it rules out can show that.
	rng := p.stream(forSearch, p.Count)
	if settings.Constant == 0 && rng.Float64() < blindShare {
		suggestion.X = p.random()
		return suggestion, nil
	}
	best, highest := cones.Best(), math.Inf(-1)
	cones = cones.WithFailures(p.latelyFailed())
	points := p.domain.Spread(proposals, rng)
	for _, i := range rng.Perm(len(points)) {
		x := slices.Clone(points[i])
		if p.domain.Listed == nil {
			p.domain.Round(x)
		}
		if bound := cones.Bound(x, constant); bound > highest && p.untried(x) {
			if suggestion.X, highest = x, bound; bound >= best {
				break
			}
		}
	}
	if suggestion.X == nil {
		suggestion.X = p.random()
	}
	return suggestion, nil
}

// cones returns what the latest results and the best say of the function. Where
// the noise is known, a result bounds the function only to within two deviations.
func (p *Proposer) cones() policy.Cones {
	const latest, deviations = 2000, 2 // the slope takes every pair
	data, cones := p.Complete, policy.Cones{Space: p.Space}
	if len(data.Y) == 0 {
		return cones
	}
	best := slices.Index(data.Y, slices.Max(data.Y))
	for i, x := range data.X {
		noise := 0.0
		switch {
		case i != best && i < len(data.X)-latest:
			continue
		case data.Noise != nil && !math.IsNaN(data.Noise[i]):
			noise = data.Noise[i]
		case p.Model.NoiseAt != nil:
			noise = p.Model.NoiseAt(x)
		case p.Model.Noise != nil:
			noise = p.Model.Noise.High
		}
		cones.X = append(cones.X, x)
		cones.Low, cones.High = append(cones.Low, data.Y[i]-deviations*noise), append(cones.High, data.Y[i]+deviations*noise)
	}
	return cones
}

// guarantee says how many evaluations would surely come within epsilon of the optimum.
func (p *Proposer) guarantee(constant float64) string {
	settings := p.Policy.Lipschitz
	digits := policy.LogGridSize(p.Space, constant, settings.Epsilon)
	if p.domain.Listed != nil {
		digits = min(digits, math.Log10(float64(len(p.domain.Listed))))
	}
	count := fmt.Sprintf("%.0f", math.Pow(10, digits))
	if digits > 12 {
		count = fmt.Sprintf("some 10^%.0f", digits)
	}
	source := ""
	if constant > settings.Constant*(1+1e-9) {
		source = ", the steepest so far"
	}
	return fmt.Sprintf("a grid of %s evaluations would guarantee a result within %v of the optimum, if no slope exceeds %.4g%s", count, settings.Epsilon, constant, source)
}
