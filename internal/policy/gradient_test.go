package policy

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
	"github.com/lode/lode/internal/space"
)

// inSquare returns beliefs on the unit square under each kind of kernel and noise.
func inSquare(t *testing.T) map[string]Belief {
	t.Helper()
	square, rng := space.Space{space.Range(0, 1, 0, false), space.Range(0, 1, 0, false)}, seeded(3)
	points, y, latent := square.NewPoints(9), make([]float64, 9), make([]float64, 9)
	for i, x := range points {
		x[0], x[1], latent[i] = rng.Float64(), rng.Float64(), 0.2*rng.NormFloat64()
		y[i] = math.Sin(5*x[0]) * math.Cos(4*x[1])
	}
	x, kernel, zero := gp.NewPoints(points), matern(0.3, 0.4), gp.Constant(0)
	moved := x
	moved.Latent = latent
	return map[string]Belief{
		"exact":    beliefOf(t, gp.Prior{Kernel: kernel, Mean: zero, Noise: zero}, square, x, y),
		"varying":  beliefOf(t, gp.Prior{Kernel: kernel, Mean: slope{0.2, -2}, Noise: slope{0.05, 4}}, square, x, y),
		"additive": beliefOf(t, gp.Prior{Kernel: &gp.Additive{Joint: kernel, Signal: 0.7, Ratio: 0.8}, Mean: zero, Noise: gp.Constant(0.02)}, square, x, y),
		"latent":   beliefOf(t, gp.Prior{Kernel: &gp.Latent{Trend: kernel, Spread: 0.2}, Mean: zero, Noise: gp.Constant(0.02)}, square, moved, y),
	}
}

// gradientErrors returns the relative distance from central differences at some points, the least first.
func gradientErrors(t *testing.T, scorer search.Scorer, step float64) (errs []float64) {
	t.Helper()
	rng := seeded(4)
	for range 8 {
		x, got := []float64{0.02 + 0.96*rng.Float64(), 0.02 + 0.96*rng.Float64()}, []float64{math.NaN(), math.NaN()}
		near(t, "the score beside its gradient", scorer.At(x, got), scorer.At(x, nil), 1e-12)
		want := fd.Gradient(nil, func(x []float64) float64 { return scorer.At(x, nil) }, x, &fd.Settings{Formula: fd.Central, Step: step})
		errs = append(errs, floats.Distance(got, want, 2)/(1+floats.Norm(want, 2)))
	}
	slices.Sort(errs)
	return errs
}

func checkGradient(t *testing.T, scorer search.Scorer, step, tolerance float64) {
	t.Helper()
	near(t, "the gradient's worst error", slices.Max(gradientErrors(t, scorer, step)), 0, tolerance)
}

var closedForms = []Policy{
	EI(), BestObserved(), BestMean(), Augmented(), Reinterpolated(), Marginalized(),
	PI(nil), PI(new(0.2)), UCB(nil), Mean(), KGCP(), MES(), OPES(), PES(),
}

func TestGradients(t *testing.T) {
	for name, b := range inSquare(t) {
		for _, p := range closedForms {
			t.Run(p.Name+"/"+name, func(t *testing.T) { checkGradient(t, scorerOf(t, p, b), 1e-6, 1e-5) })
		}
	}
}

// On a list the inner maxima are exact. Elsewhere they are searched for, which blurs the differences.
func TestGradientsThroughInnerMaxima(t *testing.T) {
	for name, b := range inSquare(t) {
		listed, domain := b, *b.Domain
		listed.Domain, domain.Listed = &domain, b.Domain.Spread(200, seeded(5))
		for _, p := range []Policy{KG(), Lookahead()} {
			t.Run(p.Name+"/listed/"+name, func(t *testing.T) { checkGradient(t, scorerOf(t, p, listed), 1e-6, 1e-5) })
			t.Run(p.Name+"/continuous/"+name, func(t *testing.T) {
				errs := gradientErrors(t, scorerOf(t, p, b), 1e-5)
				near(t, "the gradient's median error", errs[len(errs)/2], 0, 2e-3)
				near(t, "the gradient's worst error", slices.Max(errs), 0, 0.05)
			})
		}
	}
}

