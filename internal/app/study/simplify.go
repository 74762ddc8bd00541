package study

import (
	"context"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/simplify"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// Simplification returns the problem of simplifying today's best settings, or the errors of [Study.Best].
func (h *History) Simplification(ctx context.Context) (*simplify.Problem, error) {
	checked, err := h.Spec()
	if err != nil {
		return nil, err
	}
	optimizer, err := h.Optimizer()
	if err != nil {
		return nil, err
	}
	return simplify.New(ctx, checked, h.Confirm, optimizer)
}

// Simplified returns what `lode simplify` has found of today's best settings, or nil if it has not run on them.
func (s *Study) Simplified(ctx context.Context) (*simplify.Result, error) {
	return WithHistory(ctx, s, func(h *History) (*simplify.Result, error) {
		if !slices.ContainsFunc(h.Ledger.Trials(), func(t lode.Trial) bool { return t.Role == ledger.Simplify }) {
			return nil, nil
		}
		problem, err := h.Simplification(ctx)
		if err != nil {
			return nil, ctx.Err() // There is nothing to simplify, as the study now stands.
		}
		if result, begun := problem.Result(h.Ledger.Trials()); begun && result.Runs > 0 {
			return &result, nil
		}
		return nil, nil
	})
}

// isMixture reports a fresh run that is outside the space only where it has the baseline's values.
func (h *History) isMixture(checked *spec.Spec, trial lode.Trial) bool {
	_, allowed, _ := checked.Active(trial.Params)
	return ledger.IsConfirmation(trial) && allowed && !slices.ContainsFunc(spec.Settings(h.Space), func(p lode.Parameter) bool {
		value, active := trial.Params[p.Name]
		if baseline, given := h.Confirm.Baseline[p.Name]; !active || given && value == baseline {
			return false
		} else if p.Values != nil {
			return !checked.Lists(p.Name, value) && !slices.Contains(p.Values, value)
		}
		return value.Float() < p.Min || value.Float() > p.Max
	})
}
