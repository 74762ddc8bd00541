package policy

import (
	"math"
	"slices"
	"testing"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/space"
)

// knowledgeOf integrates the knowledge gradient over the points, at each probe.
func knowledgeOf(b Belief, points [][]float64) (gains []float64) {
	d := denseAt(b, slices.Concat(probes, points)...)
	for j, x := range probes {
		gains = append(gains, expect(2000, func(z float64) float64 { return slices.Max(d.meansAfter(len(b.Y)+j, z, b.Noise.At(x))) })-slices.Max(d.mean))
	}
	return gains
}

func TestKGIsExactOnAList(t *testing.T) {
	for _, step := range []float64{0.05, 0.005} { // the finer list is screened by an estimate
		for _, deviation := range []float64{0, 0.4} {
			b := onLine(t, deviation, step)
			scorer := scorerOf(t, KG(), b)
			for j, want := range knowledgeOf(b, b.Domain.Listed) {
				near(t, "KG", math.Exp(scorer.At(probes[j], nil)), want, 1e-5)
			}
		}
	}
}

func TestContinuousKGAgainstADenseGrid(t *testing.T) {
	for _, deviation := range []float64{0, 0.4} {
		b := onLine(t, deviation, 0)
		scorer, want := scorerOf(t, KG(), b), knowledgeOf(b, grid(401))
		for j, x := range probes {
			near(t, "KG", math.Exp(scorer.At(x, nil)), want[j], 0.03*slices.Max(want))
		}
	}
}

// twoSteps integrates, by nested quadrature, the gain from measuring point x of d and then the best of the others.
func twoSteps(d dense, observed, x int, noise float64) float64 {
	best := func(means []float64, measured ...int) float64 {
		highest := slices.Max(means[:observed])
		for _, i := range measured {
			highest = max(highest, means[i])
		}
		return highest
	}
	return expect(100, func(z float64) float64 {
		after, highest := d.given(x, d.mean[x]+z*math.Sqrt(d.covariance.At(x, x)+noise), noise), math.Inf(-1)
		for u := observed; u < len(d.mean); u++ {
			highest = max(highest, expect(100, func(z float64) float64 { return best(after.meansAfter(u, z, noise), x, u) }))
		}
		return highest
	}) - best(d.mean)
}

func TestLookaheadAgainstNestedQuadrature(t *testing.T) {
	for _, noise := range []float64{1e-8, 0.16} {
		prior, five := gp.Prior{Kernel: matern(0.3), Mean: gp.Constant(0), Noise: gp.Constant(noise)}, space.Space{space.Range(0, 1, 0.25, false)}
		b := beliefOf(t, prior, five, gp.NewPoints([][]float64{{0.25}, {1}}), []float64{0.6, 0.2})
		scorer, d := scorerOf(t, Lookahead(), b), denseAt(b, b.Domain.Listed...)
		for j, x := range b.Domain.Listed {
			want := twoSteps(d, 2, 2+j, noise)
			near(t, "the gain", math.Exp(scorer.At(x, nil)), want, 0.03*want)
		}
	}
}

func TestContinuousLookaheadAgainstAGrid(t *testing.T) {
	b := onLine(t, 0.3, 0)
	scorer, d := scorerOf(t, Lookahead(), b), denseAt(b, grid(41)...)
	for _, j := range []int{6, 26} {
		want := twoSteps(d, len(b.Y), len(b.Y)+j, 0.09)
		near(t, "the gain", math.Exp(scorer.At(grid(41)[j], nil)), want, 0.03*want)
	}
}

func TestOwnUtilitiesGiveTheKnownPolicies(t *testing.T) {
	b := onLine(t, 0.4, 0.05)
	overDomain := func(view *View) float64 {
		highest := math.Inf(-1)
		for _, u := range b.Domain.Listed {
			highest = max(highest, view.At(u).Mean)
		}
		return highest
	}
	doubt := func(view *View) float64 { return -math.Pow(view.Visited()[3].SD, 2) }
	for _, x := range probes {
		near(t, "the gain in the best mean", scorerOf(t, OwnUtility(func(view *View) float64 { return view.Best().Mean }), b).At(x, nil), math.Exp(scorerOf(t, EI(), b).At(x, nil)), 0.005)
		near(t, "the gain over the domain", scorerOf(t, OwnUtility(overDomain), b).At(x, nil), math.Exp(scorerOf(t, KG(), b).At(x, nil)), 0.005)
		d := denseAt(b, x)
		near(t, "the fall in a variance", scorerOf(t, OwnUtility(doubt), b).At(x, nil), d.covariance.At(3, 3)-d.given(5, 0, 0.16).covariance.At(3, 3), 1e-8)
	}
}
