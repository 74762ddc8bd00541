package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode/internal/spec"
)

// Rules decides what each report makes of a trial. Every front goes by it. It needs only names, so a
// result can be told whatever has become of the rest of the study.
type Rules struct {
	// Objectives names the results that a complete trial must have.
	Objectives []string
	// Vital names further results which, like the objectives, fail a trial when they are not finite.
	Vital []string
	// Numeric names further results that cannot be text.
	Numeric []string
	// Step, unless empty, names the result that counts the steps of interim reports.
	Step string
	// Context holds the parameters whose values a trial may report, and for each whether it must be a number.
	Context map[string]bool
	// study is nil unless the study has roles or derived results.
	study *spec.Spec
}

// Report is what is told of a trial at its end.
type Report struct {
	Number int
	// State is complete, failed or canceled.
	State   State
	Results spec.Results
	Text    map[string]string
	Reason  string
	// Correct lets the report replace an outcome that differs.
	Correct bool
}

// At is the place of a trial in an error.
func At(number int) spec.Place { return spec.Place{"trial " + strconv.Itoa(number)} }

// NoTrial returns the error for a number that no trial has.
func NoTrial(number int) error { return At(number).KindErrorf(spec.ErrNoTrial, "does not exist") }

// Lacking returns the name of an objective that is not among some results, or "".
func (r Rules) Lacking(results spec.Results) string {
	for _, name := range r.Objectives {
		if _, measured := results[name]; !measured {
			return name
		}
	}
	return ""
}

// IsMeasured reports a complete trial that has each objective. One that ran under other objectives may not.
func (r Rules) IsMeasured(t Trial) bool { return t.State == Complete && r.Lacking(t.Results) == "" }

// Admit checks a trial that was run elsewhere, and returns it with a state and a role. With no State, it is complete
// if it has each objective, and otherwise pending. It shares the trial's maps, and may change its Results.
func (r Rules) Admit(t Trial) (Trial, error) {
	t = r.View(t)
	at, measured := At(t.Number), r.Unreported(t.Results) == ""
	switch t.Role = cmp.Or(t.Role, Search); {
	case CheckRole(t.Role) != nil:
		return t, at.In("role").Errorf("%v", CheckRole(t.Role))
	case t.State == "" && measured:
		t.State = Complete
	case t.State == "":
		t.State = Pending
	case !slices.Contains(states, t.State):
		return t, at.In("state").Errorf("%q is not a state", t.State)
	}
	if err := cmp.Or(r.checkText(at, Report{Results: t.Results, Text: t.Text}), r.checkRoles(t)); err != nil {
		return t, err
	}
	for name, curve := range t.Curves {
		if err := CheckCurve(curve); err != nil {
			return t, at.In("curves", name).Errorf("%v", err)
		}
	}
	if t.State == Complete && measured {
		if err := r.checkNoise(at, t.Results); err != nil {
			return t, err
		}
		if reason := r.nonFinite(t.Results); reason != "" {
			t.State, t.Reason = Failed, reason
		}
	}
	dropNonFinite(t.Results)
	return r.View(t), nil
}

