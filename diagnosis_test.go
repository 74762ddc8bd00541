package lode_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode"
)

// timing is 1 at its least, and under 3 everywhere.
func timing(p lode.Params) float64 { return 1 + 2*bowl(p) }

// timings returns noisy readings of it at random points.
func timings(t *testing.T, count int) []lode.Trial {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	return randomTrials(t, plane(), count, func(p lode.Params) float64 { return timing(p) + 0.015*rng.NormFloat64() })
}

func distance(a, b lode.Params) float64 {
	return math.Hypot(a["x"].Float()-b["x"].Float(), a["y"].Float()-b["y"].Float())
}

func findings(t *testing.T, optimizer *lode.Optimizer) string {
	t.Helper()
	return strings.Join(must(optimizer.Diagnose(t.Context()))(t).Findings, "\n")
}

func TestCleanResultsGiveNoDiagnosis(t *testing.T) {
	if d := must(optimizerWith(t, plane(), lode.Options{}, timings(t, 30)...).Diagnose(t.Context()))(t); d.Suspect != nil || d.Findings != nil {
		t.Errorf("got %+v", d)
	}
}

func TestSlippedDecimalPointIsNamedAndOutweighed(t *testing.T) {
	for _, slip := range []float64{0.1, 10} {
		trials := timings(t, 25)
		trials[7].Results["value"] *= slip
		optimizer := optimizerWith(t, plane(), lode.Options{}, trials...)
		best := must(optimizer.Best(t.Context()))(t)
		if len(best.Suspect) != 1 || best.Suspect[0].Number != 7 || best.Number == 7 {
			t.Fatalf("times %v: trial %d is the best, and the suspects are %+v", slip, best.Number, best.Suspect)
		}
		assertWithin(t, "what the others expect", best.Suspect[0].Expected, timing(trials[7].Params), 0.15)
		assertWithin(t, "the best's true result", timing(best.Params), 1, 0.06)
	}
}

func TestNarrowPeakIsMeasuredAgainAndThenBelieved(t *testing.T) {
	for _, genuine := range []bool{true, false} {
		trials := timings(t, 25)
		peak := trials[7].Params
		trials[7].Results["value"] = 0.1
		optimizer := optimizerWith(t, plane(), lode.Options{}, trials...)
		next := must(optimizer.Ask(t.Context()))(t)
		if distance(next.Params, peak) > 0.02 {
			t.Fatalf("suggested %v, far from the suspect reading at %v", next.Params, peak)
		}
		reading := timing(next.Params)
		if genuine {
			reading = 0.12
		}
		if err := optimizer.Tell(next.Number, reading); err != nil {
			t.Fatal(err)
		}
		best := must(optimizer.Best(t.Context()))(t)
		doubted := slices.ContainsFunc(best.Suspect, func(s lode.Suspect) bool { return s.Number == 7 })
		if believed := distance(best.Params, peak) <= 0.02; believed != genuine || doubted == genuine {
			t.Errorf("genuine is %v, but the best is %v and the suspects are %+v", genuine, best.Params, best.Suspect)
		}
		if again := must(optimizer.Ask(t.Context()))(t); !genuine && distance(again.Params, peak) <= 0.02 {
			t.Errorf("suggested %v, beside a reading that has been refuted", again.Params)
		}
	}
}

func TestChangeOverTimeIsAllowedForAndMentioned(t *testing.T) {
	const count, size = 40, 0.4
	for words, share := range map[string]func(i int) float64{
		"after the first 17 results": func(i int) float64 { return float64(min(i/17, 1)) },
		"steadily":                   func(i int) float64 { return float64(i) / (count - 1) },
	} {
		trials := timings(t, count)
		for i := range trials {
			trials[i].Results["value"] += size * share(i)
		}
		optimizer := optimizerWith(t, plane(), lode.Options{}, trials...)
		if said := findings(t, optimizer); !strings.Contains(said, words) || !strings.Contains(said, "value rose by about") {
			t.Errorf("want %q in %q", words, said)
		}
		now := must(optimizer.Predict(t.Context(), trials[0].Params))(t)[0].Predicted["value"]
		assertWithin(t, words+": the first setting's result now", now.Mean, timing(trials[0].Params)+size, 0.08)
	}
}

