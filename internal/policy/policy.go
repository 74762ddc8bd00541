// Package policy says where to look next: a belief goes in, and a score with its gradient comes out.
// Everything maximises, in the model's standardised units.
package policy

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
)

// Belief is one posterior, with what a policy needs to know of the search.
type Belief struct {
	*gp.Posterior
	// Unfantasized is that posterior before it observed any failed or pending point.
	Unfantasized *gp.Posterior
	// Visited indexes the observations that could be recommended, pending ones included. It is not empty.
	Visited []int
	// Warp leads from results to the posterior's units.
	Warp   *gp.Warp
	Domain *search.Domain
	// Rand is for draws that stay frozen while the score is maximised.
	Rand  *rand.Rand
	Cores int
	// Members is the number of posteriors whose scores are averaged, and Step the number of trials so far.
	Members, Step int
}

// Kind says what a score measures, and so how scores are averaged and reported.
type Kind int

// The kinds of score.
const (
	LogGain  Kind = iota // the logarithm of a gain in the result
	LogPlain             // the logarithm of a number with no unit: a probability, or nats
	Level                // a value of the result
	Plain                // a number in units of the user's choosing
)

// Rule says how a policy comes to its point.
type Rule int

// The rules.
const (
	ScoreRule     Rule = iota // maximise the score that Build gives
	ExploreRule               // the same, with no regard to where the results are good
	DrawRule                  // maximise one of Draws for each point
	LipschitzRule             // sample where a bound on the slope leaves room
	RandomRule
	SobolRule
)

// Service is a set of the things that a study may ask for, beyond the best value of one result.
type Service uint8

// The services.
const (
	SeveralObjectives Service = 1 << iota
	Target
	MeasuredConstraints // the score is a gain on the best feasible trial
	Cost                // the score is a gain or an amount of information, which a cost can divide

	everything = SeveralObjectives | Target | MeasuredConstraints | Cost
)

// Has reports whether the set includes the service.
func (s Service) Has(service Service) bool { return s&service == service }

// Policy scores points under a belief.
type Policy struct {
	Name   string
	Kind   Kind
	Rule   Rule
	Serves Service
	// Restarts says that the policy is content with a polished basin, and so needs sending elsewhere. Its score is a LogGain.
	Restarts bool
	// Screens says that its score of a block of points is only an estimate.
	Screens bool
	// Takes names the options that it reads, as the study file does.
	Takes []string
	Build func(ctx context.Context, belief Belief) (search.Score, error)
	// Maximize finds the best point of that score. Nil stands for [search.Maximize].
	Maximize func(ctx context.Context, task search.Task) search.Found
	// Draws and Lipschitz take the place of Build under the rules of those names.
	Draws     func(post *gp.Posterior, domain *search.Domain) Drawer
	Lipschitz *Lipschitz
}

// Report turns a score into what users see: in the result's units under a linear warp, and never a logarithm.
func (k Kind) Report(score float64, warp *gp.Warp) float64 {
	switch {
	case k == Plain:
		return score
	case k == Level:
		return warp.Invert(score)
	case k == LogGain && warp.Linear():
		return math.Exp(score) * warp.Unit()
	default:
		return math.Exp(score)
	}
}

// bestMean returns μ*, the highest posterior mean among the visited points, and that observation's index.
func (b Belief) bestMean() (mean float64, index int) {
	mean = math.Inf(-1)
	for _, i := range b.Visited {
		if fitted := b.Fitted(i); fitted > mean {
			mean, index = fitted, i
		}
	}
	return mean, index
}

// share returns this member's part of an effort that is meant for the whole model, but no less than fewest.
func (b Belief) share(effort, fewest int) int { return max(effort/max(b.Members, 1), fewest) }

// visitedPoints returns the points that could be recommended.
func (b Belief) visitedPoints() [][]float64 {
	points := make([][]float64, len(b.Visited))
	for g, i := range b.Visited {
		points[g] = b.Point(i)
	}
	return points
}

// Search returns the best allowed point of the task's score, by the policy's own means.
func (p Policy) Search(ctx context.Context, task search.Task) search.Found {
	if p.Maximize == nil {
		return search.Maximize(ctx, task)
	}
	return p.Maximize(ctx, task)
}
