package policy

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/search"
	"github.com/lode/lode/internal/space"
)

// ownName is what a policy of the user's own is called.
const ownName = "own"

// OwnScore maximises the user's own function of a belief and a point.
func OwnScore(score func(view *View, x []float64) float64) Policy {
	return Policy{Name: ownName, Kind: Plain, Maximize: search.Swarm, Build: func(_ context.Context, b Belief) (search.Score, error) {
		visited := marginalsAt(b.Posterior, gp.CrossCovariances{}, b.visitedPoints())
		return func() search.Scorer {
			view := newView(b, gp.CrossCovariances{}, visited)
			return pointwise(func(x, _ []float64) float64 {
				clear(view.known)
				return score(view, x)
			})
		}, nil
	}}
}

// OwnUtility maximises the expected gain in the user's own function of a belief, by Gauss–Hermite quadrature:
//
//	Σ w U(the data and the result μ + sz at x) - U(the data)
func OwnUtility(utility func(view *View) float64) Policy {
	shortSwarm := func(ctx context.Context, task search.Task) search.Found {
		task.Candidates, task.Climbs = task.Candidates/4, task.Climbs/3 // each score takes a utility for each node
		return search.Swarm(ctx, task)
	}
	return Policy{Name: ownName, Kind: Plain, Maximize: shortSwarm, Build: func(_ context.Context, b Belief) (search.Score, error) {
		points, nodes := b.visitedPoints(), normal.Hermite(40, 1e-5)
		visited, cross := marginalsAt(b.Posterior, gp.CrossCovariances{}, points), b.CrossCovariancesAt(points, nil)
		today := utility(newView(b, gp.CrossCovariances{}, visited))
		return func() search.Scorer {
			probe := b.Probe(cross)
			return pointwise(func(x, _ []float64) (gain float64) {
				view := measuredView(b, x, probe.At(x), visited)
				for _, node := range nodes {
					view.z = node.Z
					gain += node.Weight * (utility(view) - today)
				}
				return gain
			})
		}, nil
	}}
}

// View is a belief as the user's own policy sees it: today's, or that after the result μ + sz at one more
// point x. Then μ'(u) = μ(u) + b(u)z and σ'²(u) = σ²(u) - b(u)², where b(u) = C(u,x)/s. It serves one goroutine.
type View struct {
	warp  *gp.Warp
	probe *gp.Probe // whose cross-covariance, if it has one, is x
	z, s  float64
	// visited and known hold beliefs at the visited points, and at those asked for so far.
	visited []line
	known   map[string]line
}

// line is the belief at a point but for the surprise z, and how far its mean moves with that.
type line struct{ mean, variance, noise, slope float64 }

func newView(b Belief, cross gp.CrossCovariances, visited []gp.Marginal) *View {
	v := &View{warp: b.Warp, probe: b.Probe(cross), visited: make([]line, len(visited), len(visited)+1), known: map[string]line{}}
	for i, at := range visited {
		v.visited[i] = line{at.Mean, at.Variance, at.Noise, 0}
	}
	return v
}

// measuredView takes the belief at x, whose cross-covariances are the visited points.
func measuredView(b Belief, x []float64, at *gp.Marginal, visited []gp.Marginal) *View {
	v := newView(b, b.CrossCovariancesAt([][]float64{x}, nil), visited)
	v.s = math.Sqrt(at.Variance + at.Noise + leastNoise)
	for i, covariance := range at.Cross {
		v.visited[i].slope = covariance / v.s
	}
	v.visited = append(v.visited, line{at.Mean, at.Variance, at.Noise, at.Variance / v.s})
	return v
}

func (v *View) mean(l line) float64 { return l.mean + l.slope*v.z }

func (v *View) estimate(l line) gp.Estimate {
	return v.warp.Estimate(gp.Marginal{Mean: v.mean(l), Variance: max(l.variance-l.slope*l.slope, 0), Noise: l.noise})
}

// At returns the belief at any point.
func (v *View) At(u []float64) gp.Estimate {
	key := space.Key(u)
	l, known := v.known[key]
	if !known {
		at := v.probe.At(u)
		if l = (line{at.Mean, at.Variance, at.Noise, 0}); len(at.Cross) > 0 {
			l.slope = at.Cross[0] / v.s
		}
		v.known[key] = l
	}
	return v.estimate(l)
}

// Visited returns the belief at each visited point, the newly measured one last.
func (v *View) Visited() []gp.Estimate {
	estimates := make([]gp.Estimate, len(v.visited))
	for i, l := range v.visited {
		estimates[i] = v.estimate(l)
	}
	return estimates
}

// Best returns the belief at the visited point with the highest mean.
func (v *View) Best() gp.Estimate {
	return v.estimate(slices.MaxFunc(v.visited, func(a, b line) int { return cmp.Compare(v.mean(a), v.mean(b)) }))
}
