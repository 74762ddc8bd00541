package gp

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lode/lode/internal/encode"
	"github.com/lode/lode/internal/hmc"
	"github.com/lode/lode/internal/space"
)

func TestFitFindsNoiseAndIdleCoordinates(t *testing.T) {
	for _, n := range []int{80, 600} { // the larger is fitted on subsets
		data := sampleData(1, n, 3, false, 0.2, func(x []float64) float64 { return math.Sin(7 * x[0]) })
		model := mustFit(t, data, Config{Families: matern52()})
		assertNear(t, "the noise", model.Estimate(data.X[0], math.NaN()).NoiseSD, 0.2, 0.04)
		if lengths := model.Members[0].Summary().Lengthscales; min(lengths[1], lengths[2]) < 5*lengths[0] {
			t.Errorf("with %d results the length scales are %v, though only the first coordinate matters", n, lengths)
		}
	}
}

func TestPinnedHyperparametersAreKept(t *testing.T) {
	data := sampleData(2, 20, 2, false, 0.1, wavy)
	model := mustFit(t, data, Config{
		Families: matern52(), Warp: true, Mean: exactly(4), Signal: exactly(3), Noise: exactly(0.5),
		Lengthscales: []*Hyperprior{exactly(0.25), {Low: 0.01, High: 0.02}},
	})
	far, lengths := model.Estimate([]float64{90, 90}, math.NaN()), model.Members[0].Summary().Lengthscales
	assertNear(t, "the prior mean", far.Mean, 4, 1e-9)
	assertNear(t, "the signal", far.SD, 3, 1e-9)
	assertNear(t, "the noise", far.NoiseSD, 0.5, 1e-9)
	assertNear(t, "the pinned length scale", lengths[0], 0.25, 1e-9)
	assertNear(t, "the length scale in a range", lengths[1], 0.015, 0.005+1e-9)
}

func TestEvidenceChoosesTheWarp(t *testing.T) {
	for want, f := range map[string]func(x []float64) float64{
		"none":    wavy,
		"log-gap": func(x []float64) float64 { return -math.Exp(-4 * wavy(x)) },
		"log":     func(x []float64) float64 { return math.Exp(4 * wavy(x)) },
	} {
		if got := mustFit(t, sampleData(3, 40, 2, false, 0, f), Config{Families: matern52(), Warp: true}).Warp.Name(); got != want {
			t.Errorf("the warp is %s, want %s", got, want)
		}
	}
}

func TestWarpIsIncreasingAndInvertible(t *testing.T) {
	results := []float64{-2e30, -1e30, -7, 0.1, 0.4, 0.41, 2, 3}
	warp := winsorizedWarp(results, 0.5)
	warp.Low, warp.High = 0.3, 1e-3
	before := math.Inf(-1)
	for _, y := range []float64{-3e30, -1e30, -1e20, -6.9, -1, 0.4, 0.41, 2.999, 3, 50} {
		z := warp.Apply(y)
		if assertNear(t, "the result carried back", warp.Invert(z), y, 1e-4); z <= before {
			t.Errorf("%g is warped to %g, after %g", y, z, before)
		}
		before = z
	}
}

func TestEvidencePrefersTheKernelThatMadeTheData(t *testing.T) {
	separate := func(x []float64) (sum float64) {
		for k, v := range x {
			sum += math.Sin(9*v + float64(k))
		}
		return sum
	}
	if top := mustFit(t, sampleData(4, 60, 5, false, 0, separate), Config{Families: DefaultFamilies()}).Members[0].Summary(); top.AdditiveShare < 0.9 {
		t.Errorf("a sum of separate effects is modelled as %+v", top)
	}
	joint := func(x []float64) float64 { return math.Exp(-6 * (x[0] - x[1]) * (x[0] - x[1])) }
	if top := mustFit(t, sampleData(4, 60, 2, false, 0, joint), Config{Families: DefaultFamilies()}).Members[0].Summary(); top.Name != "rbf" {
		t.Errorf("a smooth ridge is modelled as %+v", top)
	}
}

