package gp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
)

// sampleData has n results of f, with that much noise, at random points whose last coordinate is a category if mixed.
func sampleData(seed uint64, n, d int, mixed bool, noise float64, f func(x []float64) float64) Data {
	rng := rand.New(rand.NewPCG(seed, 0))
	data := Data{Categorical: make([]bool, d)}
	data.Categorical[d-1] = mixed
	for range n {
		x := make([]float64, d)
		for k := range x {
			if x[k] = rng.Float64(); data.Categorical[k] {
				x[k] = float64(rng.IntN(3))
			}
		}
		data.X, data.Y = append(data.X, x), append(data.Y, f(x)+noise*rng.NormFloat64())
	}
	return data
}

func wavy(x []float64) float64 { return math.Sin(5*x[0]) + x[0]*x[len(x)-1] }

func exactly(value float64) *Hyperprior { return &Hyperprior{Low: value, High: value} }

func matern52() []Family { return []Family{Matern52.Family()} }

func mustFit(t *testing.T, data Data, config Config) *Model {
	t.Helper()
	model, err := Fit(t.Context(), data, config, 2)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func assertNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*max(1, math.Abs(want))) {
		t.Errorf("%s is %.12g, want %.12g", what, got, want)
	}
}

// slopeByDifferences returns the derivative of f in coordinate k at x.
func slopeByDifferences(f func(x []float64) float64, x []float64, k int) float64 {
	moved := slices.Clone(x)
	return fd.Derivative(func(v float64) float64 {
		moved[k] = v
		return f(moved)
	}, x[k], &fd.Settings{Formula: fd.Central, Step: 1e-5})
}

// variant is one kind of model, with data that suits it.
type variant struct {
	data   Data
	config Config
	form   form
}

func variants() map[string]variant {
	mixed, line := sampleData(1, 19, 3, true, 0.1, wavy), sampleData(2, 11, 1, false, 0.1, wavy)
	stated := mixed
	stated.Noise = slices.Repeat([]float64{math.NaN()}, len(mixed.Y))
	stated.Noise[2], stated.Noise[7] = 0.3, 0.05
	plain := form{Family: Matern52.Family()}
	own := func(a, b []float64) float64 { return 1 + a[0]*b[0] + math.Exp(-4*(a[1]-b[1])*(a[1]-b[1])) }
	gentle := func(value float64) float64 { return -value * value / 3 }
	return map[string]variant{
		"matern12":      {mixed, Config{}, form{Family: Matern12.Family()}},
		"matern32":      {mixed, Config{}, form{Family: Matern32.Family()}},
		"matern52":      {mixed, Config{}, plain},
		"rbf":           {mixed, Config{}, form{Family: RBF.Family()}},
		"additive":      {mixed, Config{}, form{Family: AdditiveFamily(Matern52)}},
		"wiener":        {line, Config{}, form{Family: WienerFamily()}},
		"own kernel":    {mixed, Config{}, form{Family: OwnFamily(own)}},
		"latent":        {mixed, Config{}, form{Family: plain.Family, latent: true}},
		"warped":        {mixed, Config{Warp: true}, form{Family: plain.Family, warped: true}},
		"varying noise": {mixed, Config{VaryingNoise: true}, plain},
		"stated noise":  {stated, Config{}, plain},
		"own functions": {mixed, Config{
			MeanAt: func(x []float64) float64 { return x[0] * x[1] }, NoiseAt: func(x []float64) float64 { return 0.1 + x[1]*x[1] },
		}, plain},
		"own priors": {mixed, Config{
			Mean: &Hyperprior{-3, 3, gentle}, Signal: &Hyperprior{0.1, 9, gentle}, Noise: &Hyperprior{Low: 0.01, High: 2},
			Lengthscales: []*Hyperprior{{0.05, 5, gentle}, nil, nil},
		}, plain},
	}
}

// somewhere returns the variant's evidence, and hyperparameters off the priors' centres.
func (v variant) somewhere() (*evidence, []float64) {
	task, rng := newTask(v.data, v.config), rand.New(rand.NewPCG(3, 0))
	e, start := task.evidence(v.form), task.start(v.form, 0.3)
	theta := start.theta()
	for j, prior := range e.priors {
		theta[j] = prior.clamp(theta[j] + 0.3*rng.NormFloat64())
	}
	return e, theta
}
