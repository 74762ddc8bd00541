package gp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The reference is rejection sampling: draws of the process given the plain readings, kept if they respect the limits.
func TestCensoredPosteriorAgreesWithRejectionSampling(t *testing.T) {
	fixed := func(value float64) *Hyperprior { return &Hyperprior{Low: value, High: value} }
	config := Config{Families: DefaultFamilies()[:1], Mean: fixed(0), Signal: fixed(1), Noise: fixed(0.1), Lengthscales: []*Hyperprior{fixed(0.3)}}
	data := Data{
		X: [][]float64{{0.3}, {0.4}, {0.6}, {0.7}, {0}, {0.95}}, Y: []float64{0, 0.4, 0.8, 0.8, -0.5, 1.5},
		Censored: []float64{0, 0, 1, 1, -1, -1}, Categorical: []bool{false},
	}
	model, err := Fit(t.Context(), data, config, 1)
	if err != nil {
		t.Fatal(err)
	}
	plain, err := Fit(t.Context(), data.Pick([]int{0, 1}), config, 1)
	if err != nil {
		t.Fatal(err)
	}
	points := slices.Concat(data.X[2:], [][]float64{{0.8}})
	joint, err := plain.Members[0].Joint(points)
	if err != nil {
		t.Fatal(err)
	}
	kept, rng := make([][]float64, len(points)), rand.New(rand.NewPCG(1, 1))
	for len(kept[0]) < 4000 {
		draw, respects := joint.Draw(rng), true
		for j := range draw {
			if draw[j] = plain.Warp.Invert(draw[j]); j+2 < len(data.Y) {
				respects = respects && data.Censored[j+2]*(draw[j]+0.1*rng.NormFloat64()-data.Y[j+2]) > 0
			}
		}
		for j := 0; j < len(draw) && respects; j++ {
			kept[j] = append(kept[j], draw[j])
		}
	}
	for j, x := range points {
		mean, deviation := moments(kept[j])
		if e := model.Estimate(x, math.NaN()); math.Abs(e.Mean-mean) > 0.03 || math.Abs(e.SD/deviation-1) > 0.08 {
			t.Errorf("at %v the belief is %.3f ± %.3f, and the draws give %.3f ± %.3f", x, e.Mean, e.SD, mean, deviation)
		}
	}
}

func TestExtensionsOfOnePosteriorStayApart(t *testing.T) {
	data := Data{Categorical: []bool{false}}
	for i := range 40 {
		data.X, data.Y = append(data.X, []float64{float64(i) / 100}), append(data.Y, math.Sin(float64(i)/10))
	}
	model, err := Unfitted(data, Config{Families: DefaultFamilies()})
	if err != nil {
		t.Fatal(err)
	}
	one := func(int, Marginal) (y, noise float64) { return 1, 0.01 }
	base := model.Members[0].ExtendBy([][]float64{{0.5}}, one)
	first := base.ExtendBy([][]float64{{0.6}}, one)
	second := base.ExtendBy([][]float64{{0.9}}, one)
	for _, post := range []*Posterior{base, first, second} {
		anew, err := post.Condition(post.X, post.Y, post.N)
		if err != nil {
			t.Fatal(err)
		}
		got, want := post.Probe(CrossCovariances{}).At([]float64{0.7}), anew.Probe(CrossCovariances{}).At([]float64{0.7})
		if math.Abs(got.Mean-want.Mean) > 1e-6 || math.Abs(got.Variance-want.Variance) > 1e-6 {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
