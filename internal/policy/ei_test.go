package policy

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lode/lode/internal/gp"
)

func TestEnvelopeFixtures(t *testing.T) {
	e := newEnvelope(4)
	e.a, e.b = []float64{0, 0.5, -1, 0.2}, []float64{-0.5, 0.1, 1, 0.3}
	near(t, "S", math.Exp(e.logSurplus(false)), 0.086206755995557, 1e-14)
	e.a, e.b = []float64{0, -40, -41}, []float64{0, 1, -1}
	near(t, "log S in the tail", e.logSurplus(false), -808.29856835662, 1e-9)
	if e.a, e.b = []float64{1, 0}, []float64{2, 2}; !math.IsInf(e.logSurplus(true), -1) {
		t.Error("parallel lines have a surplus")
	}
}

func TestEnvelopeAgainstQuadrature(t *testing.T) {
	rng := seeded(1)
	for range 200 {
		e := newEnvelope(1 + rng.IntN(12))
		for i := range e.a { // coarse values, so that many tie
			e.a[i], e.b[i] = float64(rng.IntN(5))/2, float64(rng.IntN(7)-3)/2
		}
		want := expect(4000, func(z float64) float64 {
			highest := math.Inf(-1)
			for i, a := range e.a {
				highest = max(highest, a+e.b[i]*z)
			}
			return highest - slices.Max(e.a)
		})
		near(t, "S", math.Exp(e.logSurplus(false)), want, 1e-5)
	}
}

func TestOneStepPoliciesAgainstTheirDefinitions(t *testing.T) {
	for _, deviation := range []float64{0, 0.4} {
		b, noise := onLine(t, deviation, 0), deviation*deviation
		for _, x := range probes {
			d, own := denseAt(b, x), len(b.Y)
			best, sd := slices.Max(d.mean[:own]), math.Sqrt(d.covariance.At(own, own))
			after := func(z float64) float64 { return slices.Max(d.meansAfter(own, z, noise)) }
			improvement := func(on float64) float64 {
				return expect(4000, func(z float64) float64 { return max(d.mean[own]+sd*z-on, 0) })
			}
			check := func(p Policy, want, tolerance float64) {
				t.Helper()
				near(t, p.Name, p.Kind.Report(scorerOf(t, p, b).At(x, nil), b.Warp), want, tolerance)
			}
			check(EI(), expect(4000, after)-best, 1e-5)
			check(KGCP(), expect(4000, after)-slices.Max(d.mean), 1e-5)
			check(BestObserved(), improvement(slices.Max(b.Y)), 1e-5)
			check(BestMean(), improvement(best), 1e-5)
			check(Augmented(), improvement(best)*(1-deviation/math.Hypot(sd, deviation)), 1e-5)
			check(Mean(), d.mean[own], 1e-8)
			check(UCB(new(1.5)), distuv.Normal{Mu: d.mean[own], Sigma: sd}.Quantile(distuv.UnitNormal.CDF(1.5)), 1e-8)
			check(PI(new(0.1)), expect(20000, func(z float64) float64 { return max(math.Copysign(1, after(z)-best-0.1), 0) }), 5e-4)
		}
	}
}

func TestAugmentedImprovesOnTheSafestPoint(t *testing.T) {
	b := onLine(t, 0.1, 0)
	var err error
	if b.Posterior, err = b.Condition(b.X, []float64{-0.4, 3.4, -0.6, 0.7, -0.2}, []float64{0.01, 1, 0.01, 0.01, 0.01}); err != nil {
		t.Fatal(err)
	}
	x := []float64{0.6}
	d := denseAt(b, x)
	if d.mean[1] < d.mean[3] {
		t.Fatal("the doubtful point should have the best mean")
	}
	sd := math.Sqrt(d.covariance.At(5, 5))
	want := expect(4000, func(z float64) float64 { return max(d.mean[5]+sd*z-d.mean[3], 0) }) * (1 - 0.1/math.Hypot(sd, 0.1))
	near(t, "the score", math.Exp(scorerOf(t, Augmented(), b).At(x, nil)), want, 1e-5)
}

func TestPIWithoutMarginOrNoiseIsTheClosedForm(t *testing.T) {
	b := onLine(t, 0, 0)
	for _, x := range probes {
		at := b.Probe(gp.CrossCovariances{}).At(x)
		near(t, "PI", math.Exp(scorerOf(t, PI(new(0.0)), b).At(x, nil)), distuv.UnitNormal.CDF((at.Mean-0.8)/math.Sqrt(at.Variance)), 1e-5)
	}
}

func TestReinterpolated(t *testing.T) {
	b := onLine(t, 0.4, 0)
	scorer := scorerOf(t, Reinterpolated(), b)
	for _, x := range b.X.List {
		near(t, "the score at an observed point", math.Exp(scorer.At(x, nil)), 0, 1e-5)
	}
	for _, x := range probes {
		d := denseAt(b, x)
		for i := range b.Y {
			d = d.given(i, d.mean[i], 0)
		}
		want := expect(4000, func(z float64) float64 { return max(d.meansAfter(5, z, 0)[5]-slices.Max(d.mean[:5]), 0) })
		near(t, "the score", math.Exp(scorer.At(x, nil)), want, 1e-5)
	}
}

func TestMarginalizedAgainstMonteCarlo(t *testing.T) {
	const draws = 100_000
	for _, deviation := range []float64{0, 0.4} {
		b, want := onLine(t, deviation, 0), make([]float64, len(probes))
		denseAt(b, probes...).draws(t, draws, func(f []float64) {
			for j := range want {
				want[j] += max(f[len(b.Y)+j]-slices.Max(f[:len(b.Y)]), 0) / draws
			}
		})
		scorer := scorerOf(t, Marginalized(), b)
		for j, x := range probes {
			near(t, "the score", math.Exp(scorer.At(x, nil)), want[j], 0.04*slices.Max(want))
		}
	}
}

func TestKappaGrowsWithinItsLimits(t *testing.T) {
	line, listed := onLine(t, 0, 0).Domain, onLine(t, 0, 0.05).Domain
	near(t, "the first kappa", scheduledKappa(line, 1), 1, 0)
	near(t, "kappa on a line", scheduledKappa(line, 1000), math.Sqrt(0.2*math.Log(2000)), 1e-12)
	near(t, "kappa on 21 points", scheduledKappa(listed, 10), math.Sqrt(2*math.Log(21*100*math.Pi*math.Pi/0.6)/5), 1e-12)
	near(t, "the last kappa", scheduledKappa(listed, 1e6), 3, 0)
}
