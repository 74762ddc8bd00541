package gp

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lode/lode/internal/linalg"
)

// drawnPoints have two ordered coordinates and one of three categories.
var drawnPoints, drawnCategories = [][]float64{{0.1, 0.2, 0}, {0.2, 0.9, 0}, {0.1, 0.25, 2}, {0.6, 0.5, 1}}, []int{0, 0, 3}

func spectralKernels() map[string]Kernel {
	of := func(smoothness Smoothness) *Stationary {
		return NewStationary(smoothness, 1.2, []float64{0.4, 0.7, 1.5}, []bool{false, false, true})
	}
	return map[string]Kernel{
		"rbf": of(RBF), "matern12": of(Matern12), "matern32": of(Matern32), "matern52": of(Matern52),
		"additive": &Additive{Joint: of(Matern52), Signal: 1.5, Ratio: 0.5}, "latent": &Latent{Trend: of(Matern52), Spread: 0.5},
	}
}

// toDrawFrom has one result in a category that the space no longer lists.
func toDrawFrom(t *testing.T, kernel Kernel) *Posterior {
	t.Helper()
	x := NewPoints([][]float64{{0.15, 0.3, 0}, {0.5, 0.5, 1}, {0.2, 0.2, 3}})
	if _, latent := kernel.(*Latent); latent {
		x.Latent = []float64{0.7, -0.4, 0}
	}
	post, err := Prior{Kernel: kernel, Mean: Constant(0.3), Noise: Constant(0)}.Condition(x, []float64{1, -1, 0.5}, []float64{0, 0.3, 0.05})
	if err != nil {
		t.Fatal(err)
	}
	return post
}

func TestFeaturesAverageToTheKernel(t *testing.T) {
	const sets = 60
	for name, kernel := range spectralKernels() {
		rng, points := rand.New(rand.NewPCG(1, 1)), NewPoints(drawnPoints)
		if name == "latent" {
			points.Latent = []float64{0, 0.5, -0.8}
		}
		got, want := make([]float64, len(drawnPoints)), make([]float64, len(drawnPoints))
		for range sets {
			waves := newFeatures(kernel.spectrum(), drawnCategories, rng).at(&points)
			for j := range got {
				got[j] += linalg.Dot(waves.Row(0), waves.Row(j)) / sets
			}
		}
		kernel.Row(want, drawnPoints[0], &points, new(Scratch))
		for j := range got {
			assertNear(t, fmt.Sprintf("covariance %d under %s", j, name), got[j]/want[0], want[j]/want[0], 0.02)
		}
	}
}

func TestDrawsHaveThePosteriorsMoments(t *testing.T) {
	const draws = 500
	for _, name := range []string{"matern52", "additive", "latent"} {
		post := toDrawFrom(t, spectralKernels()[name])
		means, covariance := post.Covariance(drawnPoints)
		for method, draw := range map[string]func(rng *rand.Rand) (*Path, error){
			"pathwise":  func(rng *rand.Rand) (*Path, error) { return post.Pathwise(drawnCategories, rng) },
			"spectral":  func(rng *rand.Rand) (*Path, error) { return post.Spectral(drawnCategories, rng) },
			"supported": func(rng *rand.Rand) (*Path, error) { return post.SupportedPath(drawnPoints, rng) },
		} {
			rng, values := rand.New(rand.NewPCG(2, 1)), make([][]float64, len(drawnPoints))
			for range draws {
				path, err := draw(rng)
				if err != nil {
					t.Fatal(err)
				}
				for j, x := range drawnPoints {
					values[j] = append(values[j], path.At(x, nil, new(PathScratch)))
				}
			}
			for i := range values { // in standard errors
				what, sd := fmt.Sprintf("%s under %s, at point %d", method, name, i), math.Sqrt(covariance.At(i, i))
				assertNear(t, "the mean of "+what, (stat.Mean(values[i], nil)-means[i])/sd*math.Sqrt(draws), 0, 4)
				for j := range i + 1 {
					off := stat.Covariance(values[i], values[j], nil) - covariance.At(i, j)
					assertNear(t, "a covariance of "+what, off/sd/math.Sqrt(covariance.At(j, j)*2/draws), 0, 4)
				}
			}
		}
	}
}

func TestCovarianceAndMeasuredPathsAgreeWithGonum(t *testing.T) {
	post := toDrawFrom(t, spectralKernels()["additive"])
	means, covariance := post.Covariance(drawnPoints)
	for i, u := range drawnPoints {
		for j, x := range drawnPoints {
			mean, want := byGonum(t, post, u, x)
			assertNear(t, "the mean", means[j], mean, 1e-9)
			assertNear(t, "the covariance", covariance.At(i, j), want, 1e-9)
			assertNear(t, "the moved mean", post.Measured(u)(0.7).At(x, nil, new(PathScratch)), mean+0.7*want, 1e-9)
		}
	}
}

func TestOnDemandRepeatsTheJointDraw(t *testing.T) {
	post := toDrawFrom(t, spectralKernels()["latent"])
	joint, err := post.Joint(drawnPoints)
	if err != nil {
		t.Fatal(err)
	}
	want, draw := joint.Draw(rand.New(rand.NewPCG(3, 1))), post.OnDemand(len(drawnPoints), rand.New(rand.NewPCG(3, 1)))
	for j, x := range slices.Concat(drawnPoints, drawnPoints) {
		assertNear(t, "a value", draw.At(x), want[j%len(want)], 1e-6)
	}
}

// From a known start, the maximum of a free path is |Z|√q above it, at a place that follows the arcsine law.
func TestWienerMaximumFollowsItsLaws(t *testing.T) {
	const draws, rate = 20_000, 2.5
	prior := Prior{Kernel: &Wiener{Start: 1, Rate: rate}, Mean: Constant(0), Noise: Constant(0)}
	// The second result says nothing, but splits the line into two bridges.
	post, err := prior.Condition(NewPoints([][]float64{{0}, {0.3}}), []float64{0.5, 0}, []float64{0, 1e12})
	if err != nil {
		t.Fatal(err)
	}
	bridges, err := post.Bridges(0, 1)
	if err != nil {
		t.Fatal(err)
	}
	rng, shares := rand.New(rand.NewPCG(4, 1)), map[string][]float64{}
	for range draws {
		locations, heights := bridges.Peaks(rng)
		height := slices.Max(heights)
		shares["location"] = append(shares["location"], 2/math.Pi*math.Asin(math.Sqrt(locations[slices.Index(heights, height)])))
		shares["height"] = append(shares["height"], 2*distuv.UnitNormal.CDF((height-0.5)/math.Sqrt(rate))-1)
	}
	for what, uniform := range shares {
		slices.Sort(uniform)
		distance := 0.0
		for i, share := range uniform {
			distance = max(distance, math.Abs(share-(float64(i)+0.5)/draws))
		}
		assertNear(t, "the Kolmogorov–Smirnov distance of the "+what, distance, 0, 1.95/math.Sqrt(draws))
	}
	if _, err := post.Pathwise([]int{0}, rng); !errors.Is(err, ErrNoSpectrum) {
		t.Errorf("a pathwise draw gives %v", err)
	}
	if _, err := toDrawFrom(t, spectralKernels()["rbf"]).Bridges(0, 1); !errors.Is(err, ErrNotWiener) {
		t.Errorf("a smooth process gives %v", err)
	}
}
