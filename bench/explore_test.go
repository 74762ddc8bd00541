package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lode/lode"
)

// surface is a function on the unit cube, to be learned from so many trials.
type surface struct {
	name               string
	parameters, trials int
	noise              float64
	at                 func(x []float64) float64
}

var surfaces = []surface{
	{"even/waves", 2, 40, 0, func(x []float64) float64 { return math.Sin(7*x[0]) * math.Cos(6*x[1]) }},
	{"even/noisy-waves", 2, 40, 0.1, func(x []float64) float64 { return math.Sin(7*x[0]) * math.Cos(6*x[1]) }},
	{"even/friedman", 6, 60, 0, func(x []float64) float64 {
		return 10*math.Sin(math.Pi*x[0]*x[1]) + 20*(x[2]-0.5)*(x[2]-0.5) + 10*x[3] + 5*x[4]
	}},
	{"even/noisy-quadratic", 5, 40, 0.1, func(x []float64) float64 { return x[0] + 2*x[1]*x[2] - 3*(x[3]-0.4)*(x[3]-0.4) + x[4]*x[0] }},
	{"uneven/gramacy-lee", 2, 40, 0, func(x []float64) float64 {
		a, b := 8*x[0]-2, 8*x[1]-2
		return a * math.Exp(-a*a-b*b)
	}},
	{"uneven/cliff", 2, 40, 0, func(x []float64) float64 { return math.Tanh(15 * (x[0] + 0.6*x[1] - 0.5)) }},
	{"uneven/peak", 3, 60, 0.01, func(x []float64) float64 {
		a, b, c := x[0]-0.7, x[1]-0.3, x[2]-0.6
		return x[0]/2 + 2*math.Exp(-15*(a*a+b*b+c*c))
	}},
}

// errorAfter returns the root mean square error of the predictions, after trials in batches of 4 that the policy chose.
func (s surface) errorAfter(b *testing.B, policy string, seed int) float64 {
	const batch, checked = 4, 500
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	var space lode.Space
	for k := range s.parameters {
		space = append(space, lode.Real(fmt.Sprint("x", k), 0, 1))
	}
	truth := func(params lode.Params) float64 {
		var x []float64
		for _, p := range space {
			x = append(x, params[p.Name].Float())
		}
		return s.at(x)
	}
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	optimizer, err := lode.New(space, lode.Options{Seed: int64(seed), Objectives: []lode.Objective{{Name: "value", Maximize: true, Explore: true}}, Policy: lode.Policy{Name: policy}})
	check(err)
	for range s.trials / batch {
		trials, err := optimizer.AskBatch(b.Context(), batch)
		check(err)
		for _, trial := range trials {
			check(optimizer.Tell(trial.Number, truth(trial.Params)+s.noise*rng.NormFloat64()))
		}
	}
	points := make([]lode.Params, checked)
	for i := range points {
		points[i] = lode.Params{}
		for _, p := range space {
			points[i][p.Name] = lode.Number(rng.Float64())
		}
	}
	predictions, err := optimizer.Predict(b.Context(), points...)
	check(err)
	squares := 0.0
	for _, p := range predictions {
		squares += math.Pow(p.Predicted["value"].Mean-truth(p.Params), 2)
	}
	return math.Sqrt(squares / checked)
}

// BenchmarkExplore reports the error of the model after exploring, over that after a Sobol design of the same
// size: the geometric mean over seeds, one a round. So give it a count, such as -benchtime 10x.
func BenchmarkExplore(b *testing.B) {
	for _, s := range surfaces {
		b.Run(s.name, func(b *testing.B) {
			logs := 0.0
			for seed := 0; b.Loop(); seed++ {
				logs += math.Log(s.errorAfter(b, "auto", seed) / s.errorAfter(b, "sobol", seed))
			}
			b.ReportMetric(math.Exp(logs/float64(b.N)), "of-sobol")
		})
	}
}
