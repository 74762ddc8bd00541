package gp

import (
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
)

func TestEvidenceGradient(t *testing.T) {
	for name, v := range variants() {
		t.Run(name, func(t *testing.T) {
			e, theta := v.somewhere()
			gradient := make([]float64, len(theta))
			e.logDensity(theta, gradient)
			for j, prior := range e.priors {
				if prior.free() {
					want := slopeByDifferences(func(theta []float64) float64 { return e.logDensity(theta, nil) }, theta, j)
					assertNear(t, "a slope", gradient[j], want, 1e-5)
				}
			}
		})
	}
}

// The fit builds its matrix one way and the posterior another, so this also checks that they agree.
func TestEvidenceIsTheNormalDensity(t *testing.T) {
	for name, v := range variants() {
		if v.form.warped {
			continue
		}
		t.Run(name, func(t *testing.T) {
			e, theta := v.somewhere()
			post, n := e.posterior(theta), len(e.z)
			means := make([]float64, n)
			for i, x := range post.X.List {
				means[i] = post.Mean.At(x)
			}
			normal, _ := distmv.NewNormal(means, mat.NewSymDense(n, noisyCovariance(post).RawMatrix().Data), nil)
			const logRootTwoPi = 0.9189385332046727
			want := normal.LogProb(e.z) + float64(n)*logRootTwoPi + logPrior(e.priors, theta, nil)
			if e.meanPrior.free() {
				ofMean, _ := e.meanPrior.at(means[0])
				want += ofMean
			}
			assertNear(t, "the log density", e.logDensity(theta, nil), want, 1e-8)
		})
	}
}