func TestGradientOfTheSecondStep(t *testing.T) {
	for name, b := range inSquare(t) {
		l, x := newLookahead(b), []float64{0.4, 0.2}
		second := newSecondStep(l.means)
		second.observe(b.Probe(l.cross).At(x), 0.8)
		score := acquisitionScore(b.Posterior, b.CrossCovariancesAt([][]float64{x}, l.leaders), func() acquisition { return second.acquisition })
		t.Run(name, func(t *testing.T) { checkGradient(t, score(), 1e-6, 1e-5) })
	}
}

func TestGradientsOfDraws(t *testing.T) {
	for name, b := range inSquare(t) {
		for _, method := range []Method{Pathwise, Spectral} {
			task, err := method.drawer(b.Posterior, b.Domain)(search.Task{Rand: seeded(6)})
			if err != nil {
				t.Fatal(err)
			}
			t.Run(name+"/"+string(method), func(t *testing.T) { checkGradient(t, task.Score(), 1e-8, 1e-4) })
		}
	}
}

func TestAveragedAndWeighedScores(t *testing.T) {
	beliefs := inSquare(t)
	first, second, x := beliefs["varying"], beliefs["additive"], []float64{0.3, 0.1}
	chance := LogChanceAbove(second.Posterior, 0, 2)
	p := math.Exp(chance().At(x, nil))
	for kind, scores := range map[Kind][]search.Score{
		LogGain: {first.exactEI(), second.exactEI()},
		Level:   {bound(first.Posterior, 0), bound(second.Posterior, 1)},
		Plain:   {bound(first.Posterior, -1), bound(second.Posterior, 0)},
	} {
		score := kind.Weigh(kind.Average(scores, []float64{0.25, 0.75}), chance)()
		checkGradient(t, score, 1e-6, 1e-5)
		a, b := scores[0]().At(x, nil), scores[1]().At(x, nil)
		mean, block := 0.25*a+0.75*b, []float64{0}
		want := map[Kind]float64{LogGain: math.Log(p * (0.25*math.Exp(a) + 0.75*math.Exp(b))), Level: p*mean + (1-p)*failureLevel, Plain: min(p*mean, mean/p)}[kind]
		score.Block(block, [][]float64{x})
		near(t, "the weighed mean", score.At(x, nil), want, 1e-9)
		near(t, "the weighed mean in a block", block[0], want, 1e-9)
	}
}

func TestBlocksAgreeWithSinglePoints(t *testing.T) {
	for name, b := range inSquare(t) {
		points, scores := b.Domain.Spread(20, seeded(7)), make([]float64, 20)
		for _, p := range closedForms {
			scorer := scorerOf(t, p, b)
			scorer.Block(scores, points)
			for j, x := range points {
				near(t, p.Name+" under "+name, scores[j], scorer.At(x, nil), 1e-6*(1+math.Abs(scores[j])))
			}
		}
	}
}

// Far below the best, and at an exact result, a gain underflows. Its logarithm must still lead the search.
func TestScoresStayFiniteWhereNothingIsToGain(t *testing.T) {
	prior := gp.Prior{Kernel: matern(0.3), Mean: gp.Constant(0), Noise: gp.Constant(0)}
	b := beliefOf(t, prior, space.Space{space.Range(0, 1, 0, false)}, gp.NewPoints([][]float64{{0}, {0.5}, {0.5}, {1}}), []float64{-30, 30, 30, -30})
	for _, p := range append([]Policy{KG(), Lookahead()}, closedForms...) {
		scorer, gradient := scorerOf(t, p, b), []float64{0}
		for _, x := range []float64{0, 1e-6, 0.1, 0.5, 0.5 + 1e-9} {
			score := scorer.At([]float64{x}, gradient)
			if math.IsNaN(score+gradient[0]) || math.IsInf(gradient[0], 0) || math.IsInf(score, 1) || x == 0.1 && math.IsInf(score, -1) {
				t.Errorf("%s at %v is %v with gradient %v", p.Name, x, score, gradient)
			}
		}
	}
}
