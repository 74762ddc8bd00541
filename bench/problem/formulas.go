package problem

import "math"

// Most of these are the usual test functions of global optimisation, under their usual names.

func square(x float64) float64 { return x * x }

func sum(x []float64, term func(k int, v float64) float64) (total float64) {
	for k, v := range x {
		total += term(k, v)
	}
	return total
}

func squaredLength(x []float64) float64 {
	return sum(x, func(_ int, v float64) float64 { return v * v })
}

// branin takes both coordinates from 0 to 15.
func branin(x []float64) float64 {
	a := x[0] - 5
	return square(x[1]-5.1*square(a/(2*math.Pi))+5*a/math.Pi-6) + 10*(1-1/(8*math.Pi))*math.Cos(a) + 10
}

func goldsteinPrice(x []float64) float64 {
	plus, minus := x[0]+x[1], 2*x[0]-3*x[1]
	return (1 + square(plus+1)*(19-14*plus+3*plus*plus)) * (30 + minus*minus*(18-16*minus+3*minus*minus))
}

func rosenbrock(x []float64) float64 {
	return sum(x[1:], func(k int, v float64) float64 { return 100*square(v-x[k]*x[k]) + square(1-x[k]) })
}

func ackley(x []float64) float64 {
	d := float64(len(x))
	ripple := sum(x, func(_ int, v float64) float64 { return math.Cos(2 * math.Pi * v) })
	return 20*(1-math.Exp(-0.2*math.Sqrt(squaredLength(x)/d))) + math.E - math.Exp(ripple/d)
}

func levy(x []float64) float64 {
	return square(math.Sin(math.Pi*(x[0]+3)/4)) + sum(x, func(k int, v float64) float64 {
		w := (v + 3) / 4
		if k == len(x)-1 {
			return square(w-1) * (1 + square(math.Sin(2*math.Pi*w)))
		}
		return square(w-1) * (1 + 10*square(math.Sin(math.Pi*w+1)))
	})
}

// wells is four Gaussian wells of Hartmann's depths.
func wells(widths, centres [4][]float64) func([]float64) float64 {
	return func(x []float64) float64 {
		return sum([]float64{1, 1.2, 3, 3.2}, func(i int, depth float64) float64 {
			return -depth * math.Exp(-sum(x, func(k int, v float64) float64 { return widths[i][k] * square(v-centres[i][k]) }))
		})
	}
}

var (
	hartmann3 = wells(
		[4][]float64{{3, 10, 30}, {0.1, 10, 35}, {3, 10, 30}, {0.1, 10, 35}},
		[4][]float64{{.3689, .1170, .2673}, {.4699, .4387, .7470}, {.1091, .8732, .5547}, {.0381, .5743, .8828}},
	)
	hartmann6 = wells(
		[4][]float64{{10, 3, 17, 3.5, 1.7, 8}, {0.05, 10, 17, 0.1, 8, 14}, {3, 3.5, 1.7, 10, 17, 8}, {17, 8, 0.05, 10, 0.1, 14}},
		[4][]float64{
			{.1312, .1696, .5569, .0124, .8283, .5886}, {.2329, .4135, .8307, .3736, .1004, .9991},
			{.2348, .1451, .3522, .2883, .3047, .6650}, {.4047, .8828, .8732, .5743, .1091, .0381},
		},
	)
)

// camel is the six-hump one, with both coordinates from -3 to 3.
func camel(x []float64) float64 {
	a, b := x[0], x[1]*2/3
	return (4-2.1*a*a+square(a*a)/3)*a*a + a*b + 4*(b*b-1)*b*b
}

// ellipsoid is a hundred times steeper along its last axis than along its first.
func ellipsoid(x []float64) float64 {
	return sum(x, func(k int, v float64) float64 { return math.Pow(100, float64(k)/float64(len(x)-1)) * v * v })
}

func taxicab(x []float64) float64 {
	return sum(x, func(_ int, v float64) float64 { return math.Abs(v) })
}

func largest(x []float64) (size float64) {
	for _, v := range x {
		size = max(size, math.Abs(v))
	}
	return size
}

func rastrigin(x []float64) float64 {
	return sum(x, func(_ int, v float64) float64 { return v*v + 10*(1-math.Cos(2*math.Pi*v)) })
}

func styblinskiTang(x []float64) float64 {
	return sum(x, func(_ int, v float64) float64 { return (v*v*(v*v-16) + 5*v) / 2 })
}

func zakharov(x []float64) float64 {
	tilt := square(sum(x, func(k int, v float64) float64 { return float64(k+1) * v / 2 }))
	return squaredLength(x) + tilt + tilt*tilt
}

func dixonPrice(x []float64) float64 {
	return square(x[0]-1) + sum(x[1:], func(k int, v float64) float64 { return float64(k+2) * square(2*v*v-x[k]) })
}

func beale(x []float64) float64 {
	return sum([]float64{1.5, 2.25, 2.625}, func(k int, c float64) float64 {
		return square(c - x[0] + x[0]*math.Pow(x[1], float64(k+1)))
	})
}

func powell(x []float64) float64 {
	return square(x[0]+10*x[1]) + 5*square(x[2]-x[3]) + square(square(x[1]-2*x[2])) + 10*square(square(x[0]-x[3]))
}

func griewank(x []float64) float64 {
	product := 1.0
	for k, v := range x {
		product *= math.Cos(v / math.Sqrt(float64(k+1)))
	}
	return 1 + squaredLength(x)/4000 - product
}

func himmelblau(x []float64) float64 { return square(x[0]*x[0]+x[1]-11) + square(x[0]+x[1]*x[1]-7) }

// dimple is one narrow hollow in a plain.
func dimple(x []float64) float64 { return 1 - 1/(1+ellipsoid(x)/10) }

// ridge falls gently along its first axis, in a sharp valley.
func ridge(x []float64) float64 { return x[0]*x[0] + 10*math.Sqrt(squaredLength(x[1:])) }

// rippled is a bowl under teeth far too fine to model.
func rippled(x []float64) float64 {
	return sum(x, func(_ int, v float64) float64 { return v*v + 0.15*math.Abs(math.Remainder(23*v, 2)) })
}

func michalewicz(x []float64) float64 {
	return sum(x, func(k int, v float64) float64 { return -math.Sin(v) * math.Pow(math.Sin(float64(k+1)*v*v/math.Pi), 20) })
}

// shekel has five hollows in three dimensions, the deepest near (4, 4, 4).
func shekel(x []float64) float64 {
	centres := [][3]float64{{4, 4, 4}, {1, 1, 1}, {8, 8, 8}, {6, 6, 6}, {3, 7, 3}}
	return sum([]float64{0.1, 0.2, 0.2, 0.4, 0.4}, func(i int, width float64) float64 {
		return -1 / (width + sum(x, func(k int, v float64) float64 { return square(v - centres[i][k]) }))
	})
}
