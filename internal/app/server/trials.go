package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/spell"
)

type askRequest struct {
	Count        *int        `json:"count,omitempty" minimum:"1" maximum:"1000" doc:"How many trials; if left out, a whole plate, or the repeats, or one point"`
	Key          string      `json:"key,omitempty" maxLength:"200" doc:"A name for this request, under which it gives the same trials again"`
	Same         []string    `json:"same,omitempty" doc:"Parameters to hold equal across the trials"`
	Plate        string      `json:"plate,omitempty" maxLength:"20" doc:"Rows by columns, such as 4x6. Each trial's well is in its text, under lode_well, and same holds within each column"`
	Copies       int         `json:"copies,omitempty" minimum:"1" maximum:"1000" doc:"How many trials in a row are at each point"`
	Repeat       []string    `json:"repeat,omitempty" maxItems:"1000" doc:"Trials whose points lead the batch once more: each is a number in quotes, or best"`
	Given        lode.Params `json:"given,omitempty" doc:"Today's values of the context parameters; the latest trial's if left out"`
	Where        []string    `json:"where,omitempty" maxItems:"100" doc:"Further constraints, for this request alone"`
	WithinBudget bool        `json:"within_budget,omitempty" doc:"Give fewer trials, or none, rather than pass the study's budget"`
}

func (r askRequest) batch() study.Batch {
	return study.Batch{Count: *cmp.Or(r.Count, new(0)), Same: r.Same, Plate: r.Plate, Copies: r.Copies, Repeat: r.Repeat}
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
	return list(s.askOf(ctx, e, *cmp.Or(in.Body, &askRequest{})))
}

func (s *Server) askOf(ctx context.Context, e *entry, wanted askRequest) ([]lode.Trial, error) {
	if e.missing != nil {
		return nil, refusal(http.StatusConflict, "", fmt.Sprintf("this study names %s, and the server reads no file from its disk; upload that on the dashboard, or use `lode ask`", e.missing[0]))
	}
	names := parameterNames(e.file.Space)
	for i, name := range wanted.Same {
		if !slices.Contains(names, name) {
			return nil, refusal(http.StatusUnprocessableEntity, fmt.Sprintf("body.same[%d]", i), fmt.Sprintf("%q is not a parameter%s", name, spell.Hint(name, names)))
		}
	}
	batch := wanted.batch()
	request := study.Request{Key: wanted.Key, WithinBudget: wanted.WithinBudget}
	var err error
	if request.Count, err = batch.Size(); err != nil {
		return nil, inBody(err, 0)
	}
	batch.Scope = study.Scope{Given: wanted.Given, Where: wanted.Where}
	if err := e.checkScope(batch.Scope); err != nil {
		return nil, inBody(err, 0)
	}
	return s.reserve(ctx, e, request, batch)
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
