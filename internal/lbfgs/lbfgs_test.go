package lbfgs

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/optimize/functions"
)

func box(n int, low, high float64) Settings {
	return Settings{
		Low: slices.Repeat([]float64{low}, n), High: slices.Repeat([]float64{high}, n),
		FirstStep: 0.1, LongestStep: 2, Tolerance: 1e-14, Evaluations: 2000,
	}
}

func valley(x, gradient []float64) float64 {
	functions.ExtendedRosenbrock{}.Grad(gradient, x)
	floats.Scale(-1, gradient)
	return -functions.ExtendedRosenbrock{}.Func(x)
}

// climbWatched also checks what every climb must keep to, and returns the number of evaluations.
func climbWatched(t *testing.T, f Func, x []float64, settings Settings) (calls int) {
	t.Helper()
	got := Maximize(func(x, gradient []float64) float64 {
		calls++
		for k := range x {
			if !(settings.Low[k] <= x[k] && x[k] <= settings.High[k]) {
				t.Fatalf("evaluation %d is outside the box, at %v", calls, x)
			}
		}
		return f(x, gradient)
	}, x, settings)
	if want := f(x, make([]float64, len(x))); got != want || calls > settings.Evaluations {
		t.Fatalf("returned %v for a point of value %v, after %d of %d evaluations", got, want, calls, settings.Evaluations)
	}
	return calls
}

func TestRosenbrockAboutAsFastAsGonum(t *testing.T) {
	for _, n := range []int{2, 10, 30} {
		x := slices.Repeat([]float64{-1.2, 1}, n/2)
		peer, err := optimize.Minimize(optimize.Problem{Func: functions.ExtendedRosenbrock{}.Func, Grad: functions.ExtendedRosenbrock{}.Grad},
			x, nil, &optimize.LBFGS{})
		if err != nil {
			t.Fatal(err)
		}
		calls := climbWatched(t, valley, x, box(n, -5, 5))
		if !floats.EqualApprox(x, peer.X, 1e-5) || calls > 2*peer.FuncEvaluations {
			t.Errorf("reached %v in %d evaluations, and gonum %v in %d", x, calls, peer.X, peer.FuncEvaluations)
		}
	}
}

// The maximum is planted: with its gradient 0 where it is free, and pointing out of
// the box where it is at a bound, it is the only one of a concave quadratic.
func TestPlantedMaximumOnTheBounds(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 1))
		n := 1 + rng.IntN(15)
		settings, x, top, slope := box(n, 0, 1), make([]float64, n), make([]float64, n), make([]float64, n)
		rows := make([][]float64, n+2) // the Hessian is -RᵀR
		for i := range rows {
			for range n {
				rows[i] = append(rows[i], rng.NormFloat64())
			}
		}
		for k := range n {
			x[k], top[k] = 1.4*rng.Float64()-0.2, rng.Float64()
			switch rng.IntN(6) {
			case 0:
				top[k], slope[k] = 0, -rng.ExpFloat64()
			case 1:
				top[k], slope[k] = 1, rng.ExpFloat64()
			case 2:
				settings.Low[k], settings.High[k], slope[k] = top[k], top[k], rng.NormFloat64()
			}
		}
		climbWatched(t, func(x, gradient []float64) float64 {
			offset := floats.SubTo(make([]float64, n), x, top)
			copy(gradient, slope)
			value := floats.Dot(slope, offset)
			for _, row := range rows {
				along := floats.Dot(row, offset)
				value -= along * along / 2
				floats.AddScaled(gradient, -along, row)
			}
			return value
		}, x, settings)
		if !floats.EqualApprox(x, top, 1e-5) {
			t.Errorf("seed %d: stopped %.2g from the maximum", seed, floats.Distance(x, top, 2))
		}
	}
}

func TestUnitsOfTheValueDoNotMatter(t *testing.T) {
	climb := func(unit float64) []float64 {
		x, settings := []float64{-1.2, 1}, box(2, -5, 5)
		settings.Tolerance, settings.Evaluations = unit*1e-9, 25
		climbWatched(t, func(x, gradient []float64) float64 {
			value := valley(x, gradient)
			floats.Scale(unit, gradient)
			return unit * value
		}, x, settings)
		return x
	}
	if small, large := climb(0x1p-80), climb(0x1p80); !slices.Equal(small, large) {
		t.Errorf("reached %v and %v", small, large)
	}
}

func TestMoreEvaluationsNeverDoWorse(t *testing.T) {
	previous := math.Inf(-1)
	for evaluations := 1; evaluations < 30; evaluations++ {
		x, settings := []float64{-1.2, 1}, box(2, -5, 5)
		settings.Evaluations = evaluations
		climbWatched(t, valley, x, settings)
		value := valley(x, make([]float64, 2))
		if value < previous {
			t.Errorf("%d evaluations reach %v, and one fewer %v", evaluations, value, previous)
		}
		previous = value
	}
}

func TestStepsBackFromWhereThereIsNoValue(t *testing.T) {
	for _, none := range []float64{math.NaN(), math.Inf(-1)} {
		f := func(x, gradient []float64) float64 {
			if gradient[0] = 1/x[0] - 50; x[0] <= 0 {
				return none
			}
			return math.Log(x[0]) - 50*x[0]
		}
		x := []float64{3}
		if climbWatched(t, f, x, box(1, -5, 5)); math.Abs(x[0]-0.02) > 1e-7 {
			t.Errorf("with %v beyond 0, stopped at %v", none, x[0])
		}
		if got := Maximize(f, []float64{-1}, box(1, -5, 5)); !math.IsInf(got, -1) {
			t.Errorf("a start at %v gave %v", none, got)
		}
	}
}

func TestStaysWhereTheGradientIsNoGuide(t *testing.T) {
	for _, slope := range []float64{0, math.NaN(), math.Inf(1)} {
		x := []float64{0.5, 0.5}
		calls := climbWatched(t, func(_, gradient []float64) float64 { gradient[0], gradient[1] = slope, 0; return 1 }, x, box(2, 0, 1))
		if calls != 1 || x[0] != 0.5 {
			t.Errorf("a slope of %v took %d evaluations, and led to %v", slope, calls, x)
		}
	}
}

func TestKnownCurvatureShortensAClimb(t *testing.T) {
	bowl := func(factor, center float64) Func {
		return func(x, gradient []float64) (value float64) {
			for k := range x {
				weight := factor * math.Pow(10, float64(k))
				value, gradient[k] = value-weight*(x[k]-center)*(x[k]-center), -2*weight*(x[k]-center)
			}
			return value
		}
	}
	settings := box(4, -5, 5)
	settings.Tolerance = 1e-6
	afresh := climbWatched(t, bowl(4, 1.2), []float64{1, 1, 1, 1}, settings)
	settings.Curvature = new(Curvature)
	climbWatched(t, bowl(1, 1), make([]float64, 4), settings)
	*settings.Curvature = settings.Curvature.Times(4)
	x := []float64{1, 1, 1, 1}
	if informed := climbWatched(t, bowl(4, 1.2), x, settings); informed > afresh/2 || math.Abs(x[0]-1.2) > 1e-3 {
		t.Errorf("%d evaluations to %v, against %d afresh", informed, x, afresh)
	}
}
