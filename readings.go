package lode

import (
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/reading"
	"github.com/lode/lode/internal/spec"
)

// allowForKind tells the engine which of an outcome's readings are censored, or that it passes or fails, and notes the
// bounds that this implies. Results holds those of each modeled trial.
func (o *Optimizer) allowForKind(outcome spec.Outcome, results []Results, readings *propose.Readings, engine *propose.Outcome) {
	const fewestPlain = 5 // Fewer numbers may be all 0 or 1 by chance.
	var zeros, ones, others, spelled, below, negative int
	for g, i := range o.modeled {
		r, measured := reading.Of(results[g], o.ledger.Trials()[i].Text, outcome.Name)
		switch {
		case !measured:
		case r.Censored():
			if others++; readings.Censored == nil {
				readings.Censored = make([]float64, len(results))
			}
			if readings.Censored[g] = outcome.Sign(); r.Kind != reading.Above {
				readings.Censored[g], below = -outcome.Sign(), below+1
			}
		case r.Value == 0:
			zeros++
		case r.Value == 1:
			ones++
		default:
			others++
		}
		if r.Kind == reading.Binary {
			spelled++
		}
		if r.Value < 0 || r.Value == 0 && r.Kind == reading.Below {
			negative++
		}
	}
	if below > 0 && negative == 0 { // What can be too little to measure is an amount.
		o.bounds[outcome.Name] = spec.Bounds{Min: new(0.0)}
	}
	// A model that the user has shaped stays theirs, and averages over workloads are neither 0 nor 1.
	model := &engine.Model
	free := !model.InOwnUnits() && !model.Exact() && !model.Modulated && readings.Noise == nil && engine.Target == nil
	if others > 0 || spelled == 0 && (!free || min(zeros, ones) == 0 || zeros+ones < fewestPlain) {
		return
	}
	if o.bounds[outcome.Name] = (spec.Bounds{Min: new(0.0), Max: new(1.0)}); free && o.problem.Workloads == nil {
		model.Binary = new(min(outcome.Sign(), 0))
	}
}
