package ledger

import "fmt"

// LongestCurve caps the interim reports that are kept of one result of a trial.
const LongestCurve = 1000

// Interim is a result as a trial reported it on the way.
type Interim struct {
	Step  float64 `json:"step"`
	Value float64 `json:"value"`
}

// Extend adds a report to a learning curve, in place, and says whether its step is a new one. A report at the last
// step replaces the one there, and one at an earlier step is ignored. A long curve is thinned evenly, and always
// ends in the latest report.
func Extend(curve []Interim, report Interim) (extended []Interim, isNew bool) {
	last := len(curve) - 1
	switch {
	case last >= 0 && report.Step < curve[last].Step:
		return curve, false
	case last >= 0 && report.Step == curve[last].Step:
		curve[last] = report
		return curve, false
	case last >= LongestCurve/2 && curve[last].Step-curve[last-1].Step < (curve[last].Step-curve[0].Step)/LongestCurve:
		curve = curve[:last] // It lies closer to the one before it than a full curve's points do.
	case len(curve) >= LongestCurve:
		kept := (len(curve) + 1) / 2
		for i := range kept {
			curve[i] = curve[2*i]
		}
		curve = curve[:kept]
	}
	return append(curve, report), true
}

// CheckCurve refuses a curve that [Extend] could not have made.
func CheckCurve(curve []Interim) error {
	if len(curve) == 0 || len(curve) > LongestCurve {
		return fmt.Errorf("a curve has from 1 to %d reports, not %d", LongestCurve, len(curve))
	}
	for i, report := range curve {
		if !isFinite(report.Step) || !isFinite(report.Value) || i > 0 && report.Step <= curve[i-1].Step {
			return fmt.Errorf("a curve has finite numbers at rising steps, and report %d breaks that", i+1)
		}
	}
	return nil
}
