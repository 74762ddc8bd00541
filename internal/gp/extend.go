package gp

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/lode/lode/internal/encode"
	"github.com/lode/lode/internal/linalg"
)

// spareRows is a matrix whose first rows are a Cholesky factor. The first extension to claim the next rows writes there, and need not copy it.
type spareRows struct {
	linalg.Matrix
	used atomic.Int64
}

// roomFor returns a matrix that starts with L, and in which the caller owns the rows from there up to that many.
func (p *Posterior) roomFor(rows int) *spareRows {
	const share = 8 // of the rows, to spare
	if p.spare != nil && rows <= p.spare.Rows && p.spare.used.CompareAndSwap(int64(len(p.Y)), int64(rows)) {
		return p.spare
	}
	room := &spareRows{Matrix: linalg.NewMatrix(rows+rows/share, rows+rows/share)}
	room.used.Store(int64(rows))
	for i := range p.Y {
		copy(room.Row(i), p.L.Row(i)[:i+1])
	}
	return room
}

// ExtendBy returns the posterior after observing the points in turn. Measure gives the value and the noise
// variance of the i-th observation of all, from the belief at its point given those before it.
func (p *Posterior) ExtendBy(points [][]float64, measure func(i int, at Marginal) (y, noise float64)) *Posterior {
	if len(points) == 0 {
		return p
	}
	points = encode.All(p.Encoder, points)
	all := NewPoints(slices.Concat(p.X.List, points))
	next, scratch := *p, new(Scratch)
	next.Y, next.N, next.whitened, next.spare = slices.Clip(p.Y), slices.Clip(p.N), slices.Clip(p.whitened), p.roomFor(len(all.List))
	for _, x := range points {
		n := len(next.Y)
		row, prior := next.spare.Row(n)[:n], p.Kernel.Variance(x)
		p.Kernel.Row(row, x, &next.X, scratch)
		linalg.SolveLowerVec(next.L, row)
		at := Marginal{Mean: p.Mean.At(x) + linalg.Dot(row, next.whitened), Variance: max(prior-linalg.Dot(row, row), 0), Noise: p.Noise.At(x)}
		y, noise := measure(n, at)
		noise += jitterOf(prior, leastJitter+p.Jitter)
		deviation := math.Sqrt(at.Variance + noise)
		next.spare.Set(n, n, deviation)
		next.L, next.X = next.spare.View(0, 0, n+1, n+1), Points{List: all.List[:n+1], Columns: all.earlier(n + 1), Latent: p.X.Latent}
		next.Y, next.N, next.whitened = append(next.Y, y), append(next.N, noise), append(next.whitened, (y-at.Mean)/deviation)
	}
	next.Alpha = slices.Clone(next.whitened)
	linalg.SolveLowerTVec(next.L, next.Alpha)
	return &next
}
