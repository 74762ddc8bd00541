package study

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
)

// Report is the outcome of a trial that was evaluated elsewhere.
type Report struct {
	Number int
	// Outcome is complete, failed or canceled. A value of an objective that is not finite
	// fails the trial, and any other such result is left out.
	store.Outcome
	// Correct lets the report replace an outcome that differs.
	Correct bool
}

// Tell stores a report, and returns the trial and whether it changed: the same report again
// does nothing. It reads no other trial and waits for no fit, and no edit of the study stops it.
func (s *Study) Tell(ctx context.Context, report Report) (trial lode.Trial, changed bool, err error) {
	objectives := s.history.objectiveNames()
	if err := report.checkResults(s.history.space, objectives); err != nil {
		return trial, false, err
	}
	report = report.finite(objectives)
	trial, err = s.store.Settle(ctx, s.id, report.Number, func(stored lode.Trial) (*store.Outcome, error) {
		outcome, err := report.after(stored, objectives)
		changed = outcome != nil
		return outcome, err
	})
	if errors.Is(err, store.ErrNotFound) {
		err = report.errorf("does not exist; `lode ask` gives trials, and `lode import` adds results from elsewhere")
	}
	return s.history.inTodaysNames(trial), changed, err
}

func (r Report) errorf(format string, args ...any) error {
	return &lode.InputError{Path: []string{fmt.Sprint("trial ", r.Number)}, Reason: fmt.Sprintf(format, args...)}
}

func (r Report) checkResults(space lode.Space, objectives []string) error {
	spellings := map[string]string{}
	for _, objective := range objectives {
		noise := objective + "_se"
		spellings[strings.ToLower(objective)], spellings[strings.ToLower(noise)] = objective, noise
	}
	for _, name := range slices.Sorted(maps.Keys(r.Results)) {
		lower := strings.ToLower(name)
		other, taken := spellings[lower]
		switch {
		case taken && other != name:
			return r.errorf("the result %q differs from %q in letter case alone", name, other)
		case strings.HasSuffix(name, "_se") && r.Results[name] < 0:
			return r.errorf("%s is %v, but a standard deviation cannot be negative", name, r.Results[name])
		case lower == "trial", lower == "slot", strings.HasPrefix(lower, "lode_"):
			return r.errorf("the name %q is reserved", name)
		case slices.ContainsFunc(space, func(p lode.Parameter) bool { return strings.EqualFold(p.Name, name) }):
			return r.errorf("%q is a parameter, not a result; if other settings were used, cancel the trial and import them", name)
		}
		spellings[lower] = name
	}
	return nil
}

// finite returns the report with only such results as can be stored.
func (r Report) finite(objectives []string) Report {
	results := lode.Results{}
	for _, name := range slices.Sorted(maps.Keys(r.Results)) {
		if value := r.Results[name]; !math.IsNaN(value) && !math.IsInf(value, 0) {
			results[name] = value
		} else if slices.Contains(objectives, name) && r.State == lode.Complete {
			r.State, r.Reason = lode.Failed, fmt.Sprintf("%s is %v", name, value)
		}
	}
	r.Results = results
	return r
}

// after returns the outcome that a stored trial has after the report, or nil for no change.
func (r Report) after(stored lode.Trial, objectives []string) (*store.Outcome, error) {
	outcome := r.Outcome
	if stored.State == lode.Complete && r.State == lode.Complete {
		outcome.Results = joined(stored.Results, r.Results)
	}
	lacked, lacks := missingFrom(stored.Results, objectives), missingFrom(outcome.Results, objectives)
	agrees := stored.State == r.State && maps.Equal(joined(stored.Results, r.Results), joined(r.Results, stored.Results))
	switch {
	case r.State == lode.Complete && len(lacks) > 0:
		return nil, r.errorf("expected the result %s=NUMBER, but got only %s", lacks[0], describeResults(r.Results))
	case agrees && len(joined(stored.Results, r.Results)) == len(stored.Results) && (!r.Correct || r.Reason == stored.Reason):
		return nil, nil
	case isOpen(stored), r.Correct:
		return &outcome, nil
	case agrees && r.State == lode.Complete && len(lacked) > 0: // The objective has changed since.
		return &outcome, nil
	case len(stored.Results) > 0:
		return nil, r.errorf("is already %s with %s; pass --correct to replace that", stored.State, describeResults(stored.Results))
	default:
		return nil, r.errorf("is already %s; pass --correct to replace that", stored.State)
	}
}

func missingFrom(results lode.Results, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, found := results[name]
		return found
	})
}

// joined returns the results of both, and those of over where they differ.
func joined(under, over lode.Results) lode.Results {
	results := make(lode.Results, len(under)+len(over))
	maps.Copy(results, under)
	maps.Copy(results, over)
	return results
}

func describeResults(results lode.Results) string {
	var tokens []string
	for _, name := range slices.Sorted(maps.Keys(results)) {
		tokens = append(tokens, name+"="+lode.Number(results[name]).String())
	}
	return strings.Join(tokens, " ")
}
