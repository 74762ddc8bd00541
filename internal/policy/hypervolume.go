package policy

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/pareto"
	"github.com/lode/lode/internal/search"
)

// Objective is the belief about one of several objectives.
type Objective struct {
	*gp.Posterior
	Warp *gp.Warp
	// Target, unless nil, makes the objective -|result - Target|. The warp is then linear.
	Target *float64
}

// VolumeGain scores the logarithm of the volume that a point is expected to claim of the boxes, in the
// objectives' own units. With independent objectives, and G(t) = E(Y - t)₊ for each, that is
//
//	Σ over boxes  Π over objectives  G(low) - G(high)
//
// Y is what the mean will be after a measurement, with deviation σ²/√(σ² + λ), since it is means that make
// the front. So under noise a lucky reading claims nothing, and measuring one point again pays less and less.
func VolumeGain(objectives []Objective, boxes []pareto.Box) search.Score {
	sides := make([]side, len(objectives))
	for j, objective := range objectives {
		sides[j] = newSide(objective, j, boxes)
	}
	return func() search.Scorer {
		v := &volume{sides: slices.Clone(sides), lengths: make([]float64, len(sides))}
		for j := range v.sides {
			s := &v.sides[j]
			s.probe, s.excess = s.Probe(gp.CrossCovariances{}), make([]excess, len(s.knots)+1)
		}
		return v
	}
}

// side is one objective's part of the sum. Between its knots the warp is taken to be straight.
type side struct {
	Objective
	knots []float64 // in standardised units, ascending
	// stretch holds the objective's units in a standardised one, above each knot.
	stretch []float64
	// edges holds the knots at which each box starts and ends. The one past the last is at infinity.
	edges [][2]int

	probe     *gp.Probe
	marginals []gp.Marginal
	excess    []excess
}

// excess is G at one knot, and its derivatives in the mean and the deviation.
type excess struct{ value, byMean, byDeviation float64 }

func newSide(objective Objective, j int, boxes []pareto.Box) side {
	const extraKnots = 12 // further knots, for a warp that is not linear
	s, warp := side{Objective: objective}, objective.Warp
	var levels []float64
	for _, box := range boxes {
		levels = append(levels, box.Low[j], box.High[j])
	}
	if low, top := warp.Apply(slices.Min(levels)), slices.Max(s.Y); !warp.Linear() && low < top {
		for i := range extraKnots {
			levels = append(levels, warp.Invert(top-(top-low)*float64(i)/extraKnots))
		}
	}
	slices.Sort(levels)
	levels = slices.Compact(levels) // the last is infinite
	for _, box := range boxes {
		low, _ := slices.BinarySearch(levels, box.Low[j])
		high, _ := slices.BinarySearch(levels, box.High[j])
		s.edges = append(s.edges, [2]int{low, high})
	}
	for i, level := range levels[:len(levels)-1] {
		knot := warp.Apply(level)
		next := min(warp.Apply(min(levels[i+1], math.MaxFloat64)), knot+1e3)
		stretch := warp.HalfWidth((knot+next)/2, max((next-knot)/2, 1e-6)) / max((next-knot)/2, 1e-6)
		if s.Target != nil {
			knot = level / warp.Unit()
		}
		s.knots, s.stretch = append(s.knots, knot), append(s.stretch, stretch)
	}
	return s
}

// above returns log E(Y - knot)₊ in standardised units, and its derivatives.
func (s *side) above(knot, mean, deviation float64) excess {
	if s.Target == nil {
		logH, cdfRatio, pdfRatio := normal.LogHinge((mean - knot) / deviation)
		return excess{logH + math.Log(deviation), cdfRatio / deviation, pdfRatio / deviation}
	}
	if knot >= 0 {
		return excess{value: math.Inf(-1)}
	}
	by, at := gp.Marginal{}, gp.Marginal{Mean: mean, Variance: deviation * deviation}
	return excess{closerThan(-knot, s.Warp.Apply(*s.Target))(&at, &by), by.Mean, 2 * deviation * by.Variance}
}

// set fills in G at each knot, over a scale that keeps it from underflow, and returns the scale's logarithm.
func (s *side) set(at *gp.Marginal) (logScale float64) {
	const negligible = -60
	deviation := at.Variance / math.Sqrt(at.Variance+at.Noise)
	clear(s.excess)
	count := 0
	for ; count < len(s.knots); count++ {
		e := s.above(s.knots[count], at.Mean, deviation)
		if count == 0 {
			logScale = e.value
		}
		if !(e.value-logScale > negligible) {
			break
		}
		value := math.Exp(e.value - logScale)
		s.excess[count] = excess{value, value * e.byMean, value * e.byDeviation}
	}
	var next excess
	for i := count - 1; i >= 0; i-- {
		here, rest, stretch := s.excess[i], s.excess[i+1], s.stretch[i]/s.stretch[0]
		s.excess[i] = excess{
			rest.value + stretch*(here.value-next.value), rest.byMean + stretch*(here.byMean-next.byMean),
			rest.byDeviation + stretch*(here.byDeviation-next.byDeviation),
		}
		next = here
	}
	return logScale + math.Log(s.stretch[0])
}

type volume struct {
	sides   []side
	lengths []float64
}

// total returns the sum over boxes. Unless slopes is nil, it adds each side's derivatives of that there.
func (v *volume) total(slopes []excess) (total float64) {
	for box := range v.sides[0].edges {
		product := 1.0
		for j := range v.sides {
			s := &v.sides[j]
			v.lengths[j] = s.excess[s.edges[box][0]].value - s.excess[s.edges[box][1]].value
			product *= v.lengths[j]
		}
		if !(product > 0) {
			continue
		}
		total += product
		for j := range slopes {
			s := &v.sides[j]
			low, high := s.excess[s.edges[box][0]], s.excess[s.edges[box][1]]
			slopes[j].byMean += product / v.lengths[j] * (low.byMean - high.byMean)
			slopes[j].byDeviation += product / v.lengths[j] * (low.byDeviation - high.byDeviation)
		}
	}
	return total
}

func (v *volume) Block(scores []float64, points [][]float64) {
	for j := range v.sides {
		s := &v.sides[j]
		s.marginals = s.marginals[:0]
		s.probe.Block(points, func(_ int, at *gp.Marginal) { s.marginals = append(s.marginals, *at) })
	}
	for i := range points {
		logScale := 0.0
		for j := range v.sides {
			logScale += v.sides[j].set(&v.sides[j].marginals[i])
		}
		scores[i] = logScale + math.Log(v.total(nil))
	}
}

func (v *volume) At(x, gradient []float64) float64 {
	logScale, slopes := 0.0, make([]excess, len(v.sides))
	for j := range v.sides {
		s := &v.sides[j]
		s.marginals = append(s.marginals[:0], *s.probe.At(x))
		logScale += s.set(&s.marginals[0])
	}
	total := v.total(slopes)
	clear(gradient)
	for j := 0; j < len(slopes) && gradient != nil && total > 0; j++ {
		at := v.sides[j].marginals[0]
		spread := at.Variance + at.Noise
		byDeviation := slopes[j].byDeviation / total / math.Sqrt(spread)
		bySpread := -byDeviation * at.Variance / (2 * spread)
		v.sides[j].probe.AddGradient(gradient, &gp.Marginal{Mean: slopes[j].byMean / total, Variance: byDeviation + bySpread, Noise: bySpread})
	}
	return logScale + math.Log(total)
}
