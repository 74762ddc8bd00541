package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
)

// The search closes in on the optimum, where noise hides every effect. For x uniform on ±1, E|x² − x′²| is 1/3.
func TestEffectsInALongStudy(t *testing.T) {
	if testing.Short() {
		t.Skip("fits two large models")
	}
	var space lode.Space
	for k := range 12 {
		space = append(space, lode.Real(fmt.Sprint("p", k), -1, 1))
	}
	random, trials := rand.New(rand.NewPCG(3, 4)), make([]lode.Trial, 5000)
	for i := range trials {
		params, loss := lode.Params{}, 0.05*random.NormFloat64()
		for k, parameter := range space {
			x := max(0.15, 1-float64(i)/4000) * (2*random.Float64() - 1)
			params[parameter.Name], loss = lode.Number(x), loss+6*x*x/math.Pow(2, float64(k))
		}
		trials[i] = lode.Trial{State: lode.Complete, Params: params, Results: lode.Results{"loss": loss}}
	}
	options := lessLoss
	options.Model.Kernel = "matern52"
	a := &analysis{Subject: subjectOf(t, study.Definition{Space: space, Options: options}, trials)}
	a.axes, a.names = axesOf(a.Subject), a.parameterNames()
	if err := a.recommend(t.Context()); err != nil {
		t.Fatal(err)
	} else if err := a.weighParameters(t.Context()); err != nil {
		t.Fatal(err)
	}
	for k, got := range a.Effects[:3] {
		if want := 2 / math.Pow(2, float64(k)); got.Parameter != k || math.Abs(got.Change[0]-want) > 0.25*want {
			t.Errorf("effect %d is %v, want %v", k, got, want)
		}
	}
}

func TestAWildResultDoesNotRuleTheEffects(t *testing.T) {
	trials := measure(t, square, 40, func(p lode.Params) lode.Results { return lode.Results{"loss": 9*p["x"].Float() + p["y"].Float()} })
	trials[3].Results["loss"] = 1e30
	if first := analyze(t, square, lessLoss, trials).Effects[0]; first.Parameter != 0 || first.Change[0] < 2 || first.Change[0] > 6 {
		t.Errorf("the largest effect is %v, want about 3, of x", first)
	}
}

func TestLimitsAndInfeasibleGround(t *testing.T) {
	options := lessLoss
	options.Constraints = []string{"x + y <= 5", "15 >= `memory (GB)`", "loss >= -3"}
	subject := subjectOf(t, study.Definition{Space: square, Options: options}, measure(t, square, 24, func(p lode.Params) lode.Results {
		return lode.Results{"loss": -p["x"].Float(), "memory (GB)": 10 + 10*p["x"].Float()}
	}))
	if got, want := must(Describe(subject)), []limit{{1, 15}, {0, -3}}; !slices.Equal(got.Limits, want) || !got.Restricted {
		t.Errorf("limits %v, want %v; restricted: %v", got.Limits, want, got.Restricted)
	}
	over := must(Analyze(t.Context(), subject)).Contours[0]
	for place := range over.Surfaces[0].Shares {
		if x := over.Grids[0][place%len(over.Grids[0])].Float(); math.Abs(x-0.5) > 0.05 && slices.Contains(over.Infeasible, place) != (x > 0.5) {
			t.Fatalf("x = %v is misjudged", x)
		}
	}
}

func TestACurveKeepsToSteps(t *testing.T) {
	stops := rangeAxis(lode.Parameter{Min: 1, Max: 19, Integer: true}).stops(61, lode.Number(7))
	for k, value := range stops {
		if len(stops) != 19 || value != lode.Number(float64(k+1)) {
			t.Fatalf("got %v", stops)
		}
	}
}

func TestAGainLostInNoiseIsNotUrged(t *testing.T) {
	for noise, want := range map[float64]string{1: "Yes.", 10: "Only if they are cheap."} {
		a := &analysis{modeled: []string{"loss"}, typical: 20, optimal: []float64{9, 9, 9}}
		a.Options, a.anchor.Predicted = lessLoss, map[string]lode.Estimate{"loss": {Mean: 10, NoiseSD: noise}}
		if got := a.adviseByDraws(); got.Verdict != want || !strings.Contains(got.Reason, "about 1 better") {
			t.Errorf("with noise %v: %+v", noise, got)
		}
	}
}
