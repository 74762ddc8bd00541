package study

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// originsOf joins today's `was` and `past` to those that the store remembers. Stored trials
// are never rewritten, so a wrong `past` can be put right, and both keys may be taken out again.
func originsOf(stored store.Study, today Definition) map[string]store.Origin {
	origins := map[string]store.Origin{}
	for name, origin := range stored.Origins {
		if !hasParameter(today.Space, name) {
			origin.Past = nil // It says nothing of the trials that run while the parameter is out.
		}
		origins[name] = origin
	}
	for name, old := range today.Was {
		origin, inherited := origins[name], stored.Origins[old]
		for _, earlier := range append([]string{old}, inherited.Was...) {
			if !slices.Contains(origin.Was, earlier) {
				origin.Was = append(slices.Clip(origin.Was), earlier)
			}
		}
		if origin.Past == nil {
			origin.Past = inherited.Past
		}
		origins[name] = origin
	}
	for name, value := range today.Past {
		origins[name] = store.Origin{Was: origins[name].Was, Past: &value}
	}
	return origins
}

func hasParameter(space lode.Space, name string) bool {
	return slices.ContainsFunc(space, func(parameter lode.Parameter) bool { return parameter.Name == name })
}

// inTodaysNames returns a trial with today's parameters, as far as their origins give them.
func (h *History) inTodaysNames(trial lode.Trial) lode.Trial {
	if len(h.origins) == 0 {
		return trial
	}
	params := maps.Clone(trial.Params)
	if params == nil {
		params = lode.Params{}
	}
	// Renaming comes first, as a new parameter may have taken a name that another gave up.
	for _, parameter := range h.Space {
		for _, old := range h.origins[parameter.Name].Was {
			_, present := params[parameter.Name]
			if value, found := params[old]; found && !present {
				params[parameter.Name] = value
				delete(params, old)
			}
		}
	}
	for _, parameter := range h.Space {
		if _, present := params[parameter.Name]; !present && h.origins[parameter.Name].Past != nil {
			params[parameter.Name] = *h.origins[parameter.Name].Past
		}
	}
	trial.Params = params
	return trial
}

func (h *History) checkParameters() error {
	for _, trial := range h.Ledger.Trials() {
		for _, parameter := range h.Space {
			if _, known := trial.Params[parameter.Name]; !known && parameter.When == "" && (parameter.Role != spec.Context || trial.State == lode.Complete) {
				return &lode.InputError{Path: []string{"parameters", parameter.Name}, Reason: fmt.Sprintf(
					"trial %d was stored without this parameter; add `past: VALUE` for the value that it had then, "+
						"or `was: OLD_NAME` if it was renamed, or archive the old trials with --fresh", trial.Number)}
			}
		}
	}
	return nil
}

// checkRemovals refuses the removal, from the space as last used, of a parameter that varied.
func (h *History) checkRemovals(last lode.Space) error {
	for _, old := range last {
		if !hasParameter(h.Space, old.Name) && h.varied(append([]string{old.Name}, h.origins[old.Name].Was...)) {
			return &lode.InputError{
				Path:   []string{"parameters"},
				Reason: fmt.Sprintf("%q is gone, but it varied in the stored trials%s", old.Name, editAdvice),
			}
		}
	}
	return nil
}

// varied reports whether the trials hold more than one value under some names of a parameter.
func (h *History) varied(names []string) bool {
	values := map[lode.Value]bool{}
	for _, trial := range h.Ledger.Trials() {
		for _, name := range names {
			if value, found := trial.Params[name]; found {
				values[value] = true
				break
			}
		}
		if len(values) > 1 {
			return true
		}
	}
	return false
}

// InTodaysNames returns a trial with today's parameters, as far as `was` and `past` give them.
func (s *Study) InTodaysNames(trial lode.Trial) lode.Trial { return s.history.inTodaysNames(trial) }

// Admit puts a waiting trial in today's names, and reports whether it may still run: it lies in the space, or is the baseline.
func (s *Study) Admit(trial lode.Trial) (lode.Trial, bool) {
	trial = s.history.inTodaysNames(trial)
	checked, err := s.history.Spec()
	if err == nil {
		_, err = checked.Locate(nil, checked.Without(spec.Context, trial.Params)) // whose bounds only scale it
	}
	return trial, err == nil || s.history.Confirm.IsBaseline(trial.Params) || checked != nil && s.history.isMixture(checked, trial)
}

func (h *History) parameterNames() []string {
	names := make([]string, len(h.Space))
	for i, parameter := range h.Space {
		names[i] = parameter.Name
	}
	return names
}

// warnings says what the edits so far keep from the model. last is the space as last used.
func (h *History) warnings(last lode.Space) []string {
	var warnings []string
	if err := h.checkRemovals(last); err != nil {
		warnings = append(warnings, err.Error()+" (with run, ask or import)")
	}
	for _, name := range h.Rules.Objectives {
		unmeasured := 0
		for _, trial := range h.Ledger.Trials() {
			if _, measured := trial.Results[name]; trial.State == lode.Complete && !ledger.IsConfirmation(trial) && !measured {
				unmeasured++
			}
		}
		if unmeasured > 0 {
			warnings = append(warnings, fmt.Sprintf("%q is missing from %d of the %d complete trials, so the model leaves those out",
				name, unmeasured, h.Ledger.Counts().Complete))
		}
	}
	return warnings
}
