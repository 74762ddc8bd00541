package gp

import (
	"math"
	"slices"
)

// Span is the part of the space in which one coordinate lies from Low to High. One of them is infinite.
type Span struct {
	Coordinate int
	Low, High  float64
}

func (s Span) holds(x []float64) bool { return x[s.Coordinate] >= s.Low && x[s.Coordinate] <= s.High }

func within(spans []Span, x []float64) bool {
	return slices.ContainsFunc(spans, func(s Span) bool { return s.holds(x) })
}

// spanNoise has θ = (log of the usual noise deviation, log of a further one within the spans).
type spanNoise struct {
	spans        []Span
	usual, extra float64 // variances
	inside       []bool
}

// spanNoisePrior is that of the further deviation: about that of all the results.
var spanNoisePrior = logNormal{1, 0.7}.prior(-4, 2)

func (s *spanNoise) field(theta []float64) Field {
	return &spanNoise{spans: s.spans, usual: math.Exp(2 * theta[0]), extra: math.Exp(2 * theta[1])}
}

// At implements Field.
func (s *spanNoise) At(x []float64) float64 {
	if within(s.spans, x) {
		return s.usual + s.extra
	}
	return s.usual
}

// AddSlope implements Field.
func (*spanNoise) AddSlope(_, _ []float64, _ float64) {}

func (s *spanNoise) variances(dst, theta []float64, x *Points) {
	s.usual, s.extra, s.inside = math.Exp(2*theta[0]), math.Exp(2*theta[1]), s.inside[:0]
	for i, point := range x.List {
		dst[i], s.inside = s.At(point), append(s.inside, within(s.spans, point))
	}
}

func (s *spanNoise) contract(gradient, by []float64) {
	clear(gradient)
	for i, b := range by {
		if gradient[0] += 2 * s.usual * b; s.inside[i] {
			gradient[1] += 2 * s.extra * b
		}
	}
}

// spanCost is minus the log prior probability of a span: one of two sides of one of n cuts in each
// coordinate. Many neighbouring cuts explain the readings about as well, which the rebate stands for.
func (t *task) spanCost(n int) float64 {
	const rebate = 3
	return math.Log(float64(2*max(t.varied, 1)*n)) - rebate
}
