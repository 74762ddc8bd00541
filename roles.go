package lode

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/spec"
)

// todaysProblem sets the context for the trials as they stand, and returns the part of the problem that is searched in it.
func (o *Optimizer) todaysProblem() propose.Problem {
	if o.today = o.ledger.Today(o.codec, o.spec.Options.Given); len(o.problem.Context)+len(o.spec.Options.Where) == 0 {
		return o.problem
	}
	return o.problem.Slice(o.today.X, o.problem.Context)
}

// inContext returns the coordinates of a point, with today's context wherever the point gives none.
func (o *Optimizer) inContext(x []float64, params Params) []float64 {
	for _, k := range o.problem.Context {
		if _, given := params[o.codec.Names[k]]; !given && x != nil {
			x = slices.Clone(x)
			x[k] = o.today.X[k]
		}
	}
	return x
}

// withContext returns a point with today's context wherever it gives none.
func (o *Optimizer) withContext(params Params) Params {
	filled := maps.Clone(o.today.Params)
	maps.Copy(filled, params)
	return filled
}

// decode returns the values at coordinates that the engine chose. Those of the context are exactly today's.
func (o *Optimizer) decode(x []float64) Params {
	params := o.codec.Decode(x, o.candidates)
	maps.Copy(params, o.today.Params)
	return params
}

// settings is decode for a point that stands for all the workloads.
func (o *Optimizer) settings(x []float64) Params {
	params := o.decode(x)
	delete(params, o.codec.Workload())
	return params
}

// checkAverage refuses a geometric mean of results that have none.
func (o *Optimizer) checkAverage() error {
	if o.problem.Workloads == nil || o.problem.Workloads.Average != propose.Geometric {
		return nil
	}
	for _, trial := range o.ledger.Trials() {
		for _, name := range o.rules.Objectives {
			if value := trial.Results[name]; value < 0 && trial.State == Complete {
				return place{"average"}.Errorf("a geometric mean needs results of 0 or more, and trial %d has %s=%v; use arithmetic, or correct that trial", trial.Number, name, value)
			}
		}
	}
	return nil
}

// checkAsk refuses a call for trials that the roles leave no room for.
func (o *Optimizer) checkAsk(held []int) error {
	if workloads := o.problem.Workloads; workloads != nil && slices.Contains(held, workloads.Axis) {
		return place{"same", o.codec.Workload()}.Errorf("lode chooses each trial's workload, so a batch cannot hold it")
	}
	if f := o.spec.Fidelities(); f != nil && slices.Contains(held, f.Axis) {
		return place{"same", f.Name}.Errorf("lode chooses each trial's fidelity, so a batch cannot hold it")
	} else if f != nil && len(o.spec.Options.Where) == 0 && o.currentProposer().Empty() {
		return place{"constraints"}.Errorf("no point was found that meets them when %s is at its highest, %v", f.Name, f.Highest)
	}
	if len(o.problem.Context)+len(o.spec.Options.Where) == 0 || !o.currentProposer().Empty() {
		return o.checkAverage()
	}
	if len(o.problem.Context) == 0 {
		return place{"where"}.Errorf("no candidate meets it")
	}
	return place{"given"}.Errorf("no point was found that meets the constraints when %s", o.today)
}

// nextStart returns a start point as it is to be tried now: in today's context or, unless it names
// a workload, on the next that it needs. Its X is nil if there is no such trial.
func (o *Optimizer) nextStart(ctx context.Context, start spec.Point) (_ spec.Point, err error) {
	next, name := spec.Point{Params: o.withContext(start.Params), X: o.inContext(start.X, start.Params)}, o.codec.Workload()
	if _, named := start.Params[name]; name != "" && !named {
		if next.X, err = o.proposer.NextRunOf(ctx, start.X); next.X == nil {
			return spec.Point{}, err
		}
		next.Params[name] = o.decode(next.X)[name]
	}
	sameSettings := func(trial Trial) bool {
		return maps.Equal(o.codec.Without(spec.Context, trial.Params), start.Params)
	}
	if len(o.problem.Context) > 0 && (!o.spec.Region.Holds(next.X) || slices.ContainsFunc(o.ledger.Trials(), sameSettings)) {
		return spec.Point{}, nil // It is tried once, not in every context.
	}
	return next, nil
}

// recommended returns the trial of a choice. One that has not been tried has the number -1.
func (o *Optimizer) recommended(choice propose.Choice) Trial {
	var trial Trial
	if choice.Index >= 0 {
		trial = ledger.Clone(o.ledger.Trials()[o.modeled[choice.Index]])
	} else {
		trial = Trial{Number: -1, Params: o.decode(choice.X)}
	}
	trial.Predicted, trial.Feasible = o.predicted(choice.Prediction, trial.Params), finiteOrNil(choice.Feasible)
	if choice.Workloads == nil {
		return trial
	}
	// It stands for all the runs of its settings, so it keeps nothing of the one whose number it has.
	params, name := trial.Params, o.codec.Workload()
	trial = Trial{Number: trial.Number, State: Complete, Role: trial.Role, Results: Results{}, Feasible: trial.Feasible, Workloads: map[string]map[string]Estimate{}}
	trial.Note = strings.Join(choice.Workloads.Notes, "; ")
	for w, workload := range o.codec.Workloads() {
		params[name] = workload
		trial.Workloads[workload.String()] = o.predicted(choice.Workloads.Each[w], params)
	}
	delete(params, name)
	trial.Params, trial.Predicted = params, o.predicted(choice.Prediction, params)
	for i, average := range choice.Workloads.Averages {
		switch {
		case math.IsNaN(average):
		case i < len(o.spec.Outcomes):
			trial.Results[o.spec.Outcomes[i].Name] = 0 + o.spec.Outcomes[i].Sign()*average // 0 + x is never -0
		case !slices.ContainsFunc(o.spec.Outcomes, func(outcome spec.Outcome) bool { return outcome.Name == o.spec.Options.Cost }):
			trial.Results[o.spec.Options.Cost] = average
		}
	}
	return trial
}
