package propose

import (
	"cmp"
	"slices"

	"github.com/lode/lode/internal/pareto"
)

// reference returns the point from which hypervolume counts, and each objective's scale.
//
// Unless it is given, it lies some way below the front: far while that has few points, so that its ends
// are found, and a tenth of its span in the end. A front too narrow for that takes its span from all the results.
func (b *surrogate) reference() (reference, spans []float64) {
	const leastRoom, youngRoom = 0.1, 3 // in spans
	front := pick(b.merits, b.front())
	room := max(leastRoom, youngRoom/float64(len(front)+2))
	front = worthwhile(front)
	for j, objective := range b.objectives() {
		ours, all := sortedColumn(front, j), sortedColumn(b.merits, j)
		top := all[len(all)-1]
		span := cmp.Or(max(ours[len(ours)-1]-ours[0], (top-all[len(all)/2])/2), top-all[0], 1)
		reference, spans = append(reference, ours[0]-room*span), append(spans, span)
		if objective.Reference != nil {
			reference[j] = *objective.Reference
		}
	}
	return reference, spans
}

// worthwhile returns the front without the points that give up much in one objective
// for next to nothing in the others, which would stretch its span (Ikeda 2001).
func worthwhile(front [][]float64) [][]float64 {
	const tradeShare = 0.1 // how much of every objective is blended into each
	blended := make([][]float64, len(front))
	for j := range front[0] {
		column := sortedColumn(front, j)
		for i, point := range front {
			blended[i] = append(blended[i], (point[j]-column[0])/cmp.Or(column[len(column)-1]-column[0], 1))
		}
	}
	for _, point := range blended {
		total := 0.0
		for _, v := range point {
			total += v
		}
		for j := range point {
			point[j] += tradeShare * total
		}
	}
	return pick(front, pareto.Front(blended))
}

func sortedColumn(points [][]float64, j int) []float64 {
	values := make([]float64, len(points))
	for i, point := range points {
		values[i] = point[j]
	}
	slices.Sort(values)
	return values
}
