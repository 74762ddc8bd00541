//go:build slow

package simplify

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lode/lode"
)

var studies = flag.Int("studies", 4, "how many seeded studies measure how often the right changes are found")

// Each study is whole: a search of 60 trials, 10 pairs that confirm its winner, and simplify. Its three switches save 12%, 8% and 5%.
func TestSlowThreeOfTwentyTwoSwitchesAreFound(t *testing.T) {
	space, off, _ := switches(22)
	exact, inWinner, runs, changes := 0, 0, 0, 0
	for seed := range *studies {
		random, options := rand.New(rand.NewPCG(uint64(seed), 1)), fastest
		matter := random.Perm(22)[:3]
		run := timed(func(on func(int) float64) float64 {
			return (1 - 0.12*on(matter[0])) * (1 - 0.08*on(matter[1])) * (1 - 0.05*on(matter[2])) * (1 + 0.03*random.NormFloat64())
		})
		options.Seed, options.Budget, options.Start = int64(seed), 60, []lode.Params{off}
		optimizer := must(lode.New(space, options))
		for range options.Budget {
			trial := must(optimizer.Ask(t.Context()))
			if err := optimizer.TellResults(trial.Number, run(trial.Params)); err != nil {
				t.Fatal(err)
			}
		}
		checked, design := designOf(space, options, off)
		p := must(New(t.Context(), checked, design, optimizer))
		result, _ := solve(p, runAll(optimizer.Trials(), run, func(trials []lode.Trial) (lode.Trial, bool) { return design.Next(trials, p.winner, 10) }), run)
		want := []string{space[matter[0]].Name, space[matter[1]].Name, space[matter[2]].Name}
		if !slices.ContainsFunc(want, func(name string) bool { return !p.winner[name].Bool() }) {
			inWinner++
		}
		if slices.Sort(want); slices.Equal(kept(result), want) {
			exact++
		}
		t.Logf("study %d: %d right so far; kept %v of %d changes in %d runs, and %v matter", seed, exact, kept(result), p.Changes(), result.Runs, want)
		if runs, changes = runs+result.Runs, changes+p.Changes(); result.Runs > 40 {
			t.Errorf("study %d took %d runs", seed, result.Runs)
		}
	}
	n := float64(*studies)
	t.Logf("exactly the 3 in %d of %d studies; the search's winner had all 3 in %d; means of %.1f changes and %.1f runs", exact, *studies, inWinner, float64(changes)/n, float64(runs)/n)
	if exact < *studies*9/10 {
		t.Errorf("only %d of %d are right", exact, *studies)
	}
}
