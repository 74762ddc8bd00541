package propose

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
)

// recheckStep is how far from a suspect reading the next one is taken: on the same peak, however narrow, and yet another point.
const recheckStep = gp.Near / 10

// byRecheck measures again beside a suspect reading that would be the best if it were true. A slip
// and a narrow peak look alike until then. It passes once a trial lies as near to it as any could.
func (p *Proposer) byRecheck(ctx context.Context) (Suggestion, error) {
	b, err := p.fitted(ctx)
	if err != nil {
		return Suggestion{}, err
	}
	for o, m := range b.objectives() {
		_, data := p.outcome(o)
		for _, i := range m.model.Outliers {
			merit := m.merit(data.Y[b.held[i]])
			if !p.recommendable(b.held[i]) || slices.ContainsFunc(b.contenders, func(j int) bool { return b.merits[j][o] >= merit }) {
				continue
			}
			others := slices.Delete(p.tried(), b.held[i], b.held[i]+1)
			if x := p.beside(b, b.points[i]); x != nil && p.Space.Clearance(b.points[i], others) > max(p.Space.Distance(x, b.points[i]), 2*recheckStep) {
				prediction := b.predict(x, p.Pool.noiseAt(x))
				return Suggestion{X: x, Prediction: &prediction, Policy: p.Policy.Name, Notes: append(slices.Clip(b.notes), "beside a suspect reading, to see whether it is real")}, nil
			}
		}
	}
	return Suggestion{}, errPass
}

// beside returns the allowed point that is nearest to x, and of equally near ones the most promising, or nil.
func (p *Proposer) beside(b *surrogate, x []float64) (best []float64) {
	const alike, mostCompared = 1.001, 64 // a ratio of distances; each comparison is a prediction
	points := p.domain.Listed
	if points == nil {
		points = p.stepsFrom(x, b.points)
	}
	points = slices.DeleteFunc(slices.Clone(points), func(near []float64) bool { return !p.allowed(near) })
	highest := math.Inf(-1)
	order := least(mostCompared, len(points), func(g int) float64 { return p.Space.Distance(x, points[g]) })
	for _, near := range pick(points, order) {
		if p.Space.Distance(x, near) > alike*p.Space.Distance(x, points[order[0]]) {
			break
		}
		if merit := p.merit(b.model.Warp.Invert(b.model.At(near).Mean)); merit > highest {
			best, highest = near, merit
		}
	}
	return best
}

// stepsFrom returns x and points of the domain a small step from it: along each axis, and towards each of the others, which keeps linear equalities.
func (p *Proposer) stepsFrom(x []float64, others [][]float64) [][]float64 {
	points := [][]float64{slices.Clone(x)}
	for k := range p.Space {
		for _, side := range []int{-1, 1} {
			near, axis := slices.Clone(x), &p.Space[k]
			if near[k] += float64(side) * recheckStep; axis.Categorical() || axis.Count() > 0 && axis.Nearest(near[k]) == x[k] {
				near[k] = axis.At(min(max(axis.Index(x[k])+side, 0), axis.Count()-1))
			}
			points = append(points, near)
		}
	}
	for _, other := range others {
		near, share := slices.Clone(x), recheckStep/max(p.Space.Distance(x, other), recheckStep)
		for k := range near {
			if !p.Space[k].Categorical() {
				near[k] += share * (other[k] - x[k])
			}
		}
		points = append(points, near)
	}
	for _, near := range points {
		p.domain.Confine(near)
		p.domain.Round(near)
	}
	return points
}
