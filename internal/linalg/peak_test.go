//go:build (amd64 || arm64) && !purego

package linalg

import (
	"fmt"
	"testing"
)

// BenchmarkShareOfPeak sets the product beside a loop of nothing but fused multiply-adds.
func BenchmarkShareOfPeak(b *testing.B) {
	defer func() { active = bestPath() }()
	for _, active = range vectorPaths() {
		b.Run(Path()+"/kernel", func(b *testing.B) {
			s, rows, cols := newSource(), tileRows(), panelWidth()
			w := borrowWorkspace(productDepth * cols)
			defer w.release()
			copy(w.data, s.vector(len(w.data)))
			t := tile{
				rows: rows, cols: cols, depth: productDepth,
				a: s.vector(rows * productDepth), aRow: productDepth, aStep: 1,
				b: w.data, bStep: cols,
				c: s.vector(rows * cols), cStride: cols, alpha: 1,
			}
			reportShare(b, 2*rows*cols*productDepth, func() { multiplyTile(&t) })
		})
		for _, n := range []int{96, 200, 500, 1000} {
			b.Run(fmt.Sprintf("%s/MulAdd/n=%d", Path(), n), func(b *testing.B) {
				s := newSource()
				square := func() Matrix { return Matrix{n, n, n, s.vector(n * n)} }
				c, x, y := square(), square(), square()
				reportShare(b, 2*n*n*n, func() { MulAdd(c, 1, x, y) })
			})
		}
	}
}

func reportShare(b *testing.B, flops int, call func()) {
	const rounds = 10000
	ours, loop := newStopwatch(call), newStopwatch(func() { peak(rounds) })
	for b.Loop() {
		ours.lap()
		loop.lap()
	}
	speed := float64(flops) / ours.nanoseconds()
	peakSpeed := float64(2*rounds*tileRows()*panelWidth()) / loop.nanoseconds()
	b.ReportMetric(ours.nanoseconds(), "ns/op")
	b.ReportMetric(speed, "GFLOP/s")
	b.ReportMetric(peakSpeed, "peak-GFLOP/s")
	b.ReportMetric(100*speed/peakSpeed, "%-of-peak")
}
