package lode_test

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lode/lode"
)

// numbered returns that many copies of a parameter, named p0, p1 and so on, and the text of their sum.
func numbered(count int, p lode.Parameter) (space lode.Space, sum string) {
	var names []string
	for k := range count {
		p.Name = "p" + strconv.Itoa(k)
		space, names = append(space, p), append(names, p.Name)
	}
	return space, strings.Join(names, " + ")
}

// printedSum adds the printed values times the weights, in exact arithmetic. With no weights each is 1.
func printedSum(params lode.Params, weights ...int64) *big.Rat {
	total := new(big.Rat)
	for k := range len(params) {
		value, _ := new(big.Rat).SetString(params["p"+strconv.Itoa(k)].String())
		if weights != nil {
			value.Mul(value, big.NewRat(weights[k], 1))
		}
		total.Add(total, value)
	}
	return total
}

// towards is least where the k-th parameter is the k-th of the values.
func towards(values ...float64) func(lode.Params) float64 {
	return func(p lode.Params) (total float64) {
		for k, v := range values {
			total += math.Pow(p["p"+strconv.Itoa(k)].Float()-v, 2)
		}
		return total
	}
}

func TestSearchReachesTheOptimumOnTheBoundary(t *testing.T) {
	twelve, twelveSum := numbered(12, lode.Real("", 0, 1))
	steps, stepsSum := numbered(3, lode.Parameter{Min: 5, Max: 80, Step: 0.5})
	fractions, fractionsSum := numbered(3, lode.Real("", 0, 1))
	square, _ := numbered(2, lode.Real("", -2, 2))
	near := func(total int64, tolerance float64) func(lode.Params) bool {
		return func(p lode.Params) bool {
			off, _ := new(big.Rat).Sub(printedSum(p), big.NewRat(total, 1)).Float64()
			return off <= 0 && off >= -tolerance
		}
	}
	for _, c := range []struct {
		space       lode.Space
		constraints []string
		f           func(lode.Params) float64
		valid       func(lode.Params) bool
		least, off  float64
	}{
		{twelve, []string{twelveSum + " <= 1"}, towards(0.8, 0.6), near(1, 1), 0.08, 0.005},
		{steps, []string{stepsSum + " == 100"}, towards(20, 30.5, 49.5), near(100, 0), 0, 0.5},
		{fractions, []string{fractionsSum + " == 1"}, towards(0.5, 0.7, -0.3), near(1, 0), 0.11, 1e-3},
		{fractions, []string{fractionsSum + " <= 1", fractionsSum + " >= 0.99999999"}, towards(0.2, 0.3, 0.5), near(1, 1e-8), 0, 1e-3},
		{square, []string{"p0^2 + p1^2 == 1"}, towards(3, 4), func(p lode.Params) bool { return math.Abs(towards(0, 0)(p)-1) < 5e-10 }, 16, 1e-3},
		{square, []string{"abs(p0) > 1.9 or p0 * p1 >= 3"}, towards(1, 2), func(p lode.Params) bool {
			return math.Abs(p["p0"].Float()) > 1.9 || p["p0"].Float()*p["p1"].Float() >= 3
		}, 0.25, 1e-3},
	} {
		result := must(lode.Minimize(t.Context(), c.space, sure(c.f), lode.Options{Budget: 25, Constraints: c.constraints}))(t)
		assertWithin(t, fmt.Sprint("the best result under ", c.constraints), result.Best.Results["value"], c.least, c.off)
		for _, trial := range result.Trials {
			if !c.valid(trial.Params) || len(result.Trials) != 25 {
				t.Fatalf("under %s, one of %d trials is %v", c.constraints, len(result.Trials), trial.Params)
			}
		}
	}
}

