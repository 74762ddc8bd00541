package transfer

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/space"
)

// Evidence is what the new results say of the sources. With z the normal scores of their ranks, and g the sources,
//
//	τz = m + Σ wₛ gₛ(x) + r(x) + ε
//
// where r is a Gaussian process of variance 1, so that close trials do not count as independent witnesses. The offset m
// and the scale τ have flat priors. Each wₛ is 0 if the source is unrelated, and otherwise of either sign.
type Evidence struct {
	// z, and a row of g for each source, are whitened against r + ε, and have m projected out.
	z []float64
	g linalg.Matrix
	// deviations holds that of each source over the new points.
	deviations []float64
}

// Examine sets the sources against at least one new result.
func Examine(sources []*Source, s space.Space, data gp.Data) (*Evidence, error) {
	const mostExamined, noise = 300, 0.2 // the weights are settled long before; and the variance of ε
	data.Y = normalScores(data.Y)
	data = thinned(data, mostExamined)
	n := len(data.Y)
	prior := gp.Prior{Kernel: gp.NewStationary(gp.Matern52, 1, Lengthscales(sources, s), s.Categorical()), Mean: gp.Constant(0)}
	post, err := prior.Condition(gp.NewPoints(data.X), data.Y, slices.Repeat([]float64{noise}, n))
	if err != nil {
		return nil, err
	}
	ones := slices.Repeat([]float64{1}, n)
	linalg.SolveLowerVec(post.L, ones)
	whiten := func(v []float64) {
		linalg.SolveLowerVec(post.L, v)
		linalg.Axpy(v, -linalg.Dot(v, ones)/linalg.Dot(ones, ones), ones)
	}
	e := &Evidence{z: slices.Clone(data.Y), g: linalg.NewMatrix(len(sources), n)}
	if spread := deviation(e.z); spread > 0 {
		linalg.Scale(e.z, 1/spread, e.z)
	}
	whiten(e.z)
	for i, source := range sources {
		row := e.g.Row(i)
		for j, x := range data.X {
			row[j] = source.At(x, nil)
		}
		e.deviations = append(e.deviations, deviation(row))
		whiten(row)
	}
	return e, nil
}

func deviation(values []float64) float64 {
	var mean, squares float64
	for _, v := range values {
		mean += v / float64(len(values))
	}
	for _, v := range values {
		squares += (v - mean) * (v - mean)
	}
	return math.Sqrt(squares / float64(len(values)))
}

// belief is the posterior of one source's weight.
type belief struct {
	// slope is the mean of w/τ: standardised results for each unit of the source's score.
	slope float64
	// agrees and opposes are the probabilities that w is above 0, and below.
	agrees, opposes float64
}

// Weigh returns the weights of a blend, and its slope in standardised results. Sources that say the same share
// one weight. The weights' sizes sum to 1, or to less if the blend explains little: it then counts for less as an input.
func (e *Evidence) Weigh() (weights []float64, slope float64) {
	const leastSlope, negligible = 0.7, 0.002
	beliefs := sample(e.z, e.g)
	for _, b := range beliefs {
		slope += math.Abs(b.slope)
	}
	weights, slope = make([]float64, len(beliefs)), max(slope, leastSlope)
	for i, b := range beliefs {
		if math.Abs(b.slope) > negligible*slope {
			weights[i] = b.slope / slope
		}
	}
	return weights, slope
}

// Trust is a source's weight, and the probabilities that by itself it agrees with the new results, and opposes them.
type Trust struct{ Weight, Agrees, Opposes float64 }

// Judge returns the Trust in each source.
func (e *Evidence) Judge() []Trust {
	const flat = 1e-3 // in normal scores: a source that varies less over the new points is not tested by them
	weights, _ := e.Weigh()
	trusts, row := make([]Trust, len(weights)), linalg.NewMatrix(1, e.g.Cols)
	for i, weight := range weights {
		linalg.Scale(row.Data, 1/max(e.deviations[i], flat), e.g.Row(i))
		alone := sample(e.z, row)[0]
		trusts[i] = Trust{weight, min(alone.agrees, 1), min(alone.opposes, 1)}
	}
	return trusts
}

// The prior of a weight is on a grid: 0, or one of some sizes with either sign.
var grid = [...]float64{0, 0.25, 0.5, 1, 2, -0.25, -0.5, -1, -2}

const sizes = len(grid) / 2

// relation tells the unrelated (0) from those that agree (1) and those that oppose (2), by their place in the grid.
func relation(place int) int { return (place + sizes - 1) / sizes }

// sample works out the posterior by Gibbs sampling, from a fixed stream. The shares of the three relations
// have a Dirichlet prior, so a few sources that mislead cast doubt on the rest.
func sample(z []float64, g linalg.Matrix) []belief {
	const (
		sweeps, warmUp = 300, 30
		// A user names an earlier study because it probably agrees. Of very many, about as many are needed as of a few.
		agrees, opposes, few, concentration = 0.7, 0.05, 4.0, 2.0
		// strength is the grid's unit for a single source, in deviations of r.
		strength = 2.5
	)
	count := float64(g.Rows)
	unit, share := strength/math.Sqrt(min(count, few)), min(few/count, 1)
	tallies := [3]float64{concentration*(1/share-agrees-opposes) + count, concentration * agrees, concentration * opposes}
	beliefs, places, fitted := make([]belief, g.Rows), make([]int, g.Rows), make([]float64, len(z))
	rng, zz, freedom := rand.New(rand.NewPCG(1, 2)), linalg.Dot(z, z), float64(len(z)-1)
	informative := zz > 1e-9 // equal results rank nothing, and leave the prior
	for sweep := range sweeps {
		tau, kept := 1.0, 0.0
		if informative { // log τ is drawn from the normal that matches its mode and curvature
			b := linalg.Dot(z, fitted)
			tau = (b + math.Sqrt(b*b+4*zz*freedom)) / (2 * zz)
			tau *= math.Exp(rng.NormFloat64() / math.Sqrt(freedom+zz*tau*tau))
		}
		if sweep >= warmUp {
			kept = 1.0 / (sweeps - warmUp)
		}
		for s := range places {
			row := g.Row(s)
			linalg.Axpy(fitted, -unit*grid[places[s]], row)
			tallies[relation(places[s])]--
			var pull, precision float64
			if informative {
				pull, precision = tau*linalg.Dot(row, z)-linalg.Dot(row, fitted), linalg.Dot(row, row)
			}
			left := rng.Float64()
			for place, chance := range conditional(unit*pull, unit*unit*precision, tallies) {
				if left >= 0 {
					places[s] = place
				}
				left -= chance
				beliefs[s].add(grid[place]*unit/tau, kept*chance)
			}
			tallies[relation(places[s])]++
			linalg.Axpy(fitted, unit*grid[places[s]], row)
		}
	}
	return beliefs
}

func (b *belief) add(slope, chance float64) {
	if b.slope += chance * slope; slope > 0 {
		b.agrees += chance
	} else if slope < 0 {
		b.opposes += chance
	}
}

// conditional returns the chance of each v of the grid, under the likelihood exp(pull v - precision v²/2).
func conditional(pull, precision float64, tallies [3]float64) (chances [len(grid)]float64) {
	for place, v := range grid {
		chances[place] = v * (pull - precision*v/2)
	}
	highest, total := slices.Max(chances[:]), 0.0
	for place, logChance := range chances {
		if chances[place] = math.Exp(logChance-highest) * tallies[relation(place)]; place > 0 {
			chances[place] /= float64(sizes)
		}
		total += chances[place]
	}
	for place := range chances {
		chances[place] /= total
	}
	return chances
}
