package gp

import (
	"math"
	"math/rand/v2"

	"github.com/lode/lode/internal/encode"
	"github.com/lode/lode/internal/linalg"
)

// drawJitter, as a share of the prior variance, is the independent noise in a joint draw.
// It outweighs the rounding error of a posterior covariance, which is a difference.
const drawJitter = 1e-9

// Covariance returns the posterior mean and covariance at the points, of which there is at least one.
func (p *Posterior) Covariance(points [][]float64) (means []float64, covariance linalg.Matrix) {
	var scratch Scratch
	points = encode.All(p.Encoder, points)
	count, at := len(points), NewPoints(points)
	means, covariance = make([]float64, count), linalg.NewMatrix(count, count)
	cross := linalg.NewMatrix(count, len(p.Y))
	for g, x := range points {
		p.Kernel.Row(cross.Row(g), x, &p.X, &scratch)
		p.Kernel.Row(covariance.Row(g), x, &at, &scratch)
		covariance.Set(g, g, p.Kernel.Variance(x))
		means[g] = p.Mean.At(x) + linalg.Dot(cross.Row(g), p.Alpha)
	}
	solved := transposed(cross)
	linalg.SolveLower(p.L, solved)
	linalg.MulAdd(covariance, -1, transposed(solved), solved)
	return means, covariance
}

func transposed(m linalg.Matrix) linalg.Matrix {
	t := linalg.NewMatrix(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			t.Data[j*t.Stride+i] = v
		}
	}
	return t
}

// Root returns the lower Cholesky factor of a covariance, with zeros above it. It adds
// jitter to the diagonal, and ten times more for as long as the factorisation fails.
func Root(covariance linalg.Matrix, jitter float64) (linalg.Matrix, error) {
	const mostTries = 9 // by then the jitter is a tenth of the variance
	for range mostTries {
		root := covariance.Clone()
		for i := range root.Rows {
			root.Row(i)[i] += jitter
		}
		if linalg.Cholesky(root) {
			for i := range root.Rows {
				clear(root.Row(i)[i+1:])
			}
			return root, nil
		}
		jitter *= 10
	}
	return linalg.Matrix{}, ErrSingular
}

// Joint is the posterior at a fixed list of points. It is safe for concurrent use.
type Joint struct {
	means []float64
	root  linalg.Matrix
}

// Joint factorises the posterior at G points, of which there is at least one, in O(G³).
func (p *Posterior) Joint(points [][]float64) (*Joint, error) {
	means, covariance := p.Covariance(points)
	variance := 0.0
	for _, x := range encode.All(p.Encoder, points) {
		variance += p.Kernel.Variance(x) / float64(len(points))
	}
	root, err := Root(covariance, jitterOf(variance, drawJitter))
	return &Joint{means, root}, err
}

// Draw returns the function's value at each point in one draw, μ + chol(C) Z.
func (j *Joint) Draw(rng *rand.Rand) []float64 {
	values := make([]float64, len(j.means))
	linalg.MulVec(values, j.root, normals(len(values), rng))
	linalg.Axpy(values, 1, j.means)
	return values
}

func normals(count int, rng *rand.Rand) []float64 {
	z := make([]float64, count)
	for i := range z {
		z[i] = rng.NormFloat64()
	}
	return z
}

// OnDemand is one draw whose values are decided as they are asked for, each given the
// data and the values before it. It grows the factor of a [Joint] by a row at a time.
type OnDemand struct {
	post    *Posterior
	rng     *rand.Rand
	drawn   Points
	solved  linalg.Matrix // L⁻¹kx for each point drawn
	root    linalg.Matrix
	normals []float64
	scratch Scratch
}

// OnDemand starts a draw of at most that many values. Past them it gives their conditional mean.
func (p *Posterior) OnDemand(most int, rng *rand.Rand) *OnDemand {
	return &OnDemand{post: p, rng: rng, solved: linalg.NewMatrix(most+1, len(p.Y)), root: linalg.NewMatrix(most+1, most+1)}
}

// At draws the value at x, which it keeps. The t-th costs O((n+t)²).
func (d *OnDemand) At(x []float64) float64 {
	post, t := d.post, len(d.normals)
	x = new(encode.Buffer).Of(post.Encoder, x)
	solved, row := d.solved.Row(t), d.root.Row(t)[:t]
	post.Kernel.Row(solved, x, &post.X, &d.scratch)
	mean := post.Mean.At(x) + linalg.Dot(solved, post.Alpha)
	linalg.SolveLowerVec(post.L, solved)
	if t > 0 {
		explained := make([]float64, t)
		linalg.MulVec(explained, d.solved.View(0, 0, t, len(solved)), solved)
		post.Kernel.Row(row, x, &d.drawn, &d.scratch)
		linalg.Axpy(row, -1, explained)
		linalg.SolveLowerVec(d.root.View(0, 0, t, t), row)
		mean += linalg.Dot(row, d.normals)
	}
	prior := post.Kernel.Variance(x)
	variance := prior - linalg.Dot(solved, solved) - linalg.Dot(row, row)
	if !(variance > 0) || t+1 == d.root.Rows {
		return mean
	}
	deviation, z := math.Sqrt(variance+jitterOf(prior, drawJitter)), d.rng.NormFloat64()
	d.root.Set(t, t, deviation)
	d.normals = append(d.normals, z)
	d.drawn.Reset(append(d.drawn.List, x))
	return mean + deviation*z
}
