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
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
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

func (t tellRequest) report() (study.Report, error) {
	outcome := store.Outcome{State: cmp.Or(t.State, lode.Complete), Results: t.Results, Reason: strings.TrimSpace(t.Reason)}
	switch {
	case outcome.State == lode.Failed:
		outcome.Reason = cmp.Or(outcome.Reason, "no reason was given")
	case outcome.State == lode.Canceled && len(t.Results) > 0:
		return study.Report{}, refusal(http.StatusUnprocessableEntity, "body.results", "a canceled trial has none")
	case outcome.State == lode.Complete && outcome.Reason != "":
		return study.Report{}, refusal(http.StatusUnprocessableEntity, "body.reason", `a complete trial has none; for a failure, set "state" to "failed"`)
	case outcome.State == lode.Complete && len(t.Results) == 0:
		return study.Report{}, refusal(http.StatusUnprocessableEntity, "body.results", `a complete trial needs its results; otherwise set "state" to "failed" or "canceled"`)
	}
	return study.Report{Number: t.Number, Outcome: outcome, Correct: t.Correct}, nil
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
	trial, _, err := e.records.Tell(ctx, report)
	input, refused := errors.AsType[*lode.InputError](err)
	if !refused {
		return &answer[lode.Trial]{trial}, err
	}
	if _, total, err := e.records.Page(ctx, 0, 0); err == nil && report.Number >= total {
		return nil, refusal(http.StatusNotFound, "body.number", fmt.Sprintf("trial %d does not exist; ask gives trials, and import adds results from elsewhere", report.Number))
	}
	if standing, _, contradicts := strings.Cut(input.Reason, "; pass --correct"); contradicts {
		return nil, refusal(http.StatusConflict, "body.correct", fmt.Sprintf("trial %d %s; set this to true to replace that", report.Number, standing))
	}
	return nil, refusal(http.StatusUnprocessableEntity, "body.results", input.Reason)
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