// Each space has linear constraints and a product, drawn so that one of its random points meets them.
func TestNoSuggestionBreaksAConstraint(t *testing.T) {
	policies := []string{"auto", "random", "sobol", "thompson", "lipschitz", "auto", "ucb", "auto"}
	seeds := uint64(80)
	if testing.Short() {
		seeds = 8
	}
	for seed := range seeds {
		rng := rand.New(rand.NewPCG(seed, 1))
		var space lode.Space
		for k := range 2 + rng.IntN(5) {
			name := "p" + strconv.Itoa(k)
			space = append(space, []lode.Parameter{
				lode.Real(name, -3, 7), lode.LogReal(name, 0.01, 50), lode.Int(name, 0, 3+rng.IntN(30)),
				{Name: name, Min: 0.1, Max: 9, Step: 0.05}, lode.Levels(name, 1, 2, 4, 8, 16),
			}[rng.IntN(5)])
		}
		known := randomTrials(t, space, 1, bowl)[0].Params
		product := func(p lode.Params) float64 { return p["p0"].Float() * p["p1"].Float() }
		constraints, checks := []string{fmt.Sprint("p0 * p1 <= ", product(known)+1)}, []func(lode.Params) bool{}
		for _, relation := range []string{"<=", ">=", "=="}[:1+rng.IntN(3)] {
			weights, terms := make([]int64, len(space)), []string{}
			for k := range weights {
				weights[k] = int64(rng.IntN(5) - 1)
				terms = append(terms, fmt.Sprintf("%d*p%d", weights[k], k))
			}
			bound := printedSum(known, weights...)
			constraints = append(constraints, strings.Join(terms, " + ")+relation+bound.FloatString(12))
			checks = append(checks, func(p lode.Params) bool {
				off, _ := new(big.Rat).Sub(printedSum(p, weights...), bound).Float64()
				return map[string]bool{"<=": off <= 1e-11, ">=": off >= -1e-11, "==": math.Abs(off) <= 1e-8}[relation]
			})
		}
		optimizer := optimizerWith(t, space, lode.Options{Constraints: constraints, Initial: new(3), Policy: lode.Policy{Name: policies[seed%8]}})
		for round := range 3 {
			batch, err := optimizer.AskBatch(t.Context(), 3)
			if err != nil && (!errors.Is(err, lode.ErrExhausted) || round+len(batch) == 0) {
				t.Fatalf("seed %d: %v", seed, err)
			}
			for _, trial := range batch {
				broken := slices.ContainsFunc(checks, func(holds func(lode.Params) bool) bool { return !holds(trial.Params) })
				if broken || product(trial.Params) > product(known)+1+1e-11 || optimizer.Tell(trial.Number, -product(trial.Params)) != nil {
					t.Fatalf("seed %d: %v breaks one of %q", seed, trial.Params, constraints)
				}
			}
		}
	}
}

func TestConstraintsOnCategories(t *testing.T) {
	space, _ := numbered(6, lode.Categories("", "a", "b", "c", "d", "e", "f", "g", "h"))
	space = append(space, lode.Real("x", 0, 1))
	constraints := []string{`p0 == "c" and p1 == "d" and p2 == p3`, `p4 in ["a", "b"]`, `p4 != "a" or x < 0.01`}
	for _, trial := range must(optimizerWith(t, space, lode.Options{Constraints: constraints}).AskBatch(t.Context(), 20))(t) {
		p := trial.Params
		if p["p0"].String()+p["p1"].String() != "cd" || p["p2"] != p["p3"] || p["p4"].String() > "b" || p["p4"].String() == "a" && p["x"].Float() >= 0.01 {
			t.Errorf("suggested %v", p)
		}
	}
}

func TestResultsAgainstAConstraintInformButAreNotBest(t *testing.T) {
	optimizer := optimizerWith(t, line(), lode.Options{Constraints: []string{"x <= 0.6"}, Initial: new(0)}, observed(0.1, 5, 0.4, 4, 0.7, 3, 0.9, 2)...)
	assertWithin(t, "the best point", must(optimizer.Best(t.Context()))(t).Params["x"].Float(), 0.4, 0)
	assertWithin(t, "the next point", must(optimizer.Ask(t.Context()))(t).Params["x"].Float(), 0.59, 0.01)
}

