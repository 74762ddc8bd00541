package gp

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/lbfgs"
	"github.com/lode/lode/internal/parallel"
)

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

// fit is one candidate for the hyperparameters, in the three parts of an evidence's θ.
type fit struct {
	form
	kernel, noise, warp []float64
	logDensity          float64
}

func (f *fit) theta() []float64 { return slices.Concat(f.kernel, f.noise, f.warp) }

func likelierFirst(a, b fit) int { return cmp.Compare(b.logDensity, a.logDensity) }

// Fit finds the hyperparameters, and conditions on the data.
// The result depends on the arguments alone, and not on the number of cores.
func Fit(ctx context.Context, data Data, config Config, cores int) (*Model, error) {
	t := newTask(data, config)
	fits := t.explore(ctx, cores)
	if best := fits[0]; best.warped {
		t = t.underWarp(best.warp)
	}
	fits = t.refit(ctx, fits, cores)
	if (config.Sample || config.Modulated) && !math.IsInf(fits[0].logDensity, -1) {
		fits = t.marginalize(ctx, fits, cores)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return t.model(fits, cores)
}

// Unfitted conditions on the data with default hyperparameters, for when Fit fails.
func Unfitted(data Data, config Config) (*Model, error) {
	t := newTask(data, config)
	return t.model([]fit{t.start(form{Family: config.Families[0]}, highNoise)}, 1)
}

// A step of the fit costs O(n³), so most are taken on a small subset, and only the last few on a large one.
const smallSubset, largeSubset = 100, 400

// Climbs start from high noise and from low, since each has its own maximum.
const highNoise, lowNoise = 0.3, 0.01

// explore returns the best fit of each kernel that is still in the running, each under its own warp, the best first.
func (t *task) explore(ctx context.Context, cores int) []fit {
	n, first, small := len(t.data.Y), t.config.Families[0], t
	if n > smallSubset*5/4 {
		small = t.subset(smallSubset)
	}
	fits := []fit{small.start(form{Family: first}, highNoise), small.start(form{Family: first, warped: t.mayWarp}, lowNoise)}
	small.climbAll(ctx, fits, false, cores)
	fits = fits[:1]
	for _, kernel := range t.rivals() {
		rival := small.start(form{Family: kernel, warped: fits[0].warped}, 1)
		for j := range 1 + len(t.categorical) {
			rival.kernel[j] += fits[0].kernel[j] - small.start(fits[0].form, 1).kernel[j]
		}
		rival.noise, rival.warp = fits[0].noise, fits[0].warp
		fits = append(fits, rival)
	}
	small.climbAll(ctx, fits[1:], false, cores)
	slices.SortStableFunc(fits, likelierFirst)
	if small != t {
		fits = fits[:1]
		t.subset(largeSubset).climbAll(ctx, fits, true, cores)
	}
	return weighty(fits)
}

// rivals returns the kernels after the first that are worth their time.
func (t *task) rivals() []Family {
	return slices.DeleteFunc(slices.Clone(t.config.Families[1:]), func(f Family) bool {
		return len(t.data.Y) > smallSubset*5/4 || f.wasted != nil && f.wasted(t)
	})
}

// refit fits the others again under the best one's warp, which is now the task's.
func (t *task) refit(ctx context.Context, fits []fit, cores int) []fit {
	if !fits[0].warped {
		return fits
	}
	for i := range fits {
		fits[i].warped, fits[i].warp = false, nil
	}
	if len(fits) > 1 {
		t.climbAll(ctx, fits, true, cores)
	}
	return weighty(fits)
}

// weighty drops those of the ranked fits that would add cost to every score and little to the belief.
func weighty(fits []fit) []fit {
	least := fits[0].logDensity + math.Log(leastWeight)
	return slices.DeleteFunc(fits, func(f fit) bool { return f.logDensity < least })
}

// start returns the priors' centres, with this noise deviation if that is free.
func (t *task) start(f form, noise float64) fit {
	e := t.evidence(f)
	theta := make([]float64, len(e.priors))
	for j, prior := range e.priors {
		theta[j] = prior.clamp(prior.centre)
	}
	theta[e.noiseAt] = e.priors[e.noiseAt].clamp(math.Log(noise))
	return e.split(f, theta)
}

func (e *evidence) split(f form, theta []float64) fit {
	return fit{form: f, kernel: theta[:e.noiseAt], noise: theta[e.noiseAt:e.warpAt], warp: theta[e.warpAt:]}
}

// climbAll moves each fit to its maximum, and ranks them. If they are near it already, it takes fewer steps.
func (t *task) climbAll(ctx context.Context, fits []fit, near bool, cores int) {
	parallel.For(cores, len(fits), func(_, i int) { fits[i] = t.climb(ctx, fits[i], near) })
	slices.SortStableFunc(fits, likelierFirst)
}

func (t *task) climb(ctx context.Context, f fit, near bool) fit {
	e, theta := t.evidence(f.form), f.theta()
	settings := lbfgs.Settings{FirstStep: 0.5, LongestStep: 2, Tolerance: 0.02, Evaluations: 60}
	if near {
		settings.FirstStep, settings.Tolerance, settings.Evaluations = 0.3, 0.2, 25
	}
	for _, prior := range e.priors {
		settings.Low, settings.High = append(settings.Low, prior.low), append(settings.High, prior.high)
	}
	logDensity := 0.0 // with all pinned, whether A can be factorised is left to the posterior, which adds jitter
	if slices.ContainsFunc(e.priors, thetaPrior.free) {
		logDensity = lbfgs.Maximize(func(theta, gradient []float64) float64 {
			if ctx.Err() != nil {
				return math.NaN()
			}
			return e.logDensity(theta, gradient)
		}, theta, settings)
	}
	f = e.split(f.form, theta)
	f.logDensity = logDensity - f.handicap()
	return f
}

// handicap is the log evidence by which a form must beat the plainest, for its extra hyperparameters.
func (f form) handicap() float64 {
	if f.warped {
		return f.cost + warpCost
	}
	return f.cost
}

// model conditions on all the data with the hyperparameters of each fit.
func (t *task) model(fits []fit, cores int) (*Model, error) {
	members := make([]Member, len(fits))
	parallel.For(cores, len(fits), func(_, i int) {
		members[i] = Member{t.evidence(fits[i].form).posterior(fits[i].theta()), math.Exp(fits[i].logDensity - fits[0].logDensity)}
	})
	members = slices.DeleteFunc(members, func(m Member) bool { return m.Posterior == nil || math.IsNaN(m.Weight) })
	if len(members) == 0 {
		return nil, ErrSingular
	}
	total := 0.0
	for _, member := range members {
		total += member.Weight
	}
	for i := range members {
		members[i].Weight /= total
	}
	return &Model{Warp: t.warp, Members: members}, nil
}
