package region

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/expr"
	"github.com/lode/lode/internal/linalg"
)

// Box bounds the coordinates that a point may move to. An axis with equal bounds is held.
type Box struct{ Low, High []float64 }

// Clone returns a Box that shares no memory with b.
func (b Box) Clone() Box { return Box{slices.Clone(b.Low), slices.Clone(b.High)} }

// Hold keeps axis k where it is in x.
func (b Box) Hold(x []float64, k int) { b.Low[k], b.High[k] = x[k], x[k] }

// mover moves one point into the region.
type mover struct {
	*Region
	Box
	x     []float64
	point expr.Point
	// margin is how far inside each inequality to stay, in coordinates along every continuous axis.
	margin float64
}

func (r *Region) mover(x []float64, box Box) *mover {
	return &mover{Region: r, Box: box, x: x, point: r.newPoint()}
}

// Project moves x a short way, within the box, to where no constraint is broken, and reports whether
// it got there. It takes ordered axes to be continuous, and leaves categories as they are.
func (r *Region) Project(x []float64, box Box) bool { return r.mover(x, box).project() }

// row is a clause made linear at the point: a step s should have slope·s = -excess, or for an inequality no more.
type row struct {
	slope    []float64 // of length 1
	excess   float64
	equality bool
}

// project takes Gauss–Newton steps. On linear constraints a few are exact, however thin the region.
func (m *mover) project() bool {
	const mostSteps = 40 // they converge quadratically, so more would only mean that there is no solution
	for range mostSteps {
		rows, done := m.linearize()
		if done || len(rows) == 0 || !m.advance(m.shortestStep(rows)) {
			break
		}
	}
	m.read(m.point, m.x)
	return m.firstBroken(m.point) == nil
}

// linearize returns the rows of the clauses that are broken or tight, or that none needs mending.
// It returns no rows if a broken one has no slope.
func (m *mover) linearize() (rows []row, done bool) {
	const converged, tight = 1e-14, 1e-9 // shares of the largest term
	m.read(m.point, m.x)
	done = true
	clauses := make([]*expr.Clause, 0, len(m.clauses))
	for i := range m.clauses {
		clauses = m.enforced(clauses, &m.clauses[i])
	}
	for _, clause := range clauses {
		breach := clause.At(m.point)
		if breach.Holds && (math.IsInf(breach.Excess, -1) || m.margin == 0 && breach.Excess < -tight*breach.Largest) {
			continue
		}
		if math.IsInf(breach.Excess, 1) {
			return nil, false
		}
		r, length := m.row(clause, breach)
		wrong := r.excess > converged*breach.Largest || r.equality && -r.excess > converged*breach.Largest || !breach.Holds
		switch {
		case !(length > 0) || math.IsInf(length, 0):
			if !breach.Holds {
				return nil, false
			}
		case wrong || r.excess >= -tight*breach.Largest: // Both are 0 for a value that must stay at 0.
			linalg.Scale(r.slope, 1/length, r.slope)
			r.excess /= length
			rows, done = append(rows, r), done && !wrong
		}
	}
	return rows, done
}

func (m *mover) row(clause *expr.Clause, breach expr.Breach) (r row, length float64) {
	r = row{make([]float64, len(m.x)), breach.Excess, breach.Equality}
	breach.AddSlope(r.slope, m.point)
	for _, k := range clause.Uses {
		axis := &m.space[k]
		if r.slope[k] *= axis.Slope(m.x[k]); axis.Categorical() || m.Low[k] == m.High[k] {
			r.slope[k] = 0
		}
		if !r.equality && axis.Count() == 0 {
			r.excess += m.margin * math.Abs(r.slope[k])
		}
	}
	return r, math.Sqrt(linalg.Dot(r.slope, r.slope))
}

// shortestStep returns -Aᵀλ, where AAᵀλ = excess. It sets aside inequalities with a negative λ,
// which would hold anyway, and axes that the step would push through the wall of the box.
func (m *mover) shortestStep(rows []row) []float64 {
	const ridge = 1e-12 // for rows that repeat each other
	step := make([]float64, len(m.x))
	for len(rows) > 0 {
		gram, multipliers := linalg.NewMatrix(len(rows), len(rows)), make([]float64, len(rows))
		for i, r := range rows {
			for j := range i + 1 {
				gram.Set(i, j, linalg.Dot(r.slope, rows[j].slope))
			}
			gram.Set(i, i, gram.At(i, i)+ridge)
			multipliers[i] = r.excess
		}
		if clear(step); !linalg.Cholesky(gram) {
			break
		}
		linalg.SolveLowerVec(gram, multipliers)
		linalg.SolveLowerTVec(gram, multipliers)
		slack := -1
		for i, r := range rows {
			if linalg.Axpy(step, -multipliers[i], r.slope); !r.equality && multipliers[i] < 0 && (slack < 0 || multipliers[i] < multipliers[slack]) {
				slack = i
			}
		}
		if slack >= 0 {
			rows = slices.Delete(rows, slack, slack+1)
		} else if !m.dropBlocked(rows, step) {
			break
		}
	}
	return step
}

// dropBlocked takes out of the rows the axes that the step pushes against a wall, and reports whether there were any.
func (m *mover) dropBlocked(rows []row, step []float64) (dropped bool) {
	for k, s := range step {
		if s < 0 && m.x[k] <= m.Low[k] || s > 0 && m.x[k] >= m.High[k] {
			for _, r := range rows {
				r.slope[k] = 0
			}
			dropped = true
		}
	}
	return dropped
}

// advance takes the step as far as the box allows, and reports whether the point moved.
func (m *mover) advance(step []float64) (moved bool) {
	for k, s := range step {
		if next := min(max(m.x[k]+s, m.Low[k]), m.High[k]); s != 0 && next != m.x[k] && !math.IsNaN(next) {
			m.x[k], moved = next, true
		}
	}
	m.settle()
	return moved
}
