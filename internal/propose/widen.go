package propose

import (
	"cmp"
	"context"
	"slices"
)

// widened returns the incumbents of a local model together with the recommendable trials that it does not hold, since
// a front may have any number of members. The result is for recommending: its indexes are not those of the models.
func (p *Proposer) widened(ctx context.Context, b *surrogate) (*surrogate, error) {
	rest := slices.DeleteFunc(upTo(len(p.Complete.Y)), func(i int) bool {
		_, held := slices.BinarySearch(b.held, i)
		return held || !p.eligible(i)
	})
	points, merits, chances := pick(p.Complete.X, rest), make([][]float64, len(rest)), slices.Repeat([]float64{1}, len(rest))
	for o := range b.outcomes {
		m := &b.outcomes[o]
		_, data := p.outcome(o)
		readings := averageReadings(data.Pick(rest))
		if m.weigh(chances, points, readings); !m.Objective {
			continue
		}
		for g, value := range m.believedBeside(ctx, points, readings) {
			merits[g] = append(merits[g], m.merit(value))
		}
	}
	wide, n := *b, len(b.held)
	wide.held, wide.points = slices.Concat(b.held, rest), slices.Concat(b.points[:n], points, b.points[n:])
	wide.merits, wide.chances = slices.Concat(b.merits[:n], merits, b.merits[n:]), slices.Concat(b.chances[:n], chances, b.chances[n:])
	wide.contenders = nil
	for _, i := range b.contenders {
		switch {
		case i >= n:
			wide.contenders = append(wide.contenders, i+len(rest))
		case p.recommendable(b.held[i]):
			wide.contenders = append(wide.contenders, i)
		}
	}
	for g, chance := range chances {
		if chance >= probable {
			wide.contenders = append(wide.contenders, n+g)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(wide.contenders, func(i, j int) int { return cmp.Compare(wide.merits[j][0], wide.merits[i][0]) })
	return &wide, nil
}

// believedBeside is [modelled.believed] for readings that the model does not hold. Each moves the belief at its point by the share σ²/(σ² + λ).
func (m *modelled) believedBeside(ctx context.Context, points [][]float64, readings []float64) []float64 {
	if m.exact() || m.ByReadings {
		return readings
	}
	warp, detail, values := &m.model.Warp, m.realShare(), slices.Clone(readings)
	for from := 0; from < len(points) && ctx.Err() == nil; from += predictedAtOnce {
		for j, at := range m.model.AtEach(points[from:min(from+predictedAtOnce, len(points))]) {
			if warp.Binary() { // One pass or fail says little beside the hundreds that the model holds.
				values[from+j] = warp.Invert(at.Mean)
				continue
			}
			share := (at.Variance + detail*at.Noise) / (at.Variance + at.Noise)
			values[from+j] = warp.Invert(at.Mean + share*(warp.Apply(readings[from+j])-at.Mean))
		}
	}
	return values
}
