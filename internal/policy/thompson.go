package policy

import (
	"slices"
	"sync"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
	"github.com/lode/lode/internal/space"
)

// Method is a way to draw a function from the posterior.
type Method string

// The methods of Thompson sampling.
const (
	Suited     Method = "" // exact where that is cheap, and otherwise Pathwise
	Pathwise   Method = "pathwise"
	Spectral   Method = "spectral"
	Exhaustive Method = "exhaustive"
	OnDemand   Method = "on-demand"
	Wiener     Method = "wiener"
)

// How many points a joint draw covers, at O(G³): of a list, whose factor all draws share if it is
// covered whole; of a box; and as the support of a path.
const mostJoint, boxJoint, supportSize = 2000, 1000, 300

// Drawer draws a function with the task's Rand, and returns the task of maximising it. If the
// draw exists only at some points, they become the task's Listed. It is safe for concurrent use.
type Drawer func(task search.Task) (search.Task, error)

// Thompson maximises one draw from the posterior, and so picks a point with the chance that it is the best.
func Thompson(method Method) Policy {
	p := Policy{Name: "thompson", Kind: Level, Rule: DrawRule, Takes: []string{"method"}, Draws: method.drawer}
	if method == OnDemand {
		p.Maximize = search.Swarm
	}
	return p
}

func (m Method) drawer(post *gp.Posterior, domain *search.Domain) Drawer {
	listed := domain.Listed != nil
	switch {
	case m == Exhaustive, m == Wiener && listed, m == Suited && listed && len(domain.Listed) <= mostJoint:
		return exhaustive(post, domain)
	case m == Wiener, m == Suited && !listed && post.IsWiener():
		return wiener(post, domain)
	case m == OnDemand:
		return onDemand(post, domain)
	default:
		return paths(post, domain, m == Spectral)
	}
}

func paths(post *gp.Posterior, domain *search.Domain, spectral bool) Drawer {
	categories := make([]int, len(domain.Space))
	for k := range categories {
		_, last := domain.Space[k].Bounds() // a fixed axis has one value, but it may be any
		categories[k] = int(last) + 1
	}
	return func(task search.Task) (_ search.Task, err error) {
		var path *gp.Path
		switch {
		case spectral:
			path, err = post.Spectral(categories, task.Rand)
		case post.HasSpectrum():
			path, err = post.Pathwise(categories, task.Rand)
		case domain.Listed == nil: // A rough path peaks higher where its support is denser, so that must be even.
			path, err = post.SupportedPath(domain.Spread(supportSize, task.Rand), task.Rand)
		default:
			path, err = post.SupportedPath(shortlist(post, domain, supportSize, task.Rand), task.Rand)
		}
		task.Score = pathScore(path)
		return task, err
	}
}

func exhaustive(post *gp.Posterior, domain *search.Domain) Drawer {
	whole := sync.OnceValues(func() (*gp.Joint, error) { return post.Joint(domain.Listed) })
	return func(task search.Task) (search.Task, error) {
		factor := func() (*gp.Joint, error) { return post.Joint(task.Listed) }
		switch {
		case domain.Listed == nil:
			task.Listed = domain.Candidates(boxJoint, task.Rand)
			for _, x := range task.Listed {
				domain.Round(x)
			}
		case len(domain.Listed) > mostJoint:
			task.Listed = shortlist(post, domain, mostJoint, task.Rand)
		default:
			factor = whole
		}
		joint, err := factor()
		if err == nil {
			task.Score = tableScore(task.Listed, joint.Draw(task.Rand))
		}
		return task, err
	}
}

// wiener offers the peak of each gap between observations. Only the highest is the draw's
// maximum; the others serve if that one is not allowed.
func wiener(post *gp.Posterior, domain *search.Domain) Drawer {
	bridges, err := post.Bridges(domain.Low[0], domain.High[0])
	return func(task search.Task) (search.Task, error) {
		if err != nil {
			return task, err
		}
		locations, heights := bridges.Peaks(task.Rand)
		task.Listed = slices.Collect(slices.Chunk(locations, 1))
		for _, x := range task.Listed {
			domain.Round(x)
		}
		task.Score = tableScore(task.Listed, heights)
		return task, nil
	}
}

// onDemand keeps the search short, since t values cost O(t³), and on one core, since their order matters.
func onDemand(post *gp.Posterior, domain *search.Domain) Drawer {
	const candidates, climbs = 200, 1 // about 450 values in all
	const most = candidates + climbs*(search.StepsPerClimb*search.SwarmSize+1)
	return func(task search.Task) (search.Task, error) {
		task.Candidates, task.Climbs, task.Cores = candidates, climbs, 1
		if domain.Listed != nil {
			task.Listed = shortlist(post, domain, most, task.Rand)
		}
		draw, known := post.OnDemand(most, task.Rand), make(map[string]float64, most)
		task.Score = pointwise(func(x, _ []float64) float64 {
			key := space.Key(x)
			if _, drawn := known[key]; !drawn {
				known[key] = draw.At(slices.Clone(x))
			}
			return known[key]
		}).score
		return task, nil
	}
}
