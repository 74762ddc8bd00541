package region

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
)

// fewestInLattice is the number of axes from which snapping them one by one, at a projection each, is slow.
const fewestInLattice = 7

// lattice holds the linear constraints on axes with even steps, in terms of the indexes of their values.
type lattice struct {
	axes []int
	rows []latticeRow
}

// latticeRow is low ≤ slopes·indexes ≤ high, scaled so that the steepest slope is 1.
type latticeRow struct {
	slopes    []float64
	low, high float64
}

// newLattice returns nil unless there are many such axes.
func (r *Region) newLattice() *lattice {
	const room = 1e-9 // of a step
	l, constraints := new(lattice), r.linears()
	steps, origins, used := make([]float64, len(r.space)), make([]float64, len(r.space)), make([]bool, len(r.space))
	for _, k := range r.constrained {
		from, _ := r.space[k].Bounds()
		steps[k], origins[k] = r.space[k].Step(), r.space[k].Continuous(from)
	}
	for _, c := range constraints {
		if slices.ContainsFunc(r.constrained, func(k int) bool { return c.Slopes[k] != 0 && steps[k] == 0 }) {
			continue
		}
		row, steepest := latticeRow{slopes: c.Slopes, low: math.Inf(-1)}, 0.0
		bound := -c.Constant - linalg.Dot(c.Slopes, origins)
		for k := range row.slopes {
			row.slopes[k] *= steps[k]
			steepest, used[k] = max(steepest, math.Abs(row.slopes[k])), used[k] || row.slopes[k] != 0
		}
		if !(steepest > 0) {
			continue
		}
		linalg.Scale(row.slopes, 1/steepest, row.slopes)
		if row.high = bound/steepest + room; c.Equality {
			row.low = row.high - 2*room
		} else if c.Strict {
			row.high -= 2 * room
		}
		l.rows = append(l.rows, row)
	}
	for k := range used {
		if used[k] {
			l.axes = append(l.axes, k)
		}
	}
	for i, row := range l.rows {
		l.rows[i].slopes = make([]float64, len(l.axes))
		for j, k := range l.axes {
			l.rows[i].slopes[j] = row.slopes[k]
		}
	}
	if len(l.axes) < fewestInLattice {
		return nil
	}
	return l
}

// excess returns by how much a total is past the row's bounds, with its sign.
func (r *latticeRow) excess(total float64) float64 {
	switch {
	case total > r.high:
		return total - r.high
	case total < r.low:
		return total - r.low
	default:
		return 0
	}
}

// walker moves one point of a lattice.
type walker struct {
	*lattice
	// at holds the indexes, from low to high, and wanted where they would be if they need not be whole.
	at, wanted, low, high []float64
	totals                []float64 // of the rows
}

// repairOnLattice moves x to a nearby point that meets the lattice's constraints, and reports whether it found one.
// It projects, rounds, and mends what is left by the steps that lessen the excess most: for a sum, by the largest remainders.
func (r *Region) repairOnLattice(x []float64, box Box) bool {
	n := len(r.lattice.axes)
	cells := make([]float64, 4*n+len(r.lattice.rows))
	w := walker{r.lattice, cells[:n], cells[n : 2*n], cells[2*n : 3*n], cells[3*n : 4*n], cells[4*n:]}
	var hash uint64
	for j, k := range w.axes {
		w.wanted[j] = float64(r.space[k].Index(x[k]))
		if w.low[j], w.high[j] = 0, float64(r.space[k].Count()-1); box.Low[k] == box.High[k] {
			w.low[j], w.high[j], hash = w.wanted[j], w.wanted[j], hash+1
		}
		hash = mix(hash + uint64(w.wanted[j]))
	}
	w.project()
	for j := range w.at {
		const jitter = 0.1 // of a step. It decides among equal remainders, or the first axis would always make up for the others.
		hash = mix(hash)
		w.at[j] = math.Round(w.wanted[j])
		w.wanted[j] += jitter * float64(hash>>11) / (1 << 53)
	}
	for i := range w.rows {
		w.totals[i] = linalg.Dot(w.rows[i].slopes, w.at)
	}
	if !w.mend() {
		return false
	}
	for j, k := range w.axes {
		if w.low[j] < w.high[j] {
			x[k] = r.space[k].At(int(w.at[j]))
		}
	}
	return true
}