// Tell returns a trial as it stands after a report, and whether that changed it. Telling again what is known
// changes nothing. Telling otherwise is an [spec.ErrConflict], unless the report is a correction.
func (r Rules) Tell(t Trial, report Report) (told Trial, changed bool, err error) {
	report.Results, report.Text = r.read(report.Results, report.Text)
	at, report := At(t.Number), r.news(t, report)
	if err := cmp.Or(r.checkNoise(at, report.Results), r.checkText(at, report)); err != nil {
		return t, false, err
	}
	outcome := Outcome{State: report.State, Results: maps.Clone(report.Results), Reason: report.Reason, Step: t.Step, Curves: t.Curves}
	if reason := r.nonFinite(report.Results); reason != "" && report.State == Complete {
		outcome.State, outcome.Reason = Failed, reason
	}
	dropNonFinite(outcome.Results)
	agrees := t.State == outcome.State && agree(t.Results, outcome.Results) && agree(t.Text, report.Text) && sameSpellings(t, report)
	if t.State == outcome.State && (agrees || t.State == Complete) {
		outcome.Results = Join(t.Results, outcome.Results)
	}
	// A name has one value: the newer.
	maps.DeleteFunc(outcome.Results, func(name string, _ float64) bool {
		_, isText := report.Text[name]
		return isText && Spelling(report.Results, report.Text, name) == ""
	})
	outcome.Text = Join(keptText(t, report, outcome.Results), report.Text)
	DropShadowed(outcome.Results, outcome.Text)
	agrees = agrees && len(outcome.Results) >= len(t.Results) && len(outcome.Text) >= len(t.Text)
	addsResults, addsText := len(outcome.Results) > len(t.Results), len(outcome.Text) > len(t.Text)
	switch lacking := r.Unreported(outcome.Results); {
	case outcome.State == Complete && lacking != "":
		return t, false, at.Errorf("expected the result %s=NUMBER, but got %s", lacking, only(report.Results))
	case agrees && !addsResults && !addsText && (!report.Correct || outcome.Reason == t.Reason):
		return t, false, nil
	case IsOpen(t) && outcome.State == Complete && len(t.Curves) > 0 && t.Step == r.Step:
		outcome.Curves = r.withLastReport(t.Curves, outcome.Results)
	case IsOpen(t), report.Correct:
	case agrees && !addsResults: // It only adds text.
		outcome.Reason, outcome.Lost = t.Reason, t.Lost
	case agrees && t.State == Complete && !r.IsMeasured(r.View(t)): // The objective has changed since.
	default:
		return t, false, conflict(t)
	}
	if err := r.checkRoles(r.View(outcome.Onto(t))); err != nil {
		return t, false, err
	}
	return outcome.Onto(t), true, nil
}

// Retry returns a failed or pruned trial as pending again. One that is open is left as it is.
func Retry(t Trial) (retried Trial, changed bool, err error) {
	switch {
	case IsOpen(t):
		return t, false, nil
	case t.State == Failed, t.State == Pruned:
		return Outcome{State: Pending}.Onto(t), true, nil
	default:
		return t, false, At(t.Number).KindErrorf(spec.ErrConflict, "is %s; only a failed or pruned trial can be retried", t.State)
	}
}

func conflict(t Trial) error {
	if len(t.Results) == 0 {
		return At(t.Number).KindErrorf(spec.ErrConflict, "is already %s", t.State)
	}
	return At(t.Number).KindErrorf(spec.ErrConflict, "is already %s with %s", t.State, describe(t.Results, t.Text))
}

func (r Rules) checkNoise(at spec.Place, results spec.Results) error {
	for _, names := range [...][]string{r.Objectives, r.Vital} {
		for _, name := range names {
			if noise := results[name+noiseSuffix]; noise < 0 {
				return at.In(name+noiseSuffix).Errorf("a standard deviation cannot be negative, as %v is", noise)
			}
		}
	}
	return nil
}

// nonFinite returns the reason for which some results fail their trial, or "".
func (r Rules) nonFinite(results spec.Results) string {
	for _, names := range [...][]string{r.Objectives, r.Vital} {
		for _, name := range names {
			if value := results[name]; !isFinite(value) {
				return fmt.Sprintf("%s is %v", name, value)
			}
		}
	}
	return ""
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// dropNonFinite removes what JSON cannot hold.
func dropNonFinite(results spec.Results) {
	maps.DeleteFunc(results, func(_ string, value float64) bool { return !isFinite(value) })
}

// Join returns the entries of both, and those of over where they differ. With none it returns nil.
func Join[M ~map[string]V, V float64 | string](under, over M) M {
	if len(under)+len(over) == 0 {
		return nil
	}
	joined := make(M, len(under)+len(over))
	maps.Copy(joined, under)
	maps.Copy(joined, over)
	return joined
}

// agree reports whether no name has different values in the two.
func agree[M ~map[string]V, V float64 | string](a, b M) bool {
	for name, value := range a {
		if other, found := b[name]; found && other != value {
			return false
		}
	}
	return true
}

func only(results spec.Results) string {
	if len(results) == 0 {
		return "no number"
	}
	return "only " + describe(results, nil)
}

func describe(results spec.Results, texts map[string]string) string {
	var tokens []string
	for _, name := range slices.Sorted(maps.Keys(results)) {
		tokens = append(tokens, name+"="+cmp.Or(Spelling(results, texts, name), spec.Number(results[name]).String()))
	}
	return strings.Join(tokens, " ")
}
