package propose

import (
	"slices"

	"github.com/lode/lode/internal/sobol"
	"github.com/lode/lode/internal/space"
)

// DefaultInitial returns the size of the first design. It is small, because the model's
// own uncertainty explores better than blind filling does. A budget of 0 is unknown.
func DefaultInitial(axes space.Space, pooled bool, budget int) int {
	const fewest, most = 8, 12 // enough to fit a signal, a noise and a warp; past a dozen the model fills the space better
	size := min(max(axes.Free()+2, fewest), most)
	if rough(axes, pooled) {
		size = 3 // its priors are firm enough to lead that early
	}
	if budget > 0 {
		size = min(size, max(budget/3, 3))
	}
	return size
}

// random returns an untried point, uniformly, or nil if none is left.
func (p *Proposer) random() []float64 {
	rng := p.stream(forRandom, p.Count)
	if p.domain.Listed != nil {
		const quickTries = 16 // these are all tried only when the list is nearly used up, and then it is scanned
		left := p.untriedAmong(p.domain.Spread(quickTries, rng))
		if len(left) == 0 {
			left = p.untriedAmong(p.domain.Listed)
		}
		if len(left) == 0 {
			return nil
		}
		return left[rng.IntN(len(left))]
	}
	const mostTries = 1000 // a range may hold only a few floating-point numbers
	for range mostTries {
		if x := p.domain.Random(rng); x != nil && p.untried(x) {
			return x
		}
	}
	return nil
}

// anyAgain returns a random point that has been tried and may be again, or nil.
func (p *Proposer) anyAgain() []float64 {
	left := slices.DeleteFunc(slices.Clone(p.domain.Listed), func(x []float64) bool { return !p.allowed(x) })
	if len(left) == 0 {
		return nil
	}
	return left[p.stream(forRandom, p.Count).IntN(len(left))]
}

func (p *Proposer) untriedAmong(points [][]float64) (left [][]float64) {
	for _, x := range points {
		if p.untried(x) {
			left = append(left, x)
		}
	}
	return left
}

// sobolPoints returns the untried ones of that many points of the study's Sobol sequence,
// starting at the given index, or if all have been tried a random point, if there is one.
func (p *Proposer) sobolPoints(from, count int) [][]float64 {
	sequence, points := sobol.New(len(p.Space), p.stream(forDesign, 0)), p.Space.NewPoints(count)
	for i, x := range points {
		sequence.Point(x, from+i)
		p.domain.FromUniform(x)
	}
	if points = p.placed(points); len(points) > 0 {
		return points
	}
	if x := p.random(); x != nil {
		return [][]float64{x}
	}
	return nil
}

// placed moves the points to ones that may be suggested, and returns those that are untried.
func (p *Proposer) placed(points [][]float64) [][]float64 {
	if p.Pool != nil {
		return p.nearestInPool(points)
	}
	for _, x := range points {
		p.domain.Round(x)
	}
	return p.untriedAmong(points)
}

// evenly returns the next point of the Sobol sequence.
func (p *Proposer) evenly() []float64 { return p.clearOfTried(p.sobolPoints(p.Count, 1), 0) }

// designed returns the next point of the first design: the centre, since people put ranges
// around what they expect to work, then Sobol points that keep clear of what has been tried.
func (p *Proposer) designed() []float64 {
	const choices, clearance = 16, 0.7 // the very farthest of many points would always be a corner
	points := p.sobolPoints(p.Count, choices)
	if len(p.taken) > 0 || len(points) == 0 {
		return p.clearOfTried(points, clearance)
	}
	centre := slices.Clone(points[0])
	for k := range centre {
		if !p.Space[k].Categorical() {
			centre[k] = (p.domain.Low[k] + p.domain.High[k]) / 2
		}
	}
	if !p.Region.Holds(centre) {
		copy(centre, p.Interior)
	}
	return append(p.placed([][]float64{centre}), points[0])[0]
}

// farthest returns a point far from all that have been tried.
func (p *Proposer) farthest() []float64 {
	const choices = 64 // the farthest of these is in the emptiest 5% of the space, 19 times in 20
	return p.clearOfTried(p.sobolPoints(p.Count*choices, choices), 1)
}

// clearOfTried returns the first point whose distance from those tried is at least
// that share of the greatest such distance, or nil if there are no points.
func (p *Proposer) clearOfTried(points [][]float64, share float64) []float64 {
	switch len(points) {
	case 0:
		return nil
	case 1:
		return points[0]
	}
	tried, clearances := p.tried(), make([]float64, len(points))
	for i, x := range points {
		clearances[i] = p.Space.Clearance(x, tried)
	}
	enough := share * slices.Max(clearances)
	return points[slices.IndexFunc(clearances, func(clearance float64) bool { return clearance >= enough })]
}
