package lode

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/spec"
)

// Suspect is a Reading of a Result, in the trial of that Number, which the others contradict: they say Expected. See [ledger.Suspect].
type Suspect = ledger.Suspect

// Diagnosis is what the model has noticed that a person should look into.
type Diagnosis struct {
	// Suspect lists the readings that the others contradict, by trial. They count for little, and are never recommended.
	Suspect []Suspect `json:"suspect,omitempty"`
	// Findings say, for a person, that results drift or shift, that a region is noisy, or that a range is worth widening.
	Findings []string `json:"findings,omitempty"`
}

// Diagnose returns what the model has noticed, or [ErrNoResults]. It is quicker than [Optimizer.Fit], which includes it.
func (o *Optimizer) Diagnose(ctx context.Context) (Diagnosis, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	proposer, err := o.informed()
	if err != nil {
		return Diagnosis{}, err
	}
	return o.diagnose(ctx, proposer)
}

func (o *Optimizer) diagnose(ctx context.Context, proposer *propose.Proposer) (Diagnosis, error) {
	models, err := proposer.Models(ctx)
	if err != nil {
		return Diagnosis{}, public(err)
	}
	d := Diagnosis{Suspect: o.suspects(models)}
	for i, m := range models {
		if m.Model != nil {
			d.Findings = slices.Concat(d.Findings, o.describeDrifts(o.spec.Outcomes[i], m), o.describeNoise(o.spec.Outcomes[i], m))
		}
	}
	bounds, err := proposer.PressedBounds(ctx)
	for _, bound := range bounds {
		if p := o.spec.Space[bound.Axis]; p.Role == "" {
			end := map[bool]string{false: "lowest", true: "highest"}[bound.High]
			d.Findings = append(d.Findings, fmt.Sprintf("the best has %s at its %s, and %s still improves that way: widen the range if you can", p.Name, end, o.objective.Name))
		}
	}
	return d, public(err)
}

func (o *Optimizer) suspects(models []propose.Fitted) (suspects []Suspect) {
	for i, m := range models {
		if m.Model == nil {
			continue
		}
		outcome := o.spec.Outcomes[i]
		for _, g := range m.Outliers {
			trial := &o.ledger.Trials()[o.modeled[m.Trials[g]]]
			expected := o.spec.Options.Bounds[outcome.Name].Clamp(outcome.Sign()*m.Expected(g) + 0) // -0 + 0 is 0
			suspects = append(suspects, Suspect{Number: trial.Number, Result: outcome.Name, Reading: trial.Results[outcome.Name], Expected: expected})
		}
	}
	slices.SortStableFunc(suspects, func(a, b Suspect) int { return cmp.Compare(a.Number, b.Number) })
	return suspects
}

func (o *Optimizer) describeDrifts(outcome spec.Outcome, m propose.Fitted) (findings []string) {
	for d, drift := range m.Drifts {
		size, way := outcome.Sign()*m.DriftSize(d), "rose"
		if size < 0 {
			way = "fell"
		}
		when := "steadily over the trials"
		if drift != (gp.Drift{}) {
			when = fmt.Sprintf("after the first %d results", m.Trials[drift.From])
		}
		findings = append(findings, fmt.Sprintf("%s %s by about %s %s, whatever the settings; the model allows for that, and predicts it as it is now",
			outcome.Name, way, twoDigits(math.Abs(size)), when))
	}
	return findings
}

func (o *Optimizer) describeNoise(outcome spec.Outcome, m propose.Fitted) (findings []string) {
	for _, span := range m.Noisy {
		side, cut := "above", span.Low
		if math.IsInf(cut, 0) {
			side, cut = "below", span.High
		}
		findings = append(findings, fmt.Sprintf("%s is hard to predict where %s is %s about %s, so readings there count for less",
			outcome.Name, o.codec.Names[span.Coordinate], side, twoDigits(o.codec.Axes[span.Coordinate].Continuous(cut))))
	}
	return findings
}

func twoDigits(x float64) string {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 1, 64), 64) // what is formatted always parses
	return Number(short).String()
}
