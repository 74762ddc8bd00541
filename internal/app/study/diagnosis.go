package study

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/lode/lode"
)

// mostNamed is how many faulty readings get a warning each. A table in the wrong unit would otherwise give one for every row.
const mostNamed = 10

// Diagnose returns what the model has noticed: nothing, until there is a model.
func (s *Study) Diagnose(ctx context.Context) (lode.Diagnosis, error) {
	diagnosis, err := withOptimizer(ctx, s, func(optimizer *lode.Optimizer) (lode.Diagnosis, error) { return optimizer.Diagnose(ctx) })
	if errors.Is(err, lode.ErrNoResults) {
		err = nil
	}
	return diagnosis, err
}

// MarkedTrials is [Study.Trials] with each trial's suspect readings. A study that cannot be modelled has none, and its trials are still there.
func (s *Study) MarkedTrials(ctx context.Context) ([]lode.Trial, error) {
	diagnosis, _ := s.Diagnose(ctx)
	trials, err := s.Trials(ctx)
	for _, suspect := range diagnosis.Suspect {
		if i := slices.IndexFunc(trials, func(t lode.Trial) bool { return t.Number == suspect.Number }); i >= 0 {
			trials[i].Suspect = append(trials[i].Suspect, suspect)
		}
	}
	return trials, errors.Join(err, ctx.Err())
}

// place names where a person finds a trial.
func (s *Study) place(number int) string {
	if s.RowOf != nil {
		if row := s.RowOf(number); row != "" {
			return row
		}
	}
	return "trial " + strconv.Itoa(number)
}

// DescribeSuspects asks a person to check each reading.
func (s *Study) DescribeSuspects(suspects []lode.Suspect) (warnings []string) {
	for _, suspect := range suspects[:min(len(suspects), mostNamed)] {
		warnings = append(warnings, fmt.Sprintf("%s: %s is %v, where the other results suggest about %.3g. It counts for little until a trial near it agrees; check it",
			s.place(suspect.Number), suspect.Result, lode.Number(suspect.Reading), suspect.Expected))
	}
	if more := len(suspects) - mostNamed; more > 0 {
		warnings = append(warnings, fmt.Sprintf("the suspect readings number %d; `lode model --json` lists them", len(suspects)))
	}
	return warnings
}

// describeImpossible names the readings that lie outside their bounds.
func (s *Study) describeImpossible(h *History) (warnings []string) {
	count := 0
	for _, trial := range h.Ledger.Trials() {
		for _, fault := range h.Options.Impossible(trial.Results) {
			if count++; count <= mostNamed {
				warnings = append(warnings, s.place(trial.Number)+": "+fault)
			}
		}
	}
	if count > mostNamed {
		warnings = append(warnings, fmt.Sprintf("in all, %d readings lie outside the min and max that `results` gives", count))
	}
	return warnings
}
