package gp

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
)

// Drift is a change of all the results over time, of a size that is standard normal in standardised units.
// A model is of the results as they are now: it brings the earlier readings up to date.
type Drift struct {
	// From is the first observation after a sudden shift, or 0 for a steady drift.
	From int
}

// behind returns the share of the change that observation i, of n, has not had.
func (d Drift) behind(i, n int) float64 {
	switch {
	case d.From == 0:
		return float64(n-1-i) / float64(n-1)
	case i < d.From:
		return 1
	default:
		return 0
	}
}

// cost is minus the log prior probability: one study in twenty drifts, and one in twenty shifts, at any of n times.
func (d Drift) cost(n int) float64 {
	const rarity = 20
	if d.From == 0 {
		return math.Log(rarity)
	}
	return math.Log(rarity * float64(n))
}

// driftTerms returns u for each drift, which adds uuᵀ to the covariance of the readings.
func (t *task) driftTerms() (terms [][]float64) {
	for _, d := range t.troubles.Drifts {
		u := make([]float64, len(t.rows))
		for g, i := range t.rows {
			u[g] = d.behind(i, len(t.all.Y))
		}
		terms = append(terms, u)
	}
	return terms
}

// likelyDrifts returns the likeliest shift and the steady drift, where either comes near to paying for itself before a new fit.
// With s = uᵀPu and q = uᵀα, a term uuᵀ raises the log evidence by (q²/(1 + s) - log(1 + s))/2.
func (x explanation) likelyDrifts(r residuals) (drifts []Drift) {
	const most, fewestEachSide, shiftSlack, steadySlack = 2, 3, 4, 3 // a new fit often gains that much more
	if len(x.troubles.Drifts) >= most || x.all.sorted() {
		return nil
	}
	gain := func(s, q float64) float64 { return (q*q/(1+s) - math.Log1p(s)) / 2 }
	n, steady := len(r.z), make([]float64, len(r.z))
	var shiftS, shiftQ, steadyS float64
	highest := -float64(shiftSlack)
	for g, i := range x.rows {
		row := r.precision.Row(g)
		steady[g] = Drift{}.behind(i, len(x.all.Y))
		steadyS += steady[g] * (2*linalg.Dot(row[:g], steady[:g]) + row[g]*steady[g])
		for _, p := range row[:g] {
			shiftS += 2 * p
		}
		shiftS, shiftQ = shiftS+row[g], shiftQ+r.alpha[g]
		if g+1 >= fewestEachSide && n-g-1 >= fewestEachSide {
			shift := Drift{From: x.rows[g+1]}
			if net := gain(shiftS, shiftQ) - shift.cost(n); net > highest {
				drifts, highest = []Drift{shift}, net
			}
		}
	}
	if gain(steadyS, linalg.Dot(steady, r.alpha))-(Drift{}).cost(n) > -steadySlack && !slices.Contains(x.troubles.Drifts, Drift{}) {
		drifts = append(drifts, Drift{})
	}
	return drifts
}

// sorted reports whether the results all but only rise, or only fall: somebody has sorted the rows, whose order then says nothing of time.
// A few may have been added since.
func (d Data) sorted() bool {
	const share = 0.85 // of the steps from one row to the next; by chance it is a half
	var rises, falls float64
	for i, y := range d.Y[1:] {
		if y > d.Y[i] {
			rises++
		} else if y < d.Y[i] {
			falls++
		}
	}
	return max(rises, falls) >= share*(rises+falls)
}

// catchUp brings the results up to date, and returns the size of each drift: its posterior mean, -uᵀα. It reports false if A is singular.
func (e *evidence) catchUp(theta []float64) (sizes []float64, ok bool) {
	if e.drifts == nil {
		return nil, true
	}
	if math.IsInf(e.logDensity(theta, nil), -1) {
		return nil, false
	}
	linalg.SolveLowerTVec(e.a, e.alpha)
	for _, u := range e.drifts {
		size := -linalg.Dot(u, e.alpha)
		linalg.Axpy(e.z, size, u)
		sizes = append(sizes, size)
	}
	return sizes, true
}

// lag returns how much lower observation i read than it would now, in standardised units.
func (m *Model) lag(i int) (lag float64) {
	for _, member := range m.Members {
		for d, size := range member.driftSizes {
			lag += member.Weight * size * m.Drifts[d].behind(i, len(m.task.all.Y))
		}
	}
	return lag
}

// DriftSize returns how far the d-th drift has raised the median result.
func (m *Model) DriftSize(d int) float64 {
	z := slices.Sorted(slices.Values(m.Members[0].Y))[len(m.Members[0].Y)/2]
	return m.Warp.Invert(z) - m.Warp.Invert(z-m.Members[0].driftSizes[d])
}

// Expected returns the result that the model believes observation i should have had, at its time.
func (m *Model) Expected(i int) float64 { return m.Warp.Invert(m.Fitted(i) - m.lag(i)) }
