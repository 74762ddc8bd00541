package gp

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func covarianceRow(kernel Kernel, x []float64, points *Points) []float64 {
	row := make([]float64, len(points.List))
	kernel.Row(row, x, points, new(Scratch))
	return row
}

func noisyCovariance(post *Posterior) *mat.Dense {
	a := mat.NewDense(len(post.Y), len(post.Y), nil)
	for i, x := range post.X.List {
		a.SetRow(i, covarianceRow(post.KernelFrom(i), x, &post.X))
		a.Set(i, i, a.At(i, i)+post.N[i])
	}
	return a
}

// byGonum returns μ(x) and C(u, x) by a general solver.
func byGonum(t *testing.T, post *Posterior, u, x []float64) (mean, covariance float64) {
	t.Helper()
	n, alone := len(post.Y), NewPoints([][]float64{u})
	var weights mat.VecDense
	if err := weights.SolveVec(noisyCovariance(post), mat.NewVecDense(n, covarianceRow(post.Kernel, x, &post.X))); err != nil {
		t.Fatal(err)
	}
	mean, covariance = post.Mean.At(x), covarianceRow(post.Kernel, x, &alone)[0]
	for i, ku := range covarianceRow(post.Kernel, u, &post.X) {
		mean += weights.AtVec(i) * (post.Y[i] - post.Mean.At(post.X.List[i]))
		covariance -= weights.AtVec(i) * ku
	}
	return mean, covariance
}

func eachPosterior(t *testing.T, check func(t *testing.T, post *Posterior, data Data, elsewhere [][]float64)) {
	for name, v := range variants() {
		t.Run(name, func(t *testing.T) {
			e, theta := v.somewhere()
			d := len(v.data.Categorical)
			check(t, e.posterior(theta), v.data, sampleData(9, 5, d, v.data.Categorical[d-1], 0, wavy).X)
		})
	}
}

func TestKernelsFollowTheirFormulas(t *testing.T) {
	x, other := []float64{0.2, 0}, NewPoints([][]float64{{0.9, 2}})
	r := math.Hypot(0.7/0.5, 1.0/2) // two categories are 1 apart, whatever their indexes
	for smoothness, want := range map[Smoothness]float64{
		RBF: math.Exp(-r * r / 2), Matern12: math.Exp(-r), Matern32: (1 + math.Sqrt(3)*r) * math.Exp(-math.Sqrt(3)*r),
		Matern52: (1 + math.Sqrt(5)*r + 5*r*r/3) * math.Exp(-math.Sqrt(5)*r),
	} {
		kernel := NewStationary(smoothness, 3, []float64{0.5, 2}, []bool{false, true})
		assertNear(t, "the covariance", covarianceRow(kernel, x, &other)[0], 9*want, 1e-13)
	}
	additive := &Additive{Joint: NewStationary(Matern12, 3, []float64{0.5, 2}, []bool{false, true}), Signal: 2, Ratio: 0.25}
	assertNear(t, "the additive covariance", covarianceRow(additive, x, &other)[0], 9*math.Exp(-r)+2*(math.Exp(-5.6)+math.Exp(-2)), 1e-13)
	assertNear(t, "the Wiener covariance", covarianceRow(&Wiener{Start: 1, Rate: 5}, x, &other)[0], 2, 1e-13)
}

func TestProbeAgreesWithGonum(t *testing.T) {
	eachPosterior(t, func(t *testing.T, post *Posterior, _ Data, elsewhere [][]float64) {
		probe := post.Probe(post.CrossCovariancesAt(elsewhere[:1], []int{3}))
		check := func(j int, at *Marginal) {
			x := elsewhere[j]
			mean, variance := byGonum(t, post, x, x)
			_, covariance := byGonum(t, post, elsewhere[0], x)
			assertNear(t, "the mean", at.Mean, mean, 1e-9)
			assertNear(t, "the variance", at.Variance, variance, 1e-9)
			assertNear(t, "a covariance", at.Cross[0], covariance, 1e-9)
			if _, covariance := byGonum(t, post, post.X.List[3], x); post.X.Latent == nil {
				assertNear(t, "the covariance with an observation", at.Cross[1], covariance, 1e-9)
			}
		}
		for j, x := range elsewhere {
			check(j, probe.At(x))
		}
		probe.Block(elsewhere, check)
	})
}

