package policy

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
	"github.com/lode/lode/internal/space"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 7)) }

// slope is the Field level (1 + rise x₀).
type slope struct{ level, rise float64 }

func (s slope) At(x []float64) float64 { return s.level * (1 + s.rise*x[0]) }

func (s slope) AddSlope(gradient, _ []float64, weight float64) {
	gradient[0] += weight * s.level * s.rise
}

func matern(lengths ...float64) *gp.Stationary {
	return gp.NewStationary(gp.Matern52, 1, lengths, make([]bool, len(lengths)))
}

// beliefOf conditions on results at the points, all of which count as visited.
func beliefOf(t *testing.T, prior gp.Prior, s space.Space, x gp.Points, y []float64) Belief {
	t.Helper()
	domain := search.NewDomain(s, nil, nil, search.MostListed)
	b, noise := Belief{Domain: &domain, Rand: seeded(1), Cores: 1, Members: 1}, make([]float64, len(y))
	for i, point := range x.List {
		noise[i], b.Visited = prior.Noise.At(point), append(b.Visited, i)
	}
	// Results of -1 and 1 make a warp that changes nothing.
	model, err := gp.Unfitted(gp.Data{X: [][]float64{{0}, {1}}, Y: []float64{-1, 1}, Categorical: []bool{false}}, gp.Config{Families: gp.DefaultFamilies()})
	if err != nil {
		t.Fatal(err)
	}
	if b.Posterior, err = prior.Condition(x, y, noise); err != nil {
		t.Fatal(err)
	}
	b.Warp = &model.Warp
	_, leader := b.bestMean()
	domain.Around = x.List[leader : leader+1]
	return b
}

// onLine is a belief with two rival hills. A step of 0 makes the line continuous.
func onLine(t *testing.T, noiseDeviation, step float64) Belief {
	t.Helper()
	prior := gp.Prior{Kernel: matern(0.2), Mean: gp.Constant(0), Noise: gp.Constant(noiseDeviation * noiseDeviation)}
	x := gp.NewPoints([][]float64{{0.05}, {0.25}, {0.45}, {0.8}, {0.95}})
	return beliefOf(t, prior, space.Space{space.Range(0, 1, step, false)}, x, []float64{-0.4, 0.8, -0.6, 0.7, -0.2})
}

var probes = [][]float64{{0.15}, {0.3}, {0.6}, {0.7}, {0.85}}

func scorerOf(t *testing.T, p Policy, b Belief) search.Scorer {
	t.Helper()
	score, err := p.Build(t.Context(), b)
	if err != nil {
		t.Fatal(err)
	}
	return score()
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.8g, want %.8g within %.2g", what, got, want, tolerance)
	}
}

// expect integrates f over a standard normal by the midpoint acquisition.
func expect(steps int, f func(z float64) float64) (mean float64) {
	const reach = 8
	width := 2 * reach / float64(steps)
	for i := range steps {
		z := (float64(i)+0.5)*width - reach
		mean += width * distuv.UnitNormal.Prob(z) * f(z)
	}
	return mean
}

// dense is a normal belief about some points, worked out with gonum and none of the engine's algebra.
type dense struct {
	mean       []float64
	covariance *mat.SymDense
}

// denseAt returns the posterior at the observed points and then at the others.
func denseAt(b Belief, others ...[]float64) dense {
	points := gp.NewPoints(append(b.X.List[:len(b.Y):len(b.Y)], others...))
	d := dense{covariance: mat.NewSymDense(len(points.List), nil)}
	row := make([]float64, len(points.List))
	for i, x := range points.List {
		d.mean = append(d.mean, b.Mean.At(x))
		b.Kernel.Row(row, x, &points, new(gp.Scratch))
		for j, k := range row {
			d.covariance.SetSym(i, j, k)
		}
	}
	for i, y := range b.Y {
		d = d.given(i, y, b.N[i])
	}
	return d
}

// given returns the belief after the result y at point i.
func (d dense) given(i int, y, noise float64) dense {
	column, spread := mat.Col(nil, i, d.covariance), d.covariance.At(i, i)+noise
	after := dense{d.meansAfter(i, (y-d.mean[i])/math.Sqrt(spread), noise), mat.NewSymDense(len(column), nil)}
	after.covariance.SymRankOne(d.covariance, -1/spread, mat.NewVecDense(len(column), column))
	return after
}

// meansAfter returns the means after a result at point i that is z deviations above what was expected.
func (d dense) meansAfter(i int, z, noise float64) []float64 {
	means := make([]float64, len(d.mean))
	for j := range means {
		means[j] = d.mean[j] + z*d.covariance.At(i, j)/math.Sqrt(d.covariance.At(i, i)+noise)
	}
	return means
}

// draws calls visit with that many joint draws, in a slice that it reuses.
func (d dense) draws(t *testing.T, count int, visit func(f []float64)) {
	t.Helper()
	n, rng := len(d.mean), seeded(2)
	var eigen mat.EigenSym
	if !eigen.Factorize(d.covariance, true) {
		t.Fatal("the covariance has no eigenvectors")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	values, z, f := eigen.Values(nil), mat.NewVecDense(n, nil), mat.NewVecDense(n, nil)
	for range count {
		for i, value := range values {
			z.SetVec(i, math.Sqrt(max(value, 0))*rng.NormFloat64())
		}
		f.MulVec(&vectors, z)
		f.AddVec(f, mat.NewVecDense(n, d.mean))
		visit(f.RawVector().Data)
	}
}

func grid(count int) [][]float64 {
	return space.Space{space.Range(0, float64(count-1), 1, false)}.List()
}
