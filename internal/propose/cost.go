package propose

import (
	"context"
	"math"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/search"
)

// fitCost models the logarithm of the cost of the given trials. It returns nil if none has one above 0.
func (p *Proposer) fitCost(ctx context.Context, held []int) (*gp.Model, error) {
	if p.Costs == nil {
		return nil, nil
	}
	data := measured(gp.Data{X: p.Complete.X, Y: p.Costs, Categorical: p.Complete.Categorical}.Pick(held))
	cheapest := math.Inf(1)
	for _, cost := range data.Y {
		if cost > 0 {
			cheapest = min(cheapest, cost)
		}
	}
	if math.IsInf(cheapest, 1) {
		return nil, nil
	}
	for i, cost := range data.Y {
		data.Y[i] = math.Log(max(cost, cheapest)) // a clock may round a short trial to 0
	}
	if p.CostFormula != nil {
		logCost := func(x []float64) float64 { return math.Log(max(p.CostFormula(x), cheapest)) }
		return gp.Fit(ctx, data, knownModel(logCost, data.Y, len(p.Space)), 1)
	}
	return gp.Fit(ctx, data, gp.Config{Families: gp.DefaultFamilies()[:1]}, p.Cores)
}

// perCost divides a logarithmic score by a power of the cost. The power falls from 1 to 0 as the budget
// is spent (Lee 2020), so that cheap trials map the space and the last ones may cost what they must.
func (p *Proposer) perCost(b *surrogate, score search.Score) search.Score {
	if b.logCost == nil {
		return score
	}
	power, warp := 1-p.spent(), &b.logCost.Warp
	return policy.Sum(score, policy.ScaledMean(b.logCost.Members[0].Posterior, -power*warp.Unit(), -power*warp.Invert(0)))
}

// spent returns the share of the budget that is gone. With no budget, it is half after 10 trials for each parameter.
func (p *Proposer) spent() float64 {
	used := float64(len(p.Complete.Y) + len(p.Failed) + len(p.Pending))
	if p.Budget == 0 {
		return used / (used + 10*float64(p.Space.Free()))
	}
	return min(used/float64(p.Budget), 1)
}

// costAt returns the belief about the cost at x.
func (b *surrogate) costAt(x []float64) gp.Estimate {
	log := b.logCost.Predictive().Estimate(x, math.NaN())
	exp := func(v float64) float64 { return min(math.Exp(v), math.MaxFloat64) }
	halfWidth := func(deviation float64) float64 { return exp(log.Mean+deviation)/2 - exp(log.Mean-deviation)/2 }
	return gp.Estimate{
		Mean: exp(log.Mean), SD: halfWidth(log.SD), NoiseSD: halfWidth(log.NoiseSD), Lower: exp(log.Lower), Upper: exp(log.Upper),
		MeasurementLower: exp(log.MeasurementLower), MeasurementUpper: exp(log.MeasurementUpper),
	}
}
