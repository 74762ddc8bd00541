package region

import (
	"cmp"
	"math"
	"slices"

	"github.com/lode/lode/internal/expr"
)

// enforced returns the clauses that the point is to meet: of one that needs only so many of its parts, those that are nearest to holding.
func (m *mover) enforced(clauses []*expr.Clause, clause *expr.Clause) []*expr.Clause {
	parts, need := clause.Quorum()
	if parts == nil {
		return append(clauses, clause)
	}
	before := len(clauses)
	for i := range parts {
		if parts[i].At(m.point).Holds {
			if clauses = append(clauses, &parts[i]); len(clauses)-before == need {
				return clauses
			}
		}
	}
	clauses = clauses[:before]
	order, distances := make([]int, len(parts)), make([]float64, len(parts))
	for i := range parts {
		order[i], distances[i] = i, m.distance(&parts[i])
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(distances[i], distances[j]) })
	for _, i := range order[:need] {
		clauses = append(clauses, &parts[i])
	}
	return clauses
}

// distance returns about how far the point must move, in coordinates, to meet a clause: 0 if it does, and +Inf if no small move helps.
func (m *mover) distance(clause *expr.Clause) float64 {
	breach := clause.At(m.point)
	if breach.Holds {
		return 0
	}
	if !math.IsInf(breach.Excess, 1) {
		if r, length := m.row(clause, breach); length > 0 {
			return max(math.Abs(r.excess)/length, math.SmallestNonzeroFloat64)
		}
	}
	return math.Inf(1)
}

// switchParts switches finite axes until enough of a quorum's parts hold or have a slope, and reports whether it switched any.
func (m *mover) switchParts(parts []expr.Clause, need int) (switched bool) {
	var stuck []*expr.Clause
	for i := range parts {
		if math.IsInf(m.distance(&parts[i]), 1) {
			stuck = append(stuck, &parts[i])
		}
	}
	var hash uint64 // Always the first parts would leave the last ones in every point.
	for _, v := range m.x {
		hash = mix(hash + math.Float64bits(v))
	}
	for lacking := need - (len(parts) - len(stuck)); lacking > 0 && len(stuck) > 0; hash = mix(hash) {
		i := int(hash % uint64(len(stuck)))
		if m.switchOne(stuck[i]) {
			lacking, switched = lacking-1, true
		}
		m.read(m.point, m.x)
		stuck = slices.Delete(stuck, i, i+1)
	}
	return switched
}

// settle puts exactly at 0 each counted value that a step has left within rounding error of it: there, "a > 0" tells the two apart.
func (m *mover) settle() {
	const rounding = 1e-9 // in coordinates
	for _, zero := range m.zeros {
		if k := zero.axis; math.Abs(m.x[k]-zero.at) < rounding && zero.at >= m.Low[k] && zero.at <= m.High[k] {
			m.x[k] = zero.at
		}
	}
}

// zero is the coordinate of the value 0 on an axis.
type zero struct {
	axis int
	at   float64
}

// countedZeros returns those of the axes that quorums name.
func (r *Region) countedZeros() (zeros []zero) {
	for i := range r.clauses {
		if parts, _ := r.clauses[i].Quorum(); parts == nil {
			continue
		}
		for _, k := range r.clauses[i].Uses {
			if at, placed := r.space[k].Encode(0); placed && !r.space[k].Categorical() {
				zeros = append(zeros, zero{k, at})
			}
		}
	}
	return zeros
}
