package search

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/lbfgs"
	"github.com/lode/lode/internal/region"
	"github.com/lode/lode/internal/space"
)

// climb ascends with ordered axes relaxed to continuous ones, rounds, and then alternates
// exact discrete moves with ascent along the continuous axes.
func (s *searcher) climb(scorer Scorer, start []float64) Found {
	const mostRounds = 4 // a bound on the work: a round that moves no discrete axis ends the climb
	x := slices.Clone(start)
	score := s.ascend(scorer, x, func(axis *space.Axis) bool { return !axis.Categorical() })
	if !slices.ContainsFunc(s.Space, func(axis space.Axis) bool { return axis.Count() > 1 }) {
		return Found{x, score}
	}
	if !s.Confine(x) {
		copy(x, start)
	}
	for round := range mostRounds {
		if moved := s.step(scorer, x); !moved && round > 0 {
			break
		}
		score = s.ascend(scorer, x, func(axis *space.Axis) bool { return axis.Count() == 0 })
	}
	return Found{x, score}
}

// ascend moves x uphill along the active axes that may move. Under constraints it slides
// within the region first, and keeps the end of a free climb from there only if that is inside too.
func (s *searcher) ascend(scorer Scorer, x []float64, moves func(*space.Axis) bool) float64 {
	box, inactive := s.Clone(), s.Region.Inactive(x)
	for k := range x {
		if !moves(&s.Space[k]) || inactive != nil && inactive[k] {
			box.Hold(x, k)
		}
	}
	if !s.Region.Constrains() {
		return s.ascendFreely(scorer, x, box)
	}
	score := s.slide(scorer, x, box)
	free := slices.Clone(x)
	if freeScore := s.ascendFreely(scorer, free, box); freeScore > score && s.Region.Holds(free) {
		copy(x, free)
		return freeScore
	}
	return score
}

// ascendFreely works in units of the domain's scales, in which a score is about equally curved in all directions.
func (s *searcher) ascendFreely(scorer Scorer, x []float64, box region.Box) float64 {
	settings := lbfgs.Settings{
		Low: make([]float64, len(x)), High: make([]float64, len(x)),
		FirstStep: 0.03, LongestStep: 0.5, Tolerance: 1e-4, Evaluations: 50,
	}
	for k := range x {
		settings.Low[k], settings.High[k] = (box.Low[k]-x[k])/s.Scales[k], (box.High[k]-x[k])/s.Scales[k]
	}
	origin, offset := slices.Clone(x), make([]float64, len(x))
	place := func(offset []float64) {
		for k, by := range offset {
			switch {
			case by != 0 && by == settings.Low[k]:
				x[k] = box.Low[k]
			case by != 0 && by == settings.High[k]:
				x[k] = box.High[k]
			default:
				x[k] = origin[k] + by*s.Scales[k]
			}
		}
	}
	score := lbfgs.Maximize(func(offset, gradient []float64) float64 {
		if s.ctx.Err() != nil {
			return math.NaN()
		}
		place(offset)
		value := scorer.At(x, gradient)
		for k := range gradient {
			gradient[k] *= s.Scales[k]
		}
		return value
	}, offset, settings)
	place(offset)
	return score
}

// step moves x to its best allowed neighbour for as long as that is better, and reports whether it moved.
func (s *searcher) step(scorer Scorer, x []float64) (moved bool) {
	const mostSteps = 30 // a bound on the work; the relaxed ascent has already come close
	for range mostSteps {
		points := append([][]float64{x}, s.neighbours(x)...)
		scores := make([]float64, len(points))
		for from := 0; from < len(points) && s.ctx.Err() == nil; from += blockSize {
			to := min(from+blockSize, len(points))
			scorer.Block(scores[from:to], points[from:to])
		}
		best, highest := 0, math.Inf(-1)
		for i, point := range points {
			if scores[i] > highest && s.allows(point) {
				best, highest = i, scores[i]
			}
		}
		if best == 0 {
			break
		}
		copy(x, points[best])
		moved = true
	}
	return moved
}

// neighbours returns the points that differ from x on one finite axis: by one or two steps,
// or by category. Of very many categories it takes those most alike.
func (s *searcher) neighbours(x []float64) (points [][]float64) {
	const mostCategories = 200 // two blocks of scores for one axis
	for k := range x {
		axis := &s.Space[k]
		add := func(i int) {
			if i < 0 || i >= axis.Count() {
				return
			}
			if v := axis.At(i); v >= s.Low[k] && v <= s.High[k] {
				point := slices.Clone(x)
				if point[k] = v; s.follow(point, k) {
					points = append(points, point)
				}
			}
		}
		if axis.Count() < 2 {
			continue
		}
		here := axis.Index(x[k])
		if axis.Categorical() {
			for _, other := range axis.Alike(here, mostCategories-1) {
				add(other)
			}
			continue
		}
		for _, by := range [...]int{-1, 1, -2, 2} {
			add(here + by)
		}
	}
	return points
}
