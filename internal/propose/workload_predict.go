package propose

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
)

// Breakdown is how a recommended setting does on the workloads.
type Breakdown struct {
	// Averages holds, for each outcome and then the cost, the average that it is judged by, or NaN.
	Averages []float64
	// Each holds the belief on each workload.
	Each []Prediction
	// Notes say what was unusual about the averages.
	Notes []string
}

// recommendAveraged returns what the search on averages recommends. Each choice has the index of its setting's latest run.
func (p *Proposer) recommendAveraged(ctx context.Context, recommend func(*Proposer) ([]Choice, error)) ([]Choice, error) {
	r, err := p.raced(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(upTo(len(r.scored)), func(i int) bool { return !r.averaged.Pruned[i] }) {
		return nil, ErrNoneOnAll
	}
	choices, err := recommend(r.averaged)
	if err != nil {
		return nil, err
	}
	for g, choice := range choices {
		s := r.scored[choice.Index]
		breakdown := &Breakdown{Averages: s.averages, Notes: r.notes}
		for w := range s.results {
			breakdown.Each = append(breakdown.Each, r.predictRun(r.on(s.x, w)))
		}
		choices[g].Estimates = r.predictAverage(s.x)
		choices[g].Index, choices[g].Workloads = slices.Max(slices.Concat(s.results...)), breakdown
	}
	return choices, nil
}

func (p *Proposer) bestAveraged(ctx context.Context) (Choice, error) {
	best, err := p.recommendAveraged(ctx, func(averaged *Proposer) ([]Choice, error) {
		choice, err := averaged.Best(ctx)
		return []Choice{choice}, err
	})
	if err != nil {
		return Choice{}, err
	}
	return best[0], nil
}

// predictAveraged is [Proposer.Predict] under workloads. A point whose workload is NaN stands for the average. The score and the chance of being feasible are always the setting's.
func (p *Proposer) predictAveraged(ctx context.Context, points [][]float64) ([]Prediction, string, error) {
	r, err := p.scoredRace(ctx)
	if err != nil {
		return nil, "", err
	}
	predictions, name, err := r.averaged.Predict(ctx, r.settingsAt(points), slices.Repeat([]float64{math.NaN()}, len(points)))
	for i := range predictions {
		if math.IsNaN(points[i][p.Workloads.Axis]) {
			predictions[i].Estimates = r.predictAverage(points[i])
		} else {
			predictions[i].Estimates = r.predictRun(points[i]).Estimates
		}
	}
	return predictions, name, err
}

// scoredRace is raced for a caller that needs a model of the averages.
func (p *Proposer) scoredRace(ctx context.Context) (*race, error) {
	r, err := p.raced(ctx)
	if err == nil && len(r.scored) == 0 {
		return nil, ErrNoneOnAll
	}
	return r, err
}

func (r *race) settingsAt(points [][]float64) (settings [][]float64) {
	for _, x := range points {
		settings = append(settings, r.on(x, 0))
	}
	return settings
}

// predictRun returns the belief about one run.
func (r *race) predictRun(x []float64) Prediction {
	prediction := Prediction{Estimates: make([]*gp.Estimate, len(r.Others)+2), Feasible: math.NaN(), Score: math.NaN()}
	w, listed := r.workloadOf(x)
	for o := range r.series {
		if one := &r.series[o]; listed && one.knows(w) {
			prediction.Estimates[o] = new(one.estimate(w, one.model.Predictive().Estimate(x, math.NaN())))
		}
	}
	return prediction
}

// predictAverage returns the belief about what a setting is judged by, in each series.
func (r *race) predictAverage(x []float64) []*gp.Estimate {
	estimates := make([]*gp.Estimate, len(r.Others)+2)
	for o := range r.series {
		one := &r.series[o]
		var workloads []int
		var points [][]float64
		for w := range r.Space[r.Workloads.Axis].Count() {
			if one.knows(w) {
				workloads, points = append(workloads, w), append(points, r.on(x, w))
			}
		}
		if points != nil {
			estimates[o] = new(one.predictive().estimateAverage(workloads, points))
		}
	}
	return estimates
}

// fittedRuns is [Proposer.Fitted] under workloads.
func (p *Proposer) fittedRuns(ctx context.Context) (*gp.Model, []string, error) {
	r, err := p.scoredRace(ctx)
	if err != nil {
		return nil, nil, err
	}
	return r.series[0].model, slices.Clone(r.notes), nil
}