func TestVaryingNoiseIsLearned(t *testing.T) {
	data, unit := sampleData(5, 300, 1, false, 0, wavy), sampleData(6, 300, 1, false, 1, func([]float64) float64 { return 0 })
	deviation := func(x []float64) float64 { return 0.01 * math.Pow(100, x[0]) }
	for i, x := range data.X {
		data.Y[i] += deviation(x) * unit.Y[i]
	}
	model := mustFit(t, data, Config{Families: matern52(), VaryingNoise: true})
	for _, x := range [][]float64{{0.1}, {0.5}, {0.9}} {
		assertNear(t, "the noise, as a share of the truth", model.Estimate(x, math.NaN()).NoiseSD/deviation(x), 1, 0.25)
	}
}

func TestSampledLengthscaleAgreesWithQuadrature(t *testing.T) {
	data := sampleData(7, 6, 1, false, 0.1, wavy)
	config := Config{Families: matern52(), Sample: true, Mean: exactly(0), Signal: exactly(1), Noise: exactly(0.1)}
	task, plain := newTask(data, config), form{Family: config.Families[0]}
	e, start := task.evidence(plain), task.start(plain, 1)
	var grid, weights, drawn []float64
	for theta := start.theta(); len(grid) < 1000; {
		theta[1] = -5 + 0.011*float64(len(grid))
		grid, weights = append(grid, theta[1]), append(weights, math.Exp(e.logDensity(theta, nil)))
	}
	start = task.climb(t.Context(), start, false)
	for _, theta := range hmc.Sample(t.Context(), e.logDensity, start.theta(), e.chainSettings(start, 720), rand.New(rand.NewPCG(1, 1))) {
		drawn = append(drawn, theta[1])
	}
	mean, deviation := stat.PopMeanStdDev(grid, weights)
	assertNear(t, "the mean, in deviations", (stat.Mean(drawn, nil)-mean)/deviation, 0, 0.15)
	assertNear(t, "the deviation, as a share", stat.StdDev(drawn, nil)/deviation, 1, 0.15)
}

func TestMixtureVarianceAddsTheSpreadOfTheMeans(t *testing.T) {
	model, x := mustFit(t, sampleData(8, 7, 2, false, 0.1, wavy), Config{Families: matern52(), Sample: true}), []float64{0.3, 0.6}
	var first, second float64
	for _, member := range model.Members {
		at := member.Probe(CrossCovariances{}).At(x)
		first, second = first+member.Weight*at.Mean, second+member.Weight*(at.Variance+at.Mean*at.Mean)
	}
	assertNear(t, "the variance", model.At(x).Variance, second-first*first, 1e-12)
}

func TestSkillIsThatOfLeavingEachOut(t *testing.T) {
	data := sampleData(9, 12, 2, false, 0.3, wavy)
	config := Config{Families: matern52(), Mean: exactly(0), Signal: exactly(1), Noise: exactly(0.3), Lengthscales: []*Hyperprior{exactly(0.3), exactly(1)}}
	var ours, average float64
	for i, y := range data.Y {
		others := data
		others.X, others.Y = slices.Delete(slices.Clone(data.X), i, i+1), slices.Delete(slices.Clone(data.Y), i, i+1)
		ours += math.Pow(mustFit(t, others, config).Estimate(data.X[i], math.NaN()).Mean-y, 2)
		average += math.Pow(stat.Mean(data.Y, nil)-y, 2)
	}
	assertNear(t, "the skill", mustFit(t, data, config).Validate(1).Skill, 1-ours/average, 1e-7)
}

func TestFitDoesNotDependOnCores(t *testing.T) {
	data := sampleData(10, 25, 3, true, 0.05, wavy)
	for _, config := range []Config{{Families: DefaultFamilies(), Warp: true}, {Families: matern52(), Modulated: true}} {
		alone, err := Fit(t.Context(), data, config, 1)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := alone.At(data.X[0]), mustFit(t, data, config).At(data.X[0]); !reflect.DeepEqual(got, want) {
			t.Errorf("one core gives %v, and two give %v", got, want)
		}
	}
}

func TestFitStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Fit(ctx, sampleData(11, 30, 2, false, 0, wavy), Config{Families: DefaultFamilies(), Sample: true}, 2); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestManyEvenReadingsHaveNoTroubles(t *testing.T) {
	for seed := range uint64(40) {
		rng, data := rand.New(rand.NewPCG(seed, 1)), Data{Categorical: make([]bool, 2)}
		for range 400 {
			data.X, data.Y = append(data.X, []float64{rng.Float64(), rng.Float64()}), append(data.Y, rng.Float64())
		}
		first := newTask(data, Config{Families: matern52(), Warp: true, Robust: true}).small().firstFit(t.Context(), 1)
		if pursued := first.pursue(t.Context()); pursued.holdsUp(t.Context(), first) {
			t.Errorf("seed %d: %+v", seed, pursued.troubles)
		}
	}
}

// The two forms' densities can only be compared if both are of the same standardised results.
func TestAnAllButLinearWarpHasNoJacobianOnASubset(t *testing.T) {
	subset := newTask(sampleData(3, 400, 2, false, 0.1, wavy), Config{Families: matern52(), Warp: true}).subset(50)
	linear := subset.warp.applyAll(subset.data.Y)
	warped := make([]float64, len(linear))
	logJacobian := newWarpFamily(subset.warp, subset.data.Y).apply(warped, []float64{20, 20})
	_, spread := moments(linear)
	assertNear(t, "the log Jacobian, less that of standardising again", logJacobian+50*math.Log(spread), 0, 1e-4)
}

func TestATableIsSearchedOnItsLevelsAndDescribedByItsParameters(t *testing.T) {
	axes := space.Space{space.Range(16, 256, 16, false), space.Range(0, 7, 1, false)}
	rng, data := rand.New(rand.NewPCG(5, 5)), Data{Categorical: make([]bool, 2)}
	for range 30 {
		size := 1 + rng.IntN(16)
		y := 0.3 * rng.NormFloat64()
		if size&(size-1) == 0 {
			y += 2
		}
		if size != 8 {
			data.X, data.Y = append(data.X, []float64{axes[0].At(size - 1), axes[1].At(rng.IntN(8))}), append(data.Y, y)
		}
	}
	m := mustFit(t, data, Config{Families: DefaultFamilies(), Rough: true, Levels: encode.NewLevels(axes)})
	if means := m.Means([][]float64{{axes[0].At(7), 0.5}, {axes[0].At(6), 0.5}, {axes[0].At(8), 0.5}}); means[0] < max(means[1], means[2])+1 {
		t.Errorf("128, which is untried, and its neighbours 112 and 144 have means of %v", means)
	}
	if lengths := m.Members[0].Summary().Lengthscales; len(lengths) != 2 || slices.Max(lengths) > 1e3 {
		t.Errorf("the length scales are %v", lengths)
	}
	if p := m.Predictive().Portable(); p == nil || len(p.X[0]) != 2 {
		t.Errorf("beliefs are not in terms of the parameters: %+v", p)
	}
}

func TestTwoNoisyEndsAreFoundThoughEachHidesTheOther(t *testing.T) {
	found := 0
	for seed := range uint64(10) {
		rng, data := rand.New(rand.NewPCG(seed, 3)), Data{Categorical: make([]bool, 3)}
		for i := range 36 {
			x := []float64{0.9 * rng.Float64(), 0.1 + 0.9*rng.Float64(), rng.Float64()}
			y := 0.01*rng.NormFloat64() - (x[0]-0.4)*(x[0]-0.4) - (x[1]-0.6)*(x[1]-0.6) - (x[2]-0.5)*(x[2]-0.5)
			switch i % 4 {
			case 0:
				x[0], y = 1-0.05*rng.Float64(), rng.NormFloat64()
			case 1:
				x[1], y = 0.05*rng.Float64(), rng.NormFloat64()
			}
			data.X, data.Y = append(data.X, x), append(data.Y, y)
		}
		spans := mustFit(t, data, Config{Families: matern52(), Warp: true, Robust: true}).Noisy
		if within(spans, []float64{1, 0.5, 0.5}) && within(spans, []float64{0.5, 0, 0.5}) && !within(spans, []float64{0.5, 0.5, 0.5}) {
			found++
		}
	}
	if found < 8 {
		t.Errorf("both were found in %d of 10", found)
	}
}
