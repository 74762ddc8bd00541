package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/reading"
)

// deed is the answer to an action on the dashboard.
type deed struct {
	// Said tells a person what was done, and Warnings what they should check.
	Said     string   `json:"said"`
	Warnings []string `json:"warnings,omitempty"`
	// Undo is nil if nothing changed. The page keeps it, so the server remembers nothing.
	Undo *undoRequest `json:"undo,omitempty"`
}

// undoRequest takes back one action. One of its fields is set.
type undoRequest struct {
	Trials []study.Undo `json:"trials,omitempty"`
	Edit   *earlierText `json:"edit,omitempty"`
	// Creation is the study's revision as it was created.
	Creation *int64 `json:"creation,omitempty"`
}

func undoOfTrials(undos ...study.Undo) *undoRequest {
	if len(undos) == 0 {
		return nil
	}
	return &undoRequest{Trials: undos}
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// suggestRequest is an ask whose context is as it was typed.
type suggestRequest struct {
	askRequest
	Context map[string]string `json:"context"`
}

func (s *Server) suggest(ctx context.Context, e *entry, wanted suggestRequest) (_ *deed, err error) {
	if wanted.Count != nil && (*wanted.Count < 1 || *wanted.Count > mostInBatch) {
		return nil, fieldFault("How many", "expected a number from 1 to 1,000")
	}
	if wanted.Given, err = e.parseContext(wanted.Context); err != nil {
		return nil, err
	}
	trials, err := s.askOf(ctx, e, wanted.askRequest)
	if err != nil {
		return nil, err
	} else if len(trials) == 0 {
		return nil, refusal(http.StatusConflict, "", "no point is left to suggest: all that were found have been tried or suggested")
	}
	done := e.deedOfSuggesting(trials)
	if size, _ := wanted.batch().Size(); len(trials) < size { // It was checked.
		done.Warnings = append(done.Warnings, "No further point was found.")
	}
	return done, nil
}

// suggested answers as suggest did for a key, or with nothing. A page asks once that answer was lost.
func (s *Server) suggested(ctx context.Context, e *entry, wanted askRequest) (*deed, error) {
	numbers, err := e.stored.db.Requested(ctx, e.stored.ID, wanted.Key)
	if err != nil || len(numbers) == 0 {
		return nil, err
	}
	trials, _, err := e.records.Page(ctx, slices.Min(numbers), len(numbers))
	if err != nil {
		return nil, err
	}
	return e.deedOfSuggesting(trials), nil
}

func (e *entry) deedOfSuggesting(trials []lode.Trial) *deed {
	done := &deed{Said: fmt.Sprintf("Suggested trial %d.", trials[0].Number)}
	if len(trials) > 1 {
		done.Said = fmt.Sprintf("Suggested trials %d to %d.", trials[0].Number, trials[len(trials)-1].Number)
	}
	var undos []study.Undo
	for _, trial := range trials {
		trial.State = lode.Pending // One that has had its outcome since then differs, and keeps it.
		undos = append(undos, e.records.UndoOf(trial, ledger.Outcome{State: lode.Canceled}))
		if trial.Note != "" && !slices.Contains(done.Warnings, trial.Note) {
			done.Warnings = append(done.Warnings, trial.Note)
		}
	}
	done.Undo = undoOfTrials(undos...)
	return done
}

// parseContext passes over blank fields.
func (e *entry) parseContext(typed map[string]string) (lode.Params, error) {
	var texts []string
	for name, text := range typed {
		if strings.TrimSpace(text) != "" {
			texts = append(texts, name+"="+text)
		}
	}
	given, err := e.file.ParseGiven("context", texts)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if e.records.Rules().Context[name] && !given[name].IsNumber() {
			return nil, fieldFault(name, fmt.Sprintf("expected a number with a decimal point and no unit, not %q", typed[name]))
		}
	}
	return given, err
}

// recordRequest is a trial's form as it was filled in.
type recordRequest struct {
	Number int        `json:"number"`
	State  lode.State `json:"state"`
	// Typed holds the text of each field, blank or not.
	Typed  map[string]string `json:"typed"`
	Reason string            `json:"reason"`
	// Correct says that the person saw an outcome, and means to replace it.
	Correct bool `json:"correct"`
}

