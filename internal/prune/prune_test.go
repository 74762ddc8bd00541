package prune

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// accuracies returns a study of nine parameters, and a maker of its trials, whose accuracy rises to a level.
func accuracies(t testing.TB) (*spec.Spec, func(number, steps int, level float64, state ledger.State) ledger.Trial) {
	var space spec.Space
	for k := range 9 {
		space = append(space, spec.Parameter{Name: fmt.Sprint("x", k), Max: 1})
	}
	s, err := spec.New(space, spec.Options{Prune: "epoch", Objectives: []spec.Objective{{Name: "accuracy", Maximize: true}}})
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	return s, func(number, steps int, level float64, state ledger.State) ledger.Trial {
		trial := ledger.Trial{Number: number, State: state, Role: ledger.Search, Params: spec.Params{}, Step: "epoch"}
		for _, p := range space {
			trial.Params[p.Name] = spec.Number(rng.Float64())
		}
		var reports []ledger.Interim
		for step := 1.0; step <= float64(steps); step++ {
			reports = append(reports, ledger.Interim{Step: step, Value: level*(1-0.5/step) + 0.001*rng.NormFloat64()})
		}
		trial.Curves, trial.Results = map[string][]ledger.Interim{"accuracy": reports}, spec.Results{"accuracy": reports[steps-1].Value}
		return trial
	}
}

func TestOnlyAHopelessTrialOfTheSearchIsPruned(t *testing.T) {
	s, trial := accuracies(t)
	var trials ledger.Ledger
	for i, level := range []float64{0.8, 0.9, 0.85} {
		trials.Put(trial(i, 20, level, ledger.Complete))
	}
	trials.Put(trial(7, 4, 0.7, ledger.Pruned))
	p, baseline := New(s, &trials), trial(8, 4, 0.5, ledger.Running)
	baseline.Role = ledger.Baseline
	if !p.ShouldPrune(trial(8, 4, 0.5, ledger.Running)) || p.ShouldPrune(trial(8, 4, 0.92, ledger.Running)) || p.ShouldPrune(baseline) {
		t.Error("the wrong trial is pruned")
	}
	estimates := p.Estimates()
	if e := estimates[7]; len(estimates) != 1 || math.Abs(e.Results["accuracy"]-0.7*(1-0.5/20)) > 0.02 || e.Doubts["accuracy"] <= 0 {
		t.Errorf("the estimates are %v", estimates)
	}
}

// BenchmarkDecision has 200 curves of up to 100 steps. Cold includes the fit, which `lode tell --interim` pays each time.
func BenchmarkDecision(b *testing.B) {
	for _, prunedInTen := range []int{0, 9} {
		s, trial := accuracies(b)
		var trials ledger.Ledger
		for i := range 200 {
			if level := 0.5 + 0.4*math.Mod(float64(i)*0.618, 1); i%10 < prunedInTen {
				trials.Put(trial(i, 1+i%99, level, ledger.Pruned))
			} else {
				trials.Put(trial(i, 100, level, ledger.Complete))
			}
		}
		running, warm := trial(200, 30, 0.6, ledger.Running), New(s, &trials)
		for _, cold := range []bool{true, false} {
			b.Run(fmt.Sprintf("pruned=%d%%/cold=%v", 10*prunedInTen, cold), func(b *testing.B) {
				for b.Loop() {
					if cold {
						warm = New(s, &trials)
					}
					if !warm.ShouldPrune(running) {
						b.Fatal("a hopeless trial goes on")
					}
				}
			})
		}
	}
}
