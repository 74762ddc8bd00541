package report

import (
	"context"
	"errors"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// formula is a derived result.
type formula struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// onWorkload is the recommendation on one workload.
type onWorkload struct {
	Workload  lode.Value       `json:"workload"`
	Predicted []*lode.Estimate `json:"predicted"`
	// Runs counts the search's results there, with any settings.
	Runs int   `json:"runs"`
	Gain *gain `json:"gain,omitempty"`
}

// byContext is the recommendation at some values of one context parameter.
type byContext struct {
	Parameter int   `json:"parameter"`
	Best      []row `json:"best"`
}

// addRoles sets what a History says of formulas and workloads.
func (h *History) addRoles(subject Subject) {
	for _, derived := range subject.Spec.Derived() {
		h.Derived = append(h.Derived, formula{derived.Name, subject.Options.Derived[derived.Name]})
	}
	if subject.Spec.Workload() == "" {
		return
	}
	h.Average, h.Settings = string(subject.Spec.Problem.Workloads.Average), []row{}
	for _, trial := range ledger.Averaged(subject.Spec, subject.Trials) {
		setting := h.Trials[slices.IndexFunc(h.Trials, func(r row) bool { return r.Number == trial.Number })]
		setting.Params, setting.Results = inOrder(trial.Params, subject.Spec.Names), inOrder(trial.Results, h.Results)
		h.Settings = append(h.Settings, setting)
	}
}

// breakDown sets Workloads.
func (a *analysis) breakDown(ctx context.Context) error {
	if a.Best == nil || a.Spec.Workload() == "" {
		return nil
	}
	comparison, err := a.source.Compare(ctx, a.anchor)
	for _, workload := range a.Spec.Workloads() {
		on := onWorkload{Workload: workload, Predicted: inOrder(a.anchor.Workloads[workload.String()], a.modeled)}
		for _, trial := range a.Trials {
			if a.isModeled(trial) && trial.Params[a.Spec.Workload()] == workload {
				on.Runs++
			}
		}
		for _, compared := range comparison.Workloads {
			if measured := compared.Gains[a.modeled[0]]; compared.Workload == workload.String() {
				on.Gain = &gain{measured.Mean, measured.Lower, measured.Upper, true}
			}
		}
		a.Workloads = append(a.Workloads, on)
	}
	return err
}

// followContext sets Contexts, for the context parameters that matter most. Each value costs a fit.
func (a *analysis) followContext(ctx context.Context) error {
	const mostParameters, mostValues = 2, 6
	for _, k := range a.weightiest(len(a.axes)) {
		if a.axes[k].Role != spec.Context || len(a.Contexts) == mostParameters {
			continue
		}
		along, values := byContext{Parameter: k}, a.axes[k].grid(mostValues-1)
		count := min(len(values), mostValues)
		for i := range count {
			within, err := a.optimizer.Within(lode.Params{a.names[k]: values[i*(len(values)-1)/max(count-1, 1)]})
			if err != nil {
				return err
			}
			if best, err := within.Best(ctx); err == nil {
				along.Best = append(along.Best, a.rowOf(best))
			} else if !errors.Is(err, lode.ErrInfeasible) && !errors.Is(err, lode.ErrNoResults) {
				return err
			}
		}
		if along.Best != nil {
			a.Contexts = append(a.Contexts, along)
		}
	}
	return nil
}
