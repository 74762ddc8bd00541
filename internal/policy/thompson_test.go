package policy

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
)

// Each method's maxima are held against those of joint draws on a grid, by the Kolmogorov–Smirnov distance at 0.1%.
func TestMaximaFollowThePosterior(t *testing.T) {
	smooth, rough := onLine(t, 0.4, 0), roughLine(t)
	for _, c := range []struct {
		name    string
		belief  Belief
		methods []Method
		draws   int
	}{
		{"smooth", smooth, []Method{Pathwise, Spectral}, 300},
		{"smooth", smooth, []Method{OnDemand, Exhaustive}, 60},
		{"listed", onLine(t, 0.4, 0.01), []Method{Suited}, 1000},
		{"rough", rough, []Method{Wiener}, 1000},
		{"rough, with no spectrum", rough, []Method{Pathwise}, 100},
	} {
		var wantAt, wantHeight []float64
		points, n := grid(201), len(c.belief.Y)
		denseAt(c.belief, points...).draws(t, 2000, func(f []float64) {
			wantAt, wantHeight = append(wantAt, points[floats.MaxIdx(f[n:])][0]), append(wantHeight, slices.Max(f))
		})
		for _, method := range c.methods {
			t.Run(c.name+"/"+string(method), func(t *testing.T) {
				at, height := maximaOf(t, Thompson(method), c.belief, c.draws)
				limit := 1.95*math.Sqrt(1/float64(c.draws)+1.0/2000) + 0.02 // the last is for the grid
				near(t, "the distance between the locations", distance(at, wantAt), 0, limit)
				if c.belief.HasSpectrum() { // a grid misses the tops of a rough path
					near(t, "the distance between the heights", distance(height, wantHeight), 0, limit)
				}
			})
		}
	}
}

func roughLine(t *testing.T) Belief {
	t.Helper()
	b := onLine(t, 0.1, 0)
	b.Kernel = &gp.Wiener{Start: 1, Rate: 4}
	var err error
	if b.Posterior, err = b.Condition(b.X, b.Y, b.N); err != nil {
		t.Fatal(err)
	}
	return b
}

// A Wiener path has the same quadratic variation on both halves of the line, though the best result is in the first.
func TestADrawWithNoSpectrumIsEquallyRoughEverywhere(t *testing.T) {
	b, points := roughLine(t), grid(1001)
	draw, f := Thompson(Pathwise).Draws(b.Posterior, b.Domain), make([]float64, len(points))
	var variation [2]float64
	for range 20 {
		task, err := draw(search.Task{Domain: *b.Domain, Rand: b.Rand})
		if err != nil {
			t.Fatal(err)
		}
		task.Score().Block(f, points)
		for i := range 1000 {
			variation[i/500] += (f[i+1] - f[i]) * (f[i+1] - f[i])
		}
	}
	near(t, "the ratio of the variations", variation[0]/variation[1], 1, 0.15)
}

func maximaOf(t *testing.T, p Policy, b Belief, count int) (at, height []float64) {
	t.Helper()
	draw, candidates := p.Draws(b.Posterior, b.Domain), 64
	if !b.HasSpectrum() { // a rough path has a hundred local maxima
		candidates = 1024
	}
	for range count {
		task, err := draw(search.Task{Domain: *b.Domain, Candidates: candidates, Climbs: 2, Cores: 1, Rand: b.Rand})
		if err != nil {
			t.Fatal(err)
		}
		found := p.Search(t.Context(), task)
		at, height = append(at, found.X[0]), append(height, found.Score)
	}
	return at, height
}

func distance(a, b []float64) float64 {
	return stat.KolmogorovSmirnov(slices.Sorted(slices.Values(a)), nil, slices.Sorted(slices.Values(b)), nil)
}
