package gp

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/lbfgs"
	"github.com/lode/lode/internal/parallel"
)

// Data are observations of a result to maximise, in its own units. There is at least one.
type Data struct {
	X [][]float64
	Y []float64
	// Noise holds each observation's own noise deviation, or NaN. It is nil if none has one.
	Noise       []float64
	Categorical []bool
}

// Config says what is known of the process. What it leaves out is fitted.
type Config struct {
	// Smoothness lists the kernels that the evidence chooses among.
	Smoothness []Smoothness
	// Mean, Signal and Noise (a deviation) pin those, in the result's units.
	Mean, Signal, Noise *float64
	// Lengthscales pins those that are not 0, in coordinates. It may be nil.
	Lengthscales []float64
	// Warp lets the evidence choose a warp, unless something is known in the result's units.
	Warp bool
}

// Model is a mixture of posteriors over the same warped results.
type Model struct {
	Warp    Warp
	Members []Member // the weightiest first
}

// Member is one posterior of a Model. The weights sum to 1.
type Member struct {
	*Posterior
	Weight float64
}

// fit is one candidate for the hyperparameters.
type fit struct {
	smoothness Smoothness
	bends      bool
	theta      []float64
	logDensity float64
}

// Fit finds the most probable hyperparameters, and conditions on the data.
// The result depends on the arguments alone, and not on the number of cores.
func Fit(ctx context.Context, data Data, config Config, cores int) (*Model, error) {
	t := newTask(data, config)
	fits := t.starts()
	for stage, size := range stageSizes(len(data.Y)) {
		sample := t.sample(size)
		parallel.For(cores, len(fits), func(_, i int) { sample.climb(ctx, &fits[i], stage) })
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		slices.SortStableFunc(fits, func(a, b fit) int { return compareDescending(a.logDensity, b.logDensity) })
		fits = fits[:1]
	}
	if math.IsInf(fits[0].logDensity, -1) {
		return nil, ErrSingular
	}
	return t.model(fits[0])
}

// Unfitted conditions on the data with default hyperparameters, for when Fit fails.
func Unfitted(data Data, config Config) (*Model, error) {
	t := newTask(data, config)
	return t.model(t.starts()[0])
}

func compareDescending(a, b float64) int {
	switch {
	case a > b:
		return -1
	case a < b:
		return 1
	default:
		return 0
	}
}

// stageSizes lists how many observations each stage of the fit uses. A step costs O(n³),
// so most are taken on a sample, and only the last few on more.
func stageSizes(n int) []int {
	const first, most = 100, 400
	if n <= first*5/4 {
		return []int{n}
	}
	return []int{first, min(n, most)}
}

// starts returns where the climbs begin: from low noise and from high, since each has its own maximum.
func (t *task) starts() (fits []fit) {
	add := func(smoothness Smoothness, bends bool, noise float64) {
		e := t.evidence(smoothness, bends)
		f := fit{smoothness: smoothness, bends: bends, theta: make([]float64, len(e.priors))}
		for j, prior := range e.priors {
			f.theta[j] = prior.centre
		}
		if prior := e.priors[e.noiseAt]; prior.free() {
			f.theta[e.noiseAt] = min(max(math.Log(noise), prior.low), prior.high)
		}
		fits = append(fits, f)
	}
	for _, smoothness := range t.config.Smoothness {
		add(smoothness, false, 0.3)
		add(smoothness, t.mayBend, 0.01)
	}
	return fits
}

func (t *task) climb(ctx context.Context, f *fit, stage int) {
	e := t.evidence(f.smoothness, f.bends)
	if !slices.ContainsFunc(e.priors, hyperprior.free) {
		return
	}
	settings := lbfgs.Settings{FirstStep: 0.5, LongestStep: 2, Tolerance: 0.01, Evaluations: 60}
	if stage > 0 {
		settings.FirstStep, settings.Tolerance, settings.Evaluations = 0.3, 0.2, 25
	}
	for _, prior := range e.priors {
		settings.Low, settings.High = append(settings.Low, prior.low), append(settings.High, prior.high)
	}
	f.logDensity = lbfgs.Maximize(func(theta, gradient []float64) float64 {
		if ctx.Err() != nil {
			return math.NaN()
		}
		return e.logDensity(theta, gradient)
	}, f.theta, settings)
	if f.bends {
		f.logDensity -= bendingCost
	}
}

// model conditions on all the data with the hyperparameters of f.
func (t *task) model(f fit) (*Model, error) {
	e, warp := t.evidence(f.smoothness, false), t.warp
	if f.bends {
		warp.Low, warp.High = math.Exp(f.theta[e.warpAt]), math.Exp(f.theta[e.warpAt+1])
		warp.standardize(t.data.Y)
		e.z = warp.applyAll(t.data.Y)
	}
	post, err := e.posterior(f.theta)
	if err != nil {
		return nil, err
	}
	return &Model{Warp: warp, Members: []Member{{post, 1}}}, nil
}
