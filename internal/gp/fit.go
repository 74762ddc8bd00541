package gp

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/lode/lode/internal/lbfgs"
	"github.com/lode/lode/internal/parallel"
)

// Model is a mixture of posteriors over the same warped results.
type Model struct {
	Warp    Warp
	Members []Member // the weightiest first
	Troubles

	// task is what was fitted, before its warp was chosen.
	task *task
	// freedom is the degrees of freedom of a Student-t belief, or 0 for a normal one.
	freedom float64

	// These are worked out when first asked for.
	predictive         *Model
	validation         Validation
	sampled, validated sync.Once
}

// Member is one posterior of a Model. The weights sum to 1.
type Member struct {
	*Posterior
	Weight     float64
	driftSizes []float64
}

// fit is one candidate for the hyperparameters, in the three parts of an evidence's θ.
type fit struct {
	form
	kernel, noise, warp []float64
	logDensity          float64
	// curvature is that of the log density for each observation, as far as a climb to here has learned it.
	curvature lbfgs.Curvature
}

func (f *fit) theta() []float64 { return slices.Concat(f.kernel, f.noise, f.warp) }

func likelierFirst(a, b fit) int { return cmp.Compare(b.logDensity, a.logDensity) }

// Fit finds the hyperparameters, and conditions on the data.
// The result depends on the arguments alone, and not on the number of cores.
func Fit(ctx context.Context, data Data, config Config, cores int) (*Model, error) {
	switch {
	case config.Binary != nil:
		return fitBinary(ctx, data, config)
	case slices.ContainsFunc(data.Censored, func(side float64) bool { return side != 0 }):
		return fitCensored(ctx, data, config, cores)
	default:
		return fitNormal(ctx, data, config, cores)
	}
}

// fitNormal is [Fit] for readings with normal noise.
func fitNormal(ctx context.Context, data Data, config Config, cores int) (*Model, error) {
	plain, fits := newTask(data, config).explore(ctx, cores)
	t := plain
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
	model, err := t.model(fits, cores)
	if err == nil {
		model.task = plain
	}
	return model, err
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

// explore returns the best fit of each kernel that is still in the running, each under its own warp,
// the best first, and their task: this one, with the recipe and the troubles that the evidence chose.
func (t *task) explore(ctx context.Context, cores int) (*task, []fit) {
	small := t.small()
	first := small.firstFit(ctx, cores)
	if t.config.robust() {
		if pursued := first.pursue(ctx); small == t || pursued.holdsUp(ctx, first) {
			first = pursued
		}
	}
	fits := []fit{first.fit}
	if small != t {
		if t.recipe = first.recipe; first.troubles.any() {
			t = t.without(t.rows, first.troubles)
		}
		t.subset(largeSubset).climbAll(ctx, fits, true, cores)
		return t, fits
	}
	t = first.task
	start := t.start(first.form, 1)
	for _, kernel := range t.rivals() {
		rival := t.start(form{Family: kernel, warped: first.warped}, 1)
		for j := range 1 + len(t.categorical) {
			rival.kernel[j] += first.kernel[j] - start.kernel[j]
		}
		rival.noise, rival.warp = first.noise, first.fit.warp
		fits = append(fits, rival)
	}
	t.climbAll(ctx, fits[1:], false, cores)
	slices.SortStableFunc(fits, likelierFirst)
	return t, weighty(fits)
}

// firstFit returns the better of two climbs with the first kernel: from high noise, and from low noise with a warp.
// Where results are expected to be rough, the first is by that recipe, and has a head start.
func (t *task) firstFit(ctx context.Context, cores int) explanation {
	plain, warped := form{Family: t.config.Families[0]}, form{Family: t.config.Families[0], warped: t.mayWarp}
	climbs, lead := []explanation{{t, t.start(plain, highNoise)}, {t, t.start(warped, lowNoise)}}, 0.0
	if t.config.Rough && !t.config.Exact() {
		rough := t.roughened()
		climbs[0], lead = explanation{rough, rough.start(warped, highNoise)}, smoothCost
	}
	parallel.For(cores, len(climbs), func(_, i int) { climbs[i].fit = climbs[i].climb(ctx, climbs[i].fit, false) })
	if climbs[1].logDensity > climbs[0].logDensity+lead {
		return climbs[1]
	}
	return climbs[0]
}

// rivals returns the kernels after the first that are worth their time.
func (t *task) rivals() []Family {
	return slices.DeleteFunc(slices.Clone(t.config.Families[1:]), func(f Family) bool {
		return t.recipe == roughRecipe || f.wasted != nil && f.wasted(t)
	})
}

// refit fits the others again under the best one's warp, which is now the task's.
func (t *task) refit(ctx context.Context, fits []fit, cores int) []fit {
	if !fits[0].warped {
		return fits
	}
	for i := range fits {
		fits[i].warped, fits[i].warp, fits[i].curvature = false, nil, lbfgs.Curvature{}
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
	n := float64(len(e.z))
	settings := lbfgs.Settings{FirstStep: 0.5, LongestStep: 2, Tolerance: 0.02, Evaluations: 60, Curvature: new(f.curvature.Times(n))}
	if near {
		settings.FirstStep, settings.Evaluations = 0.3, 25
	}
	if near || t.partial {
		settings.Tolerance = 0.2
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
	f.logDensity, f.curvature = logDensity-f.handicap(), settings.Curvature.Times(1/n)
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
		e, theta := t.evidence(fits[i].form), fits[i].theta()
		sizes, ok := e.catchUp(theta)
		if !ok {
			return
		}
		members[i] = Member{e.posterior(theta), math.Exp(fits[i].logDensity - fits[0].logDensity), sizes}
		if !t.cautious {
			members[i].Posterior = t.withOutliers(members[i].Posterior)
		}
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
	return &Model{Warp: t.warp, Members: members, Troubles: t.troubles, task: t}, nil
}
