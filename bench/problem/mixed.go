package problem

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode"
)

// ranking returns each category's place in an order of merit that the generator draws.
func ranking(p lode.Parameter, rng *rand.Rand) func(lode.Params) float64 {
	places := rng.Perm(len(p.Values))
	return func(params lode.Params) float64 { return float64(places[slices.Index(p.Values, params[p.Name])]) }
}

func between(low, high float64, rng *rand.Rand) float64 { return low + (high-low)*rng.Float64() }

// training is a made-up validation loss, which diverges when the learning rate is too high.
func training() Problem {
	solver, activation := lode.Categories("solver", "a", "b", "c", "d"), lode.Categories("activation", "a", "b", "c")
	return Problem{
		Name: "training", Budget: 50,
		Space: lode.Space{lode.LogReal("rate", 1e-6, 1), lode.Int("depth", 1, 12), lode.Real("dropout", 0, 0.8), solver, activation},
		Regret: func(seed uint64) func(lode.Params) float64 {
			rng := rand.New(rand.NewPCG(seed, 1))
			solverPlace, activationPlace := ranking(solver, rng), ranking(activation, rng)
			rate, depth, dropout := between(-4.5, -3, rng), float64(3+rng.IntN(8)), between(0.1, 0.5, rng)
			return func(p lode.Params) float64 {
				tooFast, tooDeep := math.Log10(p["rate"].Float())-rate-solverPlace(p)/2, (p["depth"].Float()-depth)/6
				if tooFast > 1.8 {
					return 24.7
				}
				return 0.15*square(tooFast) + 0.3*square(tooDeep) + 2*square(p["dropout"].Float()-dropout-tooDeep/10) +
					0.06*solverPlace(p) + 0.04*activationPlace(p)
			}
		},
	}
}

// server is a made-up latency, in which the costs of poor settings multiply.
func server() Problem {
	codec, queue := lode.Categories("codec", "a", "b", "c", "d", "e"), lode.Categories("queue", "a", "b")
	return Problem{
		Name: "server", Budget: 40,
		Space: lode.Space{lode.Int("threads", 1, 64), lode.Levels("batch", 1, 2, 4, 8, 16, 32, 64, 128), lode.LogReal("cache", 1, 1000), codec, queue},
		Regret: func(seed uint64) func(lode.Params) float64 {
			rng := rand.New(rand.NewPCG(seed, 1))
			codecPlace, queuePlace := ranking(codec, rng), ranking(queue, rng)
			threads, batch, cache := float64(6+rng.IntN(30)), math.Exp2(float64(1+rng.IntN(6))), between(10, 300, rng)
			mismatch := func(ratio float64) float64 { return (ratio + 1/ratio) / 2 }
			return func(p lode.Params) float64 {
				return mismatch(p["threads"].Float()/threads/(1+queuePlace(p)/2))*math.Sqrt(mismatch(p["batch"].Float()/batch))*
					(1+0.3*max(1-p["cache"].Float()/cache, 0)+0.1*max(math.Log(p["cache"].Float()/cache), 0))*
					(1+0.1*codecPlace(p)+0.15*queuePlace(p)) - 1
			}
		},
	}
}

// reaction is a made-up shortfall in yield, in which each catalyst has its own best temperature.
func reaction() Problem {
	catalyst, solvent := lode.Categories("catalyst", "a", "b", "c", "d", "e", "f"), lode.Categories("solvent", "a", "b", "c", "d")
	return Problem{
		Name: "reaction", Budget: 40,
		Space: lode.Space{lode.Real("temperature", 20, 140), lode.LogReal("hours", 0.1, 48), catalyst, solvent},
		Regret: func(seed uint64) func(lode.Params) float64 {
			rng := rand.New(rand.NewPCG(seed, 1))
			catalystPlace, catalystHeat, solventPlace := ranking(catalyst, rng), ranking(catalyst, rng), ranking(solvent, rng)
			heat, hours := between(45, 80, rng), between(0, 3, rng)
			return func(p lode.Params) float64 {
				hot := (p["temperature"].Float() - heat - 8*catalystHeat(p)) / 35
				long := (math.Log(p["hours"].Float()) - hours + hot) / 2.5
				return 100 - 100*math.Exp(-hot*hot-long*long-0.2*catalystPlace(p)-0.12*solventPlace(p))
			}
		},
	}
}

// screen is a made-up table of yields: random effects of single factors and of pairs, squashed between 0 and 100.
func screen() Problem {
	space := lode.Space{
		lode.Categories("additive", "a", "b", "c", "d", "e", "f", "g", "h"), lode.Categories("base", "a", "b", "c"),
		lode.Categories("solvent", "a", "b", "c", "d", "e"), lode.Categories("support", "a", "b", "c"), lode.Categories("order", "a", "b"),
	}
	return Problem{
		Name: "screen", Budget: 30, Space: space,
		Regret: func(seed uint64) func(lode.Params) float64 {
			rng, effects := rand.New(rand.NewPCG(seed, 1)), map[[4]int]float64{}
			yields, best := map[[5]int]float64{}, 0.0
			for row := range 8 * 3 * 5 * 3 * 2 {
				at, logit := [5]int{row % 8, row / 8 % 3, row / 24 % 5, row / 120 % 3, row / 360}, -2+0.3*rng.NormFloat64()
				for i := range at {
					for j := range i + 1 {
						key := [4]int{i, j, at[i], at[j]}
						if _, drawn := effects[key]; !drawn {
							effects[key] = rng.NormFloat64() / float64(1+j) / float64(1+min(i-j, 1))
						}
						logit += effects[key]
					}
				}
				yields[at] = 100 / (1 + math.Exp(-logit))
				best = max(best, yields[at])
			}
			return func(params lode.Params) float64 {
				var at [5]int
				for k, p := range space {
					at[k] = slices.Index(p.Values, params[p.Name])
				}
				return best - yields[at]
			}
		},
	}
}