var outcomeWords = map[lode.State]string{
	lode.Complete: "saved", lode.Failed: "recorded as failed", lode.Canceled: "set aside", lode.Declined: "set aside, never to be suggested again",
}

func (s *Server) record(ctx context.Context, e *entry, form recordRequest) (*deed, error) {
	if outcomeWords[form.State] == "" {
		return nil, fieldFault("state", fmt.Sprintf("%q is no outcome", form.State))
	}
	report, blank, err := e.reportOf(form)
	if err != nil {
		return nil, err
	}
	told, undo, err := e.records.Mend(ctx, report, blank)
	if input, refused := errors.AsType[*lode.InputError](err); refused {
		if errors.Is(err, lode.ErrConflict) {
			input.Reason = "it " + input.Reason + ". Press again to replace that"
		}
		return nil, fieldFault(strings.Join(input.Path, ", "), input.Reason)
	} else if err != nil {
		return nil, err
	}
	done := &deed{Said: fmt.Sprintf("Trial %d %s.", form.Number, outcomeWords[told.Trial.State])}
	if told.Changed || !form.Correct { // Otherwise it was told before, and the answer lost.
		done.Undo = undoOfTrials(undo)
	}
	if told.Trial.State == lode.Complete {
		var readings []string
		for _, f := range e.fields() {
			if !f.Context && !slices.Contains(blank, f.Name) {
				readings = append(readings, f.Name+" = "+strings.TrimSpace(form.Typed[f.Name]))
			}
		}
		done.Said = fmt.Sprintf("Trial %d saved: %s.", form.Number, strings.Join(readings, ", "))
	}
	if done.Warnings = e.file.Options.Impossible(told.Trial.Results); told.Warning != "" {
		done.Warnings = append(done.Warnings, told.Warning)
	}
	return done, nil
}

// reportOf also returns the names of the results that were left blank.
func (e *entry) reportOf(form recordRequest) (report ledger.Report, blank []string, err error) {
	report = ledger.Report{Number: form.Number, State: form.State, Correct: form.Correct, Results: lode.Results{}, Text: map[string]string{}}
	if form.State == lode.Failed {
		report.Reason = form.Reason
	}
	if ledger.IsSetAside(lode.Trial{State: form.State}) {
		return report, nil, nil
	}
	context := map[string]string{}
	for _, f := range e.fields() {
		switch text := strings.TrimSpace(form.Typed[f.Name]); {
		case f.Context:
			context[f.Name] = text
		case text == "" && f.Required && form.State == lode.Complete:
			return report, nil, fieldFault(f.Name, `type the result, or press "It failed"`)
		case text == "":
			blank = append(blank, f.Name)
		default:
			if err := addReading(&report, f.Name, text); err != nil {
				return report, nil, err
			}
		}
	}
	given, err := e.parseContext(context)
	reported := e.records.Rules().Reporting(lode.Trial{Params: given, Results: report.Results, Text: report.Text})
	report.Results, report.Text = reported.Results, reported.Text
	return report, blank, err
}

func addReading(report *ledger.Report, name, text string) error {
	if number, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) {
		report.Results[name] = number
	} else if _, isReading := reading.Parse(text); isReading {
		report.Text[name] = text
	} else {
		return fieldFault(name, fmt.Sprintf("expected a number with a decimal point and no unit, not %q; it may also be %s", text, reading.Forms))
	}
	return nil
}

func (s *Server) undo(ctx context.Context, e *entry, wanted undoRequest) (*deed, error) {
	done := &deed{Said: "Undone."}
	switch {
	case wanted.Edit != nil:
		return done, s.redefine(ctx, e, wanted.Edit.Left, wanted.Edit.Source, nil)
	case wanted.Creation != nil:
		if err := e.checkEditable(); err != nil {
			return nil, err
		}
		archived, err := e.stored.db.Archive(ctx, e.stored.ID, *wanted.Creation)
		if err == nil && !archived {
			err = refusal(http.StatusConflict, "", "the study has been worked on since, so it stays")
		}
		return done, err
	}
	err := e.records.Undo(ctx, wanted.Trials)
	if input, refused := errors.AsType[*lode.InputError](err); refused {
		err = refusal(http.StatusConflict, "", fmt.Sprintf("nothing was undone: %s %s", strings.Join(input.Path, ", "), input.Reason))
	}
	return done, err
}