func TestProbeGradient(t *testing.T) {
	eachPosterior(t, func(t *testing.T, post *Posterior, data Data, elsewhere [][]float64) {
		probe, by := post.Probe(post.CrossCovariancesAt(elsewhere[:1], []int{3})), Marginal{0.7, -1.3, 2, []float64{0.4, -0.9}}
		blend := func(x []float64) float64 {
			at := probe.At(x)
			return by.Mean*at.Mean + by.Variance*at.Variance + by.Noise*at.Noise + by.Cross[0]*at.Cross[0] + by.Cross[1]*at.Cross[1]
		}
		for _, x := range elsewhere[1:] {
			gradient := make([]float64, len(x))
			blend(x)
			probe.AddGradient(gradient, &by)
			for k, categorical := range data.Categorical {
				if !categorical {
					assertNear(t, "a slope", gradient[k], slopeByDifferences(blend, x, k), 1e-5)
				}
			}
		}
	})
}

func TestExtendingIsConditioningAfresh(t *testing.T) {
	eachPosterior(t, func(t *testing.T, post *Posterior, _ Data, elsewhere [][]float64) {
		extended := post.ExtendBy(elsewhere[:3], func(i int, at Marginal) (y, noise float64) { return at.Mean + float64(i%3), 0.02 })
		points := NewPoints(slices.Concat(post.X.List, elsewhere[:3]))
		points.Latent = post.X.Latent
		afresh, err := post.Condition(points, extended.Y, extended.N)
		if err != nil {
			t.Fatal(err)
		}
		got, want := extended.Probe(CrossCovariances{}).At(elsewhere[4]), afresh.Probe(CrossCovariances{}).At(elsewhere[4])
		assertNear(t, "the mean", got.Mean, want.Mean, 1e-6)
		assertNear(t, "the variance", got.Variance, want.Variance, 1e-6)
	})
}

func TestReplicatesEqualTheirMeanWithLessNoise(t *testing.T) {
	prior := Prior{nil, NewStationary(Matern32, 1, []float64{0.4}, []bool{false}), Constant(0.2), Constant(0)}
	belief := func(x [][]float64, y, noise []float64) *Marginal {
		post, err := prior.Condition(NewPoints(x), y, noise)
		if err != nil {
			t.Fatal(err)
		}
		return post.Probe(CrossCovariances{}).At([]float64{0.5})
	}
	repeated := belief([][]float64{{0.3}, {0.3}, {0.3}}, []float64{1, 2, 6}, []float64{0.6, 0.6, 0.6})
	averaged := belief([][]float64{{0.3}}, []float64{3}, []float64{0.2})
	assertNear(t, "the mean", repeated.Mean, averaged.Mean, 1e-8)
	assertNear(t, "the variance", repeated.Variance, averaged.Variance, 1e-8)
}

func TestLatentKernelWithNoSpreadIsThePlainOne(t *testing.T) {
	data, plain := sampleData(4, 12, 2, false, 0.1, wavy), NewStationary(Matern52, 1, []float64{0.3, 0.8}, []bool{false, false})
	points := NewPoints(data.X)
	want := covarianceRow(plain, []float64{0.5, 0.5}, &points)
	points.Latent = make([]float64, len(data.Y))
	if got := covarianceRow(&Latent{Trend: plain}, []float64{0.5, 0.5}, &points); !slices.Equal(got, want) {
		t.Errorf("covariances are %v, want %v", got, want)
	}
}