func TestSortedRowsAreNoDrift(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	trials := randomTrials(t, plane(), 30, func(p lode.Params) float64 { return timing(p) + 0.2*rng.NormFloat64() })
	slices.SortFunc(trials, func(a, b lode.Trial) int { return int(math.Copysign(1, a.Results["value"]-b.Results["value"])) })
	if said := findings(t, optimizerWith(t, plane(), lode.Options{}, trials...)); strings.Contains(said, "rose") {
		t.Errorf("said %q", said)
	}
}

func TestNoisyCornerIsNamedAndNotRecommended(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	trials := timings(t, 50)
	for _, trial := range trials {
		if trial.Params["x"].Float() > 0.75 {
			trial.Results["value"] *= math.Exp(0.6 * rng.NormFloat64())
		}
	}
	optimizer := optimizerWith(t, plane(), lode.Options{}, trials...)
	if said := findings(t, optimizer); !strings.Contains(said, "where x is above") {
		t.Errorf("said %q", said)
	}
	assertWithin(t, "the best's true result", timing(must(optimizer.Best(t.Context()))(t).Params), 1, 0.05)
}

func TestBestOnABoundAsksForAWiderRange(t *testing.T) {
	optimizer := optimizerWith(t, plane(), lode.Options{})
	play(t, optimizer, 18, func(p lode.Params) float64 { return square(p["x"].Float()-1.5) + square(p["y"].Float()-0.5) })
	if said := findings(t, optimizer); !strings.Contains(said, "x at its highest") || strings.Contains(said, "y at its") {
		t.Errorf("said %q", said)
	}
}

func TestPolishedBasinIsLeft(t *testing.T) {
	optimizer := optimizerWith(t, plane(), lode.Options{})
	play(t, optimizer, 30, bowl)
	centre, near := lode.Params{"x": lode.Number(0.3), "y": lode.Number(0.7)}, 0
	play(t, optimizer, 18, func(p lode.Params) float64 {
		if distance(p, centre) < 0.05 {
			near++
		}
		return bowl(p)
	})
	if near > 6 {
		t.Errorf("%d of 18 late trials went to the polished basin", near)
	}
	assertWithin(t, "the best", bowl(must(optimizer.Best(t.Context()))(t).Params), 0, 1e-4)
}

func TestSlipInATableIsNamed(t *testing.T) {
	space := lode.Space{lode.Levels("x", 0, 0.2, 0.4, 0.6, 0.8, 1), lode.Levels("y", 0, 0.25, 0.5, 0.75, 1)}
	trials := randomTrials(t, space, 16, timing)
	trials[7].Results["value"] *= 10
	if suspects := must(optimizerWith(t, space, lode.Options{}, trials...).Diagnose(t.Context()))(t).Suspect; len(suspects) != 1 || suspects[0].Number != 7 {
		t.Errorf("got %+v", suspects)
	}
}

func TestRoughGroundElsewhereDoesNotHinderPolishing(t *testing.T) {
	for seed := range int64(3) {
		optimizer, least := optimizerWith(t, plane(), lode.Options{Seed: seed}), math.Inf(1)
		play(t, optimizer, 90, func(p lode.Params) float64 {
			least = min(least, bowl(p))
			ripple := math.Sin(200*p["x"].Float()) * math.Sin(170*p["y"].Float())
			return -math.Exp(-10*bowl(p)) + 0.1*ripple*min(max(10*bowl(p)-1, 0), 1)
		})
		if least > 1e-8 {
			t.Errorf("seed %d: the best trial is %g above the bottom", seed, least)
		}
	}
}
