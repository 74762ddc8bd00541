package problem

import (
	"math"

	"github.com/lode/lode"
)

const (
	braninMinimum      = 0.397887357729738
	camelMinimum       = -1.031628453489877
	hartmann3Minimum   = -3.86278214782076
	hartmann6Minimum   = -3.32236801141551
	michalewiczMinimum = -2.760394679992533
	shekelMinimum      = -10.225887629337988
	// tangMinimum is for each dimension.
	tangMinimum = -39.16616570377142
)

// Hartmann6 returns that function among the given number of parameters, of which six matter.
func Hartmann6(parameters int) Box {
	return Box{F: hartmann6, Dimensions: 6, High: 1, Minimum: hartmann6Minimum, Idle: parameters - 6}
}

// Suites returns the problems by the name of their suite.
func Suites() map[string][]Problem {
	return map[string][]Problem{
		// The defaults were chosen on the first two suites.
		"standard": {
			Box{F: branin, Dimensions: 2, High: 15, Minimum: braninMinimum}.Problem("branin", 25),
			Box{F: goldsteinPrice, Dimensions: 2, Low: -2, High: 2, Minimum: 3, Shift: 0.1}.Problem("goldstein_price", 40),
			Box{F: rosenbrock, Dimensions: 4, Low: -5, High: 10, Shift: 0.2}.Problem("rosenbrock4", 50),
			Box{F: ackley, Dimensions: 5, Low: -20, High: 20, Shift: 0.3}.Problem("ackley5", 60),
			Hartmann6(6).Problem("hartmann6", 60),
			Box{F: levy, Dimensions: 10, Low: -10, High: 10, Shift: 0.3}.Problem("levy10", 70),
			Hartmann6(30).Problem("hartmann6_in_30", 80),
			Box{F: branin, Dimensions: 2, High: 15, Minimum: braninMinimum, Noise: 5}.Problem("noisy_branin", 40),
			Box{F: hartmann3, Dimensions: 3, High: 1, Minimum: hartmann3Minimum, Noise: 0.3}.Problem("noisy_hartmann3", 40),
			training(),
		},
		"further": {
			Box{F: camel, Dimensions: 2, Low: -3, High: 3, Minimum: camelMinimum, Shift: 0.2}.Problem("camel", 30),
			Box{F: ellipsoid, Dimensions: 6, Low: -5, High: 5, Shift: 0.3, Rotate: true}.Problem("turned_ellipsoid6", 50),
			Box{F: taxicab, Dimensions: 5, Low: -5, High: 5, Shift: 0.35, Rotate: true}.Problem("turned_taxicab5", 45),
			Box{F: rastrigin, Dimensions: 3, Low: -5, High: 5, Shift: 0.3}.Problem("rastrigin3", 50),
			Box{F: styblinskiTang, Dimensions: 4, Low: -5, High: 5, Minimum: 4 * tangMinimum, Shift: 0.05}.Problem("styblinski_tang4", 50),
			Box{F: zakharov, Dimensions: 4, Low: -5, High: 5, Shift: 0.3}.Problem("zakharov4", 45),
			Box{F: squaredLength, Dimensions: 5, Low: -1, High: 1, Shift: 0.35, Noise: 0.2}.Problem("noisy_bowl5", 50),
			Box{F: branin, Dimensions: 2, High: 15, Minimum: braninMinimum, Idle: 13}.Problem("branin_in_15", 40),
			Box{F: shekel, Dimensions: 3, High: 10, Minimum: shekelMinimum, Shift: 0.1}.Problem("shekel3", 50),
			Box{F: michalewicz, Dimensions: 3, High: math.Pi, Minimum: michalewiczMinimum}.Problem("michalewicz3", 45),
			Box{F: hartmann6, Dimensions: 6, High: 1, Minimum: hartmann6Minimum, Noise: 0.15}.Problem("noisy_hartmann6", 60),
			Box{F: rastrigin, Dimensions: 4, Low: -2, High: 2, Shift: 0.3, Rotate: true}.Problem("turned_rastrigin4", 45),
			server(),
			screen(),
		},
		"held-out": {
			Box{F: himmelblau, Dimensions: 2, Low: -5, High: 5, Shift: 0.05}.Problem("himmelblau", 30),
			Box{F: beale, Dimensions: 2, Low: -4.5, High: 4.5, Shift: 0.1}.Problem("beale", 35),
			Box{F: powell, Dimensions: 4, Low: -4, High: 4, Shift: 0.3}.Problem("powell4", 45),
			Box{F: dixonPrice, Dimensions: 6, Low: -10, High: 10, Shift: 0.3}.Problem("dixon_price6", 55),
			Box{F: ridge, Dimensions: 4, Low: -5, High: 5, Shift: 0.3, Rotate: true}.Problem("turned_ridge4", 45),
			Box{F: largest, Dimensions: 6, Low: -1, High: 1, Shift: 0.35}.Problem("largest6", 50),
			Box{F: griewank, Dimensions: 4, Low: -100, High: 100, Shift: 0.3}.Problem("griewank4", 45),
			Box{F: dimple, Dimensions: 4, Low: -2, High: 2, Shift: 0.3, Rotate: true, Idle: 8}.Problem("dimple4_in_12", 55),
			Box{F: taxicab, Dimensions: 3, Low: -1, High: 1, Shift: 0.35, Noise: 0.15}.Problem("noisy_taxicab3", 40),
			reaction(),
		},
		// One of the kind that each optional surrogate is for.
		"surrogates": {
			Box{F: hartmann3, Dimensions: 3, High: 1, Minimum: hartmann3Minimum}.Problem("few_trials", 12),
			unevenNoise(),
			Box{F: rippled, Dimensions: 3, Low: -1, High: 1, Shift: 0.3, Rotate: true}.Problem("ripples", 40),
		},
		"wide": {Hartmann6(100).Problem("hartmann6_in_100", 200)},
	}
}

// unevenNoise is Branin's function with a noise deviation that grows a hundredfold along one parameter.
func unevenNoise() Problem {
	p := Box{F: branin, Dimensions: 2, High: 15, Minimum: braninMinimum}.Problem("uneven_noise", 50)
	p.Noise = func(params lode.Params) float64 { return 0.5 * math.Pow(100, params["x0"].Float()) }
	return p
}