// mix is one step of SplitMix64's finaliser.
func mix(h uint64) uint64 {
	h = (h ^ h>>30 + 1) * 0xbf58476d1ce4e5b9
	return h ^ h>>27
}

// project moves wanted onto each broken row in turn, by the shortest step in shares of the axes' ranges.
func (w *walker) project() {
	const sweeps, near = 30, 0.25 // near is in steps: rounding moves a total by more
	direction := w.at
	for range sweeps {
		moved := false
		for i := range w.rows {
			row := &w.rows[i]
			excess := row.excess(linalg.Dot(row.slopes, w.wanted))
			if math.Abs(excess) < near {
				continue
			}
			for j, slope := range row.slopes {
				direction[j] = 0
				if push := -excess * slope; push > 0 && w.wanted[j] < w.high[j] || push < 0 && w.wanted[j] > w.low[j] {
					direction[j] = slope * w.high[j] * w.high[j]
				}
			}
			if reach := linalg.Dot(direction, row.slopes); reach > 0 {
				for j := range w.wanted {
					w.wanted[j] = min(max(w.wanted[j]-excess/reach*direction[j], w.low[j]), w.high[j])
				}
				moved = true
			}
		}
		if !moved {
			return
		}
	}
}

// move is one step along one axis, and the rows' excess after it.
type move struct {
	axis       int
	by, excess float64
}

func (w *walker) take(m move, times float64) {
	w.at[m.axis] += times * m.by
	for i := range w.rows {
		w.totals[i] += times * m.by * w.rows[i].slopes[m.axis]
	}
}

func (w *walker) excessAfter(axis int, by float64) (sum float64) {
	for i := range w.rows {
		sum += math.Abs(w.rows[i].excess(w.totals[i] + by*w.rows[i].slopes[axis]))
	}
	return sum
}

// negligible is a change of the excess that rounding explains.
const negligible = 1e-12

// best returns the move that leaves the least excess and, of equal ones, goes most towards what is wanted.
func (w *walker) best() move {
	best, pull := move{excess: math.Inf(1)}, 0.0
	for j, at := range w.at {
		for _, by := range [...]float64{-1, 1} {
			if at+by < w.low[j] || at+by > w.high[j] {
				continue
			}
			if excess, towards := w.excessAfter(j, by), by*(w.wanted[j]-at); excess < best.excess-negligible || excess < best.excess+negligible && towards > pull {
				best, pull = move{j, by, excess}, towards
			}
		}
	}
	return best
}

// mend takes steps, one at a time or where none helps two, until no row is broken. It reports whether it got there.
func (w *walker) mend() bool {
	for range 2 * len(w.at) {
		excess := w.excessAfter(0, 0)
		if excess == 0 {
			return true
		}
		if m := w.best(); m.excess < excess-negligible {
			w.take(m, 1)
		} else if !w.takePair(excess) {
			return false
		}
	}
	return false
}

// takePair takes the two steps that leave the least excess, if that is less than now.
func (w *walker) takePair(excess float64) (taken bool) {
	var pair [2]move
	for j := 0; j < len(w.at) && excess > 0; j++ {
		for _, by := range [...]float64{-1, 1} {
			if first := (move{axis: j, by: by}); w.at[j]+by >= w.low[j] && w.at[j]+by <= w.high[j] {
				w.take(first, 1)
				if second := w.best(); second.excess < excess-negligible {
					pair, excess, taken = [2]move{first, second}, second.excess, true
				}
				w.take(first, -1)
			}
		}
	}
	w.take(pair[0], 1)
	w.take(pair[1], 1)
	return taken
}
