package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/lode/lode/internal/spec"
)

const (
	// mostCurves is as many results as a study can model.
	mostCurves = 50
	// UsualOf is how many of the latest complete trials say at which step one usually ends.
	UsualOf = 20
)

// Interim returns a trial as it stands after a report on the way, which must have the step and the first objective.
// At each new step, shouldPrune is shown the trial with its curves so far. A number that is not finite is passed over.
// A trial that is pruned already stays as it is, so the report that pruned it may be sent again.
func (r Rules) Interim(t Trial, report Report, shouldPrune func(Trial) bool) (told Trial, changed bool, err error) {
	at := At(t.Number)
	if err := cmp.Or(r.checkInterim(at, report.Results), r.checkText(at, report)); err != nil || t.State == Pruned {
		return t, false, err
	}
	if !IsOpen(t) {
		return t, false, conflict(t)
	}
	told = Clone(t)
	if told.Step != r.Step || told.Curves == nil {
		told.Step, told.Curves = r.Step, map[string][]Interim{}
	}
	told.Text = Join(t.Text, report.Text)
	step, advanced := report.Results[r.Step], false
	for name, value := range report.Results {
		if name != r.Step && isFinite(value) {
			var isNew bool
			told.Curves[name], isNew = Extend(told.Curves[name], Interim{step, value})
			advanced = advanced || isNew && name == r.Objectives[0]
		}
	}
	if len(told.Curves) > mostCurves {
		return t, false, at.Errorf("its interim reports name more than the limit of %d results", mostCurves)
	}
	if advanced && shouldPrune(told) {
		told = r.Prune(OutcomeOf(told)).Onto(told)
	}
	return told, true, nil
}

func (r Rules) checkInterim(at spec.Place, results spec.Results) error {
	if r.Step == "" {
		return spec.Place{"prune"}.Errorf("an interim report needs the name of its step, as in `prune: {step: epoch}`")
	}
	for _, name := range []string{r.Step, r.Objectives[0]} {
		if _, given := results[name]; !given {
			return at.Errorf("an interim report needs %s=NUMBER, but got %s", name, only(results))
		}
	}
	if step := results[r.Step]; !isFinite(step) {
		return at.In(r.Step).Errorf("must be a finite number, not %v", step)
	}
	return nil
}

// Prune returns an outcome that ends at the last report of its first objective. Its results
// are those that it had, and the last report of each curve. They are no final values.
func (r Rules) Prune(o Outcome) Outcome {
	last := spec.Results{}
	for name, curve := range o.Curves {
		last[name] = curve[len(curve)-1].Value
	}
	curve := o.Curves[r.Objectives[0]]
	end := curve[len(curve)-1]
	last[r.Step] = end.Step
	o.State, o.Step, o.Results = Pruned, r.Step, Join(o.Results, last)
	o.Text = maps.Clone(o.Text)
	maps.DeleteFunc(o.Text, func(name, _ string) bool { _, isNumber := o.Results[name]; return isNumber })
	o.Reason = fmt.Sprintf("%s was %.6g at %s %s", r.Objectives[0], end.Value, r.Step, spec.Number(end.Step))
	return o
}

// withLastReport returns curves that go on to a trial's final results, if those name their step.
func (r Rules) withLastReport(curves map[string][]Interim, results spec.Results) map[string][]Interim {
	step, given := results[r.Step]
	if !given {
		return curves
	}
	curves = maps.Clone(curves)
	for name, curve := range curves {
		if value, measured := results[name]; measured {
			curves[name], _ = Extend(slices.Clone(curve), Interim{step, value})
		}
	}
	return curves
}

// CurveOf returns a trial's interim reports of a result, unless they count other steps than today's.
func (r Rules) CurveOf(t Trial, result string) []Interim {
	if t.Step != r.Step || r.Step == "" {
		return nil
	}
	return t.Curves[result]
}

// LastStep returns the step at which a trial ended, if it said.
func (r Rules) LastStep(t Trial) (step float64, known bool) {
	if step, known = t.Results[r.Step]; known {
		return step, r.Step != ""
	}
	if curve := r.CurveOf(t, r.Objectives[0]); len(curve) > 0 {
		return curve[len(curve)-1].Step, true
	}
	return 0, false
}

// EndedEarly returns a warning if a complete trial ended before half the median last step of the
// latest [UsualOf] complete ones among some others, as when an interim report is told as the result.
func (r Rules) EndedEarly(t Trial, others []Trial) (warning string) {
	step, known := r.LastStep(t)
	if !known || t.State != Complete {
		return ""
	}
	var steps []float64
	for _, other := range slices.Backward(others) {
		if last, known := r.LastStep(other); known && other.State == Complete && other.Number != t.Number {
			if steps = append(steps, last); len(steps) == UsualOf {
				break
			}
		}
	}
	if slices.Sort(steps); len(steps) == 0 || step >= steps[len(steps)/2]/2 {
		return ""
	}
	return fmt.Sprintf("trial %d is complete at %s %s, where trials usually go on to %s", t.Number, r.Step, spec.Number(step), spec.Number(steps[len(steps)/2]))
}