func conditional() lode.Space {
	return lode.Space{
		{Name: "damping", Min: 0, Max: 1, When: "momentum > 0.5"},
		{Name: "momentum", Min: 0, Max: 1, When: `solver == "sgd"`},
		lode.Categories("solver", "adam", "sgd"), lode.Real("x", 0, 1),
	}
}

func TestInactiveParametersAreAbsent(t *testing.T) {
	loss := func(p lode.Params) float64 {
		return math.Pow(p["x"].Float()-0.3, 2) + math.Pow(p["momentum"].Float()-0.8, 2) + math.Pow(p["damping"].Float()-0.2, 2)
	}
	result := must(lode.Minimize(t.Context(), conditional(), sure(loss), lode.Options{Budget: 35, Constraints: []string{"momentum >= 0.1"}}))(t)
	assertWithin(t, "the best result", result.Best.Results["value"], 0, 1e-3)
	sizes := map[int]bool{}
	for _, trial := range result.Trials {
		momentum, hasMomentum := trial.Params["momentum"]
		if _, hasDamping := trial.Params["damping"]; hasMomentum != (trial.Params["solver"].String() == "sgd") || hasDamping != (momentum.Float() > 0.5) {
			t.Errorf("suggested %v", trial.Params)
		}
		sizes[len(trial.Params)] = true
	}
	if !sizes[2] || !sizes[4] {
		t.Errorf("trials had only %v parameters", sizes)
	}
	optimizer, bare := optimizerWith(t, conditional(), lode.Options{}, result.Trials...), lode.Params{"solver": lode.Text("adam"), "x": lode.Number(0.5)}
	given := lode.Params{"solver": bare["solver"], "x": bare["x"], "momentum": lode.Number(0.9), "damping": lode.Number(0)}
	if both := must(optimizer.Predict(t.Context(), bare, given))(t); both[0].Predicted["value"] != both[1].Predicted["value"] {
		t.Errorf("an inactive value changes the prediction: %v", both)
	}
	bare["solver"] = lode.Text("sgd")
	if _, err := optimizer.Predict(t.Context(), bare); err == nil || !strings.Contains(err.Error(), `no value for the parameter "momentum"`) {
		t.Errorf("the error is %v", err)
	}
}

func TestInactiveValuesDoNotMakeNewPoints(t *testing.T) {
	space := lode.Space{lode.Categories("solver", "adam", "sgd"), {Name: "depth", Min: 1, Max: 3, Integer: true, When: `solver == "sgd"`}}
	if batch, err := optimizerWith(t, space, lode.Options{}).AskBatch(t.Context(), 6); len(batch) != 4 || !errors.Is(err, lode.ErrExhausted) {
		t.Errorf("got %v and %v", batch, err)
	}
}

func TestBadRulesNameTheirPlace(t *testing.T) {
	space := append(plane(), lode.Int("layers", 1, 8))
	for want, constraints := range map[string][]string{
		"constraints.0: no point":                                   {"x + y >= 2.001"},
		"constraints.2: no point":                                   {"x + y <= 1", "layers > 2", "x + y >= 1.001", "x > 0"},
		"constraints.1: no point":                                   {"x < 1", "layers * layers == 10"},
		`constraints.0: at character 5: "z" is not a parameter`:     {"x + z <= 1"},
		`constraints.0: at character 1: "layer" is not a parameter`: {"layer <= 3"},
		`constraints.0: at character 1: "X" is not a parameter`:     {"X <= 3"},
		"constraints.0: at character 1: a result can only be":       {"memory == 3"},
		`constraints.1: leaves "memory" no room`:                    {"memory <= 3", "memory >= 4"},
		"constraints.0: at character 1: names no parameter":         {"1 < 2"},
	} {
		if _, err := lode.New(space, lode.Options{Constraints: constraints}); !errors.Is(err, lode.ErrInvalid) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
	space[0].When, space[1].When = "y > 0", "x > 0"
	if _, err := lode.New(space, lode.Options{}); err == nil || !strings.HasPrefix(err.Error(), "parameters.x.when: leads into a circle") {
		t.Errorf("the error is %v", err)
	}
}
