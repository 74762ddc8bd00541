package search

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/region"
	"github.com/lode/lode/internal/space"
)

// Interior returns a point well inside the region, or nil if a bounded search finds none at all.
func Interior(s space.Space, r *region.Region) []float64 {
	const mostTries, enough = 3000, 16 // a bound on the time to refuse; the mean of 16 points is well inside
	const fewTries = 50                // after which points are too rare to be met by chance
	d := NewDomain(s, r, nil, MostListed)
	found := d.Listed
	rng := rand.New(rand.NewPCG(0, 0))
	for try := 0; d.Listed == nil && try < mostTries/(1+len(s)/30) && len(found) < enough; try++ {
		if x := d.Random(rng); x != nil {
			found = append(found, x)
		} else if try == 0 && r.Contradictory() {
			return nil
		}
		if try == fewTries && len(found) == 0 {
			x, none := d.Find(context.Background(), rng, func([]float64) bool { return true })
			if x != nil || none {
				return x
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	middle := slices.Clone(found[0])
	for k := range middle {
		for i := 1; i < len(found) && !s[k].Categorical(); i++ {
			middle[k] += (found[i][k] - middle[k]) / float64(i+1)
		}
	}
	if d.Confine(middle) {
		return middle
	}
	return found[0]
}

// enter moves a random point into the region. That leaves it on the boundary, so it then
// goes a random share of the way towards the interior, as a uniform point of a cone would lie.
func (d *Domain) enter(x []float64) bool {
	if d.Region.Rest(x); d.Region.Holds(x) {
		return true
	}
	var uniform float64
	for k, v := range x { // from the far digits of the point
		_, uniform = math.Modf(uniform + v*float64(7919+k)*math.Phi)
	}
	if !d.Confine(x) {
		return false
	}
	inner, share := slices.Clone(x), 1-math.Pow(uniform, 1/float64(len(x)))
	for k, v := range d.Interior {
		if !d.Space[k].Categorical() {
			inner[k] += share * (v - x[k])
		}
	}
	if d.Confine(inner) {
		copy(x, inner)
	}
	return true
}

// slide moves x uphill within the region and the box, by projected gradient steps
// of the length that Barzilai and Borwein (1988) give. It returns the score there.
func (s *searcher) slide(scorer Scorer, x []float64, box region.Box) float64 {
	const evaluations, firstStep, longestStep, leastStep = 60, 0.03, 0.5, 1e-6 // the steps are those of the free ascent, down to the resolution of a value
	vector := func() []float64 { return make([]float64, len(x)) }
	gradient, next, nextGradient, step := vector(), vector(), vector(), vector()
	score := scorer.At(x, gradient)
	rate := firstStep / math.Sqrt(linalg.Dot(gradient, gradient))
	for range evaluations {
		if rate = min(rate, longestStep/math.Sqrt(linalg.Dot(gradient, gradient))); !(rate > 0) || math.IsInf(rate, 0) || s.ctx.Err() != nil {
			break
		}
		for k := range x {
			next[k] = min(max(x[k]+rate*gradient[k], box.Low[k]), box.High[k])
		}
		nextScore := math.Inf(-1)
		if s.Region.Project(next, box) {
			nextScore = scorer.At(next, nextGradient)
		}
		copy(step, next)
		linalg.Axpy(step, -1, x)
		square := linalg.Dot(step, step)
		if square < leastStep*leastStep {
			break
		}
		if !(nextScore > score) {
			rate /= 4
			continue
		}
		if bend := linalg.Dot(step, gradient) - linalg.Dot(step, nextGradient); bend > 0 {
			rate = square / bend
		} else {
			rate *= 4
		}
		score = nextScore
		copy(x, next)
		copy(gradient, nextGradient)
	}
	return score
}

// follow lets the other axes of x make up for a move along axis k, and reports whether they could.
func (d *Domain) follow(x []float64, k int) bool {
	if d.Region == nil {
		return true
	}
	box := d.Clone()
	box.Hold(x, k)
	return d.Region.Repair(x, box) && x[k] == box.Low[k]
}
