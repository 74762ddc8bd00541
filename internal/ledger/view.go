package ledger

import (
	"maps"
	"slices"

	"github.com/lode/lode/internal/spec"
)

// View returns a trial as the study goes by it. The context that it reported, among its results, replaces
// that for which it was suggested. Its derived results are worked out afresh, so a formula may be edited.
// What is stored is never rewritten. Viewing a trial again changes nothing.
func (r Rules) View(t Trial) Trial {
	t.Results, t.Text = r.read(t.Results, t.Text)
	for name, numeric := range r.Context {
		number, isNumber := t.Results[name]
		if text, isText := t.Text[name]; isNumber || isText && !numeric {
			t.Params, t.Results, t.Text = maps.Clone(t.Params), maps.Clone(t.Results), maps.Clone(t.Text)
			if t.Params[name] = spec.Number(number); !isNumber {
				t.Params[name] = spec.Text(text)
			}
			t.Params[name] = r.study.Listed(name, t.Params[name])
			delete(t.Results, name)
			delete(t.Text, name)
		}
	}
	if r.study == nil || len(r.study.Derived()) == 0 {
		return t
	}
	t.Results = r.study.Derive(t.Params, t.Results)
	if reason := r.nonFinite(t.Results); reason != "" && t.State == Complete {
		t.State, t.Reason = Failed, reason
	}
	for _, d := range r.study.Derived() {
		if !isFinite(t.Results[d.Name]) {
			delete(t.Results, d.Name)
		}
	}
	return t
}

// Reporting returns a trial with its context among its results, which is how an outcome carries it to the store.
func (r Rules) Reporting(t Trial) Trial {
	for name := range r.Context {
		if value, given := t.Params[name]; given && value.IsNumber() {
			t.Results = Join(t.Results, spec.Results{name: value.Float()})
		} else if given {
			t.Text = Join(t.Text, map[string]string{name: value.String()})
		}
	}
	return t
}

// news returns a report without what the trial's view has already: derived results, and a context that is as it was.
func (r Rules) news(t Trial, report Report) Report {
	if r.study == nil {
		return report
	}
	report.Results, report.Text = maps.Clone(report.Results), maps.Clone(report.Text)
	for _, d := range r.study.Derived() {
		delete(report.Results, d.Name)
	}
	for name := range r.Context {
		_, wasNumber := t.Results[name]
		_, wasText := t.Text[name]
		if was, given := t.Params[name]; given && !wasNumber && !wasText {
			maps.DeleteFunc(report.Results, func(key string, value float64) bool { return key == name && spec.Number(value) == was })
			maps.DeleteFunc(report.Text, func(key, text string) bool { return key == name && text == was.String() })
		}
	}
	return report
}

// Unreported returns the name of a result that a trial must still report in order to be complete, or "".
func (r Rules) Unreported(results spec.Results) string {
	if r.study != nil {
		r.Objectives, _ = r.study.Measured()
	}
	return r.Lacking(results)
}

// checkRoles refuses a trial that lacks the value of a parameter with a role. One with no result may leave its context open.
func (r Rules) checkRoles(t Trial) error {
	for i := 0; r.study != nil && i < len(r.study.Space); i++ {
		p := &r.study.Space[i]
		if _, given := t.Params[p.Name]; !given && p.Role != "" && (p.Role != spec.Context || t.State == Complete || t.State == Pruned) {
			return At(t.Number).Errorf("has no value for the %s %q", p.Role, p.Name)
		}
	}
	return nil
}

// Today returns the context: what is given and, for the rest, what the latest trial of the search had.
func (l *Ledger) Today(c *spec.Codec, given spec.Params) spec.Today {
	return c.Today(given, func(yield func(spec.Params) bool) {
		for _, t := range slices.Backward(l.trials) {
			if IsEvidence(t) && !yield(t.Params) {
				return
			}
		}
	})
}
