package lode

import (
	"errors"
	"math"
	"strings"
	"testing"
)

func TestPolicyOptionsAreRefusedByName(t *testing.T) {
	score, utility := func(Belief, []float64) float64 { return 0 }, func(Belief) float64 { return 0 }
	for want, options := range map[string]Options{
		`policy.name: "thomson" is not a policy`:                   {Policy: Policy{Name: "thomson"}},
		"policy.kappa: is an option of ucb, not of auto":           {Policy: Policy{Kappa: new(2.0)}},
		"policy.margin: is an option of pi, not of ei":             {Policy: Policy{Name: "ei", Margin: new(0.0)}},
		"policy.epsilon: is an option of lipschitz, not of own":    {Policy: Policy{ScoreFunc: score, Epsilon: new(1.0)}},
		"policy.method: is an option of thompson, not of kg":       {Policy: Policy{Name: "kg", Method: "spectral"}},
		"policy.kappa: must be a finite number of 0 or more":       {Policy: Policy{Name: "ucb", Kappa: new(-1.0)}},
		"policy.margin: must be a finite number of 0 or more":      {Policy: Policy{Name: "pi", Margin: new(math.NaN())}},
		"policy.constant: must be a finite number above 0":         {Policy: Policy{Name: "lipschitz", Constant: new(0.0)}},
		"policy.epsilon: must be a finite number above 0":          {Policy: Policy{Name: "lipschitz", Epsilon: new(math.Inf(1))}},
		`policy.method: "ondemand" is not a method`:                {Policy: Policy{Name: "thompson", Method: "ondemand"}},
		"policy.method: wiener draws from a process along one":     {Policy: Policy{Name: "thompson", Method: "wiener"}},
		"policy.method: wiener is exact only under a constant":     {Policy: Policy{Name: "thompson", Method: "wiener"}, Model: Model{Kernel: "wiener", MeanFunc: ownFunctions.MeanFunc}},
		"policy.method: spectral draws from the spectrum":          {Policy: Policy{Name: "thompson", Method: "spectral"}, Model: Model{Kernel: "wiener"}},
		"policy.method: pathwise draws from the spectrum":          {Policy: Policy{Name: "thompson", Method: "pathwise"}, Model: ownFunctions},
		"policy.search: must be gradient or swarm":                 {Policy: Policy{Search: "grid"}},
		"policy.search: lipschitz has no score":                    {Policy: Policy{Name: "lipschitz", Search: "swarm"}},
		"policy.search: the exhaustive method":                     {Policy: Policy{Name: "thompson", Method: "exhaustive", Search: "swarm"}},
		"policy.search: an on-demand draw has no gradient":         {Policy: Policy{Name: "thompson", Method: "on-demand", Search: "gradient"}},
		"policy.search: your own function has no gradient":         {Policy: Policy{UtilityFunc: utility, Search: "gradient"}},
		`policy.name: "ei" cannot be combined with your own`:       {Policy: Policy{Name: "ei", ScoreFunc: score}},
		"policy: cannot have both your own score and your own uti": {Policy: Policy{ScoreFunc: score, UtilityFunc: utility}},
	} {
		if _, err := New(Space{Real("x", 0, 1)}, options); !errors.Is(err, ErrInvalid) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
}

func TestZeroIsAMarginAndAKappa(t *testing.T) {
	x := Params{"x": Number(0.33)}
	for _, p := range []Policy{{Name: "ucb", Kappa: new(0.0)}, {Name: "pi", Margin: new(0.0)}} {
		c := policyCase{space: Space{Real("x", 0, 1)}, options: Options{Model: Model{Kernel: "matern52", Noise: new(0.0), Warp: "none"}}}
		predictions, err := c.optimizer(t, p, 1).Predict(t.Context(), x, Params{"x": Number(0.55)})
		if err != nil {
			t.Fatal(err)
		}
		if good, bad := *predictions[0].Score, *predictions[1].Score; good <= bad {
			t.Errorf("%s scores %v near the bottom and %v far from it", p.Name, good, bad)
		}
	}
}
