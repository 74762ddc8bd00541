// Package propose decides what to try next: the first design, then the best point of a policy,
// with pending and failed trials taken into account, and fallbacks for when the numerics fail.
// It maximises, in the coordinates of package space.
package propose

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/region"
	"github.com/lode/lode/internal/search"
	"github.com/lode/lode/internal/space"
)

// ErrExhausted matches each error that says that there is no untried point to give. By itself it is a proof that none is left.
var ErrExhausted = errors.New("space exhausted")

// ErrNoneFound matches [ErrExhausted] too, but only says that a bounded search found no such point.
var ErrNoneFound error = noneFound{}

type noneFound struct{}

func (noneFound) Error() string { return "no untried point was found, though some may be left" }

func (noneFound) Is(target error) bool { return target == ErrExhausted }

// The policies that use no model.
const (
	Random = "random"
	Sobol  = "sobol"
)

// Problem is what does not change during a search.
type Problem struct {
	Space space.Space
	// Region is nil if the whole space is allowed. Interior is a point well inside its constraints, or nil.
	Region   *region.Region
	Interior []float64
	// Pool is nil if any point of the region may be suggested.
	Pool *Pool
	// Context holds the axes that nobody chooses, which [Problem.Slice] has fixed at today's values.
	Context []int
	// Untried lets a point with no result be recommended, as one must be where no trial lies.
	Untried bool
	// Workloads is nil unless an axis holds them.
	Workloads *Workloads
	// averages says that the results are averages over workloads, which are neither readings nor in the order of time.
	averages bool
	// CostFormula, unless nil, gives the cost of a point exactly.
	CostFormula func(x []float64) float64
	// Replicates lets a point that has not failed be suggested again.
	Replicates bool
	// Outcome is the first objective. Others are the other objectives, and then the results that only have limits.
	Outcome
	Others []Outcome
	// Policy has only a Name if it uses no model.
	Policy policy.Policy
	// Initial is how many trials fill the space before the model leads.
	Initial int
	// Budget is the number of trials in all, or 0 if that is unknown.
	Budget int
	Seed   int64
	Cores  int
}

// rough reports whether the results are a table: a pool, or a space of switches, categories and a few levels. Between
// such points lies detail that nobody can resolve by measuring closer, so a model has to expect much of it.
func rough(axes space.Space, pooled bool) bool {
	const mostLevels = 32 // steps of 3% of a range, and finer ones, follow a curve as real numbers do
	return pooled || !slices.ContainsFunc(axes, func(a space.Axis) bool {
		return !a.Categorical() && (a.Count() == 0 || a.Count() > mostLevels)
	})
}

// History is the trials so far.
type History struct {
	// Complete holds the first objective's results. Categorical need not be set.
	Complete gp.Data
	// Readings holds those of each other outcome at the same points, and Costs is nil or holds their costs.
	Readings []Readings
	Costs    []float64
	// Pruned holds the indexes of those whose results are only estimates.
	Pruned          map[int]bool
	Pending, Failed [][]float64
	// Count also includes the trials that have no place above, such as canceled ones.
	Count int
}

// Readings are as in [gp.Data], with NaN for a result that is missing.
type Readings struct{ Y, Noise, Doubt, Censored []float64 }

// Suggestion is a point to try.
type Suggestion struct {
	X []float64
	// Prediction is nil unless a model chose the point.
	Prediction *Prediction
	Policy     string
	// Notes say what was unusual, such as a fallback.
	Notes []string
}

// Proposer suggests points for one history of results. It fits its model once, when first needed.
// Each suggestion depends on the Problem and on the History with the earlier suggestions pending,
// and on nothing else: a batch is what single calls would have given.
type Proposer struct {
	Problem
	History
	domain    search.Domain
	whole     *search.Domain  // the domain before any coordinates were held, or nil until then
	taken     map[string]bool // the keys of every point tried or pending
	failed    map[string]bool
	surrogate *surrogate
	draws     draws
	race      *race
}

// New returns a Proposer. It keeps the history, which must not change afterwards.
func New(problem Problem, history History) *Proposer {
	history.Complete.Categorical = problem.Space.Categorical()
	history.Pending = slices.Clip(history.Pending)
	p := &Proposer{Problem: problem, History: history, taken: keysOf(history.Complete.X, history.Failed, history.Pending)}
	p.failed = keysOf(p.Failed)
	if p.Workloads != nil {
		return p // the search on averages has the domain
	}
	if p.Pool != nil {
		p.domain = search.NewDomain(p.Space, p.Region, p.Interior, 0)
		p.domain.Listed = p.Pool.points
		return p
	}
	// A space that is too large to list is then at least half untried, so sampling finds a new point.
	p.domain = search.NewDomain(p.Space, p.Region, p.Interior, max(search.MostListed, 2*(len(p.Complete.Y)+len(p.Failed))))
	p.domain.ListIfSparse()
	return p
}

func (p *Proposer) tried() [][]float64 { return slices.Concat(p.Complete.X, p.Failed, p.Pending) }

func keysOf(lists ...[][]float64) map[string]bool {
	keys := make(map[string]bool, len(lists[0]))
	for _, points := range lists {
		for _, x := range points {
			keys[space.Key(x)] = true
		}
	}
	return keys
}

// untried reports whether x is new, and breaks no constraint.
func (p *Proposer) untried(x []float64) bool { return !p.taken[space.Key(x)] && p.Region.Holds(x) }

// allowed reports whether x may be suggested.
func (p *Proposer) allowed(x []float64) bool {
	if p.Replicates {
		return !p.failed[space.Key(x)] && p.Region.Holds(x)
	}
	return p.untried(x)
}

// The purposes of random numbers. Each has a stream of its own.
const (
	forDesign = iota
	forRandom
	forPolicy
	forSearch
	forModel
	forSample
)

// stream returns the random numbers for one purpose at one trial.
func (p *Proposer) stream(purpose, trial int) *rand.Rand {
	const golden = 0x9e3779b97f4a7c15 // 2⁶⁴/φ, which spreads small numbers over all the bits
	return rand.New(rand.NewPCG(uint64(p.Seed)*golden+uint64(purpose), uint64(trial+1)*golden))
}

// Reserve makes x pending.
func (p *Proposer) Reserve(x []float64) {
	p.Pending = append(p.Pending, x)
	p.taken[space.Key(x)] = true
	if p.Count++; p.race != nil {
		p.race.reserve(x)
	}
}

// Hold keeps the given coordinates of later suggestions as they are in x, and frees those that were held before.
func (p *Proposer) Hold(ctx context.Context, x []float64, coordinates []int) error {
	if p.Workloads != nil {
		r, err := p.raced(ctx)
		if err != nil {
			return err
		}
		return r.averaged.Hold(ctx, x, coordinates)
	}
	if p.whole == nil {
		p.whole = new(p.domain)
	}
	p.domain, p.draws = p.whole.Holding(x, coordinates), draws{}
	if p.surrogate == nil {
		return nil
	}
	return p.aim(ctx, p.surrogate)
}
