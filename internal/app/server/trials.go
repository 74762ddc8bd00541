package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
	"github.com/lode/lode/internal/spell"
)

type askRequest struct {
	Count        *int     `json:"count,omitempty" minimum:"1" maximum:"1000" doc:"How many trials; 1 if left out"`
	Key          string   `json:"key,omitempty" maxLength:"200" doc:"A name for this request, under which it gives the same trials again"`
	Same         []string `json:"same,omitempty" doc:"Parameters to hold equal across the trials"`
	WithinBudget bool     `json:"within_budget,omitempty" doc:"Give fewer trials, or none, rather than pass the study's budget"`
}

func (s *Server) ask(ctx context.Context, in *struct {
	Named
	Body *askRequest
},
) (*answer[[]lode.Trial], error) {
	e, err := s.catalog.find(ctx, in.Study)
	if err != nil {
		return nil, err
	}
	if e.isPooled() {
		return nil, refusal(http.StatusConflict, "", "this study chooses among the candidates in a file, and the server reads no file; use `lode ask`")
	}
	wanted, names := cmp.Or(in.Body, &askRequest{}), parameterNames(e.file.Space)
	for i, name := range wanted.Same {
		if !slices.Contains(names, name) {
			return nil, refusal(http.StatusUnprocessableEntity, fmt.Sprintf("body.same[%d]", i), fmt.Sprintf("%q is not a parameter%s", name, spell.Hint(name, names)))
		}
	}
	request := study.Request{Count: *cmp.Or(wanted.Count, new(1)), Key: wanted.Key, WithinBudget: wanted.WithinBudget}
	return list(s.reserve(ctx, e, request, wanted.Same))
}

type tellRequest struct {
	Number  int          `json:"number" minimum:"0"`
	State   lode.State   `json:"state,omitempty" enum:"complete,failed,canceled" doc:"complete if left out"`
	Results lode.Results `json:"results,omitempty" doc:"A complete trial needs every objective"`
	Reason  string       `json:"reason,omitempty" maxLength:"10000" doc:"Why the trial failed"`
	Correct bool         `json:"correct,omitempty" doc:"Replace what was told before"`
}

func (t tellRequest) report() (ledger.Report, error) {
	report := ledger.Report{Number: t.Number, State: cmp.Or(t.State, lode.Complete), Results: t.Results, Reason: strings.TrimSpace(t.Reason), Correct: t.Correct}
	switch {
	case report.State == lode.Canceled && len(t.Results) > 0:
		return ledger.Report{}, refusal(http.StatusUnprocessableEntity, "body.results", "a canceled trial has none")
	case report.State == lode.Complete && report.Reason != "":
		return ledger.Report{}, refusal(http.StatusUnprocessableEntity, "body.reason", `a complete trial has none; for a failure, set "state" to "failed"`)
	case report.State == lode.Complete && len(t.Results) == 0:
		return ledger.Report{}, refusal(http.StatusUnprocessableEntity, "body.results", `a complete trial needs its results; otherwise set "state" to "failed" or "canceled"`)
	}
	return report, nil
}

func (s *Server) tell(ctx context.Context, in *struct {
	Named
	Body tellRequest
},
) (*answer[lode.Trial], error) {
	e, err := s.catalog.find(ctx, in.Study)
	if err != nil {
		return nil, err
	}
	report, err := in.Body.report()
	if err != nil {
		return nil, err
	}
	told, err := e.records.Tell(ctx, report)
	return &answer[lode.Trial]{told.Trial}, refuseReport(err)
}

// refuseReport gives bad input in a report its status and its field. Any other error is returned as it is.
func refuseReport(err error) error {
	switch input, refused := errors.AsType[*lode.InputError](err); {
	case !refused:
		return err
	case errors.Is(err, spec.ErrNoTrial):
		return refusal(http.StatusNotFound, "body.number", input.Path[0]+" "+input.Reason+"; ask gives trials, and import adds results from elsewhere")
	case errors.Is(err, lode.ErrConflict):
		return refusal(http.StatusConflict, "body.correct", input.Path[0]+" "+input.Reason+"; set this to true to replace that")
	default:
		return refusal(http.StatusUnprocessableEntity, strings.Join(slices.Concat([]string{"body.results"}, input.Path[1:]), "."), input.Reason)
	}
}

func (s *Server) listTrials(ctx context.Context, in *struct {
	Named
	From  int `query:"from" minimum:"0" doc:"The number of the first trial"`
	Limit int `query:"limit" default:"1000" minimum:"1" maximum:"10000"`
},
) (*page[lode.Trial], error) {
	e, err := s.catalog.find(ctx, in.Study)
	if err != nil {
		return nil, err
	}
	trials, total, err := e.records.Page(ctx, in.From, in.Limit)
	out := &page[lode.Trial]{Body: append([]lode.Trial{}, trials...)}
	if next := in.From + len(trials); next < total {
		out.Link = nextLink(url.Values{"from": {fmt.Sprint(next)}, "limit": {fmt.Sprint(in.Limit)}})
	}
	return out, err
}
