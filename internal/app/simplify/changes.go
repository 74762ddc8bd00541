// Package simplify finds the fewest of a winner's changes from the baseline that keep its gain.
//
// Fresh runs make some of the changes each. A sparse model of their results says which matter, and chooses the next run.
// All of it is a function of the stored trials, so the work resumes, and a report needs nothing else.
package simplify

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/confirm"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// Problem is a winner to simplify.
type Problem struct {
	spec    *spec.Spec
	design  confirm.Design
	winner  lode.Params
	changed []string
	// logOdds is, for each, the prior that it matters.
	logOdds []float64
}

// New returns the problem of an optimiser's best trial. It refuses a study that cannot be simplified.
func New(ctx context.Context, checked *spec.Spec, design confirm.Design, optimizer *lode.Optimizer) (*Problem, error) {
	if err := Check(checked, design.Baseline); err != nil {
		return nil, err
	}
	best, err := optimizer.Best(ctx)
	if err != nil {
		return nil, err
	}
	p, err := newProblem(checked, design, best.Params)
	if err == nil {
		err = p.consult(ctx, optimizer)
	}
	return p, err
}

// Check refuses what no search would make possible to simplify.
func Check(checked *spec.Spec, baseline lode.Params) error {
	switch {
	case baseline == nil:
		return spec.Place{"baseline"}.Errorf("simplify needs the settings to start from; add them to the study file, and `lode run` it")
	case checked.Options.Candidates != nil:
		return spec.Place{"candidates"}.Errorf("simplify runs mixtures of the baseline and the best settings, which need not be among the candidates")
	default:
		return nil
	}
}

// Changed names the settings to which the baseline and the winner give different values.
// One that is active in only one of them is no change of its own: it comes with its condition.
func Changed(space lode.Space, baseline, winner lode.Params) (names []string) {
	for _, parameter := range spec.Settings(space) {
		from, inBaseline := baseline[parameter.Name]
		if to, inWinner := winner[parameter.Name]; inBaseline && inWinner && from != to {
			names = append(names, parameter.Name)
		}
	}
	return names
}

func newProblem(checked *spec.Spec, design confirm.Design, winner lode.Params) (*Problem, error) {
	p := &Problem{spec: checked, design: design, winner: winner, changed: Changed(checked.Space, design.Baseline, winner)}
	if len(p.changed) > mostChanges {
		return nil, spec.Place{"baseline"}.Errorf("the best settings differ from it in %d parameters, and simplify takes up to %d", len(p.changed), mostChanges)
	}
	p.logOdds = make([]float64, len(p.changed))
	return p, nil
}

// consult sets the priors from the search's model: a change that it credits with a tenth of the gain has even odds.
// They stay mild, as the search chose the winner for what that model believed.
func (p *Problem) consult(ctx context.Context, optimizer *lode.Optimizer) error {
	everything := all(len(p.changed))
	loss := map[subset]float64{}
	wanted := []subset{{}, everything}
	for i := range p.changed {
		wanted = append(wanted, everything.flipped(i))
	}
	var points []lode.Params
	wanted = slices.DeleteFunc(wanted, func(s subset) bool {
		point, _ := p.point(s)
		unplaced, err := p.spec.Encode(nil, make([]float64, len(p.spec.Space)), point)
		if err == nil && unplaced == "" {
			points = append(points, point)
		}
		return err != nil || unplaced != ""
	})
	predictions, err := optimizer.Predict(ctx, points...)
	if err != nil {
		return fmt.Errorf("predicting the changes: %w", err)
	}
	objective, worst := p.design.Objectives[0], math.Inf(-1)
	for i, s := range wanted {
		loss[s] = ledger.Loss(objective, predictions[i].Predicted[objective.Name].Mean)
		worst = max(worst, loss[s])
	}
	for i := range p.changed {
		if without, predicted := loss[everything.flipped(i)]; predicted && worst > loss[everything] {
			share := math.Abs(without-loss[everything]) / (worst - loss[everything])
			p.logOdds[i] = min(2, 20*share-2)
		}
	}
	return nil
}

// point returns the settings of a subset, in the winner's context, and whether they may be run.
func (p *Problem) point(s subset) (point lode.Params, allowed bool) {
	point = maps.Clone(p.design.Baseline)
	maps.Copy(point, p.winner)
	for i, name := range p.changed {
		if !s.has(i) {
			point[name] = p.design.Baseline[name]
		}
	}
	active, allowed, err := p.spec.Active(point)
	if err != nil { // The mixture makes a parameter active that neither has a value for.
		return point, false
	}
	for i, name := range p.changed {
		if _, isActive := active[name]; s.has(i) && !isActive {
			return active, false
		}
	}
	return active, allowed || s == subset{}
}

func (p *Problem) allows(s subset) bool {
	_, allowed := p.point(s)
	return allowed
}

// subsetOf returns the changes that a trial made, unless it made some other.
func (p *Problem) subsetOf(params lode.Params) (s subset, ok bool) {
	for i, name := range p.changed {
		if value, active := params[name]; active && value == p.winner[name] {
			s = s.flipped(i)
		}
	}
	point, _ := p.point(s)
	return s, p.design.Same(point, params)
}

// Changes returns how many settings the winner changes.
func (p *Problem) Changes() int { return len(p.changed) }

// MostRuns bounds the budget.
const MostRuns = 200

// DefaultBudget returns how many runs, on each workload, may be spent before the confirmation.
func (p *Problem) DefaultBudget() int { return min(max(usualRuns, 3*len(p.changed)/2), MostRuns) }
