package policy

import (
	"cmp"
	"math"
	"slices"

	"github.com/lode/lode/internal/normal"
)

// envelope integrates the highest of the lines aᵢ + bᵢZ over a standard normal Z (Frazier 2009).
// Less the line that is highest at 0, that maximum is a sum of hinges, one at each corner c:
//
//	S = E max(aᵢ + bᵢZ) - max aᵢ = Σ Δb h(-|c|),  c = -Δa/Δb
//
// It holds working memory.
type envelope struct {
	a, b []float64
	// byA and byB hold the derivatives of log S after logSurplus(true).
	byA, byB []float64

	upper []int
	terms []hinge
}

// hinge is one corner's term T of the sum, with ∂log T/∂Δa and ∂log T/∂Δb.
type hinge struct{ log, byA, byB float64 }

func newEnvelope(lines int) *envelope {
	return &envelope{a: make([]float64, lines), b: make([]float64, lines), byA: make([]float64, lines), byB: make([]float64, lines)}
}

// corner returns where line j, the steeper, overtakes line i.
func (e *envelope) corner(i, j int) float64 { return (e.a[i] - e.a[j]) / (e.b[j] - e.b[i]) }

// trace leaves in upper the lines that are highest somewhere, by slope.
func (e *envelope) trace() {
	a, b := e.a, e.b
	top, flattest, steepest := 0, 0, 0
	for i := range a {
		if a[i] > a[top] {
			top = i
		}
		if b[i] < b[flattest] {
			flattest = i
		}
		if b[i] > b[steepest] {
			steepest = i
		}
	}
	// As points (b, a), the lines that count are the upper convex hull. Most lie under
	// the two chords from the top to the ends, and need not be sorted.
	lines := e.upper[:0]
	for i := range a {
		end := steepest
		if b[i] < b[top] {
			end = flattest
		}
		if i == top || i == end || (a[i]-a[top])*math.Abs(b[end]-b[top]) > (a[end]-a[top])*math.Abs(b[i]-b[top]) {
			lines = append(lines, i)
		}
	}
	slices.SortFunc(lines, func(i, j int) int { return cmp.Or(cmp.Compare(b[i], b[j]), cmp.Compare(a[j], a[i])) })
	stack := lines[:0]
	for _, i := range lines {
		if len(stack) > 0 && b[i] == b[stack[len(stack)-1]] {
			continue
		}
		for n := len(stack); n > 1 && e.corner(stack[n-1], i) <= e.corner(stack[n-2], stack[n-1]); n-- {
			stack = stack[:n-1]
		}
		stack = append(stack, i)
	}
	e.upper = stack
}

// logSurplus returns log S, which is -Inf if one line is highest everywhere.
func (e *envelope) logSurplus(differentiate bool) float64 {
	const negligible = 90 // a corner whose c² is this much larger adds under 1e-19 of a like hinge
	e.trace()
	nearest := math.Inf(1)
	for t := 1; t < len(e.upper); t++ {
		nearest = min(nearest, math.Abs(e.corner(e.upper[t-1], e.upper[t])))
	}
	e.terms = e.terms[:0]
	total := math.Inf(-1)
	for t := 1; t < len(e.upper); t++ {
		left, right := e.upper[t-1], e.upper[t]
		term, c, rise := hinge{log: math.Inf(-1)}, e.corner(left, right), e.b[right]-e.b[left]
		if c*c <= nearest*nearest+negligible && math.Abs(c) < 1e100 {
			logH, cdfRatio, pdfRatio := normal.LogHinge(-math.Abs(c))
			if c < 0 {
				cdfRatio = -cdfRatio
			}
			term = hinge{math.Log(rise) + logH, cdfRatio / rise, pdfRatio / rise}
			total = logAdd(total, term.log)
		}
		e.terms = append(e.terms, term)
	}
	if differentiate {
		e.differentiate(total)
	}
	return total
}

func (e *envelope) differentiate(total float64) {
	clear(e.byA)
	clear(e.byB)
	for t, term := range e.terms {
		if share := math.Exp(term.log - total); share > 0 {
			left, right := e.upper[t], e.upper[t+1]
			e.byA[left], e.byA[right] = e.byA[left]-share*term.byA, e.byA[right]+share*term.byA
			e.byB[left], e.byB[right] = e.byB[left]-share*term.byB, e.byB[right]+share*term.byB
		}
	}
}
