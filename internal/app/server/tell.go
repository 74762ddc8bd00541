package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

type tellRequest struct {
	Number  int               `json:"number" minimum:"0"`
	State   lode.State        `json:"state,omitempty" enum:"complete,failed,canceled,declined" doc:"complete if left out"`
	Results map[string]result `json:"results,omitempty" doc:"A complete trial needs every objective. A string is a reading such as <0.05, n.d., pass or fail, or else is kept as text, such as a checkpoint's path"`
	Reason  string            `json:"reason,omitempty" maxLength:"10000" doc:"Why the trial failed"`
	Correct bool              `json:"correct,omitempty" doc:"Replace what was told before"`
	Interim bool              `json:"interim,omitempty" doc:"The results are a report on the way, at a step of the study's prune"`
}

// result is a number or a string. With neither it is something else, which report refuses by name.
type result struct {
	number *float64
	text   *string
}

func (r *result) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &r.text)
	}
	if number, err := strconv.ParseFloat(string(data), 64); err == nil {
		r.number = &number
	}
	return nil
}

// Schema describes the two types but has huma check neither, as its refusal would not name them.
func (result) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Extensions: map[string]any{"oneOf": []*huma.Schema{{Type: huma.TypeNumber}, {Type: huma.TypeString}}}}
}

func (t tellRequest) report() (ledger.Report, error) {
	report := ledger.Report{
		Number: t.Number, State: cmp.Or(t.State, lode.Complete), Reason: strings.TrimSpace(t.Reason), Correct: t.Correct,
		Results: lode.Results{}, Text: map[string]string{},
	}
	for _, name := range slices.Sorted(maps.Keys(t.Results)) {
		switch value := t.Results[name]; {
		case value.number != nil:
			report.Results[name] = *value.number
		case value.text != nil:
			report.Text[name] = *value.text
		default:
			return report, refusal(http.StatusUnprocessableEntity, "body.results."+name, "expected a number, or a string for text")
		}
	}
	switch {
	case t.Interim && (t.State != "" || t.Reason != "" || t.Correct):
		return report, refusal(http.StatusUnprocessableEntity, "body.interim", `an interim report has only "number" and "results"`)
	case ledger.IsSetAside(lode.Trial{State: report.State}) && len(t.Results) > 0:
		return report, refusal(http.StatusUnprocessableEntity, "body.results", "a "+string(report.State)+" trial has none")
	case report.State == lode.Complete && report.Reason != "":
		return report, refusal(http.StatusUnprocessableEntity, "body.reason", `a complete trial has none; for a failure, set "state" to "failed"`)
	case report.State == lode.Complete && len(t.Results) == 0 && !t.Interim:
		return report, refusal(http.StatusUnprocessableEntity, "body.results", `a complete trial needs its results; otherwise set "state" to "failed" or "canceled"`)
	default:
		return report, nil
	}
}

// told is the trial as it stands after a report.
type told struct {
	lode.Trial
	Warning string `json:"warning,omitempty" doc:"Set if the trial is complete far short of the usual last step"`
	Prune   *bool  `json:"prune,omitempty" doc:"Only after an interim report. If true the trial is pruned: stop it"`
}

func (s *Server) tell(ctx context.Context, in *struct {
	Named
	Body tellRequest
},
) (*answer[told], error) {
	e, err := s.catalog.find(ctx, in.Study)
	if err != nil {
		return nil, err
	}
	report, err := in.Body.report()
	if err != nil {
		return nil, err
	}
	if in.Body.Interim {
		trial, err := e.records.Interim(ctx, report)
		trial.Curves = nil // Sent back at each step, they would cost the square of their length.
		return &answer[told]{told{Trial: trial, Prune: new(trial.State == lode.Pruned)}}, refuseReport(err, "body.interim", "")
	}
	stored, err := e.records.Tell(ctx, report)
	if stored.Warning != "" {
		stored.Warning += `; a report on the way needs "interim": true`
	}
	return &answer[told]{told{Trial: stored.Trial, Warning: stored.Warning}}, refuseReport(err, "body.correct", "; set this to true to replace that")
}

// refuseReport gives bad input in a report its status and its field. A conflict is laid to a field, with
// a remedy. Any other error is returned as it is.
func refuseReport(err error, conflicting, remedy string) error {
	switch input, refused := errors.AsType[*lode.InputError](err); {
	case !refused:
		return err
	case errors.Is(err, spec.ErrNoTrial):
		return refusal(http.StatusNotFound, "body.number", input.Path[0]+" "+input.Reason+"; ask gives trials, and import adds results from elsewhere")
	case errors.Is(err, lode.ErrConflict):
		return refusal(http.StatusConflict, conflicting, input.Path[0]+" "+input.Reason+remedy)
	default:
		return refusal(http.StatusUnprocessableEntity, strings.Join(slices.Concat([]string{"body.results"}, input.Path[1:]), "."), input.Reason)
	}
}
